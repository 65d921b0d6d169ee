// RUN: rnnc-opt %s --split-input-file -p plan-memory | filecheck %s

// The header takes 64 bytes. %third takes the place of %first, which is dead by then.
// CHECK:       rnnc.workspace_bytes = 320
// CHECK:         %first = memref.view %workspace[%c64]
// CHECK:         %second = memref.view %workspace[%c192]
// CHECK:         %third = memref.view %workspace[%c64]
builtin.module attributes {rnnc.tensor_types = () -> ()} {
  func.func @main(%workspace: memref<?xi8>) {
    %first = buffer.alloc shape = [4, 8] : memref<?xf32>
    %second = buffer.alloc shape = [20] : memref<?xf32>
    "test.op"(%first, %second) : (memref<?xf32>, memref<?xf32>) -> ()
    %third = buffer.alloc shape = [8] : memref<?xf64>
    "test.op"(%second, %third) : (memref<?xf32>, memref<?xf64>) -> ()
    return
  }
}

// -----

// Negative: the next iteration reads %kept again, through a view.
// CHECK:         %kept = memref.view %workspace[%c64]
// CHECK:         %scratch = memref.view %workspace[%c128]
builtin.module attributes {rnnc.tensor_types = () -> ()} {
  func.func @main(%n: index, %workspace: memref<?xi8>) {
    %kept = buffer.alloc shape = [16] : memref<?xf32>
    %row = buffer.advance %kept by %n : memref<?xf32>
    scf.for %i = %n to %n step %n {
      "test.op"(%row) : (memref<?xf32>) -> ()
      %scratch = buffer.alloc shape = [16] : memref<?xf32>
      "test.op"(%scratch) : (memref<?xf32>) -> ()
    }
    return
  }
}

// -----

// CHECK:         prim.check {{.*}} "a tensor of {} elements is too large"
// CHECK:         %[[OFFSET:\w+]] = func.call @workspace.reserve(
// CHECK:           buffer.exit 1
// CHECK:         %rows = memref.view %workspace[%[[OFFSET]]]
builtin.module attributes {rnnc.tensor_types = () -> ()} {
  func.func @main(%n: index, %workspace: memref<?xi8>) {
    %rows = buffer.alloc shape = [%n, 4] : memref<?xf32>
    "test.op"(%rows) : (memref<?xf32>) -> ()
    return
  }
}
