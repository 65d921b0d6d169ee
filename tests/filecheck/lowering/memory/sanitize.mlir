// RUN: rnnc-opt %s --split-input-file -p sanitize | filecheck %s
// RUN: rnnc check %s --split-input-file --sanitize

// Loops that copy x[from] to a new buffer at `to`, and return its first element.

// INPUT: x = [5, 6]
// INPUT: from = 1
// INPUT: to = 0
// EXPECT: y = 6

// INPUT: x = [5, 6]
// INPUT: from = 2
// INPUT: to = 0
// EXPECT-ERROR: reads element 2 of the input 'x', which has 2

// INPUT: x = [5, 6]
// INPUT: from = 0
// INPUT: to = -1
// EXPECT-ERROR: writes element -1 of the buffer %room

// INPUT: x = [5, 6]
// INPUT: from = 0
// INPUT: to = 1
// EXPECT-ERROR: which was never written

// CHECK:       rnnc.workspace_bytes = 720
// CHECK-LABEL: func.func private @unsanitized(%notes: memref<?xi8>, %x: memref<?xf32>
// CHECK:         %moved = scf.if
// CHECK:         %[[FINE:\w+]] = func.call @sanitize.element(%notes
// CHECK-NEXT:    scf.if %[[FINE]] {
// CHECK-NEXT:      memref.store
// CHECK-LABEL: func.func @main(
// CHECK:         func.call @unsanitized
builtin.module attributes {
  rnnc.input_names = ["x", "from", "to"], rnnc.output_names = ["y"], rnnc.workspace_bytes = 128,
  rnnc.tensor_types = (tensor<2xf32>, tensor<i64>, tensor<i64>) -> tensor<f32>
} {
  func.func @main(%x: memref<?xf32>, %from: memref<?xi64>, %to: memref<?xi64>, %y: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c64 = arith.constant 64 : index
    %success = arith.constant 0 : i32
    %room = memref.view %workspace[%c64][%c2] {rnnc.fresh} : memref<?xi8> to memref<?xf32>
    %from.value = memref.load %from[%c0] : memref<?xi64>
    %to.value = memref.load %to[%c0] : memref<?xi64>
    %i = arith.index_cast %from.value : i64 to index
    %j = arith.index_cast %to.value : i64 to index
    %moved = memref.load %x[%i] : memref<?xf32>
    memref.store %moved, %room[%j] : memref<?xf32>
    %first = memref.load %room[%c0] : memref<?xf32>
    memref.store %first, %y[%c0] : memref<?xf32>
    return %success : i32
  }
}

// -----

// CHECK-LABEL: func.func @negative_no_entry_convention
// CHECK-NEXT:    memref.load
func.func @negative_no_entry_convention(%x: memref<?xf32>, %i: index) -> f32 {
  %y = memref.load %x[%i] : memref<?xf32>
  return %y : f32
}
