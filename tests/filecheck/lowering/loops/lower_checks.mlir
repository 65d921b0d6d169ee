// RUN: rnnc-opt %s --split-input-file -p lower-checks | filecheck %s

// Braces in a name or a message stay text.
// CHECK:       rnnc.failures = ["{{.*}}node 'a{{[{][{]}}0{{[}][}]}}': {0} is below 3", "{{.*}}a size is too large, and overflows", "{{.*}}too many"]
// CHECK:         %[[FAILS:\w+]] = arith.cmpi slt
// CHECK-NEXT:    scf.if %[[FAILS]] {
// CHECK:           memref.store
// CHECK-NEXT:      buffer.exit 2
// CHECK:         arith.cmpf oge
// CHECK:           buffer.exit 3
// CHECK:           buffer.exit 4
builtin.module attributes {rnnc.tensor_types = () -> ()} {
  func.func @main(%n: index, %workspace: memref<?xi8>) -> i32 {
    prim.check margins = [%n - 3], message = "{} is below 3", details = [%n] loc("a{0}")
    prim.check margins = [100 - %n * %n], message = "too many"
    %success = arith.constant 0 : i32
    return %success : i32
  }
}

// -----

// CHECK-LABEL: func.func @negative_no_entry_convention
// CHECK:         prim.check
func.func @negative_no_entry_convention(%n: index) {
  prim.check margins = [%n - 3], message = "too short"
  return
}
