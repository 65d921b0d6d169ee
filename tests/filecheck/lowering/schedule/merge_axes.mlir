// RUN: rnnc-opt %s -p merge-axes | filecheck %s

// CHECK-LABEL: func.func @dense_axes_join
// CHECK-NEXT:    layout.access %x, layout = (3*%n,20):(20,1)
// CHECK-NEXT:    layout.access %y, layout = (3*%n):(1)
func.func @dense_axes_join(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %in = layout.access %x, layout = (%n,1,3,4,5):(60,0,20,5,1) : !layout.access<f32>
  %out = layout.access %y, layout = (%n,1,3):(3,3,1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [sum] {
  ^bb0(%sum: tensor<f32>):
    prim.yield %sum : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @negative_transposed
// CHECK-NEXT:    layout.access %x, layout = (2,3):(1,2)
// CHECK-NEXT:    layout.access %y, layout = (2,3):(3,1)
func.func @negative_transposed(%x: memref<?xf32>, %y: memref<?xf32>) {
  %in = layout.access %x, layout = (2,3):(1,2) : !layout.access<f32>
  %out = layout.access %y, layout = (2,3):(3,1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [element] {
  ^bb0(%element: tensor<f32>):
    prim.yield %element : tensor<f32>
  }
  return
}
