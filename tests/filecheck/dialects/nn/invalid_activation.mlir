// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<3xi32>) {
  // expected-error @below {{(C1) operands must be floats of one type, got i32}}
  %y = nn.activation %x, kind = relu : tensor<3xi32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>) {
  // expected-error @below {{(C2) kind must be one of relu, leaky_relu}}
  %y = nn.activation %x, kind = tanh : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>) {
  // expected-error @below {{(C3) relu takes no parameter}}
  %y = nn.activation %x, kind = relu, alpha = 0.5 : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>) {
  // expected-error @below {{(C3) elu takes alpha}}
  %y = nn.activation %x, kind = elu, beta = 0.5 : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %s: tensor<3xf64>) {
  // expected-error @below {{(C1) operands must be numbers of one type, got f32 and f64}}
  %y = nn.prelu %x, %s : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %s: tensor<1xf32>) {
  // expected-error @below {{(C2) operands must have one shape}}
  %y = nn.prelu %x, %s : tensor<3xf32>
  return
}
