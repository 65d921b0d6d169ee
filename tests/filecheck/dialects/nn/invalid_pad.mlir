// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) mode must be one of constant, reflect, edge, wrap, got 'symmetric'}}
  %y = nn.pad %x, before = [0, 1], after = [0, 1], mode = symmetric : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) without pads, expected no axes, and 2 widths before and after}}
  %y = nn.pad %x, before = [1], after = [1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %axes: tensor<2xi64>) {
  // expected-error @below {{(C2) without pads, expected no axes}}
  %y = nn.pad %x, axes = %axes, before = [1, 1], after = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<4xi64>) {
  // expected-error @below {{(C2) pads excludes before and after}}
  %y = nn.pad %x, pads = %pads, before = [1, 1], after = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<4xf32>) {
  // expected-error @below {{(C3) pads must be i32 or i64 of shape [4] or [2, 2], got tensor<4xf32>}}
  %y = nn.pad %x, pads = %pads : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<3x2xi32>) {
  // expected-error @below {{(C3) pads must be i32 or i64 of shape [4] or [2, 2], got tensor<3x2xi32>}}
  %y = nn.pad %x, pads = %pads : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<4xi64>, %axes: tensor<1xi64>) {
  // expected-error @below {{(C3) pads must be i32 or i64 of shape [2] or [1, 2]}}
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<2xi64>, %axes: tensor<?xi64>) {
  // expected-error @below {{(C4) axes must be an i32 or i64 vector of static size}}
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<2xi64>) {
  %axes = prim.constant dense<[2]> : tensor<1xi64>
  // expected-error @below {{(C4) axes must be in [-2, 2), got 2}}
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %pads: tensor<4xi64>) {
  %axes = prim.constant dense<[1, -1]> : tensor<2xi64>
  // expected-error @below {{(C4) axes must be distinct, got 1 and -1}}
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %fill: tensor<f64>) {
  // expected-error @below {{(C5) fill must be one f32, got tensor<f64>}}
  %y = nn.pad %x, fill = %fill, before = [1, 1], after = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>, %fill: tensor<2xf32>) {
  // expected-error @below {{(C5) fill has 2 elements, not 1}}
  %y = nn.pad %x, fill = %fill, before = [1, 1], after = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C6) the pads of axis 1 are too large}}
  %y = nn.pad %x, before = [0, 281474976710656], after = [0, -281474976710656] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C7) pads -2 and -2 turn size 3 of axis 1 into a negative one}}
  %y = nn.pad %x, before = [0, -2], after = [0, -2] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C8) mode edge has no element to read along axis 1}}
  %y = nn.pad %x, before = [0, -3], after = [0, 1], mode = edge : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{result must be 1xi64, got tensor<2xi64>}}
  %y = nn.shape %x, start = -1 : tensor<2xi64>
  return
}
// -----
func.func @f(%x: tensor<2xf32>, %pads: tensor<4xi64>, %axes: tensor<2xi64>) {
  // expected-error @below {{(C4) there are 2 axes for rank 1}}
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?xf32>
  return
}
