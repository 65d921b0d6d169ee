// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) axes must be distinct and in [0, 2), got [0, 0]}}
  %y = prim.transpose %x, axes = [0, 0] : tensor<2x2xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) axis 1 is dropped, but has size 3, not 1}}
  %y = prim.transpose %x, axes = [0] : tensor<2xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) starts, shape and steps must have 2 sizes each}}
  %y = prim.slice %x, starts = [0], shape = [1, 1], steps = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) the size -1 is negative}}
  %y = prim.slice %x, starts = [0, 0], shape = [-1, 1], steps = [1, 1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) a slice from index 1 to 3 leaves an axis of size 3}}
  %y = prim.slice %x, starts = [0, 1], shape = [2, 2], steps = [1, 2] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) a slice from index 0 to -1 leaves an axis of size 3}}
  %y = prim.slice %x, starts = [0, 0], shape = [2, 2], steps = [1, -1] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) shape must have 2 sizes}}
  %y = prim.broadcast %x, shape = [1, 2, 3] : tensor<1x2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<1xf32>) {
  // expected-error @below {{(C1) the size -2 is negative}}
  %y = prim.broadcast %x, shape = [-2] : tensor<?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) the shapes do not broadcast: sizes 2 and 4}}
  %y = prim.broadcast %x, shape = [4, 3] : tensor<4x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) the size -2 is negative}}
  %y = prim.reshape %x, shape = [-2, -3] : tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) cannot reshape 6 elements to 5}}
  %y = prim.reshape %x, shape = [5] : tensor<5xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) axes must be distinct and in [0, 2), got [2]}}
  %y = prim.window %x, axis = 2, shape = [1, 1], steps = [1, 1] : tensor<?x?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) shape and steps must have two sizes}}
  %y = prim.window %x, axis = 1, shape = [1], steps = [1, 1] : tensor<?x?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) the size -1 is negative}}
  %y = prim.window %x, axis = 1, shape = [1, 1], steps = [-1, 1] : tensor<?x?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C3) a window reaches index 3 of an axis of size 3}}
  %y = prim.window %x, axis = 1, shape = [2, 2], steps = [1, 2] : tensor<?x?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{result must be 2x3xf32, got tensor<?x4xf32>}}
  %y = prim.cast %x : tensor<?x4xf32>
  return
}
