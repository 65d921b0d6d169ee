// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p 'set-target{threads=2},apply-schedules' | filecheck %s

// Each loop becomes an axis. No more threads are used than the module has.
// CHECK-LABEL: func.func @blocks_of_both_axes
// CHECK:         layout.access %y, layout = (4,10,256,60):(256,61440,1,1024)
// CHECK-NEXT:    >, tile = [1, 1, 16, 6], lanes = 8, vector_axis = 2, turn = [1], split_axis = 1, parts = [2] {
func.func @blocks_of_both_axes(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], schedule = #schedule.kernel<
      order = [1, 0, 1, 0], blocks = [60, 256], tile = [6, 16], lanes = 8, vector_axis = 1,
      edge_tile = 1, groups = [[0]], splits = [1], edge_splits = [1], unroll = 1, prefetch = 0, prefetch_body = false,
      weights = panels, sweep = backward, threads = 4, split_loop = 1, grain = 0> {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// -----

func.func @negative_illegal(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  // expected-error @below {{must name an axis twice if it has blocks}}
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], schedule = #schedule.kernel<
      order = [0, 1], blocks = [60, 256], tile = [6, 16], lanes = 8, vector_axis = 1,
      edge_tile = 1, groups = [[0]], splits = [1], edge_splits = [1], unroll = 1, prefetch = 0, prefetch_body = false,
      weights = panels, sweep = backward, threads = 4, split_loop = 1, grain = 0> {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// -----

func.func @negative_not_chosen(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  // expected-error @below {{it has no whole schedule: run choose-schedules first}}
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
