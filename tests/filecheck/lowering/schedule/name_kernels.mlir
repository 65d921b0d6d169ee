// RUN: rnnc-opt %s -p name-kernels | filecheck %s

// CHECK-LABEL: func.func @named
// CHECK:         label = "cell/input"
// CHECK:         label = "cell/step"
// CHECK:         label = "cell/step.1"
// CHECK:         label = "h/copy"
func.func @named(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (128,64):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,64):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("cell")
  scf.for %time = %n to %n step %n {
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    } loc("cell")
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    } loc("cell")
  }
  kernel.launch (%out), outputs = (%out), terms = [element] {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}


// CHECK-LABEL: func.func @negative_already_named
// CHECK:         label = mine {
func.func @negative_already_named(%y: memref<?xf32>) {
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%out), outputs = (%out), terms = [element], label = mine {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}
