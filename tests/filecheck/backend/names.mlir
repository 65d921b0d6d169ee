// RUN: rnnc compile %s --emit llvm | filecheck %s
// RUN: rnnc compile %s --emit llvm --optimized | filecheck %s --check-prefix=OPTIMIZED

// CHECK-LABEL: define i32 @main(ptr %x, ptr %y, ptr %workspace)
// CHECK:         %enc.lstm0.x.value = load float
// CHECK-NEXT:    %enc.lstm0.forget_gate = call float @rnnc.sigmoid.f32
// CHECK-NEXT:    %a.define.cell.fmul = fmul float
// CHECK-NEXT:    %a.define.cell = fadd float
// CHECK-LABEL: define internal float @rnnc.sigmoid.f32
// CHECK:         %sigmoid.denominator = call float @llvm.fmuladd.f32

// OPTIMIZED:     %sigmoid.denominator.i =
// OPTIMIZED:     %a.define.cell = fadd float
builtin.module attributes {rnnc.tensor_types = (tensor<f32>) -> tensor<f32>, rnnc.workspace_bytes = 64 : i64} {
  func.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %c0 = arith.constant 0 : index
    %0 = memref.load %x[%c0] : memref<?xf32> loc("/enc/lstm_0")
    %forget_gate = vec.sigmoid %0 : f32 loc("/enc/lstm_0")
    // A name is text, whatever it holds.
    %1 = arith.mulf %forget_gate, %0 : f32 loc("a\"\n} define")
    %cell = arith.addf %1, %0 : f32 loc("a\"\n} define")
    memref.store %cell, %y[%c0] : memref<?xf32>
    %success = arith.constant 0 : i32
    return %success : i32
  }
}
