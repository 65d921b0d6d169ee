builtin.module attributes {rnnc.input_names = ["X", "initial_h", "initial_c"], rnnc.output_names = ["Y", "Y_h", "Y_c"], rnnc.cpu = "x86-64"} {
  func.func @main(%X: tensor<?x?x4xf32>, %initial_h: tensor<2x?x3xf32>, %initial_c: tensor<2x?x3xf32>) -> (tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>) {
    %X.dim0 = prim.dim %X, axis = 0 : index
    %initial_h.dim1 = prim.dim %initial_h, axis = 1 : index
    %initial_c.dim1 = prim.dim %initial_c, axis = 1 : index
    %X.dim1 = prim.dim %X, axis = 1 : index
    %0 = prim.constant dense<[-0.0222446471, -1.120597, 0.424312711, 0.405949563, 1.09274578, -5.278510e-02, -0.639297724, 1.04514563, -0.922863841, -1.18094754, 0.534189045, 0.346976221]> : tensor<12xf32> loc("LSTM#0")
    %1 = prim.constant dense<[9.534060e-01, 0.108956397, 0.620974839, 0.904426932, 0.803869128, 0.769497454, 0.771984696, -1.11937284, 2.478270e-01, -1.13410747, -0.414164066, 0.903996408]> : tensor<12xf32> loc("LSTM#0")
    prim.check margins = [-%X.dim1 + %initial_c.dim1, %X.dim1 - %initial_c.dim1], message = "initial_c has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {}, not {}", details = [%initial_c.dim1, %X.dim1] loc("LSTM#0")
    %2 = prim.transpose %initial_c, axes = [1, 0, 2] : tensor<?x2x3xf32> loc("LSTM#0")
    %3 = prim.reshape %2, shape = [%X.dim1, 6] : tensor<?x6xf32> loc("LSTM#0")
    %4 = prim.constant dense<[[0.455814689, -0.626183331, 0.359237015, 0.744864345], [0.701284587, 0.00613419292, -0.180568054, -0.293183893], [0.226336777, -0.354764611, 0.0135752065, -0.00295779505], [0.810815215, -0.991620123, -0.202304974, -0.0135156764], [-0.5276438, -0.337924451, 0.665034473, -0.247322351], [0.310444146, -0.627327085, -0.630734205, 0.313122422], [-0.624799073, -0.0791208521, -0.888021171, 0.286455184], [0.455006123, -0.586148083, -0.616341174, -0.647987366], [0.489150733, 0.919537783, -0.683575571, -0.269504279], [-0.269663513, -0.0927206352, 0.974865496, 0.537269354], [-0.314901561, -0.831695199, 0.874831736, -0.400793403], [-0.423202306, 0.998704255, -0.168186396, -6.181730e-01]]> : tensor<12x4xf32> loc("LSTM#0")
    %5 = prim.constant dense<[[0.408727467, -0.451440156, -0.573497236, -0.614835203], [0.259431094, -0.6688447, -0.0256033521, 0.0759106874], [0.535334527, -0.0635197461, -0.956403315, 0.542510331], [0.262857676, -0.308592439, -0.58491677, 0.609826267], [-0.488205791, -0.928922951, -0.760147631, -0.277160972], [-0.329556376, -0.162038669, 0.0645069182, 0.876971543], [-0.485272646, 0.0865914375, -0.823836565, -0.192195758], [0.0373375751, -0.211812049, -0.00485957088, -0.563807249], [-0.711577356, 0.278410733, -0.387685657, -9.067360e-02], [-0.625307739, -0.612583458, 1.376180e-01, 0.161582097], [0.844257057, -0.932003856, 0.943640769, 0.239809513], [-0.773228586, -0.888500452, -0.00430547865, 0.660250664]]> : tensor<12x4xf32> loc("LSTM#0")
    %6 = prim.constant dense<[[-0.543029785, -0.295882225, 0.547115386], [0.499369889, 0.446081877, -0.0101777939], [0.55713886, -0.127630293, 0.282898605], [-0.0950669944, -0.226555914, -0.241216764], [0.408185929, -0.512393713, 4.061780e-01], [-0.153379291, 0.473836362, -0.302971631], [0.294742018, 0.290799975, 0.422514468], [-0.549283922, -0.248140082, 0.14831391], [0.174434721, 0.396440625, 0.0535457842], [-0.478723854, 0.556731164, -0.276561499], [0.505455494, 2.656860e-01, 0.575288534], [-0.462285042, -0.0336891115, -0.179938018]]> : tensor<12x3xf32> loc("LSTM#0")
    %7 = prim.constant dense<[[-0.0253627393, 0.0529002845, 0.321171045], [-0.568206728, 0.00638844213, 0.218255267], [0.356972039, -0.545819581, 0.322353691], [-0.251455337, -0.260018349, -0.172877058], [-0.494745731, -4.625590e-01, -0.448829412], [0.0980418846, -0.193921462, -0.5323596], [-5.676720e-01, 0.205418438, -0.0233034883], [0.171017542, 0.343978494, -0.218919173], [0.300206095, 0.503836036, 0.474263042], [0.302586764, -0.428693831, 0.488847464], [-0.0206684079, -0.133201152, 0.351121575], [-0.537929952, 0.486218572, 0.309153169]]> : tensor<12x3xf32> loc("LSTM#0")
    prim.check margins = [-%X.dim1 + %initial_h.dim1, %X.dim1 - %initial_h.dim1], message = "initial_h has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {}, not {}", details = [%initial_h.dim1, %X.dim1] loc("LSTM#0")
    %8 = prim.transpose %initial_h, axes = [1, 0, 2] : tensor<?x2x3xf32> loc("LSTM#0")
    %9 = prim.reshape %8, shape = [%X.dim1, 6] : tensor<?x6xf32> loc("LSTM#0")
    %10, %11, %12 = composite.call "lstm" version 1 (x = %X, initial_h = %9, initial_c = %3, weight_ih = %4, weight_hh = %6, bias = %0, weight_ih_back = %5, weight_hh_back = %7, bias_back = %1) -> (output, h_n, c_n) {recurrent_activation = "sigmoid", cell_activation = "tanh", activation = "tanh", direction = "bidirectional", output_sequence = true} decomposition @lstm : tensor<?x?x6xf32>, tensor<?x6xf32>, tensor<?x6xf32> loc("LSTM#0")
    %13 = prim.reshape %10, shape = [%X.dim0, %X.dim1, 2, 3] : tensor<?x?x2x3xf32> loc("LSTM#0")
    %14 = prim.sizes values = [%X.dim0] : tensor<1xi64> loc("LSTM#0")
    %15 = prim.constant dense<0> : tensor<1xi64> loc("LSTM#0")
    %16 = prim.compare %14, %15, predicate = gt : tensor<1xi1> loc("LSTM#0")
    %17 = prim.transpose %16, axes = [0, -1] : tensor<1x1xi1> loc("LSTM#0")
    %18 = prim.constant dense<0.000000e+00> : tensor<1x1xf32> loc("LSTM#0")
    %19 = prim.broadcast %18, shape = [%X.dim1, 6] : tensor<?x6xf32> loc("LSTM#0")
    %20 = prim.broadcast %17, shape = [%X.dim1, 6] : tensor<?x6xi1> loc("LSTM#0")
    %21 = prim.select %20, %11, %19 : tensor<?x6xf32> loc("LSTM#0")
    %22 = prim.reshape %21, shape = [%X.dim1, 2, 3] : tensor<?x2x3xf32> loc("LSTM#0")
    %23 = prim.select %20, %12, %19 : tensor<?x6xf32> loc("LSTM#0")
    %24 = prim.reshape %23, shape = [%X.dim1, 2, 3] : tensor<?x2x3xf32> loc("LSTM#0")
    %Y = prim.transpose %13, axes = [0, 2, 1, 3] : tensor<?x2x?x3xf32> loc("LSTM#0")
    %Y_h = prim.transpose %22, axes = [1, 0, 2] : tensor<2x?x3xf32> loc("LSTM#0")
    %Y_c = prim.transpose %24, axes = [1, 0, 2] : tensor<2x?x3xf32> loc("LSTM#0")
    func.return %Y, %Y_h, %Y_c : tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>
  }
  func.func private @lstm(%x: tensor<?x?x4xf32>, %initial_h: tensor<?x6xf32>, %initial_c: tensor<?x6xf32>, %weight_ih: tensor<12x4xf32>, %weight_hh: tensor<12x3xf32>, %bias: tensor<12xf32>, %weight_ih_back: tensor<12x4xf32>, %weight_hh_back: tensor<12x3xf32>, %bias_back: tensor<12xf32>) -> (tensor<?x?x6xf32>, tensor<?x6xf32>, tensor<?x6xf32>) {
    %x.dim0 = prim.dim %x, axis = 0 : index
    %x.dim1 = prim.dim %x, axis = 1 : index
    %initial_c.dim0 = prim.dim %initial_c, axis = 0 : index
    %initial_h.dim0 = prim.dim %initial_h, axis = 0 : index
    %0 = prim.slice %initial_h, starts = [0, 0], shape = [%initial_h.dim0, 3], steps = [1, 1] : tensor<?x3xf32>
    %1 = prim.slice %initial_h, starts = [0, 3], shape = [%initial_h.dim0, 3], steps = [1, 1] : tensor<?x3xf32>
    %2 = prim.slice %initial_c, starts = [0, 0], shape = [%initial_c.dim0, 3], steps = [1, 1] : tensor<?x3xf32>
    %3 = prim.slice %initial_c, starts = [0, 3], shape = [%initial_c.dim0, 3], steps = [1, 1] : tensor<?x3xf32>
    %4 = prim.transpose %weight_ih, axes = [1, 0] : tensor<4x12xf32>
    %5 = prim.transpose %weight_hh, axes = [1, 0] : tensor<3x12xf32>
    %6, %7, %8 = prim.scan (%0, %2), inputs = (%x), steps = [%x.dim0] {
    ^bb0(%h: tensor<?x3xf32>, %c: tensor<?x3xf32>, %x_t: tensor<?x4xf32>):
      %9 = prim.contract %x_t, %4, equation = "aK,KN->aN" : tensor<?x12xf32>
      %10 = prim.transpose %bias, axes = [-1, 0] : tensor<1x12xf32>
      %11 = prim.broadcast %10, shape = [%x.dim1, 12] : tensor<?x12xf32>
      %12 = prim.add %9, %11 : tensor<?x12xf32>
      %13 = prim.contract %h, %5, equation = "aK,KN->aN" : tensor<?x12xf32>
      %gates = prim.add %12, %13 : tensor<?x12xf32>
      %14 = prim.slice %gates, starts = [0, 0], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %15 = prim.slice %gates, starts = [0, 3], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %16 = prim.slice %gates, starts = [0, 6], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %17 = prim.slice %gates, starts = [0, 9], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %input_gate = prim.sigmoid %14 : tensor<?x3xf32>
      %forget_gate = prim.sigmoid %15 : tensor<?x3xf32>
      %candidate = prim.tanh %17 : tensor<?x3xf32>
      %18 = prim.mul %forget_gate, %c : tensor<?x3xf32>
      %19 = prim.mul %input_gate, %candidate : tensor<?x3xf32>
      %c_next = prim.add %18, %19 : tensor<?x3xf32>
      %output_gate = prim.sigmoid %16 : tensor<?x3xf32>
      %20 = prim.tanh %c_next : tensor<?x3xf32>
      %h_next = prim.mul %output_gate, %20 : tensor<?x3xf32>
      prim.yield %h_next, %c_next, %h_next : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x3xf32>
    } : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x?x3xf32>
    %21 = prim.transpose %weight_ih_back, axes = [1, 0] : tensor<4x12xf32>
    %22 = prim.transpose %weight_hh_back, axes = [1, 0] : tensor<3x12xf32>
    %23, %24, %25 = prim.scan (%1, %3), inputs = (%x), steps = [%x.dim0], reverse = true {
    ^bb0(%h_1: tensor<?x3xf32>, %c_1: tensor<?x3xf32>, %x_t_1: tensor<?x4xf32>):
      %26 = prim.contract %x_t_1, %21, equation = "aK,KN->aN" : tensor<?x12xf32>
      %27 = prim.transpose %bias_back, axes = [-1, 0] : tensor<1x12xf32>
      %28 = prim.broadcast %27, shape = [%x.dim1, 12] : tensor<?x12xf32>
      %29 = prim.add %26, %28 : tensor<?x12xf32>
      %30 = prim.contract %h_1, %22, equation = "aK,KN->aN" : tensor<?x12xf32>
      %gates_1 = prim.add %29, %30 : tensor<?x12xf32>
      %31 = prim.slice %gates_1, starts = [0, 0], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %32 = prim.slice %gates_1, starts = [0, 3], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %33 = prim.slice %gates_1, starts = [0, 6], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %34 = prim.slice %gates_1, starts = [0, 9], shape = [%x.dim1, 3], steps = [1, 1] : tensor<?x3xf32>
      %input_gate_1 = prim.sigmoid %31 : tensor<?x3xf32>
      %forget_gate_1 = prim.sigmoid %32 : tensor<?x3xf32>
      %candidate_1 = prim.tanh %34 : tensor<?x3xf32>
      %35 = prim.mul %forget_gate_1, %c_1 : tensor<?x3xf32>
      %36 = prim.mul %input_gate_1, %candidate_1 : tensor<?x3xf32>
      %c_next_1 = prim.add %35, %36 : tensor<?x3xf32>
      %output_gate_1 = prim.sigmoid %33 : tensor<?x3xf32>
      %37 = prim.tanh %c_next_1 : tensor<?x3xf32>
      %h_next_1 = prim.mul %output_gate_1, %37 : tensor<?x3xf32>
      prim.yield %h_next_1, %c_next_1, %h_next_1 : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x3xf32>
    } : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x?x3xf32>
    %38 = prim.concat (%8, %25), axis = 2 : tensor<?x?x6xf32>
    %39 = prim.concat (%6, %23), axis = 1 : tensor<?x6xf32>
    %40 = prim.concat (%7, %24), axis = 1 : tensor<?x6xf32>
    func.return %38, %39, %40 : tensor<?x?x6xf32>, tensor<?x6xf32>, tensor<?x6xf32>
  }
}
