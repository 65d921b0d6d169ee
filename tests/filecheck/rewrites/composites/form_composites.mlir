// RUN: rnnc-opt %s -p form-composites | filecheck %s
// RUN: rnnc-opt %s -p 'form-composites{names=gru}' | filecheck %s --check-prefix ONLY

// Equal ops share a decomposition. One that differs in an attribute does not.
// CHECK-LABEL: func.func @layers
// CHECK-NEXT:    composite.call "rnn" version 1 (x = %x, initial_h = %h, weight_ih = %w, weight_hh = %w, bias = %b) -> (output, h_n)
// CHECK-SAME:      {activation = "tanh", direction = "forward", output_sequence = true} decomposition @rnn.1 :
// CHECK-NEXT:    composite.call "rnn" {{.*}} decomposition @rnn.1 :
// CHECK-NEXT:    composite.call "rnn" {{.*}} -> (h_n) {activation = "relu", {{.*}} decomposition @rnn.2 :
// CHECK-NEXT:    prim.neg
// ONLY-LABEL:  func.func @layers
// ONLY-NEXT:     rnn.simple
func.func @layers(%x: tensor<?x1x2xf32>, %h: tensor<1x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  %first, %h1 = rnn.simple %x, %h, %w, %w, %b : tensor<?x1x2xf32>, tensor<1x2xf32>
  %second, %h2 = rnn.simple %first, %h, %w, %w, %b : tensor<?x1x2xf32>, tensor<1x2xf32>
  %h3 = rnn.simple %second, %h, %w, %w, %b, activation = relu, output_sequence = false : tensor<1x2xf32>
  %y = prim.neg %h3 : tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: func.func @signatures
// CHECK-NEXT:    composite.call "lstm" version 1 (x = %x, initial_h = %h, initial_c = %h, weight_ih = %w4, weight_hh = %w4, bias = %b4,
// CHECK-SAME:      weight_ih_back = %w4, weight_hh_back = %w4, bias_back = %b4) -> (output, h_n, c_n)
// CHECK-SAME:      {recurrent_activation = "sigmoid", cell_activation = "tanh", activation = "tanh", direction = "bidirectional", output_sequence = true}
// CHECK-NEXT:    composite.call "gru" version 1 (x = %x, initial_h = %g, weight_ih = %w3, weight_hh = %w3, bias_ih = %b3, bias_hh = %b3, lengths = %n)
// CHECK-SAME:      -> (output, h_n) {recurrent_activation = "sigmoid", activation = "tanh", reset_after = true, direction = "forward", output_sequence = true}
// ONLY-LABEL:  func.func @signatures
// ONLY-NEXT:     rnn.lstm
// ONLY-NEXT:     composite.call "gru"
func.func @signatures(%x: tensor<5000x1x2xf32>, %h: tensor<1x4xf32>, %g: tensor<1x2xf32>, %n: tensor<1xi32>,
                      %w4: tensor<8x2xf32>, %b4: tensor<8xf32>, %w3: tensor<6x2xf32>, %b3: tensor<6xf32>) {
  %y, %h_n, %c_n = rnn.lstm %x, %h, %h, %w4, %w4, %b4, weight_ih_back = %w4, weight_hh_back = %w4,
      bias_back = %b4, direction = bidirectional : tensor<5000x1x4xf32>, tensor<1x4xf32>, tensor<1x4xf32>
  %z, %g_n = rnn.gru %x, %g, %w3, %w3, %b3, %b3, lengths = %n : tensor<5000x1x2xf32>, tensor<1x2xf32>
  return
}

// CHECK-LABEL: func.func @negative_primitive
// CHECK-NEXT:    prim.tanh
func.func @negative_primitive(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.tanh %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// A symbol that is taken is left alone.
func.func private @rnn()

// CHECK-LABEL: func.func private @rnn.1
// CHECK:         prim.scan (%initial_h), inputs = (%x)
// CHECK:           %h_next = prim.tanh
// CHECK-NEXT:      prim.yield %h_next, %h_next :
// CHECK-LABEL: func.func private @rnn.2
// CHECK:           prim.yield %h_next :

// With no optional feature, a step holds nothing but its equations.
// CHECK-LABEL: func.func private @lstm
// CHECK-NOT:     {{prim.(select|check|max|convert)}}
// CHECK:         prim.scan {{.*}} steps = [5000] {
// CHECK-NOT:       {{prim.(select|check|max|convert)}}
// CHECK:           %forget_gate = prim.sigmoid
// CHECK:         prim.scan {{.*}} steps = [5000], reverse = true {
// CHECK:         prim.concat

// CHECK-LABEL: func.func private @gru
// CHECK:         prim.check {{.*}}sequence_lens
// CHECK:         prim.scan
// CHECK:           %reset_gate = prim.sigmoid
// CHECK:           prim.select
// CHECK-NOT:   func.func
