// RUN: rnnc-opt %s -p unroll-scans | filecheck %s
// RUN: rnnc-opt %s -p 'unroll-scans{max_steps=1}' | filecheck %s --check-prefix SHORT

// The last row is read first, and its output still comes last.
// CHECK-LABEL: func.func @backwards
// CHECK-NEXT:    prim.slice %xs, starts = [1, 0]
// CHECK:         %[[FIRST:\w+]] = prim.add %h,
// CHECK-NEXT:    %[[ROW1:\w+]] = prim.transpose %[[FIRST]]
// CHECK-NEXT:    prim.slice %xs, starts = [0, 0]
// CHECK:         %[[SECOND:\w+]] = prim.add %[[FIRST]],
// CHECK-NEXT:    %[[ROW0:\w+]] = prim.transpose %[[SECOND]]
// CHECK-NEXT:    %[[YS:\w+]] = prim.concat (%[[ROW0]], %[[ROW1]]), axis = 0
// CHECK-NEXT:    return %[[SECOND]], %[[YS]]
// SHORT-LABEL: func.func @backwards
// SHORT-NEXT:    prim.scan
func.func @backwards(%h: tensor<3xf32>, %xs: tensor<2x3xf32>) -> (tensor<3xf32>, tensor<2x3xf32>) {
  %last, %ys = prim.scan (%h), inputs = (%xs), steps = [2], reverse = true {
  ^bb0(%state: tensor<3xf32>, %x: tensor<3xf32>):
    %sum = prim.add %state, %x : tensor<3xf32>
    prim.yield %sum, %sum : tensor<3xf32>, tensor<3xf32>
  } : tensor<3xf32>, tensor<2x3xf32>
  return %last, %ys : tensor<3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: func.func @no_steps
// CHECK-NOT:     prim.add
// CHECK:         return %h,
// SHORT-LABEL: func.func @no_steps
// SHORT-NOT:     prim.scan
// SHORT:         return
func.func @no_steps(%h: tensor<3xf32>, %xs: tensor<0x3xf32>) -> (tensor<3xf32>, tensor<0x3xf32>) {
  %last, %ys = prim.scan (%h), inputs = (%xs), steps = [0] {
  ^bb0(%state: tensor<3xf32>, %x: tensor<3xf32>):
    %sum = prim.add %state, %x : tensor<3xf32>
    prim.yield %sum, %sum : tensor<3xf32>, tensor<3xf32>
  } : tensor<3xf32>, tensor<0x3xf32>
  return %last, %ys : tensor<3xf32>, tensor<0x3xf32>
}

// CHECK-LABEL: func.func @rows_are_still_counted
// CHECK:         prim.check {{.*}} "an input of a loop has {} rows, not {}"
// CHECK-NOT:     prim.scan
func.func @rows_are_still_counted(%h: tensor<3xf32>, %xs: tensor<?x3xf32>) -> (tensor<3xf32>, tensor<?x3xf32>) {
  %last, %ys = prim.scan (%h), inputs = (%xs), steps = [1] {
  ^bb0(%state: tensor<3xf32>, %x: tensor<3xf32>):
    %sum = prim.add %state, %x : tensor<3xf32>
    prim.yield %sum, %sum : tensor<3xf32>, tensor<3xf32>
  } : tensor<3xf32>, tensor<?x3xf32>
  return %last, %ys : tensor<3xf32>, tensor<?x3xf32>
}

// CHECK-LABEL: func.func @negative_dynamic_length
// CHECK:         prim.scan
func.func @negative_dynamic_length(%h: tensor<3xf32>, %xs: tensor<?x3xf32>) -> (tensor<3xf32>, tensor<?x3xf32>) {
  %T = prim.dim %xs, axis = 0 : index
  %last, %ys = prim.scan (%h), inputs = (%xs), steps = [%T] {
  ^bb0(%state: tensor<3xf32>, %x: tensor<3xf32>):
    %sum = prim.add %state, %x : tensor<3xf32>
    prim.yield %sum, %sum : tensor<3xf32>, tensor<3xf32>
  } : tensor<3xf32>, tensor<?x3xf32>
  return %last, %ys : tensor<3xf32>, tensor<?x3xf32>
}
