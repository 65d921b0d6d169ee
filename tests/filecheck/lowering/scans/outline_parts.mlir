// RUN: rnnc-opt %s -p outline-parts | filecheck %s

// CHECK-LABEL: func.func @shared
// CHECK:         %large = buffer.alloc {{.*}}shape = [%parts, 1008]
// CHECK-NEXT:    buffer.fork (%large), %parts, callee = @[[TILES:[\w.]+]]
func.func @shared(%parts: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %part = %zero to %parts step %one {
    %small = buffer.alloc shape = [16] : memref<?xf32>
    %large = buffer.alloc shape = [1000] : memref<?xf32>
    %from = layout.access %small, layout = (16):(1) : !layout.access<f32>
    %to = layout.access %large, layout = (16):(1) : !layout.access<f32>
    kernel.launch (%from), outputs = (%to), terms = [element] {
    ^bb0(%x: tensor<f32>):
      prim.yield %x : tensor<f32>
    }
  } {rnnc.parts}
  return
}

// CHECK-LABEL: func.func @negative_can_fail
// CHECK:         scf.for
// CHECK-NEXT:      prim.check
func.func @negative_can_fail(%parts: index, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %part = %zero to %parts step %one {
    prim.check margins = [%n], message = "negative"
  } {rnnc.parts}
  return
}

// CHECK:       func.func private @[[TILES]](%large: memref<?xf32>, %part: index, %parts: index)
// CHECK:         memref.alloca() : memref<16xf32>
// CHECK:         buffer.advance %large
// CHECK:         kernel.launch
