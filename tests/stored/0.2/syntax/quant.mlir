builtin.module {
  func.func @round_trip(%x: tensor<?x5xf32>, %groups: tensor<1x3xf32>) -> tensor<?x5xf32> {
    %scale, %zero = quant.range %x, axes = [1], to = ui8, highest = 127 : tensor<?x1xf32>, tensor<?x1xui8>
    %q = quant.quantize %x, %scale, zero_point = %zero : tensor<?x5xui8>
    %y = quant.dequantize %q, %groups, axis = 1, group = 2 : tensor<?x5xf32>
    func.return %y : tensor<?x5xf32>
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
// -----
// -----
builtin.module {
  func.func @integers(%sums: tensor<?x2xi32>) -> tensor<?x2xi32> {
    %y = quant.rescale %sums, scales = [0.1, 1.0e-09], rounding = nearest : tensor<?x2xi32>
    func.return %y : tensor<?x2xi32>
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
// -----
