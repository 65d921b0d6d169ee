// RUN: rnnc-opt %s -p inline-composites | filecheck %s
// RUN: rnnc-opt %s -p claim-composites,inline-composites | filecheck %s
// RUN: rnnc-opt %s -p 'inline-composites{names=outer}' | filecheck %s --check-prefix OUTER
// RUN: rnnc-opt %s -p 'inline-composites{keep=inner}' | filecheck %s --check-prefix OUTER
// RUN: rnnc-opt %s -p inline-composites --print-debuginfo | filecheck %s --check-prefix LOC

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    %[[ANY:\w+]] = prim.cast %x : tensor<?xf32>
// CHECK-NEXT:    %gate = prim.sigmoid %[[ANY]]
// CHECK-NEXT:    %negated = prim.neg %gate
// CHECK-NEXT:    %y = prim.cast %negated : tensor<2xf32>
// CHECK-NEXT:    return %y
// CHECK-NOT:   func.func

// Negative: a composite that is not named, or is kept, stays with its decomposition.
// OUTER-LABEL: func.func @main
// OUTER:         prim.sigmoid
// OUTER-NEXT:    composite.call "inner"
// OUTER-NOT:   @outer
// OUTER:       func.func private @inner
// OUTER-NOT:   func.func

// LOC: prim.sigmoid {{.*}} loc("layer"
// LOC: prim.neg {{.*}} loc("layer"
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = composite.call "outer" version 1 (input = %x) -> (result) decomposition @outer : tensor<2xf32> loc("layer")
  return %y : tensor<2xf32>
}

func.func private @outer(%x: tensor<?xf32>) -> tensor<?xf32> {
  %gate = prim.sigmoid %x : tensor<?xf32>
  %y = composite.call "inner" version 1 (input = %gate) -> (result) decomposition @inner : tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func private @inner(%x: tensor<?xf32>) -> tensor<?xf32> {
  %negated = prim.neg %x : tensor<?xf32>
  return %negated : tensor<?xf32>
}

func.func private @never_called(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
