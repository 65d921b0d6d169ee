builtin.module attributes {rnnc.input_names = ["t0_0", "t0_15", "t0_16"], rnnc.output_names = ["t0_22", "t0_15.next", "t0_16.next"], rnnc.state = [{input = "t0_15", output = "t0_15.next", initial = dense<9> : tensor<i8>}, {input = "t0_16", output = "t0_16.next"}], rnnc.operators = ["UNIDIRECTIONAL_SEQUENCE_LSTM"]} {
  func.func @main(%t00: tensor<2x3x7xi8>, %t015: tensor<2x5xi8>, %t016: tensor<2x12xi16>) -> (tensor<2x3x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>) {
    %t013 = prim.constant dense<[[-55, -35, -4, -113, -110, 35, -105, -116, -30, -110, -90, -107], [-4, -58, 84, 19, -43, 77, -77, -60, -92, -56, -23, 82], [-36, 62, 87, -95, 57, 77, -38, 84, 77, -82, -86, 32], [-21, -78, 120, -66, -84, -2, -35, 5, -45, -6, -9, 10], [104, -73, -22, 70, 103, -57, 114, 104, -57, 3, 54, -50]]> : tensor<5x12xi8> loc("t0_22")
    %t014 = prim.constant dense<[-202, -89, 1338, -743, -52]> : tensor<5xi32> loc("t0_22")
    %0 = prim.transpose %t00, axes = [1, 0, 2] : tensor<3x2x7xi8> loc("t0_22")
    %1 = prim.constant dense<[-7388, -2712, 8897, 4593, -1430, -7823, 2665, -6009, 7319, -4012, -962, 905, 5502, -19, -2922, -1360, 5307, 1362, -652, 8399, -4430, -755, 8257, 6074, -5497, 1529, -6234, -7825, -5311, -8061, 6549, -5195, 7448, -6520, 3079, 8707, 1033, -2060, 8431, 1088, 1341, 2165, -1653, -4500, 209, -1813, 5940, 8046]> : tensor<48xi32> loc("t0_22")
    %2 = prim.constant #prim.dense_file<"integer_lstm.graph.weights.npz", "729ad999487115ef"> : tensor<48x7xi8> loc("t0_22")
    %3 = prim.constant #prim.dense_file<"integer_lstm.graph.weights.npz", "7b9bf52f798c0d23"> : tensor<48x5xi8> loc("t0_22")
    %4, %t015_1, %t016_1 = quant.lstm %0, %t015, %t016, %2, %3, %1, weight_hr = %t013, bias_hr = %t014, input_scales = [0.6356885433197021, 0.4441363215446472, 0.5514575839042664, 0.5240083932876587], state_scales = [0.2062617540359497, 0.22370772063732147, 0.2226136177778244, 0.2099025547504425], hidden_scale = 1.30385160446167e-07, projection_scale = 0.004023151937872171, hidden_zero_point = 6, cell_bits = 11, cell_clip = 1843, projection_clip = 56, input_zero_point = -20, output_zero_point = 9 : tensor<3x2x5xi8>, tensor<2x5xi8>, tensor<2x12xi16> loc("t0_22")
    %t022 = prim.transpose %4, axes = [1, 0, 2] : tensor<2x3x5xi8> loc("t0_22")
    func.return %t022, %t015_1, %t016_1 : tensor<2x3x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>
  }
}
