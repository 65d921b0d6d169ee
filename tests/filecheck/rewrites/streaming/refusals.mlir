// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p 'derive-stream{time_axes="input0=0"}'

func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  // expected-error @below {{nn.softmax cannot be streamed: it reduces or indexes time}}
  %y = nn.softmax %x, axes = [0] : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----
func.func @main(%x: tensor<?x3xf32>) -> tensor<3xf32> {
  // expected-error @below {{prim.reduce cannot be streamed: it reduces or indexes time}}
  %y = prim.reduce %x, kind = sum, axes = [0] : tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----
func.func @main(%x: tensor<?x3xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{prim.contract cannot be streamed: it relates every frame to every other}}
  %y = prim.contract %x, %x, equation = "ik,jk->ij" : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{prim.slice cannot be streamed: it reverses time}}
  %y = prim.slice %x, starts = [%t - 1], shape = [%t], steps = [-1] : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<1xf32> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{prim.slice cannot be streamed: where it starts depends on the length}}
  %y = prim.slice %x, starts = [%t - 1], shape = [1], steps = [1] : tensor<1xf32>
  return %y : tensor<1xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{prim.slice cannot be streamed: it pairs frames that come at different rates}}
  %y = prim.slice %x, starts = [0], shape = [floordiv(%t, 2)], steps = [1] : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----
func.func @main(%x: tensor<?x2xf32>) -> tensor<2x?xf32> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{prim.reshape cannot be streamed: it deals the frames out}}
  %y = prim.reshape %x, shape = [2, %t] : tensor<2x?xf32>
  return %y : tensor<2x?xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<4x25xf32> {
  // expected-error @below {{prim.reshape cannot be streamed: its result does not grow with the sequence}}
  %y = prim.reshape %x, shape = [4, 25] : tensor<4x25xf32>
  return %y : tensor<4x25xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @below {{prim.concat cannot be streamed: it puts one sequence after another}}
  %y = prim.concat (%x, %x), axis = 0 : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @below {{nn.pad cannot be streamed: it wraps around}}
  %y = nn.pad %x, before = [1], after = [0], mode = wrap : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----
func.func @main(%x: tensor<?x1x1xf32>) -> tensor<?x1x1xf32> {
  %h = prim.constant dense<0.0> : tensor<1x1xf32>
  %w = prim.constant dense<1.0> : tensor<3x1xf32>
  %b = prim.constant dense<0.0> : tensor<3xf32>
  // expected-error @below {{rnn.gru cannot be streamed: it runs backwards in time}}
  %y, %last = rnn.gru %x, %h, %w, %w, %b, %b, direction = reverse : tensor<?x1x1xf32>, tensor<1x1xf32>
  return %y : tensor<?x1x1xf32>
}

// -----
func.func @main(%x: tensor<?x1x1xf32>) -> tensor<?x1x2xf32> {
  %h = prim.constant dense<0.0> : tensor<1x2xf32>
  %w = prim.constant dense<1.0> : tensor<3x1xf32>
  %b = prim.constant dense<0.0> : tensor<3xf32>
  // expected-error @below {{rnn.gru cannot be streamed: it runs backwards in time}}
  %y, %last = rnn.gru %x, %h, %w, %w, %b, %b, weight_ih_back = %w, weight_hh_back = %w, bias_ih_back = %b, bias_hh_back = %b, direction = bidirectional : tensor<?x1x2xf32>, tensor<1x2xf32>
  return %y : tensor<?x1x2xf32>
}

// -----
func.func @main(%x: tensor<?x1x1xf32>) -> (tensor<?x1x1xf32>, tensor<1x1xf32>) {
  %h = prim.constant dense<0.0> : tensor<1x1xf32>
  %w = prim.constant dense<1.0> : tensor<3x1xf32>
  %b = prim.constant dense<0.0> : tensor<3xf32>
  // expected-error @below {{its last state is used, and is known only when the sequence has ended}}
  %y, %last = rnn.gru %x, %h, %w, %w, %b, %b : tensor<?x1x1xf32>, tensor<1x1xf32>
  %score = prim.tanh %last : tensor<1x1xf32>
  return %y, %score : tensor<?x1x1xf32>, tensor<1x1xf32>
}

// -----
func.func @main(%x: tensor<?xi64>) -> tensor<?xi64> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{it uses the length of the whole sequence as a number}}
  %length = prim.sizes values = [%t] : tensor<1xi64>
  %each = prim.broadcast %length, shape = [%t] : tensor<?xi64>
  %y = prim.div %x, %each : tensor<?xi64>
  return %y : tensor<?xi64>
}

// -----
// expected-error @unknown {{output 'output1' cannot be streamed: it has no axis that grows with time}}
func.func @main(%x: tensor<?xf32>, %gain: tensor<f32>) -> (tensor<?xf32>, tensor<f32>) {
  return %x, %gain : tensor<?xf32>, tensor<f32>
}

// -----
func.func @main(%x: tensor<?x3xf32>) -> tensor<?x1xf32> {
  %t = prim.dim %x, axis = 0 : index
  // expected-error @below {{one of its sizes depends on the length of the whole sequence}}
  %y = prim.slice %x, starts = [0, %t - 3*floordiv(%t, 3)], shape = [%t, 1], steps = [1, 1] : tensor<?x1xf32>
  return %y : tensor<?x1xf32>
}
