// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) kind must be one of sum, product, max, min, got 'mean'}}
  %y = prim.reduce %x, kind = mean, axes = [0] : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<2xi1>) {
  // expected-error @below {{(C1) kind must be one of max, min, got 'sum'}}
  %y = prim.reduce %x, kind = sum, axes = [0] : tensor<i1>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 2), got [-1]}}
  %y = prim.reduce %x, kind = sum, axes = [-1] : tensor<2xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x2xf64>) {
  // expected-error @below {{(C1) operands must be numbers of one type, got f32 and f64}}
  %z = prim.contract %x, %y, equation = "mk,kn->mn" : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) {
  // expected-error @below {{(C2) equation 'mk,k->m' does not fit operands of ranks [2, 2]}}
  %z = prim.contract %x, %y, equation = "mk,k->m" : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x3xf32>) {
  // expected-error @below {{(C2) equation 'mk,kk->mk' does not fit}}
  %z = prim.contract %x, %y, equation = "mk,kk->mk" : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) {
  // expected-error @below {{(C2) equation 'mk*kn' does not fit}}
  %z = prim.contract %x, %y, equation = "mk*kn" : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) {
  // expected-error @below {{(C3) a letter stands alone in 'mk,kn->mp'}}
  %z = prim.contract %x, %y, equation = "mk,kn->mp" : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %y: tensor<4x2xf32>) {
  // expected-error @below {{(C4) the operands' shapes differ: axis k has sizes 3 and 4}}
  %z = prim.contract %x, %y, equation = "mk,kn->mn" : tensor<?x?xf32>
  return
}
