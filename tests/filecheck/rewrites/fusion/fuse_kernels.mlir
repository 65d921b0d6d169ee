// RUN: rnnc-opt %s -p fuse-kernels | filecheck %s

// CHECK-LABEL: func.func @gates_share_a_kernel
// CHECK:         kernel.fused ({{.*}}), shape = [4], terms = [dot, dot, element] {
// CHECK-NEXT:    ^bb0(%[[A:\w+]]: tensor<f32>, %[[B:\w+]]: tensor<f32>, %[[H:\w+]]: tensor<f32>):
// CHECK-NEXT:      %[[GATE:\w+]] = prim.sigmoid %[[A]]
// CHECK-NEXT:      %[[KEPT:\w+]] = prim.mul %[[GATE]], %[[H]]
// CHECK-NEXT:      %[[NEXT:\w+]] = prim.add %[[KEPT]], %[[B]]
// CHECK-NEXT:      prim.yield %[[GATE]], %[[NEXT]]
// CHECK-NOT:     kernel.fused
func.func @gates_share_a_kernel(%h: tensor<4xf32>, %u: tensor<4x4xf32>, %v: tensor<4x4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = prim.contract %h, %u, equation = "k,kn->n" : tensor<4xf32>
  %b = prim.contract %h, %v, equation = "k,kn->n" : tensor<4xf32>
  %gate = prim.sigmoid %a : tensor<4xf32>
  %kept = prim.mul %gate, %h : tensor<4xf32>
  %next = prim.add %kept, %b : tensor<4xf32>
  return %gate, %next : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @splats_move_in_and_halves_widen
// CHECK-NEXT:    kernel.fused (%x), shape = [2], terms = [sum] {
// CHECK-NEXT:    ^bb0(%{{\w+}}: tensor<f32>):
// CHECK-NEXT:      prim.constant dense<2.500000e-01> : tensor<f32>
func.func @splats_move_in_and_halves_widen(%x: tensor<2x4xf16>) -> tensor<2xf32> {
  %wide = prim.convert %x, to = f32 : tensor<2x4xf32>
  %sum = prim.reduce %wide, kind = sum, axes = [1] : tensor<2xf32>
  %quarter = prim.constant dense<0.25> : tensor<1xf32>
  %quarters = prim.broadcast %quarter, shape = [2] : tensor<2xf32>
  %mean = prim.mul %sum, %quarters : tensor<2xf32>
  return %mean : tensor<2xf32>
}

// The exponentials are needed whole before any can be divided.
// CHECK-LABEL: func.func @negative_reduction_between
// CHECK:         %[[EXP:\w+]] = kernel.fused (%x), shape = [4], terms = [element]
// CHECK:         kernel.fused (%[[EXP]]), shape = [], terms = [sum]
// CHECK:         kernel.fused (%[[EXP]], %{{\w+}}), shape = [4], terms = [element, element]
func.func @negative_reduction_between(%x: tensor<4xf32>) -> tensor<4xf32> {
  %exp = prim.exp %x : tensor<4xf32>
  %sum = prim.reduce %exp, kind = sum, axes = [0] : tensor<f32>
  %one = prim.transpose %sum, axes = [-1] : tensor<1xf32>
  %sums = prim.broadcast %one, shape = [4] : tensor<4xf32>
  %y = prim.div %exp, %sums : tensor<4xf32>
  return %y : tensor<4xf32>
}

// The check needs the first result, and guards the second.
// CHECK-LABEL: func.func @negative_check_between
// CHECK:         prim.neg
// CHECK:         prim.check
// CHECK:         prim.abs
func.func @negative_check_between(%x: tensor<1xi64>) -> tensor<1xi64> {
  %negated = prim.neg %x : tensor<1xi64>
  %item = prim.item %negated : index
  prim.check margins = [%item], message = "x must not be positive"
  %y = prim.abs %negated : tensor<1xi64>
  return %y : tensor<1xi64>
}

// CHECK-LABEL: func.func @views_after_a_kernel_do_not_split_it
// CHECK:         kernel.fused (%x), shape = [2, 3], terms = [element]
// CHECK-NOT:     kernel.fused
func.func @views_after_a_kernel_do_not_split_it(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<6xf32>) {
  %exp = prim.exp %x : tensor<2x3xf32>
  %negated = prim.neg %exp : tensor<2x3xf32>
  %tanh = prim.tanh %exp : tensor<2x3xf32>
  %turned = prim.transpose %tanh, axes = [1, 0] : tensor<3x2xf32>
  %flat = prim.reshape %turned, shape = [6] : tensor<6xf32>
  return %negated, %flat : tensor<2x3xf32>, tensor<6xf32>
}

// CHECK-LABEL: func.func @like_products_read_their_operand_once
// CHECK:         kernel.fused {{.*}} terms = [dot, dot]
// CHECK-NOT:     kernel.fused
func.func @like_products_read_their_operand_once(%x: tensor<2x3xf32>, %v: tensor<3x4xf32>, %w: tensor<3x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %a = prim.contract %x, %v, equation = "mk,kn->mn" : tensor<2x4xf32>
  %b = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<2x4xf32>
  return %a, %b : tensor<2x4xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: func.func @negative_products_that_may_differ_in_shape
// CHECK-COUNT-2: kernel.fused {{.*}} terms = [dot]
func.func @negative_products_that_may_differ_in_shape(%x: tensor<2x3xf32>, %v: tensor<3x?xf32>, %w: tensor<3x?xf32>) -> (tensor<2x?xf32>, tensor<2x?xf32>) {
  %a = prim.contract %x, %v, equation = "mk,kn->mn" : tensor<2x?xf32>
  %b = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<2x?xf32>
  return %a, %b : tensor<2x?xf32>, tensor<2x?xf32>
}

// CHECK-LABEL: func.func @sum_of_squares_is_a_dot
// CHECK:         terms = [dot]
// CHECK-NOT:     kernel.fused
// CHECK:         return
func.func @sum_of_squares_is_a_dot(%x: tensor<4x8xf32>) -> tensor<4xf32> {
  %squares = prim.mul %x, %x : tensor<4x8xf32>
  %sum = prim.reduce %squares, kind = sum, axes = [1] : tensor<4xf32>
  return %sum : tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_both_factors_would_be_stored
// CHECK:         terms = [sum]
func.func @negative_both_factors_would_be_stored(%x: tensor<4x8xf32>) -> tensor<4xf32> {
  %a = prim.tanh %x : tensor<4x8xf32>
  %b = prim.exp %x : tensor<4x8xf32>
  %products = prim.mul %a, %b : tensor<4x8xf32>
  %sum = prim.reduce %products, kind = sum, axes = [1] : tensor<4xf32>
  return %sum : tensor<4xf32>
}

// The weights stay constants, which can be packed, and are read at half the size.
// CHECK-LABEL: func.func @a_conversion_in_front_of_a_loop
// CHECK-NOT:     kernel.fused
// CHECK:         prim.scan
// CHECK:           prim.transpose %w, {{.*}} : tensor<4x4xf16>
func.func @a_conversion_in_front_of_a_loop(%h0: tensor<4xf32>, %w: tensor<4x4xf16>) -> tensor<4xf32> {
  %wide = prim.convert %w, to = f32 : tensor<4x4xf32>
  %last = prim.scan (%h0), steps = [9] {
  ^bb0(%h: tensor<4xf32>):
    %next = prim.contract %h, %wide, equation = "k,kn->n" : tensor<4xf32>
    prim.yield %next : tensor<4xf32>
  } : tensor<4xf32>
  return %last : tensor<4xf32>
}
