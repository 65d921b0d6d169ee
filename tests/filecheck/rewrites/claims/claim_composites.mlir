// RUN: rnnc-opt %s -p form-composites,claim-composites --split-input-file | filecheck %s
// RUN: rnnc-opt %s -p 'form-composites,claim-composites{skip=conv}' --split-input-file | filecheck %s --check-prefix SKIPPED

// CHECK-LABEL: func.func @claimed
// CHECK-NOT:     composite.call
// CHECK:         prim.contract
// CHECK-NOT:   func.func private
// SKIPPED-LABEL: func.func @claimed
// SKIPPED:         composite.call "conv"
// SKIPPED-NEXT:    return
func.func @claimed(%x: tensor<2x3x10xf32>) -> tensor<2x8x8xf32> {
  %w = prim.constant dense<0.5> : tensor<8x3x3xf32>
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<2x8x8xf32>
  return %y : tensor<2x8x8xf32>
}

// -----

// CHECK-LABEL: func.func @negative_another_signature
// CHECK:         composite.call
func.func @negative_another_signature(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = composite.call "conv" version 1 (signal = %x) -> (result) decomposition @mine : tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @mine(%x: tensor<3xf32>) -> tensor<3xf32> {
  return %x : tensor<3xf32>
}

// -----

// CHECK-LABEL: func.func @negative_other_attributes
// CHECK:         composite.call
func.func @negative_other_attributes(%x: tensor<1x1x3xf32>) -> tensor<1x1x3xf32> {
  %w = prim.constant dense<1.0> : tensor<1x1x1xf32>
  %y = composite.call "conv" version 1 (input = %x, weight = %w) -> (result) {pads = "same"} decomposition @mine : tensor<1x1x3xf32>
  return %y : tensor<1x1x3xf32>
}
func.func private @mine(%x: tensor<1x1x3xf32>, %w: tensor<1x1x1xf32>) -> tensor<1x1x3xf32> {
  return %x : tensor<1x1x3xf32>
}
