builtin.module attributes {rnnc.input_names = ["X", "initial_h", "initial_c"], rnnc.output_names = ["Y", "Y_h", "Y_c"]} {
  func.func @main(%X: tensor<?x?x4xf32>, %initial_h: tensor<2x?x3xf32>, %initial_c: tensor<2x?x3xf32>) -> (tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>) {
    %X.dim0 = prim.dim %X, axis = 0 : index
    %initial_h.dim1 = prim.dim %initial_h, axis = 1 : index
    %initial_c.dim1 = prim.dim %initial_c, axis = 1 : index
    %X.dim1 = prim.dim %X, axis = 1 : index
    prim.check margins = [-%X.dim1 + %initial_c.dim1, %X.dim1 - %initial_c.dim1], message = "initial_c has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {}, not {}", details = [%initial_c.dim1, %X.dim1] loc("LSTM#0")
    prim.check margins = [-%X.dim1 + %initial_h.dim1, %X.dim1 - %initial_h.dim1], message = "initial_h has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {}, not {}", details = [%initial_h.dim1, %X.dim1] loc("LSTM#0")
    %0 = layout.view %initial_h, layout = (%X.dim1,3):(3,1) : tensor<?x3xf32> loc("LSTM#0")
    %1 = layout.view %initial_h, layout = (%X.dim1,3):(3,1), offset = [3*%initial_h.dim1] : tensor<?x3xf32> loc("LSTM#0")
    %2 = layout.view %initial_c, layout = (%X.dim1,3):(3,1) : tensor<?x3xf32> loc("LSTM#0")
    %3 = layout.view %initial_c, layout = (%X.dim1,3):(3,1), offset = [3*%initial_c.dim1] : tensor<?x3xf32> loc("LSTM#0")
    %4 = prim.constant dense<[[0.455814689, 0.701284587, 0.226336777, 0.810815215, -0.5276438, 0.310444146, -0.624799073, 0.455006123, 0.489150733, -0.269663513, -0.314901561, -0.423202306], [-0.626183331, 0.00613419292, -0.354764611, -0.991620123, -0.337924451, -0.627327085, -0.0791208521, -0.586148083, 0.919537783, -0.0927206352, -0.831695199, 0.998704255], [0.359237015, -0.180568054, 0.0135752065, -0.202304974, 0.665034473, -0.630734205, -0.888021171, -0.616341174, -0.683575571, 0.974865496, 0.874831736, -0.168186396], [0.744864345, -0.293183893, -0.00295779505, -0.0135156764, -0.247322351, 0.313122422, 0.286455184, -0.647987366, -0.269504279, 0.537269354, -0.400793403, -6.181730e-01]]> : tensor<4x12xf32> loc("LSTM#0")
    %5 = prim.constant dense<[[[-0.0222446471, -1.120597, 0.424312711, 0.405949563, 1.09274578, -5.278510e-02, -0.639297724, 1.04514563, -0.922863841, -1.18094754, 0.534189045, 0.346976221]]]> : tensor<1x1x12xf32> loc("LSTM#0")
    %6 = layout.view %5, layout = (%X.dim0,%X.dim1,12):(0,0,1) : tensor<?x?x12xf32> loc("LSTM#0")
    %7 = layout.view %X, layout = (%X.dim0,%X.dim1,12,4):(4*%X.dim1,4,0,1) : tensor<?x?x12x4xf32> loc("LSTM#0")
    %8 = layout.view %4, layout = (%X.dim0,%X.dim1,12,4):(0,0,1,12) : tensor<?x?x12x4xf32> loc("LSTM#0")
    %9 = kernel.fused (%7, %8, %6), shape = [%X.dim0, %X.dim1, 12], terms = [dot, element] {
    ^bb0(%10: tensor<f32>, %11: tensor<f32>):
      %12 = prim.add %10, %11 : tensor<f32> loc("LSTM#0")
      prim.yield %12 : tensor<f32> loc("LSTM#0")
    } : tensor<?x?x12xf32> loc("LSTM#0")
    %10, %11, %12 = prim.scan (%0, %2), inputs = (%9), steps = [%X.dim0] {
    ^bb0(%h: tensor<?x3xf32>, %c: tensor<?x3xf32>, %13: tensor<?x12xf32>):
      %14 = prim.constant dense<[[-0.543029785, 0.499369889, 0.55713886], [-0.295882225, 0.446081877, -0.127630293], [0.547115386, -0.0101777939, 0.282898605]]> : tensor<3x3xf32> loc("LSTM#0")
      %15 = prim.constant dense<[[-0.0950669944, 0.408185929, -0.153379291], [-0.226555914, -0.512393713, 0.473836362], [-0.241216764, 4.061780e-01, -0.302971631]]> : tensor<3x3xf32> loc("LSTM#0")
      %16 = prim.constant dense<[[0.294742018, -0.549283922, 0.174434721], [0.290799975, -0.248140082, 0.396440625], [0.422514468, 0.14831391, 0.0535457842]]> : tensor<3x3xf32> loc("LSTM#0")
      %17 = prim.constant dense<[[-0.478723854, 0.505455494, -0.462285042], [0.556731164, 2.656860e-01, -0.0336891115], [-0.276561499, 0.575288534, -0.179938018]]> : tensor<3x3xf32> loc("LSTM#0")
      %18 = layout.view %13, layout = (%X.dim1,3):(12,1) : tensor<?x3xf32> loc("LSTM#0")
      %19 = layout.view %13, layout = (%X.dim1,3):(12,1), offset = [3] : tensor<?x3xf32> loc("LSTM#0")
      %20 = layout.view %13, layout = (%X.dim1,3):(12,1), offset = [6] : tensor<?x3xf32> loc("LSTM#0")
      %21 = layout.view %13, layout = (%X.dim1,3):(12,1), offset = [9] : tensor<?x3xf32> loc("LSTM#0")
      %22 = layout.view %h, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %23 = layout.view %14, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %24 = layout.view %h, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %25 = layout.view %15, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %26 = layout.view %h, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %27 = layout.view %16, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %28 = layout.view %h, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %29 = layout.view %17, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %c_next, %h_next = kernel.fused (%22, %23, %24, %25, %26, %27, %28, %29, %18, %19, %20, %21, %c), shape = [%X.dim1, 3], terms = [dot, dot, dot, dot, element, element, element, element, element] {
      ^bb0(%30: tensor<f32>, %31: tensor<f32>, %32: tensor<f32>, %33: tensor<f32>, %34: tensor<f32>, %35: tensor<f32>, %36: tensor<f32>, %37: tensor<f32>, %c_1: tensor<f32>):
        %38 = prim.add %34, %30 : tensor<f32> loc("LSTM#0")
        %39 = prim.add %35, %31 : tensor<f32> loc("LSTM#0")
        %40 = prim.add %36, %32 : tensor<f32> loc("LSTM#0")
        %41 = prim.add %37, %33 : tensor<f32> loc("LSTM#0")
        %input_gate = prim.sigmoid %38 : tensor<f32> loc("LSTM#0")
        %forget_gate = prim.sigmoid %39 : tensor<f32> loc("LSTM#0")
        %candidate = prim.tanh %41 : tensor<f32> loc("LSTM#0")
        %42 = prim.mul %forget_gate, %c_1 : tensor<f32> loc("LSTM#0")
        %43 = prim.mul %input_gate, %candidate : tensor<f32> loc("LSTM#0")
        %c_next_1 = prim.add %42, %43 : tensor<f32> loc("LSTM#0")
        %output_gate = prim.sigmoid %40 : tensor<f32> loc("LSTM#0")
        %44 = prim.tanh %c_next_1 : tensor<f32> loc("LSTM#0")
        %h_next_1 = prim.mul %output_gate, %44 : tensor<f32> loc("LSTM#0")
        prim.yield %c_next_1, %h_next_1 : tensor<f32>, tensor<f32> loc("LSTM#0")
      } : tensor<?x3xf32>, tensor<?x3xf32> loc("LSTM#0")
      prim.yield %h_next, %c_next, %h_next : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x3xf32> loc("LSTM#0")
    } : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x?x3xf32> loc("LSTM#0")
    %30 = prim.constant dense<[[0.408727467, 0.259431094, 0.535334527, 0.262857676, -0.488205791, -0.329556376, -0.485272646, 0.0373375751, -0.711577356, -0.625307739, 0.844257057, -0.773228586], [-0.451440156, -0.6688447, -0.0635197461, -0.308592439, -0.928922951, -0.162038669, 0.0865914375, -0.211812049, 0.278410733, -0.612583458, -0.932003856, -0.888500452], [-0.573497236, -0.0256033521, -0.956403315, -0.58491677, -0.760147631, 0.0645069182, -0.823836565, -0.00485957088, -0.387685657, 1.376180e-01, 0.943640769, -0.00430547865], [-0.614835203, 0.0759106874, 0.542510331, 0.609826267, -0.277160972, 0.876971543, -0.192195758, -0.563807249, -9.067360e-02, 0.161582097, 0.239809513, 0.660250664]]> : tensor<4x12xf32> loc("LSTM#0")
    %31 = prim.constant dense<[[[9.534060e-01, 0.108956397, 0.620974839, 0.904426932, 0.803869128, 0.769497454, 0.771984696, -1.11937284, 2.478270e-01, -1.13410747, -0.414164066, 0.903996408]]]> : tensor<1x1x12xf32> loc("LSTM#0")
    %32 = layout.view %31, layout = (%X.dim0,%X.dim1,12):(0,0,1) : tensor<?x?x12xf32> loc("LSTM#0")
    %33 = layout.view %X, layout = (%X.dim0,%X.dim1,12,4):(4*%X.dim1,4,0,1) : tensor<?x?x12x4xf32> loc("LSTM#0")
    %34 = layout.view %30, layout = (%X.dim0,%X.dim1,12,4):(0,0,1,12) : tensor<?x?x12x4xf32> loc("LSTM#0")
    %35 = kernel.fused (%33, %34, %32), shape = [%X.dim0, %X.dim1, 12], terms = [dot, element] {
    ^bb0(%36: tensor<f32>, %37: tensor<f32>):
      %38 = prim.add %36, %37 : tensor<f32> loc("LSTM#0")
      prim.yield %38 : tensor<f32> loc("LSTM#0")
    } : tensor<?x?x12xf32> loc("LSTM#0")
    %36, %37, %38 = prim.scan (%1, %3), inputs = (%35), steps = [%X.dim0], reverse = true {
    ^bb0(%h_1: tensor<?x3xf32>, %c_1: tensor<?x3xf32>, %39: tensor<?x12xf32>):
      %40 = prim.constant dense<[[-0.0253627393, -0.568206728, 0.356972039], [0.0529002845, 0.00638844213, -0.545819581], [0.321171045, 0.218255267, 0.322353691]]> : tensor<3x3xf32> loc("LSTM#0")
      %41 = prim.constant dense<[[-0.251455337, -0.494745731, 0.0980418846], [-0.260018349, -4.625590e-01, -0.193921462], [-0.172877058, -0.448829412, -0.5323596]]> : tensor<3x3xf32> loc("LSTM#0")
      %42 = prim.constant dense<[[-5.676720e-01, 0.171017542, 0.300206095], [0.205418438, 0.343978494, 0.503836036], [-0.0233034883, -0.218919173, 0.474263042]]> : tensor<3x3xf32> loc("LSTM#0")
      %43 = prim.constant dense<[[0.302586764, -0.0206684079, -0.537929952], [-0.428693831, -0.133201152, 0.486218572], [0.488847464, 0.351121575, 0.309153169]]> : tensor<3x3xf32> loc("LSTM#0")
      %44 = layout.view %39, layout = (%X.dim1,3):(12,1) : tensor<?x3xf32> loc("LSTM#0")
      %45 = layout.view %39, layout = (%X.dim1,3):(12,1), offset = [3] : tensor<?x3xf32> loc("LSTM#0")
      %46 = layout.view %39, layout = (%X.dim1,3):(12,1), offset = [6] : tensor<?x3xf32> loc("LSTM#0")
      %47 = layout.view %39, layout = (%X.dim1,3):(12,1), offset = [9] : tensor<?x3xf32> loc("LSTM#0")
      %48 = layout.view %h_1, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %49 = layout.view %40, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %50 = layout.view %h_1, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %51 = layout.view %41, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %52 = layout.view %h_1, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %53 = layout.view %42, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %54 = layout.view %h_1, layout = (%X.dim1,3,3):(3,0,1) : tensor<?x3x3xf32> loc("LSTM#0")
      %55 = layout.view %43, layout = (%X.dim1,3,3):(0,1,3) : tensor<?x3x3xf32> loc("LSTM#0")
      %c_next_1, %h_next_1 = kernel.fused (%48, %49, %50, %51, %52, %53, %54, %55, %44, %45, %46, %47, %c_1), shape = [%X.dim1, 3], terms = [dot, dot, dot, dot, element, element, element, element, element] {
      ^bb0(%56: tensor<f32>, %57: tensor<f32>, %58: tensor<f32>, %59: tensor<f32>, %60: tensor<f32>, %61: tensor<f32>, %62: tensor<f32>, %63: tensor<f32>, %c_2: tensor<f32>):
        %64 = prim.add %60, %56 : tensor<f32> loc("LSTM#0")
        %65 = prim.add %61, %57 : tensor<f32> loc("LSTM#0")
        %66 = prim.add %62, %58 : tensor<f32> loc("LSTM#0")
        %67 = prim.add %63, %59 : tensor<f32> loc("LSTM#0")
        %input_gate = prim.sigmoid %64 : tensor<f32> loc("LSTM#0")
        %forget_gate = prim.sigmoid %65 : tensor<f32> loc("LSTM#0")
        %candidate = prim.tanh %67 : tensor<f32> loc("LSTM#0")
        %68 = prim.mul %forget_gate, %c_2 : tensor<f32> loc("LSTM#0")
        %69 = prim.mul %input_gate, %candidate : tensor<f32> loc("LSTM#0")
        %c_next_2 = prim.add %68, %69 : tensor<f32> loc("LSTM#0")
        %output_gate = prim.sigmoid %66 : tensor<f32> loc("LSTM#0")
        %70 = prim.tanh %c_next_2 : tensor<f32> loc("LSTM#0")
        %h_next_2 = prim.mul %output_gate, %70 : tensor<f32> loc("LSTM#0")
        prim.yield %c_next_2, %h_next_2 : tensor<f32>, tensor<f32> loc("LSTM#0")
      } : tensor<?x3xf32>, tensor<?x3xf32> loc("LSTM#0")
      prim.yield %h_next_1, %c_next_1, %h_next_1 : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x3xf32> loc("LSTM#0")
    } : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x?x3xf32> loc("LSTM#0")
    %56 = prim.concat (%12, %38), axis = 2 : tensor<?x?x6xf32> loc("LSTM#0")
    %57 = prim.concat (%10, %36), axis = 1 : tensor<?x6xf32> loc("LSTM#0")
    %58 = prim.concat (%11, %37), axis = 1 : tensor<?x6xf32> loc("LSTM#0")
    %59 = prim.sizes values = [%X.dim0] : tensor<1xi64> loc("LSTM#0")
    %60 = layout.view %59, layout = ():() : tensor<i64> loc("LSTM#0")
    %61 = kernel.fused (%60), shape = [], terms = [element] {
    ^bb0(%62: tensor<i64>):
      %63 = prim.constant dense<0> : tensor<i64> loc("LSTM#0")
      %64 = prim.compare %62, %63, predicate = gt : tensor<i1> loc("LSTM#0")
      prim.yield %64 : tensor<i1> loc("LSTM#0")
    } : tensor<i1> loc("LSTM#0")
    %62 = layout.view %61, layout = (%X.dim1,6):(0,0) : tensor<?x6xi1> loc("LSTM#0")
    %63 = kernel.fused (%62, %57), shape = [%X.dim1, 6], terms = [element, element] {
    ^bb0(%64: tensor<i1>, %65: tensor<f32>):
      %66 = prim.constant dense<0.000000e+00> : tensor<f32> loc("LSTM#0")
      %67 = prim.select %64, %65, %66 : tensor<f32> loc("LSTM#0")
      prim.yield %67 : tensor<f32> loc("LSTM#0")
    } : tensor<?x6xf32> loc("LSTM#0")
    %64 = kernel.fused (%62, %58), shape = [%X.dim1, 6], terms = [element, element] {
    ^bb0(%65: tensor<i1>, %66: tensor<f32>):
      %67 = prim.constant dense<0.000000e+00> : tensor<f32> loc("LSTM#0")
      %68 = prim.select %65, %66, %67 : tensor<f32> loc("LSTM#0")
      prim.yield %68 : tensor<f32> loc("LSTM#0")
    } : tensor<?x6xf32> loc("LSTM#0")
    %Y = layout.view %56, layout = (%X.dim0,2,%X.dim1,3):(6*%X.dim1,3,6,1) : tensor<?x2x?x3xf32> loc("LSTM#0")
    %Y_h = layout.view %63, layout = (2,%X.dim1,3):(3,6,1) : tensor<2x?x3xf32> loc("LSTM#0")
    %Y_c = layout.view %64, layout = (2,%X.dim1,3):(3,6,1) : tensor<2x?x3xf32> loc("LSTM#0")
    func.return %Y, %Y_h, %Y_c : tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>
  }
}
