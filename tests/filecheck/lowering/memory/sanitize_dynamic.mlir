// RUN: rnnc compile %s --sanitize --emit loops | rnnc-opt | filecheck %s

// The sizes of the input and of the workspace are read before anything can be checked against them.

// CHECK-LABEL: func.func private @unsanitized
// CHECK-NOT:     func.call
// CHECK:         memref.load
// CHECK-NOT:     func.call
// CHECK:         memref.load
// CHECK:         func.call @sanitize.element
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = prim.add %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
