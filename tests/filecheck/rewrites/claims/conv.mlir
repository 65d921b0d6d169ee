// RUN: rnnc-opt %s -p form-composites,claim-composites --split-input-file | filecheck %s

// CHECK-LABEL: func.func @constant_weights
// CHECK:         %[[X:\w+]] = prim.transpose %x, axes = [0, 2, 1]
// CHECK-NEXT:    %[[WINDOWS:\w+]] = prim.window %[[X]], axis = 1
// CHECK-NEXT:    %[[Y:\w+]] = prim.contract %[[WINDOWS]], %w, equation = "niIc,mcI->nim"
// CHECK-NEXT:    prim.transpose %[[Y]], axes = [0, 2, 1]
func.func @constant_weights(%x: tensor<2x3x10xf32>) -> tensor<2x8x8xf32> {
  %w = prim.constant dense<0.5> : tensor<8x3x3xf32>
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<2x8x8xf32>
  return %y : tensor<2x8x8xf32>
}

// -----

// CHECK-LABEL: func.func @negative_weights_are_an_input
// CHECK-NEXT:    composite.call
func.func @negative_weights_are_an_input(%x: tensor<2x3x10xf32>, %w: tensor<8x3x3xf32>) -> tensor<2x8x8xf32> {
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<2x8x8xf32>
  return %y : tensor<2x8x8xf32>
}
