builtin.module attributes {rnnc.input_names = ["t0_2", "t0_3"], rnnc.output_names = ["t0_5", "t0_3.next"], rnnc.state = [{input = "t0_3", output = "t0_3.next"}], rnnc.operators = ["SVDF"]} {
  func.func @main(%t02: tensor<2x7xi8>, %t03: tensor<2x60xi16>) -> (tensor<2x6xi8>, tensor<2x60xi16>) {
    %t00 = prim.constant dense<[[64, -40, -21, 85, -56, -125, 120], [-62, -28, -15, 122, -101, -29, 105], [-23, -52, -98, 48, 110, -23, -97], [-103, -15, 79, 124, -17, 5, -13], [28, 76, 6, -105, 84, 99, 57], [-43, -91, -80, 31, 24, -23, -84], [-83, 79, -45, 112, 1, 57, -111], [122, -85, 125, 99, -56, -102, -80], [30, 29, -42, 96, 95, -106, -98], [-114, -19, 99, 102, 13, -6, -28], [-28, -58, 74, 72, 10, -77, 49], [6, -51, 39, 56, 13, -62, -50]]> : tensor<12x7xi8> loc("t0_5")
    %t01 = prim.constant dense<[[145, 63, 341, -246, -20], [-358, -332, 254, 400, -69], [-432, 182, -442, 173, 41], [455, 118, -79, 157, -287], [-131, 136, 463, 444, 390], [477, -322, 375, -168, 187], [415, -123, 25, -111, -409], [-471, 290, -320, 128, -171], [386, -158, -53, 81, -287], [11, -492, 196, -205, 399], [338, 385, -145, 281, 405], [487, -455, -186, -405, 416]]> : tensor<12x5xi16> loc("t0_5")
    %t04 = prim.constant dense<[4420500, 1070362, 2252347, 2723436, 3318227, 3349730]> : tensor<6xi32> loc("t0_5")
    %0 = prim.transpose %t02, axes = [-1, 0, 1] : tensor<1x2x7xi8> loc("t0_5")
    %1 = prim.reshape %t03, shape = [2, 12, 5] : tensor<2x12x5xi16> loc("t0_5")
    %2, %3 = quant.svdf %0, %1, %t00, %t01, %t04, feature_scale = 1.124999996754922, time_scale = 7.27272747384676e-06, input_zero_point = -30, output_zero_point = -128 : tensor<1x2x6xi8>, tensor<2x12x5xi16> loc("t0_5")
    %t03_1 = prim.reshape %3, shape = [2, 60] : tensor<2x60xi16> loc("t0_5")
    %t05 = prim.transpose %2, axes = [1, 2] : tensor<2x6xi8> loc("t0_5")
    func.return %t05, %t03_1 : tensor<2x6xi8>, tensor<2x60xi16>
  }
}
