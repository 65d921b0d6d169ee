builtin.module {
  func.func @every_op(%x: tensor<?x3xf32>, %flat: tensor<4xi64>, %pairs: tensor<1x2xi32>, %axes: tensor<1xi32>, %fill: tensor<f32>) {
    %static = nn.pad %x, before = [2, -1], after = [3, 0] : tensor<?x2xf32>
    %filled = nn.pad %x, pads = %flat, fill = %fill : tensor<?x?xf32>
    %wrapped = nn.pad %x, pads = %pairs, axes = %axes, mode = wrap : tensor<?x?xf32>
    %scalar = nn.pad %fill, before = [], after = [] : tensor<f32>
    %whole = nn.shape %x : tensor<2xi64>
    %none = nn.shape %x, start = 1, end = -5 : tensor<0xi64>
    func.return
  }
}
