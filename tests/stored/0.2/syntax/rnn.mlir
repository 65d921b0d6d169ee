builtin.module {
  func.func @lstm(%x: tensor<?x?x3xf16>, %h: tensor<?x2xf16>, %c: tensor<?x4xf16>, %w: tensor<16x3xf16>, %r: tensor<16x2xf16>, %b: tensor<16xf32>, %n: tensor<?xi32>, %p: tensor<12xf16>, %q: tensor<2x4xf16>) {
    %y, %h_n, %c_n = rnn.lstm %x, %h, %c, %w, %r, %b, lengths = %n, peepholes = %p, weight_hr = %q, cell_activation = "leaky_relu(0.5)", coupled_gates = true, direction = reverse, clip = 3.0 : tensor<?x?x2xf16>, tensor<?x2xf16>, tensor<?x4xf16>
    func.return
  }
  func.func @gru(%x: tensor<5x1x3xf64>, %h: tensor<1x4xf64>, %w: tensor<6x3xf64>, %r: tensor<6x2xf64>, %b: tensor<6xf64>) {
    %h_n = rnn.gru %x, %h, %w, %r, %b, %b, weight_ih_back = %w, weight_hh_back = %r, bias_ih_back = %b, bias_hh_back = %b, activation_back = relu, reset_after = false, direction = bidirectional, output_sequence = false : tensor<1x4xf64>
    func.return
  }
}
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
