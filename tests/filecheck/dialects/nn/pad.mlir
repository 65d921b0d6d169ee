// RUN: rnnc-opt %s | rnnc-opt | filecheck %s
// RUN: rnnc-opt %s --print-op-generic | rnnc-opt | filecheck %s

// CHECK-LABEL: func.func @every_op
func.func @every_op(%x: tensor<?x3xf32>, %flat: tensor<4xi64>, %pairs: tensor<1x2xi32>, %axes: tensor<1xi32>, %fill: tensor<f32>) {
  // CHECK-NEXT: %static = nn.pad %x, before = [2, -1], after = [3, 0] : tensor<?x2xf32>
  %static = nn.pad %x, before = [2, -1], after = [3, 0] : tensor<?x2xf32>
  // CHECK-NEXT: %filled = nn.pad %x, pads = %flat, fill = %fill : tensor<?x?xf32>
  %filled = nn.pad %x, pads = %flat, fill = %fill : tensor<?x?xf32>
  // CHECK-NEXT: %wrapped = nn.pad %x, pads = %pairs, axes = %axes, mode = wrap : tensor<?x?xf32>
  %wrapped = nn.pad %x, pads = %pairs, axes = %axes, mode = wrap : tensor<?x?xf32>
  // CHECK-NEXT: %scalar = nn.pad %fill, before = [], after = [] : tensor<f32>
  %scalar = nn.pad %fill, before = [], after = [] : tensor<f32>
  // CHECK-NEXT: %whole = nn.shape %x : tensor<2xi64>
  %whole = nn.shape %x : tensor<2xi64>
  // CHECK-NEXT: %none = nn.shape %x, start = 1, end = -5 : tensor<0xi64>
  %none = nn.shape %x, start = 1, end = -5 : tensor<0xi64>
  return
}
