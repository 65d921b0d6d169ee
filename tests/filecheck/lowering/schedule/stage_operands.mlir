// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},name-kernels,stage-operands' | filecheck %s

// Two panels of 16 columns are copied, and the last 8 are read where they lie.
// CHECK-LABEL: func.func @transposed
// CHECK:         arith.cmpi sge, %m, %c24
// CHECK:           %[[PANELS:\w+]] = buffer.alloc shape = [2, 64, 16]
// CHECK:           layout.access %w, layout = (2,64,16):(1024,1,64)
// CHECK:           label = "transposed/dot.pack"
// CHECK:           layout.access %[[PANELS]], layout = (2,%m,16,64):(1024,0,1,16)
// CHECK:           label = "transposed/dot.panels"
// CHECK:           layout.access %w, layout = (%m,8,64):(0,64,1), offset = [2048]
// CHECK:           label = "transposed/dot.edge"
// CHECK:         } else {
// CHECK:           layout.access %w, layout = (min(%m, 23),40,64):(0,64,1)
// CHECK:           label = "transposed/dot"
func.func @transposed(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %m: index) {
  %lhs = layout.access %x, layout = (%m,40,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (%m,40,64):(0,64,1) : !layout.access<f32>
  %out = layout.access %y, layout = (%m,40):(40,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("transposed")
  return
}

// CHECK-LABEL: func.func @negative_few_rows
// CHECK-NOT:     buffer.alloc
func.func @negative_few_rows(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %m: index) {
  %lhs = layout.access %x, layout = (8,40,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (8,40,64):(0,64,1) : !layout.access<f32>
  %out = layout.access %y, layout = (8,40):(40,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("negative_few_rows")
  return
}

// CHECK-LABEL: func.func @negative_near_rows
// CHECK-NOT:     buffer.alloc
func.func @negative_near_rows(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %m: index) {
  %lhs = layout.access %x, layout = (100,40,64):(64,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (100,40,64):(0,1,40) : !layout.access<f32>
  %out = layout.access %y, layout = (100,40):(40,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("negative_near_rows")
  return
}
