// RUN: rnnc-opt %s --load %S/Inputs/subtract_negated.mlir -p subtract-negated --count-patterns --print-debuginfo 2>&1 | filecheck %s
// RUN: rnnc check %s --load %S/Inputs/subtract_negated.mlir --insert-after set-target subtract-negated
// RUN: not rnnc-opt %s --load %s 2>&1 | filecheck %s --check-prefix EMPTY

// INPUT: input0 = [5, 7]
// INPUT: input1 = [1, 2]
// EXPECT: output0 = [4, 5]

// EMPTY: pdl.mlir has no pdl.pattern
// CHECK: 1 x subtract-negated: add_of_negation

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    prim.sub %x, %y : tensor<?xf32> loc("Add"
// CHECK-NEXT:    return
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %negated = prim.neg %y : tensor<?xf32>
  %sum = prim.add %x, %negated : tensor<?xf32> loc("Add")
  return %sum : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_other_side
// CHECK-NEXT:    prim.neg
// CHECK-NEXT:    prim.add
func.func @negative_other_side(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %negated = prim.neg %y : tensor<?xf32>
  %sum = prim.add %negated, %x : tensor<?xf32>
  return %sum : tensor<?xf32>
}
