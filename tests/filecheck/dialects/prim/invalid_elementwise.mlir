// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x4xf32>) {
  // expected-error @below {{(C1) operands must have one shape, but axis 1 has sizes 3 and 4}}
  %z = prim.add %x, %y : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xf32>) {
  // expected-error @below {{(C1) operands must have one rank, got 2 and 1}}
  %z = prim.add %x, %y : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf64>) {
  // expected-error @below {{(C2) operands must be numbers of one type, got f32 and f64}}
  %z = prim.add %x, %y : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2xi1>) {
  // expected-error @below {{(C2) operands must be numbers of one type, got i1}}
  %y = prim.neg %x : tensor<2xi1>
  return
}
// -----
func.func @f(%x: tensor<2xi32>) {
  // expected-error @below {{(C2) operands must be floats of one type, got i32}}
  %y = prim.exp %x : tensor<2xi32>
  return
}
// -----
func.func @f(%x: tensor<2xf32>) {
  // expected-error @below {{(C2) operands must be bools or integers of one type}}
  %y = prim.and %x, %x : tensor<2xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) unknown predicate 'near'}}
  %y = prim.compare %x, %x, predicate = near : tensor<2x3xi1>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) condition must hold bools, got f32}}
  %y = prim.select %x, %x, %x : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) to must be an element type, got index}}
  %y = prim.convert %x, to = index : tensor<2x3xi64>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{result must be 2x3xf32, got tensor<2x3xf64>}}
  %y = prim.neg %x : tensor<2x3xf64>
  return
}
