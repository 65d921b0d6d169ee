builtin.module attributes {rnnc.input_names = ["x", "pads", "value"], rnnc.output_names = ["y"]} {
  func.func @main(%x: tensor<3x4xf32>, %pads: tensor<4xi64>, %value: tensor<f32>) -> tensor<?x?xf32> {
    %y = nn.pad %x, pads = %pads, fill = %value : tensor<?x?xf32> loc("Pad#0")
    func.return %y : tensor<?x?xf32>
  }
}
