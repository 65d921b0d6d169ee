// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p generate-loops,lower-layouts | filecheck %s
// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p generate-loops,lower-layouts | filecheck %s --check-prefix NO-DIVISION

// The loops follow the modes of the packed layout.
// NO-DIVISION:     func.func private
// NO-DIVISION-NOT: {{arith\.(div|floordiv|rem)}}
// NO-DIVISION:     func.return

// CHECK-LABEL: func.func @product
// CHECK:         func.call @[[KERNEL:[\w.]+]](%x, %w, %y)
func.func @product(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (4,7,3):(3,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (4,(4,2),3):(0,(1,12),4) : !layout.access<f32>
  %out = layout.access %y, layout = (4,7):(7,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [2, 4], lanes = 4, vector_axis = 1 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @same_product
// CHECK:         func.call @[[KERNEL]](%x, %w, %y)
func.func @same_product(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (4,7,3):(3,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (4,(4,2),3):(0,(1,12),4) : !layout.access<f32>
  %out = layout.access %y, layout = (4,7):(7,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot], tile = [2, 4], lanes = 4, vector_axis = 1 {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// One vector of weights serves both rows. In the second panel three columns are left: the weights
// are padded, and only the stores are masked.
// CHECK:       func.func private @[[KERNEL]]
// CHECK:         scf.for %i0
// CHECK:           scf.for %k0
// CHECK:             %[[WEIGHTS:\w+]] = vector.load
// CHECK-NEXT:        vector.fma %{{\w+}}, %[[WEIGHTS]]
// CHECK-NOT:         vector.load
// CHECK:             vector.fma %{{\w+}}, %[[WEIGHTS]]
// CHECK:           vector.store
// CHECK:           scf.for %k0
// CHECK-NOT:         vector.maskedload
// CHECK:           vector.maskedstore
// CHECK-NOT:   func.func

// -----


func.func @negative_no_tile(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (4,3):(3,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (4,3):(0,1) : !layout.access<f32>
  %out = layout.access %y, layout = (4):(1) : !layout.access<f32>
  // expected-error @below {{kernel.launch has no tile: run tile-kernels first}}
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}

// -----

// Outputs that alternate in memory are zipped, and need no scattered store.
// CHECK-LABEL: func.func @interleaved
// CHECK:         vector.shuffle {{.*}} [0, 4, 1, 5]
// CHECK:         vector.store
// CHECK:         vector.shuffle {{.*}} [2, 6, 3, 7]
// CHECK:         vector.store
// CHECK-NOT:     vec.store_strided
func.func @interleaved(%x: memref<?xf32>, %y: memref<?xf32>) {
  %in = layout.access %x, layout = (8):(1) : !layout.access<f32>
  %even = layout.access %y, layout = (8):(2) : !layout.access<f32>
  %odd = layout.access %y, layout = (8):(2), offset = [1] : !layout.access<f32>
  kernel.launch (%in), outputs = (%even, %odd), terms = [element], tile = [4], lanes = 4, vector_axis = 0 {
  ^bb0(%value: tensor<f32>):
    %negated = prim.neg %value : tensor<f32>
    prim.yield %value, %negated : tensor<f32>, tensor<f32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @negative_outputs_with_a_gap
// CHECK-COUNT-2: vec.store_strided
func.func @negative_outputs_with_a_gap(%x: memref<?xf32>, %y: memref<?xf32>) {
  %in = layout.access %x, layout = (8):(1) : !layout.access<f32>
  %first = layout.access %y, layout = (8):(4) : !layout.access<f32>
  %third = layout.access %y, layout = (8):(4), offset = [2] : !layout.access<f32>
  kernel.launch (%in), outputs = (%first, %third), terms = [element], tile = [4], lanes = 4, vector_axis = 0 {
  ^bb0(%value: tensor<f32>):
    prim.yield %value, %value : tensor<f32>, tensor<f32>
  }
  return
}
