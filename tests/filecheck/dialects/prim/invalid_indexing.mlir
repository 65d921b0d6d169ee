// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{(C1) expected inputs of one element type}}
  %y = prim.concat (), axis = 0 : tensor<0xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xi32>) {
  // expected-error @below {{(C1) expected inputs of one element type}}
  %z = prim.concat (%x, %y), axis = 0 : tensor<4x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 2), got [2]}}
  %y = prim.concat (%x, %x), axis = 2 : tensor<4x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x4xf32>) {
  // expected-error @below {{(C3) inputs must have one shape, but axis 1 has sizes 3 and 4}}
  %z = prim.concat (%x, %y), axis = 0 : tensor<4x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<ui32>) {
  // expected-error @below {{(C1) indices must be i32 or i64, got ui32}}
  %y = prim.gather %x, %i, axis = 0 : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<i32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 2), got [2]}}
  %y = prim.gather %x, %i, axis = 2 : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<1xi8>, %u: tensor<1x3xf32>) {
  // expected-error @below {{(C1) indices must be i32 or i64, got i8}}
  %y = prim.scatter %x, %i, %u : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<i64>, %u: tensor<1x3xf32>) {
  // expected-error @below {{(C1) indices must have rank 1, got 0}}
  %y = prim.scatter %x, %i, %u : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<1xi64>, %u: tensor<1x3xf64>) {
  // expected-error @below {{(C2) updates of tensor<1x3xf64> are no rows of tensor<2x3xf32>}}
  %y = prim.scatter %x, %i, %u : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<1xi64>, %u: tensor<2x3xf32>) {
  // expected-error @below {{(C2) updates and rows must have one shape, but axis 0 has sizes 2 and 1}}
  %y = prim.scatter %x, %i, %u : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %i: tensor<1xi64>, %u: tensor<1x3xf32>) {
  // expected-error @below {{(C3) kind must be one of replace, sum}}
  %y = prim.scatter %x, %i, %u, kind = mean : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<f32>) {
  // expected-error @below {{(C1) input must have at least one axis}}
  %y = prim.argsort %x : tensor<i64>
  return
}
