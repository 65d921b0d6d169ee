// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},choose-schedules,apply-schedules,generate-loops' --split-input-file | filecheck %s

// Each of a tile's two rows asks for one line of the addend and one of the result, before the sums.
// The bias is shared by the rows.
// CHECK:         func.func private
// CHECK-COUNT-4:   memref.prefetch
// CHECK-NOT:       memref.prefetch
// CHECK:           scf.for %k0
schedule.kernel "*" <tile = [2, 16], vector_axis = 1>
func.func @many_rows(%x: memref<?xf32>, %w: memref<?xf32>, %z: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (64,256,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (64,256,64):(0,1,256) : !layout.access<f32>
  %addend = layout.access %z, layout = (64,256):(256,1) : !layout.access<f32>
  %bias = layout.access %z, layout = (64,256):(0,1) : !layout.access<f32>
  %out = layout.access %y, layout = (64,256):(256,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs, %addend, %bias), outputs = (%out), terms = [dot, element, element] {
  ^bb0(%dot: tensor<f32>, %a: tensor<f32>, %b: tensor<f32>):
    %sum = prim.add %dot, %a : tensor<f32>
    %biased = prim.add %sum, %b : tensor<f32>
    prim.yield %biased : tensor<f32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @negative_fits_the_cache
// CHECK-NOT:     memref.prefetch
func.func @negative_fits_the_cache(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (4,256,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (4,256,64):(0,1,256) : !layout.access<f32>
  %out = layout.access %y, layout = (4,256):(256,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
