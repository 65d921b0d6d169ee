// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{(C1) result must have the type of value}}
  %y = "prim.constant"() <{value = dense<1> : tensor<2xi64>}> : () -> tensor<?xi64>
  return
}
// -----
func.func @f() {
  // expected-error @below {{(C1) shape must have one size, got 2}}
  %y = prim.iota shape = [1, 2] : tensor<2xi64>
  return
}
// -----
func.func @f() {
  // expected-error @below {{(C1) the size -1 is negative}}
  %y = prim.iota shape = [-1] : tensor<?xi64>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) axes must be distinct and in [0, 2), got [2]}}
  %y = prim.dim %x, axis = 2 : index
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) input must hold integers and have a static shape}}
  %y = prim.item %x : index
  return
}
// -----
func.func @f(%x: tensor<?xi64>) {
  // expected-error @below {{(C1) input must hold integers and have a static shape}}
  %y = prim.item %x : index
  return
}
// -----
func.func @f(%x: tensor<2xi64>) {
  // expected-error @below {{(C2) position must be in [0, 2), got 2}}
  %y = prim.item %x, position = 2 : index
  return
}
// -----
func.func @f(%n: index) {
  // expected-error @below {{(C1) message must have a}}
  prim.check margins = [%n], message = "no place", details = [%n]
  return
}
// -----
func.func @f() {
  // expected-error @below {{result must be 2xi64, got tensor<3xi64>}}
  %y = prim.sizes values = [1, 2] : tensor<3xi64>
  return
}
// -----
func.func @f() {
  // expected-error @below {{values mentions s0, which is no size operand}}
  %y = "prim.sizes"() <{values = #prim.sizes<[s0]>}> : () -> tensor<1xi64>
  return
}
// -----
func.func @f(%x: tensor<2xi7>) {
  // expected-error @below {{element type i7 is not supported}}
  %y = prim.neg %x : tensor<2xi7>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{prim.dim has no field axes}}
  %y = prim.dim %x, axes = 0 : index
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{axis is given twice}}
  %y = prim.dim %x, axis = 0, axis = 1 : index
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{expected a size}}
  %y = prim.iota shape = [%x] : tensor<?xi64>
  return
}
