builtin.module attributes {rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"], rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}], rnnc.timing = {inputs = [{name = "x", axis = 0 : i64, frames = 4 : i64}], outputs = [{name = "y", axis = 0 : i64, frames = 4 : i64, delay = 1 : i64}]}} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    func.return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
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
