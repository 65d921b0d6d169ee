// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p plan-memory,generate-loops,lower-layouts,convert-to-llvm | filecheck %s

// The entry checks the length in 64 bits, and the kernel counts in 32.
// CHECK:       an axis of {0} elements is too long for a 32-bit machine
// CHECK:       llvm.func @main({{.*}}%n: i64
// CHECK:         llvm.mlir.constant(1073741824
// CHECK:         %[[N:\w+]] = llvm.trunc %n : i64 to i32
// CHECK-NEXT:    llvm.call @element.copy(%x, %y, %[[N]])
// CHECK:       llvm.func internal @element.copy({{.*}}%size0: i32)
// CHECK-NOT:     {{[a-z]\w*: i64}}
// CHECK:         llvm.return
builtin.module attributes {rnnc.cpu = "cortex-m4", rnnc.tensor_types = () -> ()} {
  func.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %n: index, %workspace: memref<?xi8>) -> i32 {
    %in = layout.access %x, layout = %n:0 : !layout.access<f32>
    %out = layout.access %y, layout = %n:1 : !layout.access<f32>
    kernel.launch (%in), outputs = (%out), terms = [element], tile = [1], lanes = 1 {
    ^bb0(%element: tensor<f32>):
      prim.yield %element : tensor<f32>
    }
    %success = arith.constant 0 : i32
    return %success : i32
  }
}

// -----

// Negative: a 64-bit machine needs no check.
// CHECK:       rnnc.cpu = "cortex-a53"
// CHECK-NOT:   too long
// CHECK:       llvm.func internal @element.copy({{.*}}%size0: i64)
builtin.module attributes {rnnc.cpu = "cortex-a53", rnnc.tensor_types = () -> ()} {
  func.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %n: index, %workspace: memref<?xi8>) -> i32 {
    %in = layout.access %x, layout = %n:0 : !layout.access<f32>
    %out = layout.access %y, layout = %n:1 : !layout.access<f32>
    kernel.launch (%in), outputs = (%out), terms = [element], tile = [1], lanes = 1 {
    ^bb0(%element: tensor<f32>):
      prim.yield %element : tensor<f32>
    }
    %success = arith.constant 0 : i32
    return %success : i32
  }
}

// -----

builtin.module attributes {rnnc.cpu = "cortex-m4", rnnc.tensor_types = () -> ()} {
  func.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %workspace: memref<?xi8>) {
    %in = layout.access %x, layout = 4294967297:0 : !layout.access<f32>
    %out = layout.access %y, layout = 4294967297:1 : !layout.access<f32>
    // expected-error @below {{an axis of 4294967297 elements is too long for a 32-bit machine}}
    kernel.launch (%in), outputs = (%out), terms = [element], tile = [1], lanes = 1 {
    ^bb0(%element: tensor<f32>):
      prim.yield %element : tensor<f32>
    }
    return
  }
}

// -----

builtin.module attributes {rnnc.cpu = "cortex-m4", rnnc.tensor_types = () -> ()} {
  // expected-error @below {{the model needs 2147483712 bytes, more than the target can address}}
  func.func @main(%workspace: memref<?xi8>) {
    %large = buffer.alloc shape = [536870912] : memref<?xf32>
    return
  }
}
