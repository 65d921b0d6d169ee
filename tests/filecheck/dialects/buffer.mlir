// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK-LABEL: func.func @valid
// CHECK-NEXT:    %room = buffer.alloc shape = [%n, 4], publish = 6 : memref<?xf32>
// CHECK-NEXT:    %grown = buffer.resize %room, shape = [%n + 1, 4], keep = true : memref<?xf32>
// CHECK-NEXT:    %row = buffer.advance %grown by %n : memref<?xf32>
// CHECK-NEXT:    buffer.exit 2
func.func @valid(%n: index) {
  %room = buffer.alloc shape = [%n, 4], publish = 6 : memref<?xf32>
  %grown = buffer.resize %room, shape = [%n + 1, 4], keep = true : memref<?xf32>
  %row = buffer.advance %grown by %n : memref<?xf32>
  buffer.exit 2
  return
}

// -----
%given = "test.op"() : () -> memref<?xf32>
// expected-error @below {{(C1) source must be a buffer.alloc}}
%resize_c1 = buffer.resize %given, shape = [4] : memref<?xf32>

// -----
func.func @fork_c1(%n: index) {
  // expected-error @below {{(C1) @work must be a function of type (index, index, index) -> ()}}
  buffer.fork (%n), %n, callee = @work
  return
}
func.func private @work(index)
