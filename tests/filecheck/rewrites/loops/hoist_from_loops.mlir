// RUN: rnnc-opt %s -p hoist-from-loops --split-input-file | filecheck %s

// CHECK-LABEL: func.func @input_product_takes_its_bias_along
// CHECK:         %[[XW:\w+]] = prim.contract %xs, %w, equation = "tk,kn->tn"
// CHECK:         %[[SUM:\w+]] = prim.add %[[XW]], %{{\w+}} : tensor<?x4xf32>
// CHECK-NEXT:    prim.scan (%h0), inputs = (%[[SUM]])
// CHECK-NEXT:    ^bb0(%[[H:\w+]]: tensor<4xf32>, %[[ROW:\w+]]: tensor<4xf32>):
// CHECK-NEXT:      %[[HR:\w+]] = prim.contract %[[H]], %r
// CHECK-NEXT:      %[[NEXT:\w+]] = prim.add %[[ROW]], %[[HR]]
// CHECK-NEXT:      prim.yield %[[NEXT]]
func.func @input_product_takes_its_bias_along(%xs: tensor<?x3xf32>, %h0: tensor<4xf32>, %w: tensor<3x4xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %T = prim.dim %xs, axis = 0 : index
  %last = prim.scan (%h0), inputs = (%xs), steps = [%T] {
  ^bb0(%h: tensor<4xf32>, %x: tensor<3xf32>):
    %xw = prim.contract %x, %w, equation = "k,kn->n" : tensor<4xf32>
    %hr = prim.contract %h, %r, equation = "k,kn->n" : tensor<4xf32>
    %both = prim.add %xw, %hr : tensor<4xf32>
    %next = prim.add %both, %b : tensor<4xf32>
    prim.yield %next : tensor<4xf32>
  } : tensor<4xf32>
  return %last : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @output_product_moves_behind
// CHECK-NEXT:    %{{\w+}}, %[[HS:\w+]] = prim.scan
// CHECK-NOT:       prim.contract
// CHECK:         } : tensor<4xf32>, tensor<9x4xf32>
// CHECK-NEXT:    prim.contract %[[HS]], %w, equation = "tk,kn->tn"
func.func @output_product_moves_behind(%h0: tensor<4xf32>, %w: tensor<4x2xf32>) -> tensor<9x2xf32> {
  %last, %ys = prim.scan (%h0), steps = [9] {
  ^bb0(%h: tensor<4xf32>):
    %next = prim.tanh %h : tensor<4xf32>
    %y = prim.contract %next, %w, equation = "k,kn->n" : tensor<2xf32>
    prim.yield %next, %y : tensor<4xf32>, tensor<2xf32>
  } : tensor<4xf32>, tensor<9x2xf32>
  return %ys : tensor<9x2xf32>
}

// -----

// The loop may not run at all, and then the index may be anything.
// CHECK-LABEL: func.func @invariant_moves_but_not_a_gather
// CHECK-NEXT:    prim.exp %table
// CHECK-NEXT:    prim.while
// CHECK-NEXT:    ^bb0
// CHECK-NEXT:      prim.gather
func.func @invariant_moves_but_not_a_gather(%starts: tensor<i1>, %s0: tensor<f32>, %table: tensor<5xf32>, %i: tensor<i64>) -> tensor<f32> {
  %last = prim.while %starts, states = (%s0) {
  ^bb0(%s: tensor<f32>):
    %powers = prim.exp %table : tensor<5xf32>
    %step = prim.gather %powers, %i, axis = 0 : tensor<f32>
    %next = prim.add %s, %step : tensor<f32>
    %again = prim.compare %next, %s0, predicate = lt : tensor<i1>
    prim.yield %again, %next : tensor<i1>, tensor<f32>
  } : tensor<f32>
  return %last : tensor<f32>
}

// -----

// Scores of every step against every key would take quadratic memory.
// CHECK-LABEL: func.func @negative_large_product_and_cheap_work
// CHECK-NEXT:    prim.dim
// CHECK-NEXT:    prim.scan
// CHECK-NEXT:    ^bb0
// CHECK-NEXT:      prim.tanh
// CHECK-NEXT:      prim.contract
func.func @negative_large_product_and_cheap_work(%xs: tensor<?x3xf32>, %keys: tensor<?x3xf32>) -> tensor<?xf32> {
  %T = prim.dim %xs, axis = 0 : index
  %ys = prim.scan (), inputs = (%xs), steps = [%T] {
  ^bb0(%x: tensor<3xf32>):
    %query = prim.tanh %x : tensor<3xf32>
    %scores = prim.contract %query, %keys, equation = "k,nk->n" : tensor<?xf32>
    %best = prim.reduce %scores, kind = max, axes = [0] : tensor<f32>
    prim.yield %best : tensor<f32>
  } : tensor<?xf32>
  return %ys : tensor<?xf32>
}
