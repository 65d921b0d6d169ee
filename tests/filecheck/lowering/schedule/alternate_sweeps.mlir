// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},alternate-sweeps' | filecheck %s

// CHECK-LABEL: func.func @larger_than_the_cache
// CHECK:         vector_axis = 0, turn = [%time]
func.func @larger_than_the_cache(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (256,256):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (256,256):(1,256) : !layout.access<f32>
  %out = layout.access %y, layout = (256):(1) : !layout.access<f32>
  scf.for %time = %n to %n step %n {
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    }
  }
  return
}

// CHECK-LABEL: func.func @negative_fits
// CHECK:         vector_axis = 0 {
func.func @negative_fits(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (128,16):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,16):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  scf.for %time = %n to %n step %n {
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    }
  }
  return
}

// CHECK-LABEL: func.func @negative_no_loop
// CHECK:         vector_axis = 0 {
func.func @negative_no_loop(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (256,256):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (256,256):(1,256) : !layout.access<f32>
  %out = layout.access %y, layout = (256):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
