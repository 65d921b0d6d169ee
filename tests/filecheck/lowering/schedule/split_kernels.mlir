// RUN: rnnc-opt %s -p 'set-target{cpu=haswell threads=2},split-kernels' | filecheck %s
// RUN: rnnc-opt %s -p 'set-target{cpu=haswell threads=2},split-kernels,generate-loops' | filecheck %s --check-prefix LOOPS

// CHECK-LABEL: func.func @large
// CHECK:         split_axis = 0, parts = [2]
// LOOPS:         buffer.fork (%x, %w, %y), %c2, callee = @
func.func @large(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (512,512):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (512,512):(1,512) : !layout.access<f32>
  %out = layout.access %y, layout = (512):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @dynamic
// CHECK:         split_axis = 1, parts = [min(max({{.*}}%n{{.*}}, 1), 2)]
func.func @dynamic(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (%n,32,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (%n,32,64):(0,1,32) : !layout.access<f32>
  %out = layout.access %y, layout = (%n,32):(32,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [6, 16], lanes = 8, vector_axis = 1 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @negative_small
// CHECK:         vector_axis = 0 {
func.func @negative_small(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (128,128):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,128):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @negative_one_tile
// CHECK:         vector_axis = 0 {
func.func @negative_one_tile(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (64,8192):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (64,8192):(1,64) : !layout.access<f32>
  %out = layout.access %y, layout = (64):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [64], lanes = 8, vector_axis = 0 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
