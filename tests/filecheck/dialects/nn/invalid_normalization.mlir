// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<3xi32>) {
  // expected-error @below {{(C1) operands must be floats of one type, got i32}}
  %y = nn.softmax %x, axes = [0] : tensor<3xi32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 3), got [3]}}
  %y = nn.log_softmax %x, axes = [3] : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>, %s: tensor<5xi32>) {
  // expected-error @below {{(C1) operands must be floats of one type, got i32}}
  %y = nn.layer_norm %x, scale = %s, axis = 2, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<6xf32>) {
  // expected-error @below {{(C2) input must have a batch axis and a channel axis}}
  %y = nn.batch_norm %x, %x, %x, epsilon = 0.1 : tensor<6xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 3), got [3]}}
  %y = nn.rms_norm %x, axis = 3, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>, %m: tensor<6xf32>, %v: tensor<5xf32>) {
  // expected-error @below {{(C3) variance has the wrong shape: axis 0 is 5, not 6}}
  %y = nn.batch_norm %x, %m, %v, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>, %b: tensor<5xf32>) {
  // expected-error @below {{(C3) bias must have rank 2, got 1}}
  %y = nn.layer_norm %x, bias = %b, axis = 1, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>) {
  // expected-error @below {{(C4) groups must be positive, got 0}}
  %y = nn.group_norm %x, groups = 0, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x6x5xf32>) {
  // expected-error @below {{(C4) 4 groups do not divide 6 channels}}
  %y = nn.group_norm %x, groups = 4, epsilon = 0.1 : tensor<2x6x5xf32>
  return
}
