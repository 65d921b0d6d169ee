// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},tile-kernels' | filecheck %s
// RUN: rnnc-opt %s -p 'set-target{cpu=skylake-avx512},tile-kernels' | filecheck %s --check-prefix WIDE

// Twelve sums, two vectors of weights and a broadcast fill 15 of the 16 registers.
// CHECK-LABEL: func.func @matrix_product
// CHECK:         tile = [6, 16], lanes = 8, vector_axis = 1
// WIDE:          lanes = 16, vector_axis = 1
func.func @matrix_product(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (60,16,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (60,16,64):(0,1,16) : !layout.access<f32>
  %out = layout.access %y, layout = (60,16):(16,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @vector_by_matrix
// CHECK:         tile = [64], lanes = 8, vector_axis = 0
func.func @vector_by_matrix(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (128,64):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,64):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// Only the reduced axis is contiguous, and the weights are not known in time to move them.
// CHECK-LABEL: func.func @along_the_reduction
// CHECK:         tile = [{{[0-9]+}}], lanes = 8 {
func.func @along_the_reduction(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (128,512):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,512):(512,1) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @large_weights_go_outermost
// CHECK:         layout.access %y, layout = (1024,60):(1,1024)
// CHECK-NEXT:    vector_axis = 0 {
func.func @large_weights_go_outermost(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (60,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (60,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (60,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// 60 rows of 512 floats fill half of the second-level cache.
// CHECK-LABEL: func.func @rows_in_cache_blocks
// CHECK:         layout.access %y, layout = (10,1024,60):(61440,1,1024)
// CHECK-NEXT:    vector_axis = 1 {
func.func @rows_in_cache_blocks(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @negative_already_tiled
// CHECK:         tile = [4], lanes = 4, vector_axis = 0
func.func @negative_already_tiled(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (128,64):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,64):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [4], lanes = 4, vector_axis = 0 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
