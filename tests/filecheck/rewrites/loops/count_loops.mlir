// RUN: rnnc-opt %s -p count-loops,simplify --split-input-file | filecheck %s

// CHECK-LABEL: func.func @counter_compared_as_a_float
// CHECK-NEXT:    %[[T:[\w.]+]] = prim.dim %xs, axis = 0
// CHECK-NEXT:    prim.check margins = [-%[[T]] + 16777215]
// CHECK-NEXT:    prim.scan (%s0), inputs = (%xs), steps = [%[[T]]]
// CHECK-NEXT:    ^bb0(%[[S:\w+]]: tensor<4xf32>, %[[X:\w+]]: tensor<4xf32>):
// CHECK-NEXT:      %[[SUM:\w+]] = prim.add %[[S]], %[[X]]
// CHECK-NEXT:      prim.yield %[[SUM]] :
func.func @counter_compared_as_a_float(%xs: tensor<?x4xf32>, %s0: tensor<4xf32>) -> tensor<4xf32> {
  %T = prim.dim %xs, axis = 0 : index
  %sizes = prim.sizes values = [%T] : tensor<1xi64>
  %length = prim.transpose %sizes, axes = [] : tensor<i64>
  %bound = prim.convert %length, to = f32 : tensor<f32>
  %none = prim.constant dense<0.0> : tensor<f32>
  %starts = prim.compare %none, %bound, predicate = lt : tensor<i1>
  %zero = prim.constant dense<0> : tensor<i32>
  %one = prim.constant dense<1> : tensor<i32>
  %count, %total = prim.while %starts, states = (%zero, %s0) {
  ^bb0(%i: tensor<i32>, %s: tensor<4xf32>):
    %x = prim.gather %xs, %i, axis = 0 : tensor<4xf32>
    %sum = prim.add %s, %x : tensor<4xf32>
    %next = prim.add %i, %one : tensor<i32>
    %float = prim.convert %next, to = f32 : tensor<f32>
    %again = prim.compare %float, %bound, predicate = lt : tensor<i1>
    prim.yield %again, %next, %sum : tensor<i1>, tensor<i32>, tensor<4xf32>
  } : tensor<i32>, tensor<4xf32>
  return %total : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @negative_counter_doubles
// CHECK:         prim.while
func.func @negative_counter_doubles(%starts: tensor<i1>, %bound: tensor<i64>) -> tensor<i64> {
  %one = prim.constant dense<1> : tensor<i64>
  %power = prim.while %starts, states = (%one) {
  ^bb0(%i: tensor<i64>):
    %next = prim.add %i, %i : tensor<i64>
    %again = prim.compare %next, %bound, predicate = lt : tensor<i1>
    prim.yield %again, %next : tensor<i1>, tensor<i64>
  } : tensor<i64>
  return %power : tensor<i64>
}

// -----

// CHECK-LABEL: func.func @negative_data_can_end_it_early
// CHECK:         prim.while
func.func @negative_data_can_end_it_early(%starts: tensor<i1>, %bound: tensor<i64>, %flags: tensor<9xi1>) -> tensor<i64> {
  %one = prim.constant dense<1> : tensor<i64>
  %count = prim.while %starts, states = (%one) {
  ^bb0(%i: tensor<i64>):
    %next = prim.add %i, %one : tensor<i64>
    %below = prim.compare %next, %bound, predicate = lt : tensor<i1>
    %flag = prim.gather %flags, %i, axis = 0 : tensor<i1>
    %again = prim.and %below, %flag : tensor<i1>
    prim.yield %again, %next : tensor<i1>, tensor<i64>
  } : tensor<i64>
  return %count : tensor<i64>
}

// -----

// CHECK-LABEL: func.func @filled_at_the_counter
// CHECK-NEXT:    %[[ROWS:\w+]] = prim.{{transpose|reshape}} %xs
// CHECK-NEXT:    %[[YS:\w+]] = prim.scan {{.*}}inputs = (%[[ROWS]]), steps = [3]
// CHECK-NOT:       prim.scatter
// CHECK:         prim.{{transpose|reshape}} %[[YS]]
func.func @filled_at_the_counter(%xs: tensor<3x4xf32>, %empty: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %zero = prim.constant dense<0> : tensor<1xi32>
  %one = prim.constant dense<1> : tensor<1xi32>
  %count, %filled = prim.scan (%zero, %empty), steps = [3] {
  ^bb0(%i: tensor<1xi32>, %ys: tensor<3x4xf32>):
    %x = prim.gather %xs, %i, axis = 0 : tensor<1x4xf32>
    %y = prim.tanh %x : tensor<1x4xf32>
    %written = prim.scatter %ys, %i, %y : tensor<3x4xf32>
    %next = prim.add %i, %one : tensor<1xi32>
    prim.yield %next, %written : tensor<1xi32>, tensor<3x4xf32>
  } : tensor<1xi32>, tensor<3x4xf32>
  return %filled : tensor<3x4xf32>
}

// -----

// CHECK-LABEL: func.func @negative_read_while_it_is_filled
// CHECK:         prim.scatter
func.func @negative_read_while_it_is_filled(%xs: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %zero = prim.constant dense<0> : tensor<1xi32>
  %one = prim.constant dense<1> : tensor<1xi32>
  %count, %filled = prim.scan (%zero, %xs), steps = [3] {
  ^bb0(%i: tensor<1xi32>, %ys: tensor<3x4xf32>):
    %first = prim.gather %ys, %zero, axis = 0 : tensor<1x4xf32>
    %y = prim.tanh %first : tensor<1x4xf32>
    %written = prim.scatter %ys, %i, %y : tensor<3x4xf32>
    %next = prim.add %i, %one : tensor<1xi32>
    prim.yield %next, %written : tensor<1xi32>, tensor<3x4xf32>
  } : tensor<1xi32>, tensor<3x4xf32>
  return %filled : tensor<3x4xf32>
}
