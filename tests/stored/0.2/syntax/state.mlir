builtin.module attributes {rnnc.state = [{input = "input1", output = "output0", initial = dense<2> : tensor<i32>, shape = "[arg0.dim0]", steps = "[1]"}]} {
  func.func @main(%x: tensor<?xi32>, %h: tensor<?xi32>) -> tensor<?xi32> {
    func.return %x : tensor<?xi32>
  }
}
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
