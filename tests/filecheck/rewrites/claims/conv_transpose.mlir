// RUN: rnnc-opt %s -p form-composites,claim-composites --split-input-file | filecheck %s

// Of four phases, one has three of the nine taps and three have two.
// CHECK-LABEL: func.func @phases_with_equal_taps_share_a_product
// CHECK:         prim.window %{{\w+}}, axis = 1, shape = [10, 3]
// CHECK:         prim.contract {{.*}} : tensor<1x10x5xf32>
// CHECK:         prim.window %{{\w+}}, axis = 1, shape = [10, 2]
// CHECK:         prim.contract {{.*}} : tensor<1x10x15xf32>
// CHECK-NOT:     prim.contract
func.func @phases_with_equal_taps_share_a_product(%x: tensor<1x4x8xf32>) -> tensor<1x5x37xf32> {
  %w = prim.constant dense<0.5> : tensor<4x5x9xf32>
  %y = nn.conv_transpose %x, %w, strides = [4], dilations = [1], pads = [0, 0] : tensor<1x5x37xf32>
  return %y : tensor<1x5x37xf32>
}

// -----

// CHECK-LABEL: func.func @negative_infinite_weight
// CHECK:         composite.call
func.func @negative_infinite_weight(%x: tensor<1x1x8xf32>) -> tensor<1x1x9xf32> {
  %w = prim.constant dense<[[[0x7F800000, 1.0]]]> : tensor<1x1x2xf32>
  %y = nn.conv_transpose %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x1x9xf32>
  return %y : tensor<1x1x9xf32>
}
