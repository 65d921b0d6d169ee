// RUN: rnnc-opt %s -p form-composites,inline-composites,simplify | filecheck %s

// CHECK-LABEL: func.func @conv_is_one_contraction
// CHECK:         %[[T:.+]] = prim.dim %x, axis = 2
// CHECK:         %[[PADDED:\w+]] = prim.concat (%{{\w+}}, %x), axis = 2
// CHECK-NEXT:    %[[WINDOWS:\w+]] = prim.window %[[PADDED]], axis = 2, shape = [floordiv(%[[T]], 2), 3], steps = [2, 1]
// CHECK-NEXT:    prim.contract %[[WINDOWS]], %w, equation = "nciI,mcI->nmi"
// CHECK:         prim.add
func.func @conv_is_one_contraction(%x: tensor<1x4x?xf32>, %w: tensor<6x4x3xf32>, %b: tensor<6xf32>) -> tensor<1x6x?xf32> {
  %y = nn.conv %x, %w, bias = %b, strides = [2], dilations = [1], pads = [1, 0] : tensor<1x6x?xf32>
  return %y : tensor<1x6x?xf32>
}

// CHECK-LABEL: func.func @negative_no_padding_no_copy
// CHECK-NOT:     prim.concat
// CHECK:         equation = "ngciIjJ,gmcIJ->ngmij"
func.func @negative_no_padding_no_copy(%x: tensor<1x4x5x5xf32>, %w: tensor<6x2x2x2xf32>) -> tensor<1x6x4x3xf32> {
  %y = nn.conv %x, %w, groups = 2, strides = [1, 1], dilations = [1, 2], pads = [0, 0, 0, 0] : tensor<1x6x4x3xf32>
  return %y : tensor<1x6x4x3xf32>
}

// CHECK-LABEL: func.func @transposed_conv_adds_each_product_in_its_place
// CHECK-NOT:     prim.concat
// CHECK:         prim.contract {{.*}} : tensor<1x8x5x1x3xf32>
// CHECK:         prim.reduce {{.*}} kind = sum, axes = [2] : tensor<1x10x2x3xf32>
func.func @transposed_conv_adds_each_product_in_its_place(%x: tensor<1x4x8xf16>, %w: tensor<4x3x5xf16>) -> tensor<1x3x15xf16> {
  %y = nn.conv_transpose %x, %w, strides = [2], dilations = [1], pads = [2, 2] : tensor<1x3x15xf16>
  return %y : tensor<1x3x15xf16>
}

// CHECK-LABEL: func.func @average_counts_only_its_input
// CHECK:         prim.reduce %{{\w+}}, kind = sum, axes = [3]
// CHECK-NEXT:    prim.constant {{.*}}3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00
// CHECK:         prim.div
func.func @average_counts_only_its_input(%x: tensor<1x4x8xf32>) -> tensor<1x4x4xf32> {
  %y = nn.average_pool %x, kernel = [3], ceil_mode = true, strides = [2], dilations = [1], pads = [0, 0] : tensor<1x4x4xf32>
  return %y : tensor<1x4x4xf32>
}

// CHECK-LABEL: func.func @max_pool_pads_with_the_lowest_value
// CHECK:         prim.constant dense<-128>
// CHECK:         prim.reduce %{{\w+}}, kind = max, axes = [3]
func.func @max_pool_pads_with_the_lowest_value(%x: tensor<1x4x8xi8>) -> tensor<1x4x8xi8> {
  %y = nn.max_pool %x, kernel = [3], strides = [1], dilations = [1], pads = [1, 1] : tensor<1x4x8xi8>
  return %y : tensor<1x4x8xi8>
}

// CHECK-LABEL: func.func @batch_norm_folds_to_a_product_and_a_sum
// CHECK:         prim.constant {{.*}}5.000000e-01], [2.500000e-01
// CHECK-NEXT:    prim.broadcast
// CHECK-NEXT:    prim.mul %x
// CHECK-NEXT:    prim.constant dense<-5.000000e-01>
// CHECK-NEXT:    prim.broadcast
// CHECK-NEXT:    prim.add
// CHECK-NEXT:    return
func.func @batch_norm_folds_to_a_product_and_a_sum(%x: tensor<?x2x3xf32>) -> tensor<?x2x3xf32> {
  %mean = prim.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %variance = prim.constant dense<[3.0, 15.0]> : tensor<2xf32>
  %y = nn.batch_norm %x, %mean, %variance, epsilon = 1.0 : tensor<?x2x3xf32>
  return %y : tensor<?x2x3xf32>
}

// CHECK-LABEL: func.func @softmax_subtracts_the_maximum_in_float32
// CHECK-NEXT:    %[[WIDE:\w+]] = prim.convert %x, to = f32
// CHECK-NEXT:    prim.reduce %[[WIDE]], kind = max, axes = [1]
// CHECK:         %[[SHIFTED:\w+]] = prim.sub %[[WIDE]]
// CHECK-NEXT:    prim.exp %[[SHIFTED]]
// CHECK:         prim.convert %{{\w+}}, to = bf16
func.func @softmax_subtracts_the_maximum_in_float32(%x: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %y = nn.softmax %x, axes = [1] : tensor<2x3xbf16>
  return %y : tensor<2x3xbf16>
}
