// RUN: rnnc-opt %s -p name-kernels,specialize-kernels | filecheck %s

// CHECK-LABEL: func.func @one_frame
// CHECK:         %[[IS_UNIT:\w+]] = arith.cmpi eq, %t, %c1
// CHECK:         scf.if
// CHECK:           layout.access %w, layout = (%b,512):(0,1)
// CHECK:           label = "bias/copy.unit"
// CHECK:         } else {
// CHECK:           layout.access %w, layout = (%b,512,%t):(0,1,0)
// CHECK:           label = "bias/copy"
func.func @one_frame(%w: memref<?xf32>, %y: memref<?xf32>, %b: index, %t: index) {
  %in = layout.access %w, layout = (%b,512,%t):(0,1,0) : !layout.access<f32>
  %out = layout.access %y, layout = (%b,512,%t):(512*%t,%t,1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [element] {
  ^bb0(%x: tensor<f32>):
    prim.yield %x : tensor<f32>
  } loc("bias")
  return
}

// CHECK-LABEL: func.func @may_broadcast
// CHECK:           layout.access %x, layout = (4*%n):(1)
// CHECK:           label = "spread/copy.dense"
// CHECK:           label = "spread/copy.unit"
// CHECK:           label = "spread/copy.contiguous"
// CHECK:           label = "spread/copy"
func.func @may_broadcast(%x: memref<?xf32>, %y: memref<?xf32>, %n: index, %m: index) {
  %in = layout.access %x, layout = (4,broadcast(%n, %m)):(%n,min(max(%n - 1, 0), 1)) : !layout.access<f32>
  %out = layout.access %y, layout = (4,broadcast(%n, %m)):(broadcast(%n, %m),1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [element] {
  ^bb0(%e: tensor<f32>):
    prim.yield %e : tensor<f32>
  } loc("spread")
  return
}

// CHECK-LABEL: func.func @negative_static_inner_axis
// CHECK-NOT:     scf.if
func.func @negative_static_inner_axis(%w: memref<?xf32>, %y: memref<?xf32>, %t: index) {
  %in = layout.access %w, layout = (%t,512):(0,1) : !layout.access<f32>
  %out = layout.access %y, layout = (%t,512):(512,1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [element] {
  ^bb0(%x: tensor<f32>):
    prim.yield %x : tensor<f32>
  }
  return
}
