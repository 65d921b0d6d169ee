builtin.module attributes {rnnc.input_names = ["x", "sum"], rnnc.output_names = ["y", "next"], rnnc.state = [{input = "sum", output = "next"}], rnnc.cpu = "x86-64"} {
  func.func @main(%x: tensor<2xf32>, %sum: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
    %next = prim.add %sum, %x : tensor<2xf32> loc("Add#0")
    %y = prim.neg %next : tensor<2xf32> loc("Neg#1")
    func.return %y, %next : tensor<2xf32>, tensor<2xf32>
  }
}
