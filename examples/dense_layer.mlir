// y = tanh(x w + b), for any number of rows. To see it become a vector loop:
//
//   rnnc compile examples/dense_layer.mlir --emit loops
//   rnnc run examples/dense_layer.mlir --shape x=5x3 --check
builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"]} {
  func.func @main(%x: tensor<?x3xf32>) -> tensor<?x2xf32> {
    %w = prim.constant dense<[[0.5, -1.0], [0.25, 0.0], [-0.75, 2.0]]> : tensor<3x2xf32>
    %b = prim.constant dense<[[0.125, -0.5]]> : tensor<1x2xf32>
    %rows = prim.dim %x, axis = 0 : index
    %product = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x2xf32>
    %bias = prim.broadcast %b, shape = [%rows, 2] : tensor<?x2xf32>
    %sum = prim.add %product, %bias : tensor<?x2xf32>
    %y = prim.tanh %sum : tensor<?x2xf32>
    return %y : tensor<?x2xf32>
  }
}
