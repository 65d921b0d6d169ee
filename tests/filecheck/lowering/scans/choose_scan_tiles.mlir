// RUN: rnnc-opt %s -p 'set-target{cpu=haswell threads=2},choose-scan-tiles' --split-input-file --verify-diagnostics | filecheck %s

// The sum mixes the last axis. The rows of the batch and the columns are channels.
// CHECK-LABEL: func.func @batch_and_vectors
// CHECK:         #schedule.value<tile = [1, 32, 0], threads = 2, prefetch = 8>
func.func @batch_and_vectors(%h0: tensor<3x96x4xf32>, %xs: tensor<?x3x96xf32>) -> tensor<?x3x96xf32> {
  %steps = prim.dim %xs, axis = 0 : index
  %last, %ys = prim.scan (%h0), inputs = (%xs), steps = [%steps] {
  ^bb0(%h: tensor<3x96x4xf32>, %x: tensor<3x96xf32>):
    %column = prim.transpose %x, axes = [0, 1, -1] : tensor<3x96x1xf32>
    %wide = prim.broadcast %column, shape = [3, 96, 4] : tensor<3x96x4xf32>
    %next = prim.add %h, %wide : tensor<3x96x4xf32>
    %y = prim.reduce %next, kind = sum, axes = [2] : tensor<3x96xf32>
    prim.yield %next, %y : tensor<3x96x4xf32>, tensor<3x96xf32>
  } : tensor<3x96x4xf32>, tensor<?x3x96xf32>
  return %ys : tensor<?x3x96xf32>
}

// CHECK-LABEL: func.func @negative_weights
// CHECK-NOT:     schedule
func.func @negative_weights(%h0: tensor<4x64xf32>, %r: tensor<64x64xf32>) -> tensor<4x64xf32> {
  %last = prim.scan (%h0), steps = [100] {
  ^bb0(%h: tensor<4x64xf32>):
    %next = prim.contract %h, %r, equation = "bk,kn->bn" : tensor<4x64xf32>
    prim.yield %next : tensor<4x64xf32>
  } : tensor<4x64xf32>
  return %last : tensor<4x64xf32>
}

// CHECK-LABEL: func.func @negative_neighbours_mix
// CHECK-NOT:     schedule
func.func @negative_neighbours_mix(%h0: tensor<64xf32>) -> tensor<64xf32> {
  %last = prim.scan (%h0), steps = [100] {
  ^bb0(%h: tensor<64xf32>):
    %flipped = prim.slice %h, starts = [63], shape = [64], steps = [-1] : tensor<64xf32>
    %next = prim.add %h, %flipped : tensor<64xf32>
    prim.yield %next : tensor<64xf32>
  } : tensor<64xf32>
  return %last : tensor<64xf32>
}

// CHECK-LABEL: func.func @negative_few_steps
// CHECK-NOT:     schedule
// CHECK:         return
func.func @negative_few_steps(%h0: tensor<64xf32>) -> tensor<64xf32> {
  %last = prim.scan (%h0), steps = [4] {
  ^bb0(%h: tensor<64xf32>):
    %next = prim.tanh %h : tensor<64xf32>
    prim.yield %next : tensor<64xf32>
  } : tensor<64xf32>
  return %last : tensor<64xf32>
}

// -----

// CHECK-LABEL: func.func @as_requested
// CHECK:         #schedule.value<tile = [8], threads = 1, prefetch = 0>
schedule.value "last" <tile = [8], threads = 1, prefetch = 0>
func.func @as_requested(%h0: tensor<64xf32>) -> tensor<64xf32> {
  %last = prim.scan (%h0), steps = [4] {
  ^bb0(%h: tensor<64xf32>):
    %next = prim.tanh %h : tensor<64xf32>
    prim.yield %next : tensor<64xf32>
  } : tensor<64xf32>
  return %last : tensor<64xf32>
}

// -----

schedule.value "last" <tile = [2, 2]>
func.func @two_wide_channels(%h0: tensor<4x4xf32>) -> tensor<4x4xf32> {
  // expected-error @below {{only one entry may be more than 1}}
  %last = prim.scan (%h0), steps = [4] {
  ^bb0(%h: tensor<4x4xf32>):
    prim.yield %h : tensor<4x4xf32>
  } : tensor<4x4xf32>
  return %last : tensor<4x4xf32>
}
