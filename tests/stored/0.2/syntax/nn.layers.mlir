builtin.module {
  func.func @every_op(%x: tensor<?x4x?xf32>, %w: tensor<4x2x3xf32>, %c: tensor<4xf32>, %pad: index) {
    %conv = nn.conv %x, %w, bias = %c, groups = 2, strides = [2], dilations = [1], pads = [%pad, 1] : tensor<?x4x?xf32>
    %conv_transpose = nn.conv_transpose %x, %w, strides = [2], dilations = [3], pads = [1, -1] : tensor<?x2x?xf32>
    %max_pool = nn.max_pool %x, kernel = [3], ceil_mode = true, strides = [2], dilations = [1], pads = [0, 0] : tensor<?x4x?xf32>
    %argmax_pool = nn.argmax_pool %x, kernel = [3], strides = [2], dilations = [1], pads = [1, 1] : tensor<?x4x?xi64>
    %average_pool = nn.average_pool %x, count_pads = true, kernel = [3], strides = [1], dilations = [1], pads = [1, 1] : tensor<?x4x?xf32>
    %softmax = nn.softmax %x, axes = [1] : tensor<?x4x?xf32>
    %log_softmax = nn.log_softmax %x, axes = [1, 2] : tensor<?x4x?xf32>
    %batch_norm = nn.batch_norm %x, %c, %c, scale = %c, epsilon = 0.001 : tensor<?x4x?xf32>
    %group_norm = nn.group_norm %x, bias = %c, groups = 2, epsilon = 0.001 : tensor<?x4x?xf32>
    %layer_norm = nn.layer_norm %c, scale = %c, bias = %c, axis = 0, epsilon = 0.001 : tensor<4xf32>
    %rms_norm = nn.rms_norm %x, axis = 1, epsilon = 0.001 : tensor<?x4x?xf32>
    %activation = nn.activation %x, kind = hard_sigmoid, alpha = 0.2, beta = 0.5 : tensor<?x4x?xf32>
    %prelu = nn.prelu %x, %x : tensor<?x4x?xf32>
    func.return
  }
  func.func @fourier(%x: tensor<2x4x?xf32>, %w: tensor<6xf32>, %n: index) {
    %dft, %dft_i = nn.dft %x, imaginary = %x, axis = 2, length = [%n], inverse = true : tensor<2x4x?xf32>, tensor<2x4x?xf32>
    %stft, %stft_i = nn.stft %x, %w, stride = 2, onesided = true : tensor<2x4x?x4xf32>, tensor<2x4x?x4xf32>
    %istft = nn.istft %stft, %w, imaginary = %stft_i, stride = 2, onesided = true : tensor<2x4x?xf32>
    %added = nn.overlap_add %x, axis = 0, stride = 3 : tensor<7x?xf32>
    func.return
  }
}
