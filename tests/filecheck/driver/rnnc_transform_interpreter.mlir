// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p transform-interpreter | filecheck %s
// RUN: sed '/^.. -----/,$d' %s | xdsl-opt -p rnnc-transform-interpreter | filecheck %s

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    return %x
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %flipped = prim.slice %x, starts = [2], shape = [3], steps = [-1] : tensor<3xf32>
  %again = prim.slice %flipped, starts = [2], shape = [3], steps = [-1] : tensor<3xf32>
  return %again : tensor<3xf32>
}

// CHECK: transform.named_sequence
builtin.module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.op<"builtin.module">) {
    %simple = transform.apply_registered_pass "simplify" to %root : (!transform.op<"builtin.module">) -> !transform.op<"builtin.module">
    transform.yield
  }
}

// -----

// Negative
builtin.module attributes {transform.with_named_sequence} {
  // expected-error @below {{simplfy}}
  transform.named_sequence @__transform_main(%root: !transform.op<"builtin.module">) {
    %simple = transform.apply_registered_pass "simplfy" to %root : (!transform.op<"builtin.module">) -> !transform.op<"builtin.module">
    transform.yield
  }
}
