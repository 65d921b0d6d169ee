// A recurrent cell of one's own, as a loop over time, with its weights as inputs:
//
//   gate = sigmoid(x w + h r)
//   h' = h + gate * (x - h)
//
//   rnnc run examples/gated_cell.mlir --shape xs=100x16 --check
builtin.module attributes {rnnc.input_names = ["xs", "w", "r"], rnnc.output_names = ["hs"]} {
  func.func @main(%xs: tensor<?x16xf32>, %w: tensor<16x16xf32>, %r: tensor<16x16xf32>) -> tensor<?x16xf32> {
    %steps = prim.dim %xs, axis = 0 : index
    %zeros = prim.constant dense<0.0> : tensor<16xf32>
    %last, %hs = prim.scan (%zeros), inputs = (%xs), steps = [%steps] {
    ^step(%h: tensor<16xf32>, %x: tensor<16xf32>):
      %from_x = prim.contract %x, %w, equation = "k,kn->n" : tensor<16xf32>
      %from_h = prim.contract %h, %r, equation = "k,kn->n" : tensor<16xf32>
      %sum = prim.add %from_x, %from_h : tensor<16xf32>
      %gate = prim.sigmoid %sum : tensor<16xf32>
      %gap = prim.sub %x, %h : tensor<16xf32>
      %change = prim.mul %gate, %gap : tensor<16xf32>
      %next = prim.add %h, %change : tensor<16xf32>
      prim.yield %next, %next : tensor<16xf32>, tensor<16xf32>
    } : tensor<16xf32>, tensor<?x16xf32>
    return %hs : tensor<?x16xf32>
  }
}
