// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) steps must have one size, got 2}}
  prim.scan (), inputs = (%x), steps = [2, 3] {
  ^bb0(%row: tensor<3xf32>):
    prim.yield
  }
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) the number of steps, -1, is negative}}
  %y = prim.scan (%x), steps = [-1] {
  ^bb0(%s: tensor<2x3xf32>):
    prim.yield %s : tensor<2x3xf32>
  } : tensor<2x3xf32>
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C1) an input has 2 rows, not 3}}
  prim.scan (), inputs = (%x), steps = [3] {
  ^bb0(%row: tensor<3xf32>):
    prim.yield
  }
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) the body must take the states and a row of each input}}
  prim.scan (), inputs = (%x), steps = [2] {
  ^bb0(%row: tensor<2x3xf32>):
    prim.yield
  }
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) the body must take tensors}}
  prim.scan (), inputs = (%x), steps = [2] {
  ^bb0(%row: f32):
    prim.yield
  }
  return
}
// -----
func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @below {{(C2) an operand and its argument must have one shape, but axis 0 has sizes 3 and 4}}
  prim.scan (), inputs = (%x), steps = [2] {
  ^bb0(%row: tensor<4xf32>):
    prim.yield
  }
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %z: tensor<4xf32>) {
  // expected-error @below {{(C3) a state and its next value must have one shape, but axis 0 has sizes 3 and 4}}
  %y = prim.scan (%x), steps = [2] {
  ^bb0(%s: tensor<3xf32>):
    prim.yield %z : tensor<4xf32>
  } : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %c: tensor<1xi1>) {
  // expected-error @below {{(C1) the condition, and the first value yielded, must be tensor<i1>}}
  %y = prim.while %c, states = (%x) {
  ^bb0(%s: tensor<3xf32>):
    prim.yield %c, %s : tensor<1xi1>, tensor<3xf32>
  } : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %c: tensor<i1>) {
  // expected-error @below {{(C2) the body must take the states, and yield them after the condition}}
  %y = prim.while %c, states = (%x) {
  ^bb0(%s: tensor<3xf32>):
    prim.yield %c : tensor<i1>
  } : tensor<3xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %z: tensor<4xf32>, %c: tensor<i1>) {
  // expected-error @below {{(C3) a state has size 4, not 3}}
  %y = prim.while %c, states = (%x) {
  ^bb0(%s: tensor<3xf32>):
    prim.yield %c, %z : tensor<i1>, tensor<4xf32>
  } : tensor<3xf32>
  return
}
