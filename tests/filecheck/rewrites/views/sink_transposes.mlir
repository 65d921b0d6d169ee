// RUN: rnnc-opt %s -p sink-transposes | filecheck %s

// CHECK-LABEL: func.func @from_product_to_product
// CHECK-NOT:     prim.transpose
// CHECK:         prim.max %{{\w+}}, %{{\w+}} : tensor<?x8xf32>
// CHECK-NOT:     prim.transpose
// CHECK:         prim.concat {{.*}}, axis = 0
// CHECK-NEXT:    prim.window %{{\w+}}, axis = 0
// CHECK-NEXT:    prim.reduce %{{\w+}}, kind = max, axes = [1]
// CHECK-NEXT:    prim.contract %{{\w+}}, %w, equation = "ic,cm->im"
// CHECK-NEXT:    return
func.func @from_product_to_product(%x: tensor<?x8xf32>, %w: tensor<8x8xf32>) -> tensor<?x8xf32> {
  %T = prim.dim %x, axis = 0 : index
  %y = prim.contract %x, %w, equation = "ic,cm->im" : tensor<?x8xf32>
  %first = prim.transpose %y, axes = [-1, 1, 0] : tensor<1x8x?xf32>
  %tanh = prim.tanh %first : tensor<1x8x?xf32>
  %max = prim.max %first, %tanh : tensor<1x8x?xf32>
  %twice = prim.concat (%max, %max), axis = 2 : tensor<1x8x?xf32>
  %pairs = prim.window %twice, axis = 2, shape = [%T, 2], steps = [2, 1] : tensor<1x8x?x2xf32>
  %pool = prim.reduce %pairs, kind = max, axes = [3] : tensor<1x8x?xf32>
  %matrix = prim.transpose %pool, axes = [1, 2] : tensor<8x?xf32>
  %z = prim.contract %matrix, %w, equation = "ci,cm->im" : tensor<?x8xf32>
  return %z : tensor<?x8xf32>
}

// CHECK-LABEL: func.func @scan_loses_unit_axes
// CHECK:         prim.scan
// CHECK-NEXT:    ^bb0(%[[H:\w+]]: tensor<4xf32>, %[[X:\w+]]: tensor<4xf32>):
// CHECK-NEXT:      %[[NEXT:\w+]] = prim.add %[[H]], %[[X]]
// CHECK-NEXT:      prim.yield %[[NEXT]]
func.func @scan_loses_unit_axes(%h0: tensor<1x4xf32>, %xs: tensor<9x1x4xf32>) -> tensor<1x4xf32> {
  %last = prim.scan (%h0), inputs = (%xs), steps = [9] {
  ^bb0(%h: tensor<1x4xf32>, %x: tensor<1x4xf32>):
    %next = prim.add %h, %x : tensor<1x4xf32>
    prim.yield %next : tensor<1x4xf32>
  } : tensor<1x4xf32>
  return %last : tensor<1x4xf32>
}

// CHECK-LABEL: func.func @bias_joins_the_product_before_a_reshape
// CHECK:         %[[Y:\w+]] = prim.contract
// CHECK:         %[[SUM:\w+]] = prim.add %[[Y]], %{{\w+}} : tensor<6x8xf32>
// CHECK-NEXT:    prim.reshape %[[SUM]], shape = [2, 3, 8]
func.func @bias_joins_the_product_before_a_reshape(%x: tensor<6x4xf32>, %w: tensor<4x8xf32>, %b: tensor<1x1x8xf32>) -> tensor<2x3x8xf32> {
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<6x8xf32>
  %split = prim.reshape %y, shape = [2, 3, 8] : tensor<2x3x8xf32>
  %bias = prim.broadcast %b, shape = [2, 3, 8] : tensor<2x3x8xf32>
  %sum = prim.add %split, %bias : tensor<2x3x8xf32>
  return %sum : tensor<2x3x8xf32>
}

// CHECK-LABEL: func.func @columns_of_a_constant_go_last
// CHECK:         prim.contract %{{\w+}}, %x, equation = "nk,mk->mn"
func.func @columns_of_a_constant_go_last(%x: tensor<20x3xf32>) -> tensor<8x20xf32> {
  %w = prim.constant dense<0.5> : tensor<8x3xf32>
  %y = prim.contract %w, %x, equation = "nk,mk->nm" : tensor<8x20xf32>
  return %y : tensor<8x20xf32>
}

// CHECK-LABEL: func.func @merged_axes_are_summed_apart
// CHECK:         %[[W:\w+]] = prim.reshape %w, shape = [3, 2, 8]
// CHECK-NEXT:    prim.contract %x, %[[W]], equation = "cmb,bcn->mn"
func.func @merged_axes_are_summed_apart(%x: tensor<2x5x3xf32>) -> tensor<5x8xf32> {
  %w = prim.constant dense<0.5> : tensor<6x8xf32>
  %moved = prim.transpose %x, axes = [1, 2, 0] : tensor<5x3x2xf32>
  %rows = prim.reshape %moved, shape = [5, 6] : tensor<5x6xf32>
  %y = prim.contract %rows, %w, equation = "mk,kn->mn" : tensor<5x8xf32>
  return %y : tensor<5x8xf32>
}

// Rows that are stored whole can be read in any order.
// CHECK-LABEL: func.func @negative_stored_rows
// CHECK-NEXT:    prim.transpose
// CHECK-NEXT:    prim.tanh
// CHECK-NEXT:    return
func.func @negative_stored_rows(%x: tensor<2x3x8xf32>) -> tensor<3x2x8xf32> {
  %moved = prim.transpose %x, axes = [1, 0, 2] : tensor<3x2x8xf32>
  %y = prim.tanh %moved : tensor<3x2x8xf32>
  return %y : tensor<3x2x8xf32>
}

// The old rows of a cache would be transposed there and back.
// CHECK-LABEL: func.func @negative_concat_is_a_result
// CHECK:         %[[CACHE:\w+]] = prim.concat (%old, %{{\w+}}), axis = 1
// CHECK-NEXT:    return %[[CACHE]]
func.func @negative_concat_is_a_result(%old: tensor<8x30xf32>, %x: tensor<2x8xf32>) -> tensor<8x32xf32> {
  %y = prim.tanh %x : tensor<2x8xf32>
  %new = prim.transpose %y, axes = [1, 0] : tensor<8x2xf32>
  %cache = prim.concat (%old, %new), axis = 1 : tensor<8x32xf32>
  return %cache : tensor<8x32xf32>
}
