// A sequence with its edges repeated, through a simple recurrent layer. Each named op becomes a
// composite, whose meaning is a function in `prim`:
//
//   rnnc compile examples/padded_rnn.mlir --emit composite
builtin.module attributes {rnnc.input_names = ["x", "h"], rnnc.output_names = ["y", "h_n"]} {
  func.func @main(%x: tensor<?x1x3xf32>, %h: tensor<1x2xf32>) -> (tensor<?x1x2xf32>, tensor<1x2xf32>) {
    %weight_ih = prim.constant dense<[[0.5, 0.25, -0.75], [-1.0, 0.0, 2.0]]> : tensor<2x3xf32>
    %weight_hh = prim.constant dense<[[0.5, -0.25], [0.125, 0.75]]> : tensor<2x2xf32>
    %bias = prim.constant dense<[0.125, -0.5]> : tensor<2xf32>
    %padded = nn.pad %x, before = [1, 0, 0], after = [2, 0, 0], mode = edge : tensor<?x1x3xf32>
    %y, %h_n = rnn.simple %padded, %h, %weight_ih, %weight_hh, %bias : tensor<?x1x2xf32>, tensor<1x2xf32>
    return %y, %h_n : tensor<?x1x2xf32>, tensor<1x2xf32>
  }
}
