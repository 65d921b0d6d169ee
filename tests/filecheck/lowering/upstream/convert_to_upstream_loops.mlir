// RUN: rnnc-opt %s --split-input-file -p convert-to-upstream-loops | filecheck %s

// A buffer goes whole, with an offset beside it, also through a loop.
// CHECK-LABEL: func.func private @last(%x: memref<?xf32>, %x.offset: index)
// CHECK:         %[[AT:\w+]] = arith.addi %x.offset, %c-1
// CHECK-NEXT:    memref.load %x[%[[AT]]]
func.func private @last(%x: memref<?xf32>) -> f32 {
  %c-1 = arith.constant -1 : index
  %y = memref.load %x[%c-1] : memref<?xf32>
  return %y : f32
}
// CHECK-LABEL: func.func @walk
// CHECK:         scf.for {{.*}} iter_args(%row = %x, %row.offset = %c0{{\w*}})
// CHECK-NEXT:      %[[NEXT:\w+]] = arith.addi %row.offset, %n
// CHECK-NEXT:      func.call @last(%row, %[[NEXT]])
// CHECK-NEXT:      scf.yield %row, %[[NEXT]]
func.func @walk(%x: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %end = scf.for %i = %c0 to %n step %n iter_args(%row = %x) -> (memref<?xf32>) {
    %next = buffer.advance %row by %n : memref<?xf32>
    %y = func.call @last(%next) : (memref<?xf32>) -> f32
    scf.yield %next : memref<?xf32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @lanes(%x: memref<?xf32>, %flags: memref<?xi8>
// CHECK:         %[[X:\w+]] = vector.gather %x[%n]
// CHECK-NEXT:    %[[LESS:\w+]] = arith.cmpf olt, %[[X]], %[[X]] : vector<4xf32>
// CHECK-NEXT:    %[[BYTES:\w+]] = arith.extui %[[LESS]] : vector<4xi1> to vector<4xi8>
// CHECK-NEXT:    vector.store %[[BYTES]], %flags[%n]
func.func @lanes(%x: memref<?xf32>, %flags: memref<?xi1>, %n: index) {
  %y = vec.load_strided %x[%n] stride %n : memref<?xf32>, vector<4xf32>
  %less = vec.compare "olt", %y, %y : vector<4xf32> to vector<4xi1>
  vector.store %less, %flags[%n] : memref<?xi1>, vector<4xi1>
  return
}

// -----

// Only the loop that can be left early becomes blocks.
// CHECK-LABEL: func.func @exits
// CHECK:         %[[FAILED:\w+]] = arith.constant 7 : i32
// CHECK:         scf.for %negative_stays
// CHECK-NOT:     scf.
// CHECK:         cf.cond_br %fails
// CHECK:         return %[[FAILED]]
func.func @exits(%n: index, %fails: i1, %fine: i32) -> i32 {
  scf.for %negative_stays = %n to %n step %n {
  }
  %end = scf.while (%i = %n) : (index) -> index {
    scf.condition(%fails) %i : index
  } do {
  ^body(%j: index):
    scf.if %fails {
      buffer.exit 7
    }
    scf.yield %j : index
  }
  return %fine : i32
}

// Negative: what is upstream already stays as it is.
// CHECK-LABEL: func.func @plain(%x: memref<?xf32>, %n: index)
// CHECK-NEXT:    memref.load %x[%n]
func.func @plain(%x: memref<?xf32>, %n: index) -> f32 {
  %y = memref.load %x[%n] : memref<?xf32>
  return %y : f32
}
