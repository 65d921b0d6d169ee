// RUN: rnnc-opt %s --split-input-file -p insert-checks,fuse-kernels,form-views,bufferize | filecheck %s

// The exponentials lie in the result, which the last kernel scales in place.
// CHECK-LABEL: func.func @main
// CHECK-NOT:     buffer.alloc
// CHECK:         layout.access %output0
// CHECK:         prim.exp
// CHECK:         buffer.alloc
// CHECK-NOT:     buffer.alloc
// CHECK:         return
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %e = prim.exp %x : tensor<8xf32>
  %total = prim.reduce %e, kind = sum, axes = [0] : tensor<f32>
  %one = prim.reshape %total, shape = [1] : tensor<1xf32>
  %each = prim.broadcast %one, shape = [8] : tensor<8xf32>
  %y = prim.div %e, %each : tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

// Negative: the last kernel also reads the exponentials at other points.
// CHECK-LABEL: func.func @main
// CHECK:         buffer.alloc
// CHECK:         prim.exp
func.func @main(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %e = prim.exp %x : tensor<8x8xf32>
  %other = prim.transpose %e, axes = [1, 0] : tensor<8x8xf32>
  %y = prim.add %e, %other : tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}

// -----

// Negative: it sums them.
// CHECK-LABEL: func.func @main
// CHECK:         buffer.alloc
// CHECK:         prim.exp
func.func @main(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %e = prim.exp %x : tensor<8x8xf32>
  %square = prim.contract %e, %e, equation = "mk,kn->mn" : tensor<8x8xf32>
  %y = prim.add %e, %square : tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}
