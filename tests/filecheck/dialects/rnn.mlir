// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK-LABEL: func.func @lstm
// CHECK-NEXT:    rnn.lstm %x, %h, %c, %w, %r, %b, lengths = %n, peepholes = %p, weight_hr = %q,
// CHECK-SAME:      cell_activation = "leaky_relu(0.5)", coupled_gates = true, direction = reverse, clip = 3.0
// CHECK-SAME:      : tensor<?x?x2xf16>, tensor<?x2xf16>, tensor<?x4xf16>
func.func @lstm(%x: tensor<?x?x3xf16>, %h: tensor<?x2xf16>, %c: tensor<?x4xf16>, %w: tensor<16x3xf16>,
                %r: tensor<16x2xf16>, %b: tensor<16xf32>, %n: tensor<?xi32>, %p: tensor<12xf16>,
                %q: tensor<2x4xf16>) {
  %y, %h_n, %c_n = rnn.lstm %x, %h, %c, %w, %r, %b, lengths = %n, peepholes = %p, weight_hr = %q,
      direction = reverse, clip = 3.0, coupled_gates = true, cell_activation = "leaky_relu(0.5)"
      : tensor<?x?x2xf16>, tensor<?x2xf16>, tensor<?x4xf16>
  return
}

// CHECK-LABEL: func.func @gru
// CHECK-NEXT:    %h_n = rnn.gru %x, %h, %w, %r, %b, %b, weight_ih_back = %w, weight_hh_back = %r,
// CHECK-SAME:      activation_back = relu, reset_after = false, direction = bidirectional, output_sequence = false
func.func @gru(%x: tensor<5x1x3xf64>, %h: tensor<1x4xf64>, %w: tensor<6x3xf64>, %r: tensor<6x2xf64>,
               %b: tensor<6xf64>) {
  %h_n = rnn.gru %x, %h, %w, %r, %b, %b, weight_ih_back = %w, weight_hh_back = %r, bias_ih_back = %b,
      bias_hh_back = %b, direction = bidirectional, output_sequence = false, reset_after = false,
      activation_back = relu : tensor<1x4xf64>
  return
}

// -----

func.func @c1(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C1) direction must be one of forward, reverse, bidirectional, got 'up'}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, direction = up : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c2_missing(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C2) weight_ih and weight_ih_back go together}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, direction = bidirectional : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c2_stray_weight(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C2) a forward layer has no bias_back}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, bias_back = %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c2_stray_activation(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C2) a reverse layer has no activation_back}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, direction = reverse, activation_back = relu : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c3_integers(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>, %i: tensor<?x2x3xi32>) {
  // expected-error @below {{(C3) x must hold floats, got i32}}
  %y, %h_n = rnn.simple %i, %h, %w, %r, %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c3_mixed(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>, %wide: tensor<4xf64>) {
  // expected-error @below {{(C3) bias must hold f32, as x does, got f64}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %wide : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c4_rank(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C4) x must have rank 3, got 2}}
  %y, %h_n = rnn.simple %h, %h, %w, %r, %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c4_input_size(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C4) weight_ih has the wrong shape: axis 1 is 4, not 3}}
  %y, %h_n = rnn.simple %x, %h, %r, %r, %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c4_batch(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C4) initial_h has the wrong shape: axis 0 is 4, not 2}}
  %y, %h_n = rnn.simple %x, %r, %w, %r, %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c4_gates(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C4) weight_ih has the wrong shape: axis 0 is 4, not 12}}
  %y, %h_n = rnn.gru %x, %h, %w, %r, %b, %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c4_lengths(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>, %n: tensor<3xi64>) {
  // expected-error @below {{(C4) lengths has the wrong shape: axis 0 is 3, not 2}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, lengths = %n : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c5(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C5) lengths must hold integers, got f32}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, lengths = %b : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c6(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C6) clip must be positive, got 0.0}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, clip = 0.0 : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c7_name(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C7) activation: 'wobble' is none of}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, activation = wobble : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c7_parameters(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C7) activation: affine takes a finite alpha and beta}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, activation = "affine(2.0)" : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @output_not_asked_for(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{expected 1 results, got 2}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, output_sequence = false : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c8(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<4x3xf32>, %r: tensor<4x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C8) quantized_state is out of range: 256}}
  %y, %h_n = rnn.simple %x, %h, %w, %r, %b, quantized_state = 256 : tensor<?x2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c9_projection(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<16x3xf32>, %r: tensor<16x4xf32>, %b: tensor<16xf32>) {
  // expected-error @below {{(C9) bias_hr and projection_clip need weight_hr}}
  %y, %h_n, %c_n = rnn.lstm %x, %h, %h, %w, %r, %b, projection_clip = 1.0 : tensor<?x2x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c9_epsilon(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<16x3xf32>, %r: tensor<16x4xf32>, %b: tensor<16xf32>) {
  // expected-error @below {{(C9) epsilon and gate_scales go together}}
  %y, %h_n, %c_n = rnn.lstm %x, %h, %h, %w, %r, %b, gate_scales = %b : tensor<?x2x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>
  return
}

// -----

func.func @c9_bound(%x: tensor<?x2x3xf32>, %h: tensor<2x4xf32>, %w: tensor<16x3xf32>, %r: tensor<16x4xf32>, %b: tensor<16xf32>) {
  // expected-error @below {{(C9) cell_clip must be positive, got 0.0}}
  %y, %h_n, %c_n = rnn.lstm %x, %h, %h, %w, %r, %b, cell_clip = 0.0 : tensor<?x2x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>
  return
}
