builtin.module attributes {rnnc.input_names = ["t0_2", "t0_3"], rnnc.output_names = ["t0_5", "t0_3.next"], rnnc.state = [{input = "t0_3", output = "t0_3.next"}], rnnc.operators = ["SVDF"]} {
  func.func @main(%t02: tensor<2x7xi8>, %t03: tensor<2x60xi16>) -> (tensor<2x6xi8>, tensor<2x60xi16>) {
    %t00 = prim.constant dense<[[64, -40, -21, 85, -56, -125, 120], [-62, -28, -15, 122, -101, -29, 105], [-23, -52, -98, 48, 110, -23, -97], [-103, -15, 79, 124, -17, 5, -13], [28, 76, 6, -105, 84, 99, 57], [-43, -91, -80, 31, 24, -23, -84], [-83, 79, -45, 112, 1, 57, -111], [122, -85, 125, 99, -56, -102, -80], [30, 29, -42, 96, 95, -106, -98], [-114, -19, 99, 102, 13, -6, -28], [-28, -58, 74, 72, 10, -77, 49], [6, -51, 39, 56, 13, -62, -50]]> : tensor<12x7xi8> loc("t0_5")
    %t01 = prim.constant dense<[[145, 63, 341, -246, -20], [-358, -332, 254, 400, -69], [-432, 182, -442, 173, 41], [455, 118, -79, 157, -287], [-131, 136, 463, 444, 390], [477, -322, 375, -168, 187], [415, -123, 25, -111, -409], [-471, 290, -320, 128, -171], [386, -158, -53, 81, -287], [11, -492, 196, -205, 399], [338, 385, -145, 281, 405], [487, -455, -186, -405, 416]]> : tensor<12x5xi16> loc("t0_5")
    %t04 = prim.constant dense<[4420500, 1070362, 2252347, 2723436, 3318227, 3349730]> : tensor<6xi32> loc("t0_5")
    %0 = prim.transpose %t02, axes = [-1, 0, 1] : tensor<1x2x7xi8> loc("t0_5")
    %1 = prim.reshape %t03, shape = [2, 12, 5] : tensor<2x12x5xi16> loc("t0_5")
    %2, %3 = composite.call "integer_svdf" version 1 (x = %0, memory = %1, weight_feature = %t00, weight_time = %t01, bias = %t04) -> (output, memory_n) {feature_scale = 1.124999996754922 : f64, time_scale = 7.2727274738467601e-06 : f64, input_zero_point = -30 : i64, output_zero_point = -128 : i64} decomposition @integer_svdf : tensor<1x2x6xi8>, tensor<2x12x5xi16> loc("t0_5")
    %t03_1 = prim.reshape %3, shape = [2, 60] : tensor<2x60xi16> loc("t0_5")
    %t05 = prim.transpose %2, axes = [1, 2] : tensor<2x6xi8> loc("t0_5")
    func.return %t05, %t03_1 : tensor<2x6xi8>, tensor<2x60xi16>
  }
  func.func private @integer_svdf(%x: tensor<1x2x7xi8>, %memory: tensor<2x12x5xi16>, %weight_feature: tensor<12x7xi8>, %weight_time: tensor<12x5xi16>, %bias: tensor<6xi32>) -> (tensor<1x2x6xi8>, tensor<2x12x5xi16>) {
    %0, %1 = prim.scan (%memory), inputs = (%x), steps = [1] {
    ^bb0(%2: tensor<2x12x5xi16>, %x_t: tensor<2x7xi8>):
      %3 = prim.convert %x_t, to = i32 : tensor<2x7xi32>
      %4 = prim.constant dense<-30> : tensor<1x1xi32>
      %5 = prim.broadcast %4, shape = [2, 7] : tensor<2x7xi32>
      %6 = prim.sub %3, %5 : tensor<2x7xi32>
      %7 = prim.convert %weight_feature, to = i32 : tensor<12x7xi32>
      %8 = prim.transpose %7, axes = [1, 0] : tensor<7x12xi32>
      %9 = prim.contract %6, %8, equation = "aK,KN->aN" : tensor<2x12xi32>
      %10 = composite.call "rescale" version 1 (input = %9) -> (result) {scales = [1.124999996754922 : f64], rounding = "fixed"} decomposition @rescale : tensor<2x12xi32>
      %11 = prim.constant dense<-32768> : tensor<1x1xi32>
      %12 = prim.broadcast %11, shape = [2, 12] : tensor<2x12xi32>
      %13 = prim.max %10, %12 : tensor<2x12xi32>
      %14 = prim.constant dense<32767> : tensor<1x1xi32>
      %15 = prim.broadcast %14, shape = [2, 12] : tensor<2x12xi32>
      %16 = prim.min %13, %15 : tensor<2x12xi32>
      %features = prim.convert %16, to = i16 : tensor<2x12xi16>
      %17 = prim.slice %2, starts = [0, 0, 1], shape = [2, 12, 4], steps = [1, 1, 1] : tensor<2x12x4xi16>
      %18 = prim.transpose %features, axes = [0, 1, -1] : tensor<2x12x1xi16>
      %19 = prim.concat (%17, %18), axis = 2 : tensor<2x12x5xi16>
      %20 = prim.reshape %19, shape = [2, 6, 2, 5] : tensor<2x6x2x5xi16>
      %21 = prim.convert %20, to = i32 : tensor<2x6x2x5xi32>
      %22 = prim.reshape %weight_time, shape = [6, 2, 5] : tensor<6x2x5xi16>
      %23 = prim.convert %22, to = i32 : tensor<6x2x5xi32>
      %24 = prim.contract %21, %23, equation = "burm,urm->bu" : tensor<2x6xi32>
      %25 = prim.transpose %bias, axes = [-1, 0] : tensor<1x6xi32>
      %26 = prim.broadcast %25, shape = [2, 6] : tensor<2x6xi32>
      %27 = prim.add %24, %26 : tensor<2x6xi32>
      %28 = composite.call "rescale" version 1 (input = %27) -> (result) {scales = [7.2727274738467601e-06 : f64], rounding = "fixed"} decomposition @rescale.1 : tensor<2x6xi32>
      %29 = prim.constant dense<-128> : tensor<1x1xi32>
      %30 = prim.broadcast %29, shape = [2, 6] : tensor<2x6xi32>
      %31 = prim.add %28, %30 : tensor<2x6xi32>
      %32 = prim.constant dense<-128> : tensor<1x1xi32>
      %33 = prim.broadcast %32, shape = [2, 6] : tensor<2x6xi32>
      %34 = prim.max %31, %33 : tensor<2x6xi32>
      %35 = prim.constant dense<127> : tensor<1x1xi32>
      %36 = prim.broadcast %35, shape = [2, 6] : tensor<2x6xi32>
      %37 = prim.min %34, %36 : tensor<2x6xi32>
      %38 = prim.convert %37, to = i8 : tensor<2x6xi8>
      prim.yield %19, %38 : tensor<2x12x5xi16>, tensor<2x6xi8>
    } : tensor<2x12x5xi16>, tensor<1x2x6xi8>
    func.return %1, %0 : tensor<1x2x6xi8>, tensor<2x12x5xi16>
  }
  func.func private @rescale(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.constant dense<1> : tensor<i32>
    %1 = prim.transpose %0, axes = [-1, -1] : tensor<1x1xi32>
    %2 = prim.broadcast %1, shape = [2, 12] : tensor<2x12xi32>
    %3 = prim.shift_left %input, %2 : tensor<2x12xi32>
    %4 = prim.convert %3, to = i64 : tensor<2x12xi64>
    %5 = prim.constant dense<1207959549> : tensor<i32>
    %6 = prim.convert %5, to = i64 : tensor<i64>
    %7 = prim.transpose %6, axes = [-1, -1] : tensor<1x1xi64>
    %8 = prim.broadcast %7, shape = [2, 12] : tensor<2x12xi64>
    %9 = prim.mul %4, %8 : tensor<2x12xi64>
    %10 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %11 = prim.broadcast %10, shape = [2, 12] : tensor<2x12xi64>
    %12 = prim.add %9, %11 : tensor<2x12xi64>
    %13 = prim.constant dense<31> : tensor<1x1xi64>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi64>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi64>
    %16 = prim.convert %15, to = i32 : tensor<2x12xi32>
    func.return %16 : tensor<2x12xi32>
  }
  func.func private @rescale.1(%input: tensor<2x6xi32>) -> tensor<2x6xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x6xi64>
    %1 = prim.constant dense<2047090796> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 6] : tensor<2x6xi64>
    %5 = prim.mul %0, %4 : tensor<2x6xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 6] : tensor<2x6xi64>
    %8 = prim.add %5, %7 : tensor<2x6xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 6] : tensor<2x6xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x6xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x6xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 6] : tensor<2x6xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x6xi32>
    %16 = prim.add %12, %15 : tensor<2x6xi32>
    %17 = prim.constant dense<16> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 6] : tensor<2x6xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x6xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 6] : tensor<2x6xi32>
    %23 = prim.add %20, %22 : tensor<2x6xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 6] : tensor<2x6xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x6xi32>
    func.return %26 : tensor<2x6xi32>
  }
}
