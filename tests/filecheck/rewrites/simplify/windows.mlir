// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @one_window_is_a_slice
// CHECK-NEXT:    %[[TAPS:\w+]] = prim.slice %x, starts = [0], shape = [3], steps = [2]
// CHECK-NEXT:    prim.transpose %[[TAPS]], axes = [-1, 0]
func.func @one_window_is_a_slice(%x: tensor<6xf32>) -> tensor<1x3xf32> {
  %y = prim.window %x, axis = 0, shape = [1, 3], steps = [1, 2] : tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}

// CHECK-LABEL: func.func @negative_several_windows
// CHECK-NEXT:    prim.window
func.func @negative_several_windows(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %y = prim.window %x, axis = 0, shape = [2, 3], steps = [1, 2] : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @padding_is_not_multiplied
// CHECK-NEXT:    %[[W:\w+]] = prim.constant dense<[2.000000e+00, 3.000000e+00]>
// CHECK-NEXT:    prim.contract %x, %[[W]]
func.func @padding_is_not_multiplied(%x: tensor<2xf32>) -> tensor<f32> {
  %zero = prim.constant dense<0.0> : tensor<1xf32>
  %w = prim.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %padded = prim.concat (%zero, %x, %zero), axis = 0 : tensor<4xf32>
  %y = prim.contract %padded, %w, equation = "k,k->" : tensor<f32>
  return %y : tensor<f32>
}

// Zero times infinity is NaN.
// CHECK-LABEL: func.func @negative_infinite_weight
// CHECK:         prim.concat
func.func @negative_infinite_weight(%x: tensor<2xf32>) -> tensor<f32> {
  %zero = prim.constant dense<0.0> : tensor<1xf32>
  %w = prim.constant dense<[0x7F800000, 2.0, 3.0]> : tensor<3xf32>
  %padded = prim.concat (%zero, %x), axis = 0 : tensor<3xf32>
  %y = prim.contract %padded, %w, equation = "k,k->" : tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func @dilated_taps_skip_the_rest_of_a_concat
// CHECK-NEXT:    %[[OLD:\w+]] = prim.slice %old, starts = [0], shape = [2], steps = [5]
// CHECK-NEXT:    prim.concat (%[[OLD]], %new), axis = 0 : tensor<3xf32>
func.func @dilated_taps_skip_the_rest_of_a_concat(%old: tensor<10xf32>, %new: tensor<1xf32>) -> tensor<1x3xf32> {
  %all = prim.concat (%old, %new), axis = 0 : tensor<11xf32>
  %y = prim.window %all, axis = 0, shape = [1, 3], steps = [1, 5] : tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}
