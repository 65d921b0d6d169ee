builtin.module attributes {rnnc.input_names = ["X", "initial_h"], rnnc.output_names = ["Y", "Y_h"]} {
  func.func @main(%X: tensor<5x3x4xf32>, %initial_h: tensor<2x3x3xf32>) -> (tensor<5x2x3x3xf32>, tensor<2x3x3xf32>) {
    %0 = prim.constant dense<[[-0.679488063, -0.400513232, -0.490990579, 0.205781713], [0.0496319681, 0.0763401389, 0.868115366, 0.462948471], [-0.504236817, -0.59269774, -0.762301445, 0.424708068]]> : tensor<3x4xf32> loc("RNN#0")
    %1 = prim.constant dense<[[0.45159924, -0.105109259, -0.645391703, 0.779351652], [4.641020e-01, 0.374649882, -0.386403322, -0.563685715], [-0.613447309, -0.556473076, -0.929457128, -0.413113803]]> : tensor<3x4xf32> loc("RNN#0")
    %2 = prim.constant dense<[[0.261653513, 0.273252338, -0.524008572], [0.0317913704, 0.326924413, 0.0959627479], [-0.0145409489, 0.289856106, -0.0166256465]]> : tensor<3x3xf32> loc("RNN#0")
    %3 = prim.constant dense<[[0.467076898, 0.322809577, 0.416968375], [0.554054499, -0.319224536, -0.300361693], [-0.336435854, 0.145644903, -0.394517899]]> : tensor<3x3xf32> loc("RNN#0")
    %4 = prim.constant dense<[-0.738177657, 0.602824867, -0.061745584]> : tensor<3xf32> loc("RNN#0")
    %5 = prim.constant dense<[1.81096232, 1.00688124, 1.58118212]> : tensor<3xf32> loc("RNN#0")
    %6 = prim.transpose %initial_h, axes = [1, 0, 2] : tensor<3x2x3xf32> loc("RNN#0")
    %7 = prim.reshape %6, shape = [3, 6] : tensor<3x6xf32> loc("RNN#0")
    %8, %9 = rnn.simple %X, %7, %0, %2, %4, weight_ih_back = %1, weight_hh_back = %3, bias_back = %5, activation = relu, activation_back = softsign, direction = bidirectional : tensor<5x3x6xf32>, tensor<3x6xf32> loc("RNN#0")
    %10 = prim.reshape %8, shape = [5, 3, 2, 3] : tensor<5x3x2x3xf32> loc("RNN#0")
    %11 = prim.reshape %9, shape = [3, 2, 3] : tensor<3x2x3xf32> loc("RNN#0")
    %Y = prim.transpose %10, axes = [0, 2, 1, 3] : tensor<5x2x3x3xf32> loc("RNN#0")
    %Y_h = prim.transpose %11, axes = [1, 0, 2] : tensor<2x3x3xf32> loc("RNN#0")
    func.return %Y, %Y_h : tensor<5x2x3x3xf32>, tensor<2x3x3xf32>
  }
}
