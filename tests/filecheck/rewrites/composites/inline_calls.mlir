// RUN: rnnc-opt %s -p inline-calls --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    %[[ONCE:\w+]] = prim.neg %x
// CHECK-NEXT:    %[[TWICE:\w+]] = prim.neg %[[ONCE]]
// CHECK-NEXT:    return %[[TWICE]]
// CHECK-NOT:   @twice
// CHECK:       func.func @negate
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = func.call @twice(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = func.call @negate(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %z = func.call @negate(%y) : (tensor<2xf32>) -> tensor<2xf32>
  return %z : tensor<2xf32>
}
func.func @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @negative_loops_level
// CHECK-NEXT:    func.call @kernel
// CHECK:       func.func private @kernel
func.func @negative_loops_level(%x: memref<?xf32>) {
  func.call @kernel(%x) : (memref<?xf32>) -> ()
  return
}
func.func private @kernel(%x: memref<?xf32>) {
  return
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = func.call @ping(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @ping(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = func.call @pong(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @pong(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{@ping is recursive}}
  %y = func.call @ping(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{@external must have a body of one block}}
  %y = func.call @external(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @external(tensor<2xf32>) -> tensor<2xf32>
