builtin.module attributes {rnnc.input_names = ["t0_0", "t0_15", "t0_16"], rnnc.output_names = ["t0_26", "t0_15.next", "t0_16.next"], rnnc.state = [{input = "t0_15", output = "t0_15.next"}, {input = "t0_16", output = "t0_16.next"}], rnnc.operators = ["UNIDIRECTIONAL_SEQUENCE_LSTM"]} {
  func.func @main(%t00: tensor<2x3x7xf32>, %t015: tensor<2x5xf32>, %t016: tensor<2x12xf32>) -> (tensor<2x3x5xf32>, tensor<2x5xf32>, tensor<2x12xf32>) {
    %t014 = prim.constant dense<[-0.00807253178, -0.00355670974, 0.0534705333, -0.0296925306, -0.00207807752]> : tensor<5xf32> loc("t0_26")
    %0 = prim.constant dense<[[-0.221273363, -0.140810311, -0.0160926078, -0.454616159, -0.442546725, 0.140810311, -0.422430962, -0.466685623, -0.120694555, -0.442546725, -0.362083673, -0.430477262], [-0.0160926078, -0.233342811, 0.337944776, 0.0764398873, -0.172995538, 0.309782714, -0.309782714, -0.241389111, -0.370129973, -0.225296512, -0.0925324932, 0.329898447], [-0.144833475, 0.249435425, 0.35001421, -0.382199436, 0.229319662, 0.309782714, -0.152879775, 0.337944776, 0.309782714, -0.329898447, -0.345991075, 0.128740862], [-0.084486194, -0.313805848, 0.482778221, -0.265528023, -0.337944776, -0.00804630388, -0.140810311, 0.0201157592, -0.181041837, -0.0241389126, -0.0362083688, 0.0402315184], [0.418407798, -0.293690085, -0.0885093436, 0.281620622, 0.414384663, -0.229319662, 0.458639324, 0.418407798, -0.229319662, 0.0120694563, 0.217250198, -0.2011576]]> : tensor<5x12xf32> loc("t0_26")
    %1, %2 = composite.call "quant_range" version 1 (input = %t00) -> (scale, zero_point) {axes = array<i64: 2>, to = i8} decomposition @quant_range : tensor<2x3x1xf32>, tensor<2x3x1xi8> loc("t0_26")
    %3 = composite.call "quantize" version 1 (input = %t00, scale = %1, zero_point = %2) -> (result) decomposition @quantize : tensor<2x3x7xi8> loc("t0_26")
    %4 = composite.call "dequantize" version 1 (input = %3, scale = %1, zero_point = %2) -> (result) decomposition @dequantize : tensor<2x3x7xf32> loc("t0_26")
    %5 = prim.constant #prim.dense_file<"hybrid_lstm.composite.weights.npz", "6128fa731a4ffc78"> : tensor<48x7xf32> loc("t0_26")
    %6 = prim.constant #prim.dense_file<"hybrid_lstm.composite.weights.npz", "2a69b180b30699d5"> : tensor<48x5xf32> loc("t0_26")
    %7 = prim.constant dense<[-0.764248192, -0.280541569, 9.203460e-01, 0.475120753, -0.147925675, -0.8092466, 0.275679678, -0.621598184, 0.757110536, -0.415019453, -0.0995136425, 0.0936173052, 0.40358445, -0.00139369408, -0.214335471, -0.099759154, 0.389280736, 0.099905856, -0.0478257127, 0.616086125, -0.324950755, -5.538100e-02, 0.605670094, 0.445541978, -0.385696054, 0.10728202, -0.437407553, -0.549039781, -0.372645408, -0.565598667, 0.459509462, -0.364506274, 0.522587657, -0.457474679, 0.216037512, 0.610925138, 0.112525769, -0.224397957, 0.918397665, 0.118516974, 0.14607653, 0.235835716, -0.180063024, -0.490189701, 0.0227665883, -0.197491989, 0.647050381, 0.876459181]> : tensor<48xf32> loc("t0_26")
    %8 = prim.transpose %4, axes = [1, 0, 2] : tensor<3x2x7xf32> loc("t0_26")
    %9 = prim.constant dense<[0.531698108, -1.36932373, -2.00029492, 0.0057349042, 1.43893361, 0.316606253, -1.93674958, -1.71473634, 1.41513705, -0.817718208, 1.3509984, -1.44308639, 1.37093043, -0.170916066, -1.09738576, -5.315470e-01, -0.187790573, -0.884530127, -0.19588244, -1.22280967, 0.427882254, 1.46640456, -0.3843638, -0.157890126, 0.700644135, 1.52234721, -0.522129655, -0.731160343, 1.62948942, 0.382682681, 1.14435935, -1.72986889, 1.75624919, -0.246980399, -1.10836577, 0.548006952, 0.828740418, -1.6247257, -0.691888809, 2.15780616, 0.20430553, -2.04715872, -0.341373086, 2.23605847, -1.78087044, -1.26391554, 2.19761634, -2.11684418]> : tensor<48xf32> loc("t0_26")
    %10, %t015_1, %t016_1 = composite.call "lstm" version 2 (x = %8, initial_h = %t015, initial_c = %t016, weight_ih = %5, weight_hh = %6, bias = %7, weight_hr = %0, bias_hr = %t014, gate_scales = %9) -> (output, h_n, c_n) {recurrent_activation = "sigmoid", cell_activation = "tanh", activation = "tanh", cell_clip = 0.89999997615814209 : f64, projection_clip = 0.40000000596046448 : f64, epsilon = 1.000000e-08 : f64, direction = "forward", output_sequence = true, quantized_state = -127 : i64} decomposition @lstm : tensor<3x2x5xf32>, tensor<2x5xf32>, tensor<2x12xf32> loc("t0_26")
    %t026 = prim.transpose %10, axes = [1, 0, 2] : tensor<2x3x5xf32> loc("t0_26")
    func.return %t026, %t015_1, %t016_1 : tensor<2x3x5xf32>, tensor<2x5xf32>, tensor<2x12xf32>
  }
  func.func private @quant_range(%input: tensor<2x3x7xf32>) -> (tensor<2x3x1xf32>, tensor<2x3x1xi8>) {
    %0 = prim.reduce %input, kind = min, axes = [2] : tensor<2x3xf32>
    %1 = prim.neg %0 : tensor<2x3xf32>
    %2 = prim.constant dense<0.000000e+00> : tensor<1x1xf32>
    %3 = prim.broadcast %2, shape = [2, 3] : tensor<2x3xf32>
    %4 = prim.max %1, %3 : tensor<2x3xf32>
    %5 = prim.reduce %input, kind = max, axes = [2] : tensor<2x3xf32>
    %6 = prim.constant dense<0.000000e+00> : tensor<1x1xf32>
    %7 = prim.broadcast %6, shape = [2, 3] : tensor<2x3xf32>
    %8 = prim.max %5, %7 : tensor<2x3xf32>
    %9 = prim.max %4, %8 : tensor<2x3xf32>
    %10 = prim.constant dense<0.000000e+00> : tensor<1x1xf32>
    %11 = prim.broadcast %10, shape = [2, 3] : tensor<2x3xf32>
    %12 = prim.compare %9, %11, predicate = eq : tensor<2x3xi1>
    %13 = prim.constant dense<1.270000e+02> : tensor<1x1xf32>
    %14 = prim.broadcast %13, shape = [2, 3] : tensor<2x3xf32>
    %15 = prim.div %9, %14 : tensor<2x3xf32>
    %16 = prim.constant dense<1.000000e+00> : tensor<1x1xf32>
    %17 = prim.broadcast %16, shape = [2, 3] : tensor<2x3xf32>
    %18 = prim.select %12, %17, %15 : tensor<2x3xf32>
    %19 = prim.constant dense<0> : tensor<1x1xi8>
    %20 = prim.broadcast %19, shape = [2, 3] : tensor<2x3xi8>
    %21 = prim.transpose %18, axes = [0, 1, -1] : tensor<2x3x1xf32>
    %22 = prim.transpose %20, axes = [0, 1, -1] : tensor<2x3x1xi8>
    func.return %21, %22 : tensor<2x3x1xf32>, tensor<2x3x1xi8>
  }
  func.func private @quantize(%input: tensor<2x3x7xf32>, %scale: tensor<2x3x1xf32>, %zero_point: tensor<2x3x1xi8>) -> tensor<2x3x7xi8> {
    %0 = prim.broadcast %scale, shape = [2, 3, 7] : tensor<2x3x7xf32>
    %1 = prim.div %input, %0 : tensor<2x3x7xf32>
    %2 = prim.round %1 : tensor<2x3x7xf32>
    %3 = prim.convert %zero_point, to = f32 : tensor<2x3x1xf32>
    %4 = prim.broadcast %3, shape = [2, 3, 7] : tensor<2x3x7xf32>
    %5 = prim.add %2, %4 : tensor<2x3x7xf32>
    %6 = prim.convert %5, to = i8 : tensor<2x3x7xi8>
    func.return %6 : tensor<2x3x7xi8>
  }
  func.func private @dequantize(%input: tensor<2x3x7xi8>, %scale: tensor<2x3x1xf32>, %zero_point: tensor<2x3x1xi8>) -> tensor<2x3x7xf32> {
    %0 = prim.convert %input, to = f32 : tensor<2x3x7xf32>
    %1 = prim.convert %zero_point, to = f32 : tensor<2x3x1xf32>
    %2 = prim.broadcast %1, shape = [2, 3, 7] : tensor<2x3x7xf32>
    %3 = prim.sub %0, %2 : tensor<2x3x7xf32>
    %4 = prim.broadcast %scale, shape = [2, 3, 7] : tensor<2x3x7xf32>
    %5 = prim.mul %3, %4 : tensor<2x3x7xf32>
    func.return %5 : tensor<2x3x7xf32>
  }
  func.func private @lstm(%x: tensor<3x2x7xf32>, %initial_h: tensor<2x5xf32>, %initial_c: tensor<2x12xf32>, %weight_ih: tensor<48x7xf32>, %weight_hh: tensor<48x5xf32>, %bias: tensor<48xf32>, %weight_hr: tensor<5x12xf32>, %bias_hr: tensor<5xf32>, %gate_scales: tensor<48xf32>) -> (tensor<3x2x5xf32>, tensor<2x5xf32>, tensor<2x12xf32>) {
    %0 = prim.transpose %weight_ih, axes = [1, 0] : tensor<7x48xf32>
    %1 = prim.transpose %weight_hh, axes = [1, 0] : tensor<5x48xf32>
    %2 = prim.transpose %weight_hr, axes = [1, 0] : tensor<12x5xf32>
    %3, %4, %5 = prim.scan (%initial_h, %initial_c), inputs = (%x), steps = [3] {
    ^bb0(%h: tensor<2x5xf32>, %c: tensor<2x12xf32>, %x_t: tensor<2x7xf32>):
      %6 = prim.contract %x_t, %0, equation = "aK,KN->aN" : tensor<2x48xf32>
      %7, %8 = composite.call "quant_range" version 1 (input = %h) -> (scale, zero_point) {axes = array<i64: 1>, to = i8} decomposition @quant_range.1 : tensor<2x1xf32>, tensor<2x1xi8>
      %9 = composite.call "quantize" version 1 (input = %h, scale = %7, zero_point = %8) -> (result) decomposition @quantize.1 : tensor<2x5xi8>
      %10 = composite.call "dequantize" version 1 (input = %9, scale = %7, zero_point = %8) -> (result) decomposition @dequantize.1 : tensor<2x5xf32>
      %11 = prim.contract %10, %1, equation = "aK,KN->aN" : tensor<2x48xf32>
      %gates = prim.add %6, %11 : tensor<2x48xf32>
      %12 = prim.slice %gates, starts = [0, 0], shape = [2, 12], steps = [1, 1] : tensor<2x12xf32>
      %13 = prim.slice %gates, starts = [0, 12], shape = [2, 12], steps = [1, 1] : tensor<2x12xf32>
      %14 = prim.slice %gates, starts = [0, 24], shape = [2, 12], steps = [1, 1] : tensor<2x12xf32>
      %15 = prim.slice %gates, starts = [0, 36], shape = [2, 12], steps = [1, 1] : tensor<2x12xf32>
      %16 = prim.slice %gate_scales, starts = [0], shape = [12], steps = [1] : tensor<12xf32>
      %17 = prim.slice %bias, starts = [0], shape = [12], steps = [1] : tensor<12xf32>
      %18 = composite.call "layer_norm" version 1 (input = %12, scale = %16, bias = %17) -> (result) {axis = 1 : i64, epsilon = 1.000000e-08 : f64} decomposition @layer_norm : tensor<2x12xf32>
      %input_gate = prim.sigmoid %18 : tensor<2x12xf32>
      %19 = prim.slice %gate_scales, starts = [12], shape = [12], steps = [1] : tensor<12xf32>
      %20 = prim.slice %bias, starts = [12], shape = [12], steps = [1] : tensor<12xf32>
      %21 = composite.call "layer_norm" version 1 (input = %13, scale = %19, bias = %20) -> (result) {axis = 1 : i64, epsilon = 1.000000e-08 : f64} decomposition @layer_norm : tensor<2x12xf32>
      %forget_gate = prim.sigmoid %21 : tensor<2x12xf32>
      %22 = prim.slice %gate_scales, starts = [36], shape = [12], steps = [1] : tensor<12xf32>
      %23 = prim.slice %bias, starts = [36], shape = [12], steps = [1] : tensor<12xf32>
      %24 = composite.call "layer_norm" version 1 (input = %15, scale = %22, bias = %23) -> (result) {axis = 1 : i64, epsilon = 1.000000e-08 : f64} decomposition @layer_norm : tensor<2x12xf32>
      %candidate = prim.tanh %24 : tensor<2x12xf32>
      %25 = prim.mul %forget_gate, %c : tensor<2x12xf32>
      %26 = prim.mul %input_gate, %candidate : tensor<2x12xf32>
      %27 = prim.add %25, %26 : tensor<2x12xf32>
      %28 = prim.constant dense<-9.000000e-01> : tensor<1x1xf32>
      %29 = prim.broadcast %28, shape = [2, 12] : tensor<2x12xf32>
      %30 = prim.max %27, %29 : tensor<2x12xf32>
      %31 = prim.constant dense<9.000000e-01> : tensor<1x1xf32>
      %32 = prim.broadcast %31, shape = [2, 12] : tensor<2x12xf32>
      %c_next = prim.min %30, %32 : tensor<2x12xf32>
      %33 = prim.slice %gate_scales, starts = [24], shape = [12], steps = [1] : tensor<12xf32>
      %34 = prim.slice %bias, starts = [24], shape = [12], steps = [1] : tensor<12xf32>
      %35 = composite.call "layer_norm" version 1 (input = %14, scale = %33, bias = %34) -> (result) {axis = 1 : i64, epsilon = 1.000000e-08 : f64} decomposition @layer_norm : tensor<2x12xf32>
      %output_gate = prim.sigmoid %35 : tensor<2x12xf32>
      %36 = prim.tanh %c_next : tensor<2x12xf32>
      %37 = prim.mul %output_gate, %36 : tensor<2x12xf32>
      %38, %39 = composite.call "quant_range" version 1 (input = %37) -> (scale, zero_point) {axes = array<i64: 1>, to = i8} decomposition @quant_range.2 : tensor<2x1xf32>, tensor<2x1xi8>
      %40 = composite.call "quantize" version 1 (input = %37, scale = %38, zero_point = %39) -> (result) decomposition @quantize.2 : tensor<2x12xi8>
      %41 = composite.call "dequantize" version 1 (input = %40, scale = %38, zero_point = %39) -> (result) decomposition @dequantize.2 : tensor<2x12xf32>
      %42 = prim.contract %41, %2, equation = "aK,KN->aN" : tensor<2x5xf32>
      %43 = prim.transpose %bias_hr, axes = [-1, 0] : tensor<1x5xf32>
      %44 = prim.broadcast %43, shape = [2, 5] : tensor<2x5xf32>
      %45 = prim.add %42, %44 : tensor<2x5xf32>
      %46 = prim.constant dense<-4.000000e-01> : tensor<1x1xf32>
      %47 = prim.broadcast %46, shape = [2, 5] : tensor<2x5xf32>
      %48 = prim.max %45, %47 : tensor<2x5xf32>
      %49 = prim.constant dense<4.000000e-01> : tensor<1x1xf32>
      %50 = prim.broadcast %49, shape = [2, 5] : tensor<2x5xf32>
      %h_next = prim.min %48, %50 : tensor<2x5xf32>
      prim.yield %h_next, %c_next, %h_next : tensor<2x5xf32>, tensor<2x12xf32>, tensor<2x5xf32>
    } : tensor<2x5xf32>, tensor<2x12xf32>, tensor<3x2x5xf32>
    func.return %5, %3, %4 : tensor<3x2x5xf32>, tensor<2x5xf32>, tensor<2x12xf32>
  }
  func.func private @quant_range.1(%input: tensor<2x5xf32>) -> (tensor<2x1xf32>, tensor<2x1xi8>) {
    %0 = prim.reduce %input, kind = min, axes = [1] : tensor<2xf32>
    %1 = prim.neg %0 : tensor<2xf32>
    %2 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %3 = prim.broadcast %2, shape = [2] : tensor<2xf32>
    %4 = prim.max %1, %3 : tensor<2xf32>
    %5 = prim.reduce %input, kind = max, axes = [1] : tensor<2xf32>
    %6 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %7 = prim.broadcast %6, shape = [2] : tensor<2xf32>
    %8 = prim.max %5, %7 : tensor<2xf32>
    %9 = prim.max %4, %8 : tensor<2xf32>
    %10 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %11 = prim.broadcast %10, shape = [2] : tensor<2xf32>
    %12 = prim.compare %9, %11, predicate = eq : tensor<2xi1>
    %13 = prim.constant dense<1.270000e+02> : tensor<1xf32>
    %14 = prim.broadcast %13, shape = [2] : tensor<2xf32>
    %15 = prim.div %9, %14 : tensor<2xf32>
    %16 = prim.constant dense<1.000000e+00> : tensor<1xf32>
    %17 = prim.broadcast %16, shape = [2] : tensor<2xf32>
    %18 = prim.select %12, %17, %15 : tensor<2xf32>
    %19 = prim.constant dense<0> : tensor<1xi8>
    %20 = prim.broadcast %19, shape = [2] : tensor<2xi8>
    %21 = prim.transpose %18, axes = [0, -1] : tensor<2x1xf32>
    %22 = prim.transpose %20, axes = [0, -1] : tensor<2x1xi8>
    func.return %21, %22 : tensor<2x1xf32>, tensor<2x1xi8>
  }
  func.func private @quantize.1(%input: tensor<2x5xf32>, %scale: tensor<2x1xf32>, %zero_point: tensor<2x1xi8>) -> tensor<2x5xi8> {
    %0 = prim.broadcast %scale, shape = [2, 5] : tensor<2x5xf32>
    %1 = prim.div %input, %0 : tensor<2x5xf32>
    %2 = prim.round %1 : tensor<2x5xf32>
    %3 = prim.convert %zero_point, to = f32 : tensor<2x1xf32>
    %4 = prim.broadcast %3, shape = [2, 5] : tensor<2x5xf32>
    %5 = prim.add %2, %4 : tensor<2x5xf32>
    %6 = prim.convert %5, to = i8 : tensor<2x5xi8>
    func.return %6 : tensor<2x5xi8>
  }
  func.func private @dequantize.1(%input: tensor<2x5xi8>, %scale: tensor<2x1xf32>, %zero_point: tensor<2x1xi8>) -> tensor<2x5xf32> {
    %0 = prim.convert %input, to = f32 : tensor<2x5xf32>
    %1 = prim.convert %zero_point, to = f32 : tensor<2x1xf32>
    %2 = prim.broadcast %1, shape = [2, 5] : tensor<2x5xf32>
    %3 = prim.sub %0, %2 : tensor<2x5xf32>
    %4 = prim.broadcast %scale, shape = [2, 5] : tensor<2x5xf32>
    %5 = prim.mul %3, %4 : tensor<2x5xf32>
    func.return %5 : tensor<2x5xf32>
  }
  func.func private @layer_norm(%input: tensor<2x12xf32>, %scale: tensor<12xf32>, %bias: tensor<12xf32>) -> tensor<2x12xf32> {
    %0 = prim.reduce %input, kind = sum, axes = [1] : tensor<2xf32>
    %1 = prim.transpose %0, axes = [0, -1] : tensor<2x1xf32>
    %2 = prim.constant dense<1.200000e+01> : tensor<1x1xf32>
    %3 = prim.broadcast %2, shape = [2, 1] : tensor<2x1xf32>
    %4 = prim.div %1, %3 : tensor<2x1xf32>
    %5 = prim.broadcast %4, shape = [2, 12] : tensor<2x12xf32>
    %6 = prim.sub %input, %5 : tensor<2x12xf32>
    %7 = prim.mul %6, %6 : tensor<2x12xf32>
    %8 = prim.reduce %7, kind = sum, axes = [1] : tensor<2xf32>
    %9 = prim.transpose %8, axes = [0, -1] : tensor<2x1xf32>
    %10 = prim.constant dense<1.200000e+01> : tensor<1x1xf32>
    %11 = prim.broadcast %10, shape = [2, 1] : tensor<2x1xf32>
    %12 = prim.div %9, %11 : tensor<2x1xf32>
    %13 = prim.constant dense<1.000000e-08> : tensor<1x1xf32>
    %14 = prim.broadcast %13, shape = [2, 1] : tensor<2x1xf32>
    %15 = prim.add %12, %14 : tensor<2x1xf32>
    %16 = prim.sqrt %15 : tensor<2x1xf32>
    %17 = prim.constant dense<1.000000e+00> : tensor<1x1xf32>
    %18 = prim.broadcast %17, shape = [2, 1] : tensor<2x1xf32>
    %19 = prim.div %18, %16 : tensor<2x1xf32>
    %20 = prim.broadcast %19, shape = [2, 12] : tensor<2x12xf32>
    %21 = prim.mul %6, %20 : tensor<2x12xf32>
    %22 = prim.transpose %scale, axes = [-1, 0] : tensor<1x12xf32>
    %23 = prim.broadcast %22, shape = [2, 12] : tensor<2x12xf32>
    %24 = prim.mul %21, %23 : tensor<2x12xf32>
    %25 = prim.transpose %bias, axes = [-1, 0] : tensor<1x12xf32>
    %26 = prim.broadcast %25, shape = [2, 12] : tensor<2x12xf32>
    %27 = prim.add %24, %26 : tensor<2x12xf32>
    func.return %27 : tensor<2x12xf32>
  }
  func.func private @quant_range.2(%input: tensor<2x12xf32>) -> (tensor<2x1xf32>, tensor<2x1xi8>) {
    %0 = prim.reduce %input, kind = min, axes = [1] : tensor<2xf32>
    %1 = prim.neg %0 : tensor<2xf32>
    %2 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %3 = prim.broadcast %2, shape = [2] : tensor<2xf32>
    %4 = prim.max %1, %3 : tensor<2xf32>
    %5 = prim.reduce %input, kind = max, axes = [1] : tensor<2xf32>
    %6 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %7 = prim.broadcast %6, shape = [2] : tensor<2xf32>
    %8 = prim.max %5, %7 : tensor<2xf32>
    %9 = prim.max %4, %8 : tensor<2xf32>
    %10 = prim.constant dense<0.000000e+00> : tensor<1xf32>
    %11 = prim.broadcast %10, shape = [2] : tensor<2xf32>
    %12 = prim.compare %9, %11, predicate = eq : tensor<2xi1>
    %13 = prim.constant dense<1.270000e+02> : tensor<1xf32>
    %14 = prim.broadcast %13, shape = [2] : tensor<2xf32>
    %15 = prim.div %9, %14 : tensor<2xf32>
    %16 = prim.constant dense<1.000000e+00> : tensor<1xf32>
    %17 = prim.broadcast %16, shape = [2] : tensor<2xf32>
    %18 = prim.select %12, %17, %15 : tensor<2xf32>
    %19 = prim.constant dense<0> : tensor<1xi8>
    %20 = prim.broadcast %19, shape = [2] : tensor<2xi8>
    %21 = prim.transpose %18, axes = [0, -1] : tensor<2x1xf32>
    %22 = prim.transpose %20, axes = [0, -1] : tensor<2x1xi8>
    func.return %21, %22 : tensor<2x1xf32>, tensor<2x1xi8>
  }
  func.func private @quantize.2(%input: tensor<2x12xf32>, %scale: tensor<2x1xf32>, %zero_point: tensor<2x1xi8>) -> tensor<2x12xi8> {
    %0 = prim.broadcast %scale, shape = [2, 12] : tensor<2x12xf32>
    %1 = prim.div %input, %0 : tensor<2x12xf32>
    %2 = prim.round %1 : tensor<2x12xf32>
    %3 = prim.convert %zero_point, to = f32 : tensor<2x1xf32>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xf32>
    %5 = prim.add %2, %4 : tensor<2x12xf32>
    %6 = prim.convert %5, to = i8 : tensor<2x12xi8>
    func.return %6 : tensor<2x12xi8>
  }
  func.func private @dequantize.2(%input: tensor<2x12xi8>, %scale: tensor<2x1xf32>, %zero_point: tensor<2x1xi8>) -> tensor<2x12xf32> {
    %0 = prim.convert %input, to = f32 : tensor<2x12xf32>
    %1 = prim.convert %zero_point, to = f32 : tensor<2x1xf32>
    %2 = prim.broadcast %1, shape = [2, 12] : tensor<2x12xf32>
    %3 = prim.sub %0, %2 : tensor<2x12xf32>
    %4 = prim.broadcast %scale, shape = [2, 12] : tensor<2x12xf32>
    %5 = prim.mul %3, %4 : tensor<2x12xf32>
    func.return %5 : tensor<2x12xf32>
  }
}
