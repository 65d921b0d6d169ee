// RUN: rnnc-opt %s -p insert-checks | filecheck %s
// RUN: rnnc-opt %s -p insert-checks,insert-checks | filecheck %s

// CHECK-LABEL: func.func @equalities_are_transitive
// CHECK:         prim.check margins = [%a.dim0 - %b.dim0, -%a.dim0 + %b.dim0], message = "prim.add: (C1)
// CHECK-NEXT:    prim.add %a, %b
// CHECK-NEXT:    prim.check {{.*}} "prim.sub: (C1)
// CHECK-NEXT:    prim.sub %b, %c
// CHECK-NEXT:    prim.mul %c, %a
func.func @equalities_are_transitive(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) {
  %0 = prim.add %a, %b : tensor<?xf32>
  %1 = prim.sub %b, %c : tensor<?xf32>
  %2 = prim.mul %c, %a : tensor<?xf32>
  return
}

// CHECK-LABEL: func.func @bounds
// CHECK:         "at least 9"
// CHECK-NEXT:    prim.iota
// CHECK-NEXT:    prim.iota
// CHECK-NEXT:    prim.check margins = [%{{.*}} - 10], message = "prim.iota: (C1) the size {} is negative"
func.func @bounds(%x: tensor<?xf32>) {
  %T = prim.dim %x, axis = 0 : index
  prim.check margins = [floordiv(%T + 1, 2) - 5], message = "at least 9"
  prim.check margins = [%T - 1], message = "implied"
  %0 = prim.iota shape = [%T - 9] : tensor<?xi64>
  %1 = prim.iota shape = [floordiv(%T, 4) - 2] : tensor<?xi64>
  %2 = prim.iota shape = [%T - 10] : tensor<?xi64>
  return
}

// CHECK-LABEL: func.func @negative_proved
// CHECK-NOT:     prim.check
func.func @negative_proved(%x: tensor<?xf32>) {
  %T = prim.dim %x, axis = 0 : index
  %reversed = prim.slice %x, starts = [%T - 1], shape = [%T], steps = [-1] : tensor<?xf32>
  %sum = prim.add %x, %reversed : tensor<?xf32>
  return
}

// CHECK-LABEL: func.func @a_branch_proves_nothing_after_it
// CHECK:         scf.if
// CHECK-NEXT:      prim.check
// CHECK-NEXT:      prim.add
// CHECK-NEXT:    }
// CHECK-NEXT:    prim.check
// CHECK-NEXT:    prim.sub
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      prim.mul
func.func @a_branch_proves_nothing_after_it(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) {
  scf.if %c {
    %0 = prim.add %a, %b : tensor<?xf32>
  }
  %1 = prim.sub %a, %b : tensor<?xf32>
  scf.if %c {
    %2 = prim.mul %a, %b : tensor<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @once_before_a_scan
// CHECK:         prim.check margins = [max(-%T, %x.dim1 - 3), max(-%T, -%x.dim1 + 3)]
// CHECK-NEXT:    prim.scan
// CHECK-NOT:       prim.check
func.func @once_before_a_scan(%x: tensor<?x?xf32>, %w: tensor<3xf32>) {
  %T = prim.dim %x, axis = 0 : index
  %y = prim.scan (), inputs = (%x), steps = [%T] {
  ^bb0(%row: tensor<?xf32>):
    %sum = prim.add %row, %w : tensor<3xf32>
    prim.yield %sum : tensor<3xf32>
  } : tensor<?x3xf32>
  return
}

// CHECK-LABEL: func.func @negative_depends_on_the_step
// CHECK-NEXT:    prim.scan
// CHECK:           prim.check {{.*}} "prim.iota: (C1)
// CHECK-NEXT:      prim.iota
// CHECK-NEXT:      prim.check {{.*}} "prim.scan: (C3)
// CHECK-NEXT:      prim.yield
func.func @negative_depends_on_the_step(%counts: tensor<5xi64>, %start: tensor<3xi64>) {
  %y = prim.scan (%start), inputs = (%counts), steps = [5] {
  ^bb0(%state: tensor<3xi64>, %count: tensor<i64>):
    %n = prim.item %count : index
    %next = prim.iota shape = [%n] : tensor<?xi64>
    prim.yield %next : tensor<?xi64>
  } : tensor<3xi64>
  return
}

// CHECK-LABEL: func.func @operands_of_a_kernel
// CHECK:         prim.check {{.*}} "kernel.fused: (C4)
// CHECK-NEXT:    kernel.fused
func.func @operands_of_a_kernel(%x: tensor<?xf32>) {
  %y = kernel.fused (%x), shape = [8], terms = [element] {
  ^bb0(%element: tensor<f32>):
    prim.yield %element : tensor<f32>
  } : tensor<8xf32>
  return
}
