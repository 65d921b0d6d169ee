// RUN: rnnc kernels %s | filecheck %s --check-prefix=SMALLEST
// RUN: not rnnc compile %s --emit prim --kernels %S/Inputs/onert.lst 2>&1 | filecheck %s --check-prefix=MISSING
// RUN: not rnnc run %s --kernels %S/Inputs/misspelt.txt 2>&1 | filecheck %s --check-prefix=UNKNOWN
// RUN: rnnc compile %s --emit prim --kernels %S/Inputs/primitives.txt | filecheck %s --check-prefix=FALLBACK

// The tanh of a constant is folded away, and a transpose is a layout: neither needs a kernel.
func.func @main(%x: tensor<?x2xf32>) -> (tensor<2x?xf32>, tensor<2xi64>, tensor<2xf32>) {
  %weights = nn.softmax %x, axes = [1] : tensor<?x2xf32> loc("attention")
  %once = prim.sigmoid %weights : tensor<?x2xf32> loc("gate")
  %twice = prim.sigmoid %once : tensor<?x2xf32>
  %y = prim.transpose %twice, axes = [1, 0] : tensor<2x?xf32>
  %sizes = nn.shape %x : tensor<2xi64> loc("sizes")
  %constant = prim.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %folded = prim.tanh %constant : tensor<2xf32>
  return %y, %sizes, %folded : tensor<2x?xf32>, tensor<2xi64>, tensor<2xf32>
}

// SMALLEST:      # Composites
// SMALLEST-NEXT: shape
// SMALLEST-NEXT: softmax
// SMALLEST-NEXT: # Primitives
// SMALLEST-NEXT: sigmoid
// SMALLEST-NOT:  tanh

// MISSING:      note: {{.*}}onert.lst: passed over operators that rnnc does not have: ROPE
// MISSING-NEXT: error: {{.*}}onert.lst lacks ops that the model needs:
// MISSING-NEXT:   shape, for {{.*}}.mlir:12:3: node 'sizes': add the line `REGISTER_KERNEL(SHAPE, Shape)`
// MISSING-NEXT:   sigmoid, for {{.*}}node 'gate', {{.*}}.mlir:10:3: add the line `REGISTER_KERNEL(LOGISTIC, Logistic)`
// MISSING-NEXT:   softmax, for {{.*}}node 'attention': add the line `REGISTER_KERNEL(SOFTMAX, Softmax)`, or its primitives {{.*}}exp
// MISSING-NOT:    tanh

// UNKNOWN: misspelt.txt:2:1: unknown op 'sigmod'; did you mean 'sigmoid'?

// FALLBACK: prim.exp
