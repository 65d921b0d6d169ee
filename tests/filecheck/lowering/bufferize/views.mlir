// RUN: rnnc-opt %s --split-input-file -p insert-checks,fuse-kernels,form-views,bufferize | filecheck %s

// A transpose, a slice and a reshape feed a product with no copy: its kernel is the only one, and
// reads the argument itself. The reshaped axis has become two axes of the reduction.
// CHECK-LABEL: func.func @main
// CHECK-NOT:     buffer.alloc
// CHECK:         %[[X:\w+]] = layout.access %input0, layout = (3,5,2,4):(1,0,48,6), offset = [26]
// CHECK-NEXT:    %[[W:\w+]] = layout.access %input1, layout = (3,5,2,4):(0,1,20,5)
// CHECK-NEXT:    %[[Y:\w+]] = layout.access %output0, layout = (3,5):(5,1)
// CHECK-NEXT:    kernel.launch (%[[X]], %[[W]]), outputs = (%[[Y]]), terms = [dot]
// CHECK-NOT:     kernel.launch
// CHECK:         return
func.func @main(%x: tensor<4x4x6xf32>, %w: tensor<8x5xf32>) -> tensor<3x5xf32> {
  %columns = prim.transpose %x, axes = [2, 0, 1] : tensor<6x4x4xf32>
  %some = prim.slice %columns, starts = [2, 1, 0], shape = [3, 2, 4], steps = [1, 2, 1] : tensor<3x2x4xf32>
  %matrix = prim.reshape %some, shape = [3, 8] : tensor<3x8xf32>
  %y = prim.contract %matrix, %w, equation = "mk,kn->mn" : tensor<3x5xf32>
  return %y : tensor<3x5xf32>
}

// -----

// Kernels write into the result, through the concatenation and the transpose.
// CHECK-LABEL: func.func @main
// CHECK-NOT:     buffer.alloc
// CHECK:         layout.access %output0, layout = (2,3):(1,4) :
// CHECK:         prim.neg
// CHECK:         layout.access %output0, layout = (2,3):(1,4), offset = [2]
// CHECK:         prim.abs
// CHECK-NOT:     kernel.launch
// CHECK:         return
func.func @main(%x: tensor<2x3xf32>) -> tensor<3x4xf32> {
  %a = prim.neg %x : tensor<2x3xf32>
  %b = prim.abs %x : tensor<2x3xf32>
  %both = prim.concat (%a, %b), axis = 0 : tensor<4x3xf32>
  %y = prim.transpose %both, axes = [1, 0] : tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

// -----

// Negative: where %b belongs is safe to compute only once the count is known not to be negative.
// CHECK-LABEL: func.func @main
// CHECK:         %b = buffer.alloc
// CHECK:         prim.abs
// CHECK:         prim.check
func.func @main(%x: tensor<1x?xf32>, %n: tensor<i64>) -> tensor<?x?xf32> {
  %b = prim.abs %x : tensor<1x?xf32>
  %count = prim.item %n : index
  %width = prim.dim %x, axis = 1 : index
  %rows = prim.broadcast %x, shape = [%count, %width] : tensor<?x?xf32>
  %y = prim.concat (%rows, %b), axis = 0 : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----

// A kernel writes backwards through a flip.
// CHECK-LABEL: func.func @main
// CHECK-NOT:     buffer.alloc
// CHECK:         layout.access %output0, layout = (2,3):(3,-1), offset = [2]
// CHECK:         prim.neg
// CHECK-NOT:     kernel.launch
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %negated = prim.neg %x : tensor<2x3xf32>
  %y = prim.slice %negated, starts = [0, 2], shape = [2, 3], steps = [1, -1] : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
