// RUN: rnnc-opt %s -p tile-scans | filecheck %s

// Two whole tiles, and one of the 4 channels that are left. The channel comes last in each.
// CHECK-LABEL: func.func @with_a_rest
// CHECK:         prim.scan (), {{.*}} steps = [2], parts = [1]
// CHECK-NEXT:    ^bb0(%{{\w+}}: tensor<3x8xf32>):
// CHECK-NEXT:      prim.scan {{.*}} steps = [5], prefetch = 2
// CHECK:             prim.reduce {{.*}} axes = [0] : tensor<8xf32>
// CHECK:         prim.scan (), {{.*}} steps = [1], parts = [1]
// CHECK:             prim.reduce {{.*}} axes = [0] : tensor<4xf32>
// CHECK:         prim.concat {{.*}} axis = 1 : tensor<5x20xf32>
func.func @with_a_rest(%h0: tensor<20x3xf32>) -> tensor<5x20xf32> {
  %last, %ys = prim.scan (%h0), steps = [5] attributes {schedule = #schedule.value<tile = [8, 0], prefetch = 2>} {
  ^bb0(%h: tensor<20x3xf32>):
    %next = prim.tanh %h : tensor<20x3xf32>
    %y = prim.reduce %next, kind = sum, axes = [1] : tensor<20xf32>
    prim.yield %next, %y : tensor<20x3xf32>, tensor<20xf32>
  } : tensor<20x3xf32>, tensor<5x20xf32>
  return %ys : tensor<5x20xf32>
}

// Threads share the heads. A state without heads is computed for each, and taken from the first.
// CHECK-LABEL: func.func @heads
// CHECK:         prim.scan (), {{.*}} steps = [4], parts = [2]
// CHECK:           ^bb0(%{{\w+}}: tensor<3xf32>, %{{\w+}}: tensor<f32>):
// CHECK:         prim.slice {{.*}} shape = [1]
func.func @heads(%h0: tensor<4x3xf32>, %m0: tensor<f32>) -> (tensor<4x3xf32>, tensor<f32>) {
  %h1, %m1 = prim.scan (%h0, %m0), steps = [100000] attributes {schedule = #schedule.value<tile = [1, 0], threads = 2>} {
  ^bb0(%h: tensor<4x3xf32>, %m: tensor<f32>):
    %next = prim.tanh %h : tensor<4x3xf32>
    %other = prim.tanh %m : tensor<f32>
    prim.yield %next, %other : tensor<4x3xf32>, tensor<f32>
  } : tensor<4x3xf32>, tensor<f32>
  return %h1, %m1 : tensor<4x3xf32>, tensor<f32>
}

// CHECK-LABEL: func.func @negative_no_schedule
// CHECK-NEXT:    prim.scan (%h0), steps = [100]
func.func @negative_no_schedule(%h0: tensor<64xf32>) -> tensor<64xf32> {
  %last = prim.scan (%h0), steps = [100] {
  ^bb0(%h: tensor<64xf32>):
    %next = prim.tanh %h : tensor<64xf32>
    prim.yield %next : tensor<64xf32>
  } : tensor<64xf32>
  return %last : tensor<64xf32>
}
