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
    %10, %11, %12 = rnn.lstm %X, %9, %3, %4, %6, %0, weight_ih_back = %5, weight_hh_back = %7, bias_back = %1, direction = bidirectional : tensor<?x?x6xf32>, tensor<?x6xf32>, tensor<?x6xf32> loc("LSTM#0")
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
}
