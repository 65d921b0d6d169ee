builtin.module attributes {rnnc.input_names = ["t0_0", "t0_15", "t0_16"], rnnc.output_names = ["t0_22", "t0_15.next", "t0_16.next"], rnnc.state = [{input = "t0_15", output = "t0_15.next", initial = dense<9> : tensor<i8>}, {input = "t0_16", output = "t0_16.next"}], rnnc.operators = ["UNIDIRECTIONAL_SEQUENCE_LSTM"]} {
  func.func @main(%t00: tensor<2x3x7xi8>, %t015: tensor<2x5xi8>, %t016: tensor<2x12xi16>) -> (tensor<2x3x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>) {
    %t013 = prim.constant dense<[[-55, -35, -4, -113, -110, 35, -105, -116, -30, -110, -90, -107], [-4, -58, 84, 19, -43, 77, -77, -60, -92, -56, -23, 82], [-36, 62, 87, -95, 57, 77, -38, 84, 77, -82, -86, 32], [-21, -78, 120, -66, -84, -2, -35, 5, -45, -6, -9, 10], [104, -73, -22, 70, 103, -57, 114, 104, -57, 3, 54, -50]]> : tensor<5x12xi8> loc("t0_22")
    %t014 = prim.constant dense<[-202, -89, 1338, -743, -52]> : tensor<5xi32> loc("t0_22")
    %0 = prim.transpose %t00, axes = [1, 0, 2] : tensor<3x2x7xi8> loc("t0_22")
    %1 = prim.constant dense<[-7388, -2712, 8897, 4593, -1430, -7823, 2665, -6009, 7319, -4012, -962, 905, 5502, -19, -2922, -1360, 5307, 1362, -652, 8399, -4430, -755, 8257, 6074, -5497, 1529, -6234, -7825, -5311, -8061, 6549, -5195, 7448, -6520, 3079, 8707, 1033, -2060, 8431, 1088, 1341, 2165, -1653, -4500, 209, -1813, 5940, 8046]> : tensor<48xi32> loc("t0_22")
    %2 = prim.constant #prim.dense_file<"integer_lstm.composite.weights.npz", "729ad999487115ef"> : tensor<48x7xi8> loc("t0_22")
    %3 = prim.constant #prim.dense_file<"integer_lstm.composite.weights.npz", "7b9bf52f798c0d23"> : tensor<48x5xi8> loc("t0_22")
    %4, %t015_1, %t016_1 = composite.call "integer_lstm" version 1 (x = %0, initial_h = %t015, initial_c = %t016, weight_ih = %2, weight_hh = %3, bias = %1, weight_hr = %t013, bias_hr = %t014) -> (output, h_n, c_n) {input_scales = [0.63568854331970215 : f64, 0.44413632154464722 : f64, 0.55145758390426636 : f64, 0.52400839328765869 : f64], state_scales = [0.20626175403594971 : f64, 0.22370772063732147 : f64, 0.2226136177778244 : f64, 0.2099025547504425 : f64], hidden_scale = 1.3038516044616699e-07 : f64, projection_scale = 0.0040231519378721714 : f64, hidden_zero_point = 6 : i64, cell_bits = 11 : i64, cell_clip = 1843 : i64, projection_clip = 56 : i64, input_zero_point = -20 : i64, output_zero_point = 9 : i64} decomposition @integer_lstm : tensor<3x2x5xi8>, tensor<2x5xi8>, tensor<2x12xi16> loc("t0_22")
    %t022 = prim.transpose %4, axes = [1, 0, 2] : tensor<2x3x5xi8> loc("t0_22")
    func.return %t022, %t015_1, %t016_1 : tensor<2x3x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>
  }
  func.func private @integer_lstm(%x: tensor<3x2x7xi8>, %initial_h: tensor<2x5xi8>, %initial_c: tensor<2x12xi16>, %weight_ih: tensor<48x7xi8>, %weight_hh: tensor<48x5xi8>, %bias: tensor<48xi32>, %weight_hr: tensor<5x12xi8>, %bias_hr: tensor<5xi32>) -> (tensor<3x2x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>) {
    %0, %1, %2 = prim.scan (%initial_h, %initial_c), inputs = (%x), steps = [3] {
    ^bb0(%h: tensor<2x5xi8>, %c: tensor<2x12xi16>, %x_t: tensor<2x7xi8>):
      %3 = prim.convert %c, to = i32 : tensor<2x12xi32>
      %4 = prim.convert %x_t, to = i32 : tensor<2x7xi32>
      %5 = prim.constant dense<-20> : tensor<1x1xi32>
      %6 = prim.broadcast %5, shape = [2, 7] : tensor<2x7xi32>
      %7 = prim.sub %4, %6 : tensor<2x7xi32>
      %8 = prim.convert %weight_ih, to = i32 : tensor<48x7xi32>
      %9 = prim.transpose %8, axes = [1, 0] : tensor<7x48xi32>
      %10 = prim.contract %7, %9, equation = "aK,KN->aN" : tensor<2x48xi32>
      %11 = prim.transpose %bias, axes = [-1, 0] : tensor<1x48xi32>
      %12 = prim.broadcast %11, shape = [2, 48] : tensor<2x48xi32>
      %13 = prim.add %10, %12 : tensor<2x48xi32>
      %14 = prim.slice %13, starts = [0, 0], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %15 = prim.slice %13, starts = [0, 12], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %16 = prim.slice %13, starts = [0, 24], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %17 = prim.slice %13, starts = [0, 36], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %18 = composite.call "rescale" version 1 (input = %14) -> (result) {scales = [0.63568854331970215 : f64], rounding = "fixed"} decomposition @rescale : tensor<2x12xi32>
      %19 = prim.constant dense<-32768> : tensor<1x1xi32>
      %20 = prim.broadcast %19, shape = [2, 12] : tensor<2x12xi32>
      %21 = prim.max %18, %20 : tensor<2x12xi32>
      %22 = prim.constant dense<32767> : tensor<1x1xi32>
      %23 = prim.broadcast %22, shape = [2, 12] : tensor<2x12xi32>
      %24 = prim.min %21, %23 : tensor<2x12xi32>
      %25 = composite.call "rescale" version 1 (input = %15) -> (result) {scales = [0.44413632154464722 : f64], rounding = "fixed"} decomposition @rescale.1 : tensor<2x12xi32>
      %26 = prim.constant dense<-32768> : tensor<1x1xi32>
      %27 = prim.broadcast %26, shape = [2, 12] : tensor<2x12xi32>
      %28 = prim.max %25, %27 : tensor<2x12xi32>
      %29 = prim.constant dense<32767> : tensor<1x1xi32>
      %30 = prim.broadcast %29, shape = [2, 12] : tensor<2x12xi32>
      %31 = prim.min %28, %30 : tensor<2x12xi32>
      %32 = composite.call "rescale" version 1 (input = %16) -> (result) {scales = [0.55145758390426636 : f64], rounding = "fixed"} decomposition @rescale.2 : tensor<2x12xi32>
      %33 = prim.constant dense<-32768> : tensor<1x1xi32>
      %34 = prim.broadcast %33, shape = [2, 12] : tensor<2x12xi32>
      %35 = prim.max %32, %34 : tensor<2x12xi32>
      %36 = prim.constant dense<32767> : tensor<1x1xi32>
      %37 = prim.broadcast %36, shape = [2, 12] : tensor<2x12xi32>
      %38 = prim.min %35, %37 : tensor<2x12xi32>
      %39 = composite.call "rescale" version 1 (input = %17) -> (result) {scales = [0.52400839328765869 : f64], rounding = "fixed"} decomposition @rescale.3 : tensor<2x12xi32>
      %40 = prim.constant dense<-32768> : tensor<1x1xi32>
      %41 = prim.broadcast %40, shape = [2, 12] : tensor<2x12xi32>
      %42 = prim.max %39, %41 : tensor<2x12xi32>
      %43 = prim.constant dense<32767> : tensor<1x1xi32>
      %44 = prim.broadcast %43, shape = [2, 12] : tensor<2x12xi32>
      %45 = prim.min %42, %44 : tensor<2x12xi32>
      %46 = prim.convert %h, to = i32 : tensor<2x5xi32>
      %47 = prim.constant dense<9> : tensor<1x1xi32>
      %48 = prim.broadcast %47, shape = [2, 5] : tensor<2x5xi32>
      %49 = prim.sub %46, %48 : tensor<2x5xi32>
      %50 = prim.convert %weight_hh, to = i32 : tensor<48x5xi32>
      %51 = prim.transpose %50, axes = [1, 0] : tensor<5x48xi32>
      %52 = prim.contract %49, %51, equation = "aK,KN->aN" : tensor<2x48xi32>
      %53 = prim.slice %52, starts = [0, 0], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %54 = prim.slice %52, starts = [0, 12], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %55 = prim.slice %52, starts = [0, 24], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %56 = prim.slice %52, starts = [0, 36], shape = [2, 12], steps = [1, 1] : tensor<2x12xi32>
      %57 = composite.call "rescale" version 1 (input = %54) -> (result) {scales = [0.22370772063732147 : f64], rounding = "fixed"} decomposition @rescale.4 : tensor<2x12xi32>
      %58 = prim.add %31, %57 : tensor<2x12xi32>
      %59 = prim.constant dense<-32768> : tensor<1x1xi32>
      %60 = prim.broadcast %59, shape = [2, 12] : tensor<2x12xi32>
      %61 = prim.max %58, %60 : tensor<2x12xi32>
      %62 = prim.constant dense<32767> : tensor<1x1xi32>
      %63 = prim.broadcast %62, shape = [2, 12] : tensor<2x12xi32>
      %64 = prim.min %61, %63 : tensor<2x12xi32>
      %65 = prim.abs %64 : tensor<2x12xi32>
      %66 = prim.neg %65 : tensor<2x12xi32>
      %67 = prim.constant dense<1023> : tensor<1x1xi32>
      %68 = prim.broadcast %67, shape = [2, 12] : tensor<2x12xi32>
      %69 = prim.and %66, %68 : tensor<2x12xi32>
      %70 = prim.constant dense<1024> : tensor<1x1xi32>
      %71 = prim.broadcast %70, shape = [2, 12] : tensor<2x12xi32>
      %72 = prim.sub %69, %71 : tensor<2x12xi32>
      %73 = prim.constant dense<8> : tensor<1x1xi32>
      %74 = prim.broadcast %73, shape = [2, 12] : tensor<2x12xi32>
      %75 = prim.mul %72, %74 : tensor<2x12xi32>
      %76 = prim.constant dense<4096> : tensor<1x1xi32>
      %77 = prim.broadcast %76, shape = [2, 12] : tensor<2x12xi32>
      %78 = prim.add %75, %77 : tensor<2x12xi32>
      %79 = prim.mul %78, %78 : tensor<2x12xi32>
      %80 = prim.constant dense<16384> : tensor<1x1xi32>
      %81 = prim.broadcast %80, shape = [2, 12] : tensor<2x12xi32>
      %82 = prim.add %79, %81 : tensor<2x12xi32>
      %83 = prim.constant dense<15> : tensor<1x1xi32>
      %84 = prim.broadcast %83, shape = [2, 12] : tensor<2x12xi32>
      %85 = prim.shift_right %82, %84 : tensor<2x12xi32>
      %86 = prim.mul %85, %85 : tensor<2x12xi32>
      %87 = prim.constant dense<16384> : tensor<1x1xi32>
      %88 = prim.broadcast %87, shape = [2, 12] : tensor<2x12xi32>
      %89 = prim.add %86, %88 : tensor<2x12xi32>
      %90 = prim.constant dense<15> : tensor<1x1xi32>
      %91 = prim.broadcast %90, shape = [2, 12] : tensor<2x12xi32>
      %92 = prim.shift_right %89, %91 : tensor<2x12xi32>
      %93 = prim.constant dense<63> : tensor<1x1xi32>
      %94 = prim.broadcast %93, shape = [2, 12] : tensor<2x12xi32>
      %95 = prim.shift_right %92, %94 : tensor<2x12xi32>
      %96 = prim.add %92, %95 : tensor<2x12xi32>
      %97 = prim.constant dense<2> : tensor<1x1xi32>
      %98 = prim.broadcast %97, shape = [2, 12] : tensor<2x12xi32>
      %99 = prim.add %96, %98 : tensor<2x12xi32>
      %100 = prim.constant dense<2> : tensor<1x1xi32>
      %101 = prim.broadcast %100, shape = [2, 12] : tensor<2x12xi32>
      %102 = prim.shift_right %99, %101 : tensor<2x12xi32>
      %103 = prim.mul %85, %78 : tensor<2x12xi32>
      %104 = prim.constant dense<16384> : tensor<1x1xi32>
      %105 = prim.broadcast %104, shape = [2, 12] : tensor<2x12xi32>
      %106 = prim.add %103, %105 : tensor<2x12xi32>
      %107 = prim.constant dense<15> : tensor<1x1xi32>
      %108 = prim.broadcast %107, shape = [2, 12] : tensor<2x12xi32>
      %109 = prim.shift_right %106, %108 : tensor<2x12xi32>
      %110 = prim.add %102, %109 : tensor<2x12xi32>
      %111 = prim.constant dense<10923> : tensor<1x1xi32>
      %112 = prim.broadcast %111, shape = [2, 12] : tensor<2x12xi32>
      %113 = prim.mul %110, %112 : tensor<2x12xi32>
      %114 = prim.constant dense<16384> : tensor<1x1xi32>
      %115 = prim.broadcast %114, shape = [2, 12] : tensor<2x12xi32>
      %116 = prim.add %113, %115 : tensor<2x12xi32>
      %117 = prim.constant dense<15> : tensor<1x1xi32>
      %118 = prim.broadcast %117, shape = [2, 12] : tensor<2x12xi32>
      %119 = prim.shift_right %116, %118 : tensor<2x12xi32>
      %120 = prim.add %119, %85 : tensor<2x12xi32>
      %121 = prim.constant dense<63> : tensor<1x1xi32>
      %122 = prim.broadcast %121, shape = [2, 12] : tensor<2x12xi32>
      %123 = prim.shift_right %120, %122 : tensor<2x12xi32>
      %124 = prim.add %120, %123 : tensor<2x12xi32>
      %125 = prim.constant dense<1> : tensor<1x1xi32>
      %126 = prim.broadcast %125, shape = [2, 12] : tensor<2x12xi32>
      %127 = prim.add %124, %126 : tensor<2x12xi32>
      %128 = prim.constant dense<1> : tensor<1x1xi32>
      %129 = prim.broadcast %128, shape = [2, 12] : tensor<2x12xi32>
      %130 = prim.shift_right %127, %129 : tensor<2x12xi32>
      %131 = prim.add %78, %130 : tensor<2x12xi32>
      %132 = prim.constant dense<28918> : tensor<1x1xi32>
      %133 = prim.broadcast %132, shape = [2, 12] : tensor<2x12xi32>
      %134 = prim.mul %131, %133 : tensor<2x12xi32>
      %135 = prim.constant dense<16384> : tensor<1x1xi32>
      %136 = prim.broadcast %135, shape = [2, 12] : tensor<2x12xi32>
      %137 = prim.add %134, %136 : tensor<2x12xi32>
      %138 = prim.constant dense<15> : tensor<1x1xi32>
      %139 = prim.broadcast %138, shape = [2, 12] : tensor<2x12xi32>
      %140 = prim.shift_right %137, %139 : tensor<2x12xi32>
      %141 = prim.constant dense<28918> : tensor<1x1xi32>
      %142 = prim.broadcast %141, shape = [2, 12] : tensor<2x12xi32>
      %143 = prim.add %140, %142 : tensor<2x12xi32>
      %144 = prim.constant dense<32767> : tensor<1x1xi32>
      %145 = prim.broadcast %144, shape = [2, 12] : tensor<2x12xi32>
      %146 = prim.min %143, %145 : tensor<2x12xi32>
      %147 = prim.add %72, %65 : tensor<2x12xi32>
      %148 = prim.constant dense<1024> : tensor<1x1xi32>
      %149 = prim.broadcast %148, shape = [2, 12] : tensor<2x12xi32>
      %150 = prim.and %147, %149 : tensor<2x12xi32>
      %151 = prim.constant dense<0> : tensor<1x1xi32>
      %152 = prim.broadcast %151, shape = [2, 12] : tensor<2x12xi32>
      %153 = prim.compare %150, %152, predicate = gt : tensor<2x12xi1>
      %154 = prim.constant dense<25520> : tensor<1x1xi32>
      %155 = prim.broadcast %154, shape = [2, 12] : tensor<2x12xi32>
      %156 = prim.mul %146, %155 : tensor<2x12xi32>
      %157 = prim.constant dense<16384> : tensor<1x1xi32>
      %158 = prim.broadcast %157, shape = [2, 12] : tensor<2x12xi32>
      %159 = prim.add %156, %158 : tensor<2x12xi32>
      %160 = prim.constant dense<15> : tensor<1x1xi32>
      %161 = prim.broadcast %160, shape = [2, 12] : tensor<2x12xi32>
      %162 = prim.shift_right %159, %161 : tensor<2x12xi32>
      %163 = prim.select %153, %162, %146 : tensor<2x12xi32>
      %164 = prim.constant dense<2048> : tensor<1x1xi32>
      %165 = prim.broadcast %164, shape = [2, 12] : tensor<2x12xi32>
      %166 = prim.and %147, %165 : tensor<2x12xi32>
      %167 = prim.constant dense<0> : tensor<1x1xi32>
      %168 = prim.broadcast %167, shape = [2, 12] : tensor<2x12xi32>
      %169 = prim.compare %166, %168, predicate = gt : tensor<2x12xi1>
      %170 = prim.constant dense<19875> : tensor<1x1xi32>
      %171 = prim.broadcast %170, shape = [2, 12] : tensor<2x12xi32>
      %172 = prim.mul %163, %171 : tensor<2x12xi32>
      %173 = prim.constant dense<16384> : tensor<1x1xi32>
      %174 = prim.broadcast %173, shape = [2, 12] : tensor<2x12xi32>
      %175 = prim.add %172, %174 : tensor<2x12xi32>
      %176 = prim.constant dense<15> : tensor<1x1xi32>
      %177 = prim.broadcast %176, shape = [2, 12] : tensor<2x12xi32>
      %178 = prim.shift_right %175, %177 : tensor<2x12xi32>
      %179 = prim.select %169, %178, %163 : tensor<2x12xi32>
      %180 = prim.constant dense<4096> : tensor<1x1xi32>
      %181 = prim.broadcast %180, shape = [2, 12] : tensor<2x12xi32>
      %182 = prim.and %147, %181 : tensor<2x12xi32>
      %183 = prim.constant dense<0> : tensor<1x1xi32>
      %184 = prim.broadcast %183, shape = [2, 12] : tensor<2x12xi32>
      %185 = prim.compare %182, %184, predicate = gt : tensor<2x12xi1>
      %186 = prim.constant dense<12055> : tensor<1x1xi32>
      %187 = prim.broadcast %186, shape = [2, 12] : tensor<2x12xi32>
      %188 = prim.mul %179, %187 : tensor<2x12xi32>
      %189 = prim.constant dense<16384> : tensor<1x1xi32>
      %190 = prim.broadcast %189, shape = [2, 12] : tensor<2x12xi32>
      %191 = prim.add %188, %190 : tensor<2x12xi32>
      %192 = prim.constant dense<15> : tensor<1x1xi32>
      %193 = prim.broadcast %192, shape = [2, 12] : tensor<2x12xi32>
      %194 = prim.shift_right %191, %193 : tensor<2x12xi32>
      %195 = prim.select %185, %194, %179 : tensor<2x12xi32>
      %196 = prim.constant dense<8192> : tensor<1x1xi32>
      %197 = prim.broadcast %196, shape = [2, 12] : tensor<2x12xi32>
      %198 = prim.and %147, %197 : tensor<2x12xi32>
      %199 = prim.constant dense<0> : tensor<1x1xi32>
      %200 = prim.broadcast %199, shape = [2, 12] : tensor<2x12xi32>
      %201 = prim.compare %198, %200, predicate = gt : tensor<2x12xi1>
      %202 = prim.constant dense<4435> : tensor<1x1xi32>
      %203 = prim.broadcast %202, shape = [2, 12] : tensor<2x12xi32>
      %204 = prim.mul %195, %203 : tensor<2x12xi32>
      %205 = prim.constant dense<16384> : tensor<1x1xi32>
      %206 = prim.broadcast %205, shape = [2, 12] : tensor<2x12xi32>
      %207 = prim.add %204, %206 : tensor<2x12xi32>
      %208 = prim.constant dense<15> : tensor<1x1xi32>
      %209 = prim.broadcast %208, shape = [2, 12] : tensor<2x12xi32>
      %210 = prim.shift_right %207, %209 : tensor<2x12xi32>
      %211 = prim.select %201, %210, %195 : tensor<2x12xi32>
      %212 = prim.constant dense<16384> : tensor<1x1xi32>
      %213 = prim.broadcast %212, shape = [2, 12] : tensor<2x12xi32>
      %214 = prim.and %147, %213 : tensor<2x12xi32>
      %215 = prim.constant dense<0> : tensor<1x1xi32>
      %216 = prim.broadcast %215, shape = [2, 12] : tensor<2x12xi32>
      %217 = prim.compare %214, %216, predicate = gt : tensor<2x12xi1>
      %218 = prim.constant dense<600> : tensor<1x1xi32>
      %219 = prim.broadcast %218, shape = [2, 12] : tensor<2x12xi32>
      %220 = prim.mul %211, %219 : tensor<2x12xi32>
      %221 = prim.constant dense<16384> : tensor<1x1xi32>
      %222 = prim.broadcast %221, shape = [2, 12] : tensor<2x12xi32>
      %223 = prim.add %220, %222 : tensor<2x12xi32>
      %224 = prim.constant dense<15> : tensor<1x1xi32>
      %225 = prim.broadcast %224, shape = [2, 12] : tensor<2x12xi32>
      %226 = prim.shift_right %223, %225 : tensor<2x12xi32>
      %227 = prim.select %217, %226, %211 : tensor<2x12xi32>
      %228 = prim.constant dense<32768> : tensor<1x1xi32>
      %229 = prim.broadcast %228, shape = [2, 12] : tensor<2x12xi32>
      %230 = prim.add %227, %229 : tensor<2x12xi32>
      %231 = prim.constant dense<1> : tensor<1x1xi32>
      %232 = prim.broadcast %231, shape = [2, 12] : tensor<2x12xi32>
      %233 = prim.shift_right %230, %232 : tensor<2x12xi32>
      %234 = prim.constant dense<-15420> : tensor<1x1xi32>
      %235 = prim.broadcast %234, shape = [2, 12] : tensor<2x12xi32>
      %236 = prim.mul %233, %235 : tensor<2x12xi32>
      %237 = prim.constant dense<16384> : tensor<1x1xi32>
      %238 = prim.broadcast %237, shape = [2, 12] : tensor<2x12xi32>
      %239 = prim.add %236, %238 : tensor<2x12xi32>
      %240 = prim.constant dense<15> : tensor<1x1xi32>
      %241 = prim.broadcast %240, shape = [2, 12] : tensor<2x12xi32>
      %242 = prim.shift_right %239, %241 : tensor<2x12xi32>
      %243 = prim.constant dense<23130> : tensor<1x1xi32>
      %244 = prim.broadcast %243, shape = [2, 12] : tensor<2x12xi32>
      %245 = prim.add %242, %244 : tensor<2x12xi32>
      %246 = prim.mul %233, %245 : tensor<2x12xi32>
      %247 = prim.constant dense<16384> : tensor<1x1xi32>
      %248 = prim.broadcast %247, shape = [2, 12] : tensor<2x12xi32>
      %249 = prim.add %246, %248 : tensor<2x12xi32>
      %250 = prim.constant dense<15> : tensor<1x1xi32>
      %251 = prim.broadcast %250, shape = [2, 12] : tensor<2x12xi32>
      %252 = prim.shift_right %249, %251 : tensor<2x12xi32>
      %253 = prim.constant dense<8192> : tensor<1x1xi32>
      %254 = prim.broadcast %253, shape = [2, 12] : tensor<2x12xi32>
      %255 = prim.sub %254, %252 : tensor<2x12xi32>
      %256 = prim.mul %245, %255 : tensor<2x12xi32>
      %257 = prim.constant dense<16384> : tensor<1x1xi32>
      %258 = prim.broadcast %257, shape = [2, 12] : tensor<2x12xi32>
      %259 = prim.add %256, %258 : tensor<2x12xi32>
      %260 = prim.constant dense<15> : tensor<1x1xi32>
      %261 = prim.broadcast %260, shape = [2, 12] : tensor<2x12xi32>
      %262 = prim.shift_right %259, %261 : tensor<2x12xi32>
      %263 = prim.constant dense<4> : tensor<1x1xi32>
      %264 = prim.broadcast %263, shape = [2, 12] : tensor<2x12xi32>
      %265 = prim.mul %262, %264 : tensor<2x12xi32>
      %266 = prim.add %245, %265 : tensor<2x12xi32>
      %267 = prim.mul %233, %266 : tensor<2x12xi32>
      %268 = prim.constant dense<16384> : tensor<1x1xi32>
      %269 = prim.broadcast %268, shape = [2, 12] : tensor<2x12xi32>
      %270 = prim.add %267, %269 : tensor<2x12xi32>
      %271 = prim.constant dense<15> : tensor<1x1xi32>
      %272 = prim.broadcast %271, shape = [2, 12] : tensor<2x12xi32>
      %273 = prim.shift_right %270, %272 : tensor<2x12xi32>
      %274 = prim.constant dense<8192> : tensor<1x1xi32>
      %275 = prim.broadcast %274, shape = [2, 12] : tensor<2x12xi32>
      %276 = prim.sub %275, %273 : tensor<2x12xi32>
      %277 = prim.mul %266, %276 : tensor<2x12xi32>
      %278 = prim.constant dense<16384> : tensor<1x1xi32>
      %279 = prim.broadcast %278, shape = [2, 12] : tensor<2x12xi32>
      %280 = prim.add %277, %279 : tensor<2x12xi32>
      %281 = prim.constant dense<15> : tensor<1x1xi32>
      %282 = prim.broadcast %281, shape = [2, 12] : tensor<2x12xi32>
      %283 = prim.shift_right %280, %282 : tensor<2x12xi32>
      %284 = prim.constant dense<4> : tensor<1x1xi32>
      %285 = prim.broadcast %284, shape = [2, 12] : tensor<2x12xi32>
      %286 = prim.mul %283, %285 : tensor<2x12xi32>
      %287 = prim.add %266, %286 : tensor<2x12xi32>
      %288 = prim.mul %233, %287 : tensor<2x12xi32>
      %289 = prim.constant dense<16384> : tensor<1x1xi32>
      %290 = prim.broadcast %289, shape = [2, 12] : tensor<2x12xi32>
      %291 = prim.add %288, %290 : tensor<2x12xi32>
      %292 = prim.constant dense<15> : tensor<1x1xi32>
      %293 = prim.broadcast %292, shape = [2, 12] : tensor<2x12xi32>
      %294 = prim.shift_right %291, %293 : tensor<2x12xi32>
      %295 = prim.constant dense<8192> : tensor<1x1xi32>
      %296 = prim.broadcast %295, shape = [2, 12] : tensor<2x12xi32>
      %297 = prim.sub %296, %294 : tensor<2x12xi32>
      %298 = prim.mul %287, %297 : tensor<2x12xi32>
      %299 = prim.constant dense<16384> : tensor<1x1xi32>
      %300 = prim.broadcast %299, shape = [2, 12] : tensor<2x12xi32>
      %301 = prim.add %298, %300 : tensor<2x12xi32>
      %302 = prim.constant dense<15> : tensor<1x1xi32>
      %303 = prim.broadcast %302, shape = [2, 12] : tensor<2x12xi32>
      %304 = prim.shift_right %301, %303 : tensor<2x12xi32>
      %305 = prim.constant dense<4> : tensor<1x1xi32>
      %306 = prim.broadcast %305, shape = [2, 12] : tensor<2x12xi32>
      %307 = prim.mul %304, %306 : tensor<2x12xi32>
      %308 = prim.add %287, %307 : tensor<2x12xi32>
      %309 = prim.constant dense<2> : tensor<1x1xi32>
      %310 = prim.broadcast %309, shape = [2, 12] : tensor<2x12xi32>
      %311 = prim.mul %308, %310 : tensor<2x12xi32>
      %312 = prim.constant dense<32767> : tensor<1x1xi32>
      %313 = prim.broadcast %312, shape = [2, 12] : tensor<2x12xi32>
      %314 = prim.min %311, %313 : tensor<2x12xi32>
      %315 = prim.constant dense<0> : tensor<1x1xi32>
      %316 = prim.broadcast %315, shape = [2, 12] : tensor<2x12xi32>
      %317 = prim.compare %64, %316, predicate = gt : tensor<2x12xi1>
      %318 = prim.constant dense<0> : tensor<1x1xi32>
      %319 = prim.broadcast %318, shape = [2, 12] : tensor<2x12xi32>
      %320 = prim.compare %64, %319, predicate = lt : tensor<2x12xi1>
      %321 = prim.constant dense<32767> : tensor<1x1xi32>
      %322 = prim.broadcast %321, shape = [2, 12] : tensor<2x12xi32>
      %323 = prim.sub %322, %314 : tensor<2x12xi32>
      %324 = prim.constant dense<16384> : tensor<1x1xi32>
      %325 = prim.broadcast %324, shape = [2, 12] : tensor<2x12xi32>
      %326 = prim.select %320, %323, %325 : tensor<2x12xi32>
      %forget_gate = prim.select %317, %314, %326 : tensor<2x12xi32>
      %327 = composite.call "rescale" version 1 (input = %53) -> (result) {scales = [0.20626175403594971 : f64], rounding = "fixed"} decomposition @rescale.5 : tensor<2x12xi32>
      %328 = prim.add %24, %327 : tensor<2x12xi32>
      %329 = prim.constant dense<-32768> : tensor<1x1xi32>
      %330 = prim.broadcast %329, shape = [2, 12] : tensor<2x12xi32>
      %331 = prim.max %328, %330 : tensor<2x12xi32>
      %332 = prim.constant dense<32767> : tensor<1x1xi32>
      %333 = prim.broadcast %332, shape = [2, 12] : tensor<2x12xi32>
      %334 = prim.min %331, %333 : tensor<2x12xi32>
      %335 = prim.abs %334 : tensor<2x12xi32>
      %336 = prim.neg %335 : tensor<2x12xi32>
      %337 = prim.constant dense<1023> : tensor<1x1xi32>
      %338 = prim.broadcast %337, shape = [2, 12] : tensor<2x12xi32>
      %339 = prim.and %336, %338 : tensor<2x12xi32>
      %340 = prim.constant dense<1024> : tensor<1x1xi32>
      %341 = prim.broadcast %340, shape = [2, 12] : tensor<2x12xi32>
      %342 = prim.sub %339, %341 : tensor<2x12xi32>
      %343 = prim.constant dense<8> : tensor<1x1xi32>
      %344 = prim.broadcast %343, shape = [2, 12] : tensor<2x12xi32>
      %345 = prim.mul %342, %344 : tensor<2x12xi32>
      %346 = prim.constant dense<4096> : tensor<1x1xi32>
      %347 = prim.broadcast %346, shape = [2, 12] : tensor<2x12xi32>
      %348 = prim.add %345, %347 : tensor<2x12xi32>
      %349 = prim.mul %348, %348 : tensor<2x12xi32>
      %350 = prim.constant dense<16384> : tensor<1x1xi32>
      %351 = prim.broadcast %350, shape = [2, 12] : tensor<2x12xi32>
      %352 = prim.add %349, %351 : tensor<2x12xi32>
      %353 = prim.constant dense<15> : tensor<1x1xi32>
      %354 = prim.broadcast %353, shape = [2, 12] : tensor<2x12xi32>
      %355 = prim.shift_right %352, %354 : tensor<2x12xi32>
      %356 = prim.mul %355, %355 : tensor<2x12xi32>
      %357 = prim.constant dense<16384> : tensor<1x1xi32>
      %358 = prim.broadcast %357, shape = [2, 12] : tensor<2x12xi32>
      %359 = prim.add %356, %358 : tensor<2x12xi32>
      %360 = prim.constant dense<15> : tensor<1x1xi32>
      %361 = prim.broadcast %360, shape = [2, 12] : tensor<2x12xi32>
      %362 = prim.shift_right %359, %361 : tensor<2x12xi32>
      %363 = prim.constant dense<63> : tensor<1x1xi32>
      %364 = prim.broadcast %363, shape = [2, 12] : tensor<2x12xi32>
      %365 = prim.shift_right %362, %364 : tensor<2x12xi32>
      %366 = prim.add %362, %365 : tensor<2x12xi32>
      %367 = prim.constant dense<2> : tensor<1x1xi32>
      %368 = prim.broadcast %367, shape = [2, 12] : tensor<2x12xi32>
      %369 = prim.add %366, %368 : tensor<2x12xi32>
      %370 = prim.constant dense<2> : tensor<1x1xi32>
      %371 = prim.broadcast %370, shape = [2, 12] : tensor<2x12xi32>
      %372 = prim.shift_right %369, %371 : tensor<2x12xi32>
      %373 = prim.mul %355, %348 : tensor<2x12xi32>
      %374 = prim.constant dense<16384> : tensor<1x1xi32>
      %375 = prim.broadcast %374, shape = [2, 12] : tensor<2x12xi32>
      %376 = prim.add %373, %375 : tensor<2x12xi32>
      %377 = prim.constant dense<15> : tensor<1x1xi32>
      %378 = prim.broadcast %377, shape = [2, 12] : tensor<2x12xi32>
      %379 = prim.shift_right %376, %378 : tensor<2x12xi32>
      %380 = prim.add %372, %379 : tensor<2x12xi32>
      %381 = prim.constant dense<10923> : tensor<1x1xi32>
      %382 = prim.broadcast %381, shape = [2, 12] : tensor<2x12xi32>
      %383 = prim.mul %380, %382 : tensor<2x12xi32>
      %384 = prim.constant dense<16384> : tensor<1x1xi32>
      %385 = prim.broadcast %384, shape = [2, 12] : tensor<2x12xi32>
      %386 = prim.add %383, %385 : tensor<2x12xi32>
      %387 = prim.constant dense<15> : tensor<1x1xi32>
      %388 = prim.broadcast %387, shape = [2, 12] : tensor<2x12xi32>
      %389 = prim.shift_right %386, %388 : tensor<2x12xi32>
      %390 = prim.add %389, %355 : tensor<2x12xi32>
      %391 = prim.constant dense<63> : tensor<1x1xi32>
      %392 = prim.broadcast %391, shape = [2, 12] : tensor<2x12xi32>
      %393 = prim.shift_right %390, %392 : tensor<2x12xi32>
      %394 = prim.add %390, %393 : tensor<2x12xi32>
      %395 = prim.constant dense<1> : tensor<1x1xi32>
      %396 = prim.broadcast %395, shape = [2, 12] : tensor<2x12xi32>
      %397 = prim.add %394, %396 : tensor<2x12xi32>
      %398 = prim.constant dense<1> : tensor<1x1xi32>
      %399 = prim.broadcast %398, shape = [2, 12] : tensor<2x12xi32>
      %400 = prim.shift_right %397, %399 : tensor<2x12xi32>
      %401 = prim.add %348, %400 : tensor<2x12xi32>
      %402 = prim.constant dense<28918> : tensor<1x1xi32>
      %403 = prim.broadcast %402, shape = [2, 12] : tensor<2x12xi32>
      %404 = prim.mul %401, %403 : tensor<2x12xi32>
      %405 = prim.constant dense<16384> : tensor<1x1xi32>
      %406 = prim.broadcast %405, shape = [2, 12] : tensor<2x12xi32>
      %407 = prim.add %404, %406 : tensor<2x12xi32>
      %408 = prim.constant dense<15> : tensor<1x1xi32>
      %409 = prim.broadcast %408, shape = [2, 12] : tensor<2x12xi32>
      %410 = prim.shift_right %407, %409 : tensor<2x12xi32>
      %411 = prim.constant dense<28918> : tensor<1x1xi32>
      %412 = prim.broadcast %411, shape = [2, 12] : tensor<2x12xi32>
      %413 = prim.add %410, %412 : tensor<2x12xi32>
      %414 = prim.constant dense<32767> : tensor<1x1xi32>
      %415 = prim.broadcast %414, shape = [2, 12] : tensor<2x12xi32>
      %416 = prim.min %413, %415 : tensor<2x12xi32>
      %417 = prim.add %342, %335 : tensor<2x12xi32>
      %418 = prim.constant dense<1024> : tensor<1x1xi32>
      %419 = prim.broadcast %418, shape = [2, 12] : tensor<2x12xi32>
      %420 = prim.and %417, %419 : tensor<2x12xi32>
      %421 = prim.constant dense<0> : tensor<1x1xi32>
      %422 = prim.broadcast %421, shape = [2, 12] : tensor<2x12xi32>
      %423 = prim.compare %420, %422, predicate = gt : tensor<2x12xi1>
      %424 = prim.constant dense<25520> : tensor<1x1xi32>
      %425 = prim.broadcast %424, shape = [2, 12] : tensor<2x12xi32>
      %426 = prim.mul %416, %425 : tensor<2x12xi32>
      %427 = prim.constant dense<16384> : tensor<1x1xi32>
      %428 = prim.broadcast %427, shape = [2, 12] : tensor<2x12xi32>
      %429 = prim.add %426, %428 : tensor<2x12xi32>
      %430 = prim.constant dense<15> : tensor<1x1xi32>
      %431 = prim.broadcast %430, shape = [2, 12] : tensor<2x12xi32>
      %432 = prim.shift_right %429, %431 : tensor<2x12xi32>
      %433 = prim.select %423, %432, %416 : tensor<2x12xi32>
      %434 = prim.constant dense<2048> : tensor<1x1xi32>
      %435 = prim.broadcast %434, shape = [2, 12] : tensor<2x12xi32>
      %436 = prim.and %417, %435 : tensor<2x12xi32>
      %437 = prim.constant dense<0> : tensor<1x1xi32>
      %438 = prim.broadcast %437, shape = [2, 12] : tensor<2x12xi32>
      %439 = prim.compare %436, %438, predicate = gt : tensor<2x12xi1>
      %440 = prim.constant dense<19875> : tensor<1x1xi32>
      %441 = prim.broadcast %440, shape = [2, 12] : tensor<2x12xi32>
      %442 = prim.mul %433, %441 : tensor<2x12xi32>
      %443 = prim.constant dense<16384> : tensor<1x1xi32>
      %444 = prim.broadcast %443, shape = [2, 12] : tensor<2x12xi32>
      %445 = prim.add %442, %444 : tensor<2x12xi32>
      %446 = prim.constant dense<15> : tensor<1x1xi32>
      %447 = prim.broadcast %446, shape = [2, 12] : tensor<2x12xi32>
      %448 = prim.shift_right %445, %447 : tensor<2x12xi32>
      %449 = prim.select %439, %448, %433 : tensor<2x12xi32>
      %450 = prim.constant dense<4096> : tensor<1x1xi32>
      %451 = prim.broadcast %450, shape = [2, 12] : tensor<2x12xi32>
      %452 = prim.and %417, %451 : tensor<2x12xi32>
      %453 = prim.constant dense<0> : tensor<1x1xi32>
      %454 = prim.broadcast %453, shape = [2, 12] : tensor<2x12xi32>
      %455 = prim.compare %452, %454, predicate = gt : tensor<2x12xi1>
      %456 = prim.constant dense<12055> : tensor<1x1xi32>
      %457 = prim.broadcast %456, shape = [2, 12] : tensor<2x12xi32>
      %458 = prim.mul %449, %457 : tensor<2x12xi32>
      %459 = prim.constant dense<16384> : tensor<1x1xi32>
      %460 = prim.broadcast %459, shape = [2, 12] : tensor<2x12xi32>
      %461 = prim.add %458, %460 : tensor<2x12xi32>
      %462 = prim.constant dense<15> : tensor<1x1xi32>
      %463 = prim.broadcast %462, shape = [2, 12] : tensor<2x12xi32>
      %464 = prim.shift_right %461, %463 : tensor<2x12xi32>
      %465 = prim.select %455, %464, %449 : tensor<2x12xi32>
      %466 = prim.constant dense<8192> : tensor<1x1xi32>
      %467 = prim.broadcast %466, shape = [2, 12] : tensor<2x12xi32>
      %468 = prim.and %417, %467 : tensor<2x12xi32>
      %469 = prim.constant dense<0> : tensor<1x1xi32>
      %470 = prim.broadcast %469, shape = [2, 12] : tensor<2x12xi32>
      %471 = prim.compare %468, %470, predicate = gt : tensor<2x12xi1>
      %472 = prim.constant dense<4435> : tensor<1x1xi32>
      %473 = prim.broadcast %472, shape = [2, 12] : tensor<2x12xi32>
      %474 = prim.mul %465, %473 : tensor<2x12xi32>
      %475 = prim.constant dense<16384> : tensor<1x1xi32>
      %476 = prim.broadcast %475, shape = [2, 12] : tensor<2x12xi32>
      %477 = prim.add %474, %476 : tensor<2x12xi32>
      %478 = prim.constant dense<15> : tensor<1x1xi32>
      %479 = prim.broadcast %478, shape = [2, 12] : tensor<2x12xi32>
      %480 = prim.shift_right %477, %479 : tensor<2x12xi32>
      %481 = prim.select %471, %480, %465 : tensor<2x12xi32>
      %482 = prim.constant dense<16384> : tensor<1x1xi32>
      %483 = prim.broadcast %482, shape = [2, 12] : tensor<2x12xi32>
      %484 = prim.and %417, %483 : tensor<2x12xi32>
      %485 = prim.constant dense<0> : tensor<1x1xi32>
      %486 = prim.broadcast %485, shape = [2, 12] : tensor<2x12xi32>
      %487 = prim.compare %484, %486, predicate = gt : tensor<2x12xi1>
      %488 = prim.constant dense<600> : tensor<1x1xi32>
      %489 = prim.broadcast %488, shape = [2, 12] : tensor<2x12xi32>
      %490 = prim.mul %481, %489 : tensor<2x12xi32>
      %491 = prim.constant dense<16384> : tensor<1x1xi32>
      %492 = prim.broadcast %491, shape = [2, 12] : tensor<2x12xi32>
      %493 = prim.add %490, %492 : tensor<2x12xi32>
      %494 = prim.constant dense<15> : tensor<1x1xi32>
      %495 = prim.broadcast %494, shape = [2, 12] : tensor<2x12xi32>
      %496 = prim.shift_right %493, %495 : tensor<2x12xi32>
      %497 = prim.select %487, %496, %481 : tensor<2x12xi32>
      %498 = prim.constant dense<32768> : tensor<1x1xi32>
      %499 = prim.broadcast %498, shape = [2, 12] : tensor<2x12xi32>
      %500 = prim.add %497, %499 : tensor<2x12xi32>
      %501 = prim.constant dense<1> : tensor<1x1xi32>
      %502 = prim.broadcast %501, shape = [2, 12] : tensor<2x12xi32>
      %503 = prim.shift_right %500, %502 : tensor<2x12xi32>
      %504 = prim.constant dense<-15420> : tensor<1x1xi32>
      %505 = prim.broadcast %504, shape = [2, 12] : tensor<2x12xi32>
      %506 = prim.mul %503, %505 : tensor<2x12xi32>
      %507 = prim.constant dense<16384> : tensor<1x1xi32>
      %508 = prim.broadcast %507, shape = [2, 12] : tensor<2x12xi32>
      %509 = prim.add %506, %508 : tensor<2x12xi32>
      %510 = prim.constant dense<15> : tensor<1x1xi32>
      %511 = prim.broadcast %510, shape = [2, 12] : tensor<2x12xi32>
      %512 = prim.shift_right %509, %511 : tensor<2x12xi32>
      %513 = prim.constant dense<23130> : tensor<1x1xi32>
      %514 = prim.broadcast %513, shape = [2, 12] : tensor<2x12xi32>
      %515 = prim.add %512, %514 : tensor<2x12xi32>
      %516 = prim.mul %503, %515 : tensor<2x12xi32>
      %517 = prim.constant dense<16384> : tensor<1x1xi32>
      %518 = prim.broadcast %517, shape = [2, 12] : tensor<2x12xi32>
      %519 = prim.add %516, %518 : tensor<2x12xi32>
      %520 = prim.constant dense<15> : tensor<1x1xi32>
      %521 = prim.broadcast %520, shape = [2, 12] : tensor<2x12xi32>
      %522 = prim.shift_right %519, %521 : tensor<2x12xi32>
      %523 = prim.constant dense<8192> : tensor<1x1xi32>
      %524 = prim.broadcast %523, shape = [2, 12] : tensor<2x12xi32>
      %525 = prim.sub %524, %522 : tensor<2x12xi32>
      %526 = prim.mul %515, %525 : tensor<2x12xi32>
      %527 = prim.constant dense<16384> : tensor<1x1xi32>
      %528 = prim.broadcast %527, shape = [2, 12] : tensor<2x12xi32>
      %529 = prim.add %526, %528 : tensor<2x12xi32>
      %530 = prim.constant dense<15> : tensor<1x1xi32>
      %531 = prim.broadcast %530, shape = [2, 12] : tensor<2x12xi32>
      %532 = prim.shift_right %529, %531 : tensor<2x12xi32>
      %533 = prim.constant dense<4> : tensor<1x1xi32>
      %534 = prim.broadcast %533, shape = [2, 12] : tensor<2x12xi32>
      %535 = prim.mul %532, %534 : tensor<2x12xi32>
      %536 = prim.add %515, %535 : tensor<2x12xi32>
      %537 = prim.mul %503, %536 : tensor<2x12xi32>
      %538 = prim.constant dense<16384> : tensor<1x1xi32>
      %539 = prim.broadcast %538, shape = [2, 12] : tensor<2x12xi32>
      %540 = prim.add %537, %539 : tensor<2x12xi32>
      %541 = prim.constant dense<15> : tensor<1x1xi32>
      %542 = prim.broadcast %541, shape = [2, 12] : tensor<2x12xi32>
      %543 = prim.shift_right %540, %542 : tensor<2x12xi32>
      %544 = prim.constant dense<8192> : tensor<1x1xi32>
      %545 = prim.broadcast %544, shape = [2, 12] : tensor<2x12xi32>
      %546 = prim.sub %545, %543 : tensor<2x12xi32>
      %547 = prim.mul %536, %546 : tensor<2x12xi32>
      %548 = prim.constant dense<16384> : tensor<1x1xi32>
      %549 = prim.broadcast %548, shape = [2, 12] : tensor<2x12xi32>
      %550 = prim.add %547, %549 : tensor<2x12xi32>
      %551 = prim.constant dense<15> : tensor<1x1xi32>
      %552 = prim.broadcast %551, shape = [2, 12] : tensor<2x12xi32>
      %553 = prim.shift_right %550, %552 : tensor<2x12xi32>
      %554 = prim.constant dense<4> : tensor<1x1xi32>
      %555 = prim.broadcast %554, shape = [2, 12] : tensor<2x12xi32>
      %556 = prim.mul %553, %555 : tensor<2x12xi32>
      %557 = prim.add %536, %556 : tensor<2x12xi32>
      %558 = prim.mul %503, %557 : tensor<2x12xi32>
      %559 = prim.constant dense<16384> : tensor<1x1xi32>
      %560 = prim.broadcast %559, shape = [2, 12] : tensor<2x12xi32>
      %561 = prim.add %558, %560 : tensor<2x12xi32>
      %562 = prim.constant dense<15> : tensor<1x1xi32>
      %563 = prim.broadcast %562, shape = [2, 12] : tensor<2x12xi32>
      %564 = prim.shift_right %561, %563 : tensor<2x12xi32>
      %565 = prim.constant dense<8192> : tensor<1x1xi32>
      %566 = prim.broadcast %565, shape = [2, 12] : tensor<2x12xi32>
      %567 = prim.sub %566, %564 : tensor<2x12xi32>
      %568 = prim.mul %557, %567 : tensor<2x12xi32>
      %569 = prim.constant dense<16384> : tensor<1x1xi32>
      %570 = prim.broadcast %569, shape = [2, 12] : tensor<2x12xi32>
      %571 = prim.add %568, %570 : tensor<2x12xi32>
      %572 = prim.constant dense<15> : tensor<1x1xi32>
      %573 = prim.broadcast %572, shape = [2, 12] : tensor<2x12xi32>
      %574 = prim.shift_right %571, %573 : tensor<2x12xi32>
      %575 = prim.constant dense<4> : tensor<1x1xi32>
      %576 = prim.broadcast %575, shape = [2, 12] : tensor<2x12xi32>
      %577 = prim.mul %574, %576 : tensor<2x12xi32>
      %578 = prim.add %557, %577 : tensor<2x12xi32>
      %579 = prim.constant dense<2> : tensor<1x1xi32>
      %580 = prim.broadcast %579, shape = [2, 12] : tensor<2x12xi32>
      %581 = prim.mul %578, %580 : tensor<2x12xi32>
      %582 = prim.constant dense<32767> : tensor<1x1xi32>
      %583 = prim.broadcast %582, shape = [2, 12] : tensor<2x12xi32>
      %584 = prim.min %581, %583 : tensor<2x12xi32>
      %585 = prim.constant dense<0> : tensor<1x1xi32>
      %586 = prim.broadcast %585, shape = [2, 12] : tensor<2x12xi32>
      %587 = prim.compare %334, %586, predicate = gt : tensor<2x12xi1>
      %588 = prim.constant dense<0> : tensor<1x1xi32>
      %589 = prim.broadcast %588, shape = [2, 12] : tensor<2x12xi32>
      %590 = prim.compare %334, %589, predicate = lt : tensor<2x12xi1>
      %591 = prim.constant dense<32767> : tensor<1x1xi32>
      %592 = prim.broadcast %591, shape = [2, 12] : tensor<2x12xi32>
      %593 = prim.sub %592, %584 : tensor<2x12xi32>
      %594 = prim.constant dense<16384> : tensor<1x1xi32>
      %595 = prim.broadcast %594, shape = [2, 12] : tensor<2x12xi32>
      %596 = prim.select %590, %593, %595 : tensor<2x12xi32>
      %input_gate = prim.select %587, %584, %596 : tensor<2x12xi32>
      %597 = composite.call "rescale" version 1 (input = %56) -> (result) {scales = [0.2099025547504425 : f64], rounding = "fixed"} decomposition @rescale.6 : tensor<2x12xi32>
      %598 = prim.add %45, %597 : tensor<2x12xi32>
      %599 = prim.constant dense<-32768> : tensor<1x1xi32>
      %600 = prim.broadcast %599, shape = [2, 12] : tensor<2x12xi32>
      %601 = prim.max %598, %600 : tensor<2x12xi32>
      %602 = prim.constant dense<32767> : tensor<1x1xi32>
      %603 = prim.broadcast %602, shape = [2, 12] : tensor<2x12xi32>
      %604 = prim.min %601, %603 : tensor<2x12xi32>
      %605 = prim.abs %604 : tensor<2x12xi32>
      %606 = prim.neg %605 : tensor<2x12xi32>
      %607 = prim.constant dense<511> : tensor<1x1xi32>
      %608 = prim.broadcast %607, shape = [2, 12] : tensor<2x12xi32>
      %609 = prim.and %606, %608 : tensor<2x12xi32>
      %610 = prim.constant dense<512> : tensor<1x1xi32>
      %611 = prim.broadcast %610, shape = [2, 12] : tensor<2x12xi32>
      %612 = prim.sub %609, %611 : tensor<2x12xi32>
      %613 = prim.constant dense<16> : tensor<1x1xi32>
      %614 = prim.broadcast %613, shape = [2, 12] : tensor<2x12xi32>
      %615 = prim.mul %612, %614 : tensor<2x12xi32>
      %616 = prim.constant dense<4096> : tensor<1x1xi32>
      %617 = prim.broadcast %616, shape = [2, 12] : tensor<2x12xi32>
      %618 = prim.add %615, %617 : tensor<2x12xi32>
      %619 = prim.mul %618, %618 : tensor<2x12xi32>
      %620 = prim.constant dense<16384> : tensor<1x1xi32>
      %621 = prim.broadcast %620, shape = [2, 12] : tensor<2x12xi32>
      %622 = prim.add %619, %621 : tensor<2x12xi32>
      %623 = prim.constant dense<15> : tensor<1x1xi32>
      %624 = prim.broadcast %623, shape = [2, 12] : tensor<2x12xi32>
      %625 = prim.shift_right %622, %624 : tensor<2x12xi32>
      %626 = prim.mul %625, %625 : tensor<2x12xi32>
      %627 = prim.constant dense<16384> : tensor<1x1xi32>
      %628 = prim.broadcast %627, shape = [2, 12] : tensor<2x12xi32>
      %629 = prim.add %626, %628 : tensor<2x12xi32>
      %630 = prim.constant dense<15> : tensor<1x1xi32>
      %631 = prim.broadcast %630, shape = [2, 12] : tensor<2x12xi32>
      %632 = prim.shift_right %629, %631 : tensor<2x12xi32>
      %633 = prim.constant dense<63> : tensor<1x1xi32>
      %634 = prim.broadcast %633, shape = [2, 12] : tensor<2x12xi32>
      %635 = prim.shift_right %632, %634 : tensor<2x12xi32>
      %636 = prim.add %632, %635 : tensor<2x12xi32>
      %637 = prim.constant dense<2> : tensor<1x1xi32>
      %638 = prim.broadcast %637, shape = [2, 12] : tensor<2x12xi32>
      %639 = prim.add %636, %638 : tensor<2x12xi32>
      %640 = prim.constant dense<2> : tensor<1x1xi32>
      %641 = prim.broadcast %640, shape = [2, 12] : tensor<2x12xi32>
      %642 = prim.shift_right %639, %641 : tensor<2x12xi32>
      %643 = prim.mul %625, %618 : tensor<2x12xi32>
      %644 = prim.constant dense<16384> : tensor<1x1xi32>
      %645 = prim.broadcast %644, shape = [2, 12] : tensor<2x12xi32>
      %646 = prim.add %643, %645 : tensor<2x12xi32>
      %647 = prim.constant dense<15> : tensor<1x1xi32>
      %648 = prim.broadcast %647, shape = [2, 12] : tensor<2x12xi32>
      %649 = prim.shift_right %646, %648 : tensor<2x12xi32>
      %650 = prim.add %642, %649 : tensor<2x12xi32>
      %651 = prim.constant dense<10923> : tensor<1x1xi32>
      %652 = prim.broadcast %651, shape = [2, 12] : tensor<2x12xi32>
      %653 = prim.mul %650, %652 : tensor<2x12xi32>
      %654 = prim.constant dense<16384> : tensor<1x1xi32>
      %655 = prim.broadcast %654, shape = [2, 12] : tensor<2x12xi32>
      %656 = prim.add %653, %655 : tensor<2x12xi32>
      %657 = prim.constant dense<15> : tensor<1x1xi32>
      %658 = prim.broadcast %657, shape = [2, 12] : tensor<2x12xi32>
      %659 = prim.shift_right %656, %658 : tensor<2x12xi32>
      %660 = prim.add %659, %625 : tensor<2x12xi32>
      %661 = prim.constant dense<63> : tensor<1x1xi32>
      %662 = prim.broadcast %661, shape = [2, 12] : tensor<2x12xi32>
      %663 = prim.shift_right %660, %662 : tensor<2x12xi32>
      %664 = prim.add %660, %663 : tensor<2x12xi32>
      %665 = prim.constant dense<1> : tensor<1x1xi32>
      %666 = prim.broadcast %665, shape = [2, 12] : tensor<2x12xi32>
      %667 = prim.add %664, %666 : tensor<2x12xi32>
      %668 = prim.constant dense<1> : tensor<1x1xi32>
      %669 = prim.broadcast %668, shape = [2, 12] : tensor<2x12xi32>
      %670 = prim.shift_right %667, %669 : tensor<2x12xi32>
      %671 = prim.add %618, %670 : tensor<2x12xi32>
      %672 = prim.constant dense<28918> : tensor<1x1xi32>
      %673 = prim.broadcast %672, shape = [2, 12] : tensor<2x12xi32>
      %674 = prim.mul %671, %673 : tensor<2x12xi32>
      %675 = prim.constant dense<16384> : tensor<1x1xi32>
      %676 = prim.broadcast %675, shape = [2, 12] : tensor<2x12xi32>
      %677 = prim.add %674, %676 : tensor<2x12xi32>
      %678 = prim.constant dense<15> : tensor<1x1xi32>
      %679 = prim.broadcast %678, shape = [2, 12] : tensor<2x12xi32>
      %680 = prim.shift_right %677, %679 : tensor<2x12xi32>
      %681 = prim.constant dense<28918> : tensor<1x1xi32>
      %682 = prim.broadcast %681, shape = [2, 12] : tensor<2x12xi32>
      %683 = prim.add %680, %682 : tensor<2x12xi32>
      %684 = prim.constant dense<32767> : tensor<1x1xi32>
      %685 = prim.broadcast %684, shape = [2, 12] : tensor<2x12xi32>
      %686 = prim.min %683, %685 : tensor<2x12xi32>
      %687 = prim.add %612, %605 : tensor<2x12xi32>
      %688 = prim.constant dense<512> : tensor<1x1xi32>
      %689 = prim.broadcast %688, shape = [2, 12] : tensor<2x12xi32>
      %690 = prim.and %687, %689 : tensor<2x12xi32>
      %691 = prim.constant dense<0> : tensor<1x1xi32>
      %692 = prim.broadcast %691, shape = [2, 12] : tensor<2x12xi32>
      %693 = prim.compare %690, %692, predicate = gt : tensor<2x12xi1>
      %694 = prim.constant dense<25520> : tensor<1x1xi32>
      %695 = prim.broadcast %694, shape = [2, 12] : tensor<2x12xi32>
      %696 = prim.mul %686, %695 : tensor<2x12xi32>
      %697 = prim.constant dense<16384> : tensor<1x1xi32>
      %698 = prim.broadcast %697, shape = [2, 12] : tensor<2x12xi32>
      %699 = prim.add %696, %698 : tensor<2x12xi32>
      %700 = prim.constant dense<15> : tensor<1x1xi32>
      %701 = prim.broadcast %700, shape = [2, 12] : tensor<2x12xi32>
      %702 = prim.shift_right %699, %701 : tensor<2x12xi32>
      %703 = prim.select %693, %702, %686 : tensor<2x12xi32>
      %704 = prim.constant dense<1024> : tensor<1x1xi32>
      %705 = prim.broadcast %704, shape = [2, 12] : tensor<2x12xi32>
      %706 = prim.and %687, %705 : tensor<2x12xi32>
      %707 = prim.constant dense<0> : tensor<1x1xi32>
      %708 = prim.broadcast %707, shape = [2, 12] : tensor<2x12xi32>
      %709 = prim.compare %706, %708, predicate = gt : tensor<2x12xi1>
      %710 = prim.constant dense<19875> : tensor<1x1xi32>
      %711 = prim.broadcast %710, shape = [2, 12] : tensor<2x12xi32>
      %712 = prim.mul %703, %711 : tensor<2x12xi32>
      %713 = prim.constant dense<16384> : tensor<1x1xi32>
      %714 = prim.broadcast %713, shape = [2, 12] : tensor<2x12xi32>
      %715 = prim.add %712, %714 : tensor<2x12xi32>
      %716 = prim.constant dense<15> : tensor<1x1xi32>
      %717 = prim.broadcast %716, shape = [2, 12] : tensor<2x12xi32>
      %718 = prim.shift_right %715, %717 : tensor<2x12xi32>
      %719 = prim.select %709, %718, %703 : tensor<2x12xi32>
      %720 = prim.constant dense<2048> : tensor<1x1xi32>
      %721 = prim.broadcast %720, shape = [2, 12] : tensor<2x12xi32>
      %722 = prim.and %687, %721 : tensor<2x12xi32>
      %723 = prim.constant dense<0> : tensor<1x1xi32>
      %724 = prim.broadcast %723, shape = [2, 12] : tensor<2x12xi32>
      %725 = prim.compare %722, %724, predicate = gt : tensor<2x12xi1>
      %726 = prim.constant dense<12055> : tensor<1x1xi32>
      %727 = prim.broadcast %726, shape = [2, 12] : tensor<2x12xi32>
      %728 = prim.mul %719, %727 : tensor<2x12xi32>
      %729 = prim.constant dense<16384> : tensor<1x1xi32>
      %730 = prim.broadcast %729, shape = [2, 12] : tensor<2x12xi32>
      %731 = prim.add %728, %730 : tensor<2x12xi32>
      %732 = prim.constant dense<15> : tensor<1x1xi32>
      %733 = prim.broadcast %732, shape = [2, 12] : tensor<2x12xi32>
      %734 = prim.shift_right %731, %733 : tensor<2x12xi32>
      %735 = prim.select %725, %734, %719 : tensor<2x12xi32>
      %736 = prim.constant dense<4096> : tensor<1x1xi32>
      %737 = prim.broadcast %736, shape = [2, 12] : tensor<2x12xi32>
      %738 = prim.and %687, %737 : tensor<2x12xi32>
      %739 = prim.constant dense<0> : tensor<1x1xi32>
      %740 = prim.broadcast %739, shape = [2, 12] : tensor<2x12xi32>
      %741 = prim.compare %738, %740, predicate = gt : tensor<2x12xi1>
      %742 = prim.constant dense<4435> : tensor<1x1xi32>
      %743 = prim.broadcast %742, shape = [2, 12] : tensor<2x12xi32>
      %744 = prim.mul %735, %743 : tensor<2x12xi32>
      %745 = prim.constant dense<16384> : tensor<1x1xi32>
      %746 = prim.broadcast %745, shape = [2, 12] : tensor<2x12xi32>
      %747 = prim.add %744, %746 : tensor<2x12xi32>
      %748 = prim.constant dense<15> : tensor<1x1xi32>
      %749 = prim.broadcast %748, shape = [2, 12] : tensor<2x12xi32>
      %750 = prim.shift_right %747, %749 : tensor<2x12xi32>
      %751 = prim.select %741, %750, %735 : tensor<2x12xi32>
      %752 = prim.constant dense<8192> : tensor<1x1xi32>
      %753 = prim.broadcast %752, shape = [2, 12] : tensor<2x12xi32>
      %754 = prim.and %687, %753 : tensor<2x12xi32>
      %755 = prim.constant dense<0> : tensor<1x1xi32>
      %756 = prim.broadcast %755, shape = [2, 12] : tensor<2x12xi32>
      %757 = prim.compare %754, %756, predicate = gt : tensor<2x12xi1>
      %758 = prim.constant dense<600> : tensor<1x1xi32>
      %759 = prim.broadcast %758, shape = [2, 12] : tensor<2x12xi32>
      %760 = prim.mul %751, %759 : tensor<2x12xi32>
      %761 = prim.constant dense<16384> : tensor<1x1xi32>
      %762 = prim.broadcast %761, shape = [2, 12] : tensor<2x12xi32>
      %763 = prim.add %760, %762 : tensor<2x12xi32>
      %764 = prim.constant dense<15> : tensor<1x1xi32>
      %765 = prim.broadcast %764, shape = [2, 12] : tensor<2x12xi32>
      %766 = prim.shift_right %763, %765 : tensor<2x12xi32>
      %767 = prim.select %757, %766, %751 : tensor<2x12xi32>
      %768 = prim.constant dense<16384> : tensor<1x1xi32>
      %769 = prim.broadcast %768, shape = [2, 12] : tensor<2x12xi32>
      %770 = prim.and %687, %769 : tensor<2x12xi32>
      %771 = prim.constant dense<0> : tensor<1x1xi32>
      %772 = prim.broadcast %771, shape = [2, 12] : tensor<2x12xi32>
      %773 = prim.compare %770, %772, predicate = gt : tensor<2x12xi1>
      %774 = prim.constant dense<11> : tensor<1x1xi32>
      %775 = prim.broadcast %774, shape = [2, 12] : tensor<2x12xi32>
      %776 = prim.mul %767, %775 : tensor<2x12xi32>
      %777 = prim.constant dense<16384> : tensor<1x1xi32>
      %778 = prim.broadcast %777, shape = [2, 12] : tensor<2x12xi32>
      %779 = prim.add %776, %778 : tensor<2x12xi32>
      %780 = prim.constant dense<15> : tensor<1x1xi32>
      %781 = prim.broadcast %780, shape = [2, 12] : tensor<2x12xi32>
      %782 = prim.shift_right %779, %781 : tensor<2x12xi32>
      %783 = prim.select %773, %782, %767 : tensor<2x12xi32>
      %784 = prim.constant dense<32768> : tensor<1x1xi32>
      %785 = prim.broadcast %784, shape = [2, 12] : tensor<2x12xi32>
      %786 = prim.add %783, %785 : tensor<2x12xi32>
      %787 = prim.constant dense<1> : tensor<1x1xi32>
      %788 = prim.broadcast %787, shape = [2, 12] : tensor<2x12xi32>
      %789 = prim.shift_right %786, %788 : tensor<2x12xi32>
      %790 = prim.constant dense<-15420> : tensor<1x1xi32>
      %791 = prim.broadcast %790, shape = [2, 12] : tensor<2x12xi32>
      %792 = prim.mul %789, %791 : tensor<2x12xi32>
      %793 = prim.constant dense<16384> : tensor<1x1xi32>
      %794 = prim.broadcast %793, shape = [2, 12] : tensor<2x12xi32>
      %795 = prim.add %792, %794 : tensor<2x12xi32>
      %796 = prim.constant dense<15> : tensor<1x1xi32>
      %797 = prim.broadcast %796, shape = [2, 12] : tensor<2x12xi32>
      %798 = prim.shift_right %795, %797 : tensor<2x12xi32>
      %799 = prim.constant dense<23130> : tensor<1x1xi32>
      %800 = prim.broadcast %799, shape = [2, 12] : tensor<2x12xi32>
      %801 = prim.add %798, %800 : tensor<2x12xi32>
      %802 = prim.mul %789, %801 : tensor<2x12xi32>
      %803 = prim.constant dense<16384> : tensor<1x1xi32>
      %804 = prim.broadcast %803, shape = [2, 12] : tensor<2x12xi32>
      %805 = prim.add %802, %804 : tensor<2x12xi32>
      %806 = prim.constant dense<15> : tensor<1x1xi32>
      %807 = prim.broadcast %806, shape = [2, 12] : tensor<2x12xi32>
      %808 = prim.shift_right %805, %807 : tensor<2x12xi32>
      %809 = prim.constant dense<8192> : tensor<1x1xi32>
      %810 = prim.broadcast %809, shape = [2, 12] : tensor<2x12xi32>
      %811 = prim.sub %810, %808 : tensor<2x12xi32>
      %812 = prim.mul %801, %811 : tensor<2x12xi32>
      %813 = prim.constant dense<16384> : tensor<1x1xi32>
      %814 = prim.broadcast %813, shape = [2, 12] : tensor<2x12xi32>
      %815 = prim.add %812, %814 : tensor<2x12xi32>
      %816 = prim.constant dense<15> : tensor<1x1xi32>
      %817 = prim.broadcast %816, shape = [2, 12] : tensor<2x12xi32>
      %818 = prim.shift_right %815, %817 : tensor<2x12xi32>
      %819 = prim.constant dense<4> : tensor<1x1xi32>
      %820 = prim.broadcast %819, shape = [2, 12] : tensor<2x12xi32>
      %821 = prim.mul %818, %820 : tensor<2x12xi32>
      %822 = prim.add %801, %821 : tensor<2x12xi32>
      %823 = prim.mul %789, %822 : tensor<2x12xi32>
      %824 = prim.constant dense<16384> : tensor<1x1xi32>
      %825 = prim.broadcast %824, shape = [2, 12] : tensor<2x12xi32>
      %826 = prim.add %823, %825 : tensor<2x12xi32>
      %827 = prim.constant dense<15> : tensor<1x1xi32>
      %828 = prim.broadcast %827, shape = [2, 12] : tensor<2x12xi32>
      %829 = prim.shift_right %826, %828 : tensor<2x12xi32>
      %830 = prim.constant dense<8192> : tensor<1x1xi32>
      %831 = prim.broadcast %830, shape = [2, 12] : tensor<2x12xi32>
      %832 = prim.sub %831, %829 : tensor<2x12xi32>
      %833 = prim.mul %822, %832 : tensor<2x12xi32>
      %834 = prim.constant dense<16384> : tensor<1x1xi32>
      %835 = prim.broadcast %834, shape = [2, 12] : tensor<2x12xi32>
      %836 = prim.add %833, %835 : tensor<2x12xi32>
      %837 = prim.constant dense<15> : tensor<1x1xi32>
      %838 = prim.broadcast %837, shape = [2, 12] : tensor<2x12xi32>
      %839 = prim.shift_right %836, %838 : tensor<2x12xi32>
      %840 = prim.constant dense<4> : tensor<1x1xi32>
      %841 = prim.broadcast %840, shape = [2, 12] : tensor<2x12xi32>
      %842 = prim.mul %839, %841 : tensor<2x12xi32>
      %843 = prim.add %822, %842 : tensor<2x12xi32>
      %844 = prim.mul %789, %843 : tensor<2x12xi32>
      %845 = prim.constant dense<16384> : tensor<1x1xi32>
      %846 = prim.broadcast %845, shape = [2, 12] : tensor<2x12xi32>
      %847 = prim.add %844, %846 : tensor<2x12xi32>
      %848 = prim.constant dense<15> : tensor<1x1xi32>
      %849 = prim.broadcast %848, shape = [2, 12] : tensor<2x12xi32>
      %850 = prim.shift_right %847, %849 : tensor<2x12xi32>
      %851 = prim.constant dense<8192> : tensor<1x1xi32>
      %852 = prim.broadcast %851, shape = [2, 12] : tensor<2x12xi32>
      %853 = prim.sub %852, %850 : tensor<2x12xi32>
      %854 = prim.mul %843, %853 : tensor<2x12xi32>
      %855 = prim.constant dense<16384> : tensor<1x1xi32>
      %856 = prim.broadcast %855, shape = [2, 12] : tensor<2x12xi32>
      %857 = prim.add %854, %856 : tensor<2x12xi32>
      %858 = prim.constant dense<15> : tensor<1x1xi32>
      %859 = prim.broadcast %858, shape = [2, 12] : tensor<2x12xi32>
      %860 = prim.shift_right %857, %859 : tensor<2x12xi32>
      %861 = prim.constant dense<4> : tensor<1x1xi32>
      %862 = prim.broadcast %861, shape = [2, 12] : tensor<2x12xi32>
      %863 = prim.mul %860, %862 : tensor<2x12xi32>
      %864 = prim.add %843, %863 : tensor<2x12xi32>
      %865 = prim.constant dense<8192> : tensor<1x1xi32>
      %866 = prim.broadcast %865, shape = [2, 12] : tensor<2x12xi32>
      %867 = prim.sub %864, %866 : tensor<2x12xi32>
      %868 = prim.constant dense<4> : tensor<1x1xi32>
      %869 = prim.broadcast %868, shape = [2, 12] : tensor<2x12xi32>
      %870 = prim.mul %867, %869 : tensor<2x12xi32>
      %871 = prim.constant dense<32767> : tensor<1x1xi32>
      %872 = prim.broadcast %871, shape = [2, 12] : tensor<2x12xi32>
      %873 = prim.min %870, %872 : tensor<2x12xi32>
      %874 = prim.constant dense<0> : tensor<1x1xi32>
      %875 = prim.broadcast %874, shape = [2, 12] : tensor<2x12xi32>
      %876 = prim.compare %604, %875, predicate = gt : tensor<2x12xi1>
      %877 = prim.constant dense<0> : tensor<1x1xi32>
      %878 = prim.broadcast %877, shape = [2, 12] : tensor<2x12xi32>
      %879 = prim.compare %604, %878, predicate = lt : tensor<2x12xi1>
      %880 = prim.neg %873 : tensor<2x12xi32>
      %881 = prim.constant dense<0> : tensor<1x1xi32>
      %882 = prim.broadcast %881, shape = [2, 12] : tensor<2x12xi32>
      %883 = prim.select %879, %880, %882 : tensor<2x12xi32>
      %candidate = prim.select %876, %873, %883 : tensor<2x12xi32>
      %884 = prim.mul %forget_gate, %3 : tensor<2x12xi32>
      %885 = prim.constant dense<63> : tensor<1x1xi32>
      %886 = prim.broadcast %885, shape = [2, 12] : tensor<2x12xi32>
      %887 = prim.shift_right %884, %886 : tensor<2x12xi32>
      %888 = prim.add %884, %887 : tensor<2x12xi32>
      %889 = prim.constant dense<16384> : tensor<1x1xi32>
      %890 = prim.broadcast %889, shape = [2, 12] : tensor<2x12xi32>
      %891 = prim.add %888, %890 : tensor<2x12xi32>
      %892 = prim.constant dense<15> : tensor<1x1xi32>
      %893 = prim.broadcast %892, shape = [2, 12] : tensor<2x12xi32>
      %894 = prim.shift_right %891, %893 : tensor<2x12xi32>
      %895 = prim.mul %input_gate, %candidate : tensor<2x12xi32>
      %896 = prim.constant dense<63> : tensor<1x1xi32>
      %897 = prim.broadcast %896, shape = [2, 12] : tensor<2x12xi32>
      %898 = prim.shift_right %895, %897 : tensor<2x12xi32>
      %899 = prim.add %895, %898 : tensor<2x12xi32>
      %900 = prim.constant dense<262144> : tensor<1x1xi32>
      %901 = prim.broadcast %900, shape = [2, 12] : tensor<2x12xi32>
      %902 = prim.add %899, %901 : tensor<2x12xi32>
      %903 = prim.constant dense<19> : tensor<1x1xi32>
      %904 = prim.broadcast %903, shape = [2, 12] : tensor<2x12xi32>
      %905 = prim.shift_right %902, %904 : tensor<2x12xi32>
      %906 = prim.add %894, %905 : tensor<2x12xi32>
      %907 = prim.constant dense<-32768> : tensor<1x1xi32>
      %908 = prim.broadcast %907, shape = [2, 12] : tensor<2x12xi32>
      %909 = prim.max %906, %908 : tensor<2x12xi32>
      %910 = prim.constant dense<32767> : tensor<1x1xi32>
      %911 = prim.broadcast %910, shape = [2, 12] : tensor<2x12xi32>
      %912 = prim.min %909, %911 : tensor<2x12xi32>
      %913 = prim.constant dense<-1843> : tensor<1x1xi32>
      %914 = prim.broadcast %913, shape = [2, 12] : tensor<2x12xi32>
      %915 = prim.max %912, %914 : tensor<2x12xi32>
      %916 = prim.constant dense<1843> : tensor<1x1xi32>
      %917 = prim.broadcast %916, shape = [2, 12] : tensor<2x12xi32>
      %c_next = prim.min %915, %917 : tensor<2x12xi32>
      %918 = composite.call "rescale" version 1 (input = %55) -> (result) {scales = [0.2226136177778244 : f64], rounding = "fixed"} decomposition @rescale.7 : tensor<2x12xi32>
      %919 = prim.add %38, %918 : tensor<2x12xi32>
      %920 = prim.constant dense<-32768> : tensor<1x1xi32>
      %921 = prim.broadcast %920, shape = [2, 12] : tensor<2x12xi32>
      %922 = prim.max %919, %921 : tensor<2x12xi32>
      %923 = prim.constant dense<32767> : tensor<1x1xi32>
      %924 = prim.broadcast %923, shape = [2, 12] : tensor<2x12xi32>
      %925 = prim.min %922, %924 : tensor<2x12xi32>
      %926 = prim.abs %925 : tensor<2x12xi32>
      %927 = prim.neg %926 : tensor<2x12xi32>
      %928 = prim.constant dense<1023> : tensor<1x1xi32>
      %929 = prim.broadcast %928, shape = [2, 12] : tensor<2x12xi32>
      %930 = prim.and %927, %929 : tensor<2x12xi32>
      %931 = prim.constant dense<1024> : tensor<1x1xi32>
      %932 = prim.broadcast %931, shape = [2, 12] : tensor<2x12xi32>
      %933 = prim.sub %930, %932 : tensor<2x12xi32>
      %934 = prim.constant dense<8> : tensor<1x1xi32>
      %935 = prim.broadcast %934, shape = [2, 12] : tensor<2x12xi32>
      %936 = prim.mul %933, %935 : tensor<2x12xi32>
      %937 = prim.constant dense<4096> : tensor<1x1xi32>
      %938 = prim.broadcast %937, shape = [2, 12] : tensor<2x12xi32>
      %939 = prim.add %936, %938 : tensor<2x12xi32>
      %940 = prim.mul %939, %939 : tensor<2x12xi32>
      %941 = prim.constant dense<16384> : tensor<1x1xi32>
      %942 = prim.broadcast %941, shape = [2, 12] : tensor<2x12xi32>
      %943 = prim.add %940, %942 : tensor<2x12xi32>
      %944 = prim.constant dense<15> : tensor<1x1xi32>
      %945 = prim.broadcast %944, shape = [2, 12] : tensor<2x12xi32>
      %946 = prim.shift_right %943, %945 : tensor<2x12xi32>
      %947 = prim.mul %946, %946 : tensor<2x12xi32>
      %948 = prim.constant dense<16384> : tensor<1x1xi32>
      %949 = prim.broadcast %948, shape = [2, 12] : tensor<2x12xi32>
      %950 = prim.add %947, %949 : tensor<2x12xi32>
      %951 = prim.constant dense<15> : tensor<1x1xi32>
      %952 = prim.broadcast %951, shape = [2, 12] : tensor<2x12xi32>
      %953 = prim.shift_right %950, %952 : tensor<2x12xi32>
      %954 = prim.constant dense<63> : tensor<1x1xi32>
      %955 = prim.broadcast %954, shape = [2, 12] : tensor<2x12xi32>
      %956 = prim.shift_right %953, %955 : tensor<2x12xi32>
      %957 = prim.add %953, %956 : tensor<2x12xi32>
      %958 = prim.constant dense<2> : tensor<1x1xi32>
      %959 = prim.broadcast %958, shape = [2, 12] : tensor<2x12xi32>
      %960 = prim.add %957, %959 : tensor<2x12xi32>
      %961 = prim.constant dense<2> : tensor<1x1xi32>
      %962 = prim.broadcast %961, shape = [2, 12] : tensor<2x12xi32>
      %963 = prim.shift_right %960, %962 : tensor<2x12xi32>
      %964 = prim.mul %946, %939 : tensor<2x12xi32>
      %965 = prim.constant dense<16384> : tensor<1x1xi32>
      %966 = prim.broadcast %965, shape = [2, 12] : tensor<2x12xi32>
      %967 = prim.add %964, %966 : tensor<2x12xi32>
      %968 = prim.constant dense<15> : tensor<1x1xi32>
      %969 = prim.broadcast %968, shape = [2, 12] : tensor<2x12xi32>
      %970 = prim.shift_right %967, %969 : tensor<2x12xi32>
      %971 = prim.add %963, %970 : tensor<2x12xi32>
      %972 = prim.constant dense<10923> : tensor<1x1xi32>
      %973 = prim.broadcast %972, shape = [2, 12] : tensor<2x12xi32>
      %974 = prim.mul %971, %973 : tensor<2x12xi32>
      %975 = prim.constant dense<16384> : tensor<1x1xi32>
      %976 = prim.broadcast %975, shape = [2, 12] : tensor<2x12xi32>
      %977 = prim.add %974, %976 : tensor<2x12xi32>
      %978 = prim.constant dense<15> : tensor<1x1xi32>
      %979 = prim.broadcast %978, shape = [2, 12] : tensor<2x12xi32>
      %980 = prim.shift_right %977, %979 : tensor<2x12xi32>
      %981 = prim.add %980, %946 : tensor<2x12xi32>
      %982 = prim.constant dense<63> : tensor<1x1xi32>
      %983 = prim.broadcast %982, shape = [2, 12] : tensor<2x12xi32>
      %984 = prim.shift_right %981, %983 : tensor<2x12xi32>
      %985 = prim.add %981, %984 : tensor<2x12xi32>
      %986 = prim.constant dense<1> : tensor<1x1xi32>
      %987 = prim.broadcast %986, shape = [2, 12] : tensor<2x12xi32>
      %988 = prim.add %985, %987 : tensor<2x12xi32>
      %989 = prim.constant dense<1> : tensor<1x1xi32>
      %990 = prim.broadcast %989, shape = [2, 12] : tensor<2x12xi32>
      %991 = prim.shift_right %988, %990 : tensor<2x12xi32>
      %992 = prim.add %939, %991 : tensor<2x12xi32>
      %993 = prim.constant dense<28918> : tensor<1x1xi32>
      %994 = prim.broadcast %993, shape = [2, 12] : tensor<2x12xi32>
      %995 = prim.mul %992, %994 : tensor<2x12xi32>
      %996 = prim.constant dense<16384> : tensor<1x1xi32>
      %997 = prim.broadcast %996, shape = [2, 12] : tensor<2x12xi32>
      %998 = prim.add %995, %997 : tensor<2x12xi32>
      %999 = prim.constant dense<15> : tensor<1x1xi32>
      %1000 = prim.broadcast %999, shape = [2, 12] : tensor<2x12xi32>
      %1001 = prim.shift_right %998, %1000 : tensor<2x12xi32>
      %1002 = prim.constant dense<28918> : tensor<1x1xi32>
      %1003 = prim.broadcast %1002, shape = [2, 12] : tensor<2x12xi32>
      %1004 = prim.add %1001, %1003 : tensor<2x12xi32>
      %1005 = prim.constant dense<32767> : tensor<1x1xi32>
      %1006 = prim.broadcast %1005, shape = [2, 12] : tensor<2x12xi32>
      %1007 = prim.min %1004, %1006 : tensor<2x12xi32>
      %1008 = prim.add %933, %926 : tensor<2x12xi32>
      %1009 = prim.constant dense<1024> : tensor<1x1xi32>
      %1010 = prim.broadcast %1009, shape = [2, 12] : tensor<2x12xi32>
      %1011 = prim.and %1008, %1010 : tensor<2x12xi32>
      %1012 = prim.constant dense<0> : tensor<1x1xi32>
      %1013 = prim.broadcast %1012, shape = [2, 12] : tensor<2x12xi32>
      %1014 = prim.compare %1011, %1013, predicate = gt : tensor<2x12xi1>
      %1015 = prim.constant dense<25520> : tensor<1x1xi32>
      %1016 = prim.broadcast %1015, shape = [2, 12] : tensor<2x12xi32>
      %1017 = prim.mul %1007, %1016 : tensor<2x12xi32>
      %1018 = prim.constant dense<16384> : tensor<1x1xi32>
      %1019 = prim.broadcast %1018, shape = [2, 12] : tensor<2x12xi32>
      %1020 = prim.add %1017, %1019 : tensor<2x12xi32>
      %1021 = prim.constant dense<15> : tensor<1x1xi32>
      %1022 = prim.broadcast %1021, shape = [2, 12] : tensor<2x12xi32>
      %1023 = prim.shift_right %1020, %1022 : tensor<2x12xi32>
      %1024 = prim.select %1014, %1023, %1007 : tensor<2x12xi32>
      %1025 = prim.constant dense<2048> : tensor<1x1xi32>
      %1026 = prim.broadcast %1025, shape = [2, 12] : tensor<2x12xi32>
      %1027 = prim.and %1008, %1026 : tensor<2x12xi32>
      %1028 = prim.constant dense<0> : tensor<1x1xi32>
      %1029 = prim.broadcast %1028, shape = [2, 12] : tensor<2x12xi32>
      %1030 = prim.compare %1027, %1029, predicate = gt : tensor<2x12xi1>
      %1031 = prim.constant dense<19875> : tensor<1x1xi32>
      %1032 = prim.broadcast %1031, shape = [2, 12] : tensor<2x12xi32>
      %1033 = prim.mul %1024, %1032 : tensor<2x12xi32>
      %1034 = prim.constant dense<16384> : tensor<1x1xi32>
      %1035 = prim.broadcast %1034, shape = [2, 12] : tensor<2x12xi32>
      %1036 = prim.add %1033, %1035 : tensor<2x12xi32>
      %1037 = prim.constant dense<15> : tensor<1x1xi32>
      %1038 = prim.broadcast %1037, shape = [2, 12] : tensor<2x12xi32>
      %1039 = prim.shift_right %1036, %1038 : tensor<2x12xi32>
      %1040 = prim.select %1030, %1039, %1024 : tensor<2x12xi32>
      %1041 = prim.constant dense<4096> : tensor<1x1xi32>
      %1042 = prim.broadcast %1041, shape = [2, 12] : tensor<2x12xi32>
      %1043 = prim.and %1008, %1042 : tensor<2x12xi32>
      %1044 = prim.constant dense<0> : tensor<1x1xi32>
      %1045 = prim.broadcast %1044, shape = [2, 12] : tensor<2x12xi32>
      %1046 = prim.compare %1043, %1045, predicate = gt : tensor<2x12xi1>
      %1047 = prim.constant dense<12055> : tensor<1x1xi32>
      %1048 = prim.broadcast %1047, shape = [2, 12] : tensor<2x12xi32>
      %1049 = prim.mul %1040, %1048 : tensor<2x12xi32>
      %1050 = prim.constant dense<16384> : tensor<1x1xi32>
      %1051 = prim.broadcast %1050, shape = [2, 12] : tensor<2x12xi32>
      %1052 = prim.add %1049, %1051 : tensor<2x12xi32>
      %1053 = prim.constant dense<15> : tensor<1x1xi32>
      %1054 = prim.broadcast %1053, shape = [2, 12] : tensor<2x12xi32>
      %1055 = prim.shift_right %1052, %1054 : tensor<2x12xi32>
      %1056 = prim.select %1046, %1055, %1040 : tensor<2x12xi32>
      %1057 = prim.constant dense<8192> : tensor<1x1xi32>
      %1058 = prim.broadcast %1057, shape = [2, 12] : tensor<2x12xi32>
      %1059 = prim.and %1008, %1058 : tensor<2x12xi32>
      %1060 = prim.constant dense<0> : tensor<1x1xi32>
      %1061 = prim.broadcast %1060, shape = [2, 12] : tensor<2x12xi32>
      %1062 = prim.compare %1059, %1061, predicate = gt : tensor<2x12xi1>
      %1063 = prim.constant dense<4435> : tensor<1x1xi32>
      %1064 = prim.broadcast %1063, shape = [2, 12] : tensor<2x12xi32>
      %1065 = prim.mul %1056, %1064 : tensor<2x12xi32>
      %1066 = prim.constant dense<16384> : tensor<1x1xi32>
      %1067 = prim.broadcast %1066, shape = [2, 12] : tensor<2x12xi32>
      %1068 = prim.add %1065, %1067 : tensor<2x12xi32>
      %1069 = prim.constant dense<15> : tensor<1x1xi32>
      %1070 = prim.broadcast %1069, shape = [2, 12] : tensor<2x12xi32>
      %1071 = prim.shift_right %1068, %1070 : tensor<2x12xi32>
      %1072 = prim.select %1062, %1071, %1056 : tensor<2x12xi32>
      %1073 = prim.constant dense<16384> : tensor<1x1xi32>
      %1074 = prim.broadcast %1073, shape = [2, 12] : tensor<2x12xi32>
      %1075 = prim.and %1008, %1074 : tensor<2x12xi32>
      %1076 = prim.constant dense<0> : tensor<1x1xi32>
      %1077 = prim.broadcast %1076, shape = [2, 12] : tensor<2x12xi32>
      %1078 = prim.compare %1075, %1077, predicate = gt : tensor<2x12xi1>
      %1079 = prim.constant dense<600> : tensor<1x1xi32>
      %1080 = prim.broadcast %1079, shape = [2, 12] : tensor<2x12xi32>
      %1081 = prim.mul %1072, %1080 : tensor<2x12xi32>
      %1082 = prim.constant dense<16384> : tensor<1x1xi32>
      %1083 = prim.broadcast %1082, shape = [2, 12] : tensor<2x12xi32>
      %1084 = prim.add %1081, %1083 : tensor<2x12xi32>
      %1085 = prim.constant dense<15> : tensor<1x1xi32>
      %1086 = prim.broadcast %1085, shape = [2, 12] : tensor<2x12xi32>
      %1087 = prim.shift_right %1084, %1086 : tensor<2x12xi32>
      %1088 = prim.select %1078, %1087, %1072 : tensor<2x12xi32>
      %1089 = prim.constant dense<32768> : tensor<1x1xi32>
      %1090 = prim.broadcast %1089, shape = [2, 12] : tensor<2x12xi32>
      %1091 = prim.add %1088, %1090 : tensor<2x12xi32>
      %1092 = prim.constant dense<1> : tensor<1x1xi32>
      %1093 = prim.broadcast %1092, shape = [2, 12] : tensor<2x12xi32>
      %1094 = prim.shift_right %1091, %1093 : tensor<2x12xi32>
      %1095 = prim.constant dense<-15420> : tensor<1x1xi32>
      %1096 = prim.broadcast %1095, shape = [2, 12] : tensor<2x12xi32>
      %1097 = prim.mul %1094, %1096 : tensor<2x12xi32>
      %1098 = prim.constant dense<16384> : tensor<1x1xi32>
      %1099 = prim.broadcast %1098, shape = [2, 12] : tensor<2x12xi32>
      %1100 = prim.add %1097, %1099 : tensor<2x12xi32>
      %1101 = prim.constant dense<15> : tensor<1x1xi32>
      %1102 = prim.broadcast %1101, shape = [2, 12] : tensor<2x12xi32>
      %1103 = prim.shift_right %1100, %1102 : tensor<2x12xi32>
      %1104 = prim.constant dense<23130> : tensor<1x1xi32>
      %1105 = prim.broadcast %1104, shape = [2, 12] : tensor<2x12xi32>
      %1106 = prim.add %1103, %1105 : tensor<2x12xi32>
      %1107 = prim.mul %1094, %1106 : tensor<2x12xi32>
      %1108 = prim.constant dense<16384> : tensor<1x1xi32>
      %1109 = prim.broadcast %1108, shape = [2, 12] : tensor<2x12xi32>
      %1110 = prim.add %1107, %1109 : tensor<2x12xi32>
      %1111 = prim.constant dense<15> : tensor<1x1xi32>
      %1112 = prim.broadcast %1111, shape = [2, 12] : tensor<2x12xi32>
      %1113 = prim.shift_right %1110, %1112 : tensor<2x12xi32>
      %1114 = prim.constant dense<8192> : tensor<1x1xi32>
      %1115 = prim.broadcast %1114, shape = [2, 12] : tensor<2x12xi32>
      %1116 = prim.sub %1115, %1113 : tensor<2x12xi32>
      %1117 = prim.mul %1106, %1116 : tensor<2x12xi32>
      %1118 = prim.constant dense<16384> : tensor<1x1xi32>
      %1119 = prim.broadcast %1118, shape = [2, 12] : tensor<2x12xi32>
      %1120 = prim.add %1117, %1119 : tensor<2x12xi32>
      %1121 = prim.constant dense<15> : tensor<1x1xi32>
      %1122 = prim.broadcast %1121, shape = [2, 12] : tensor<2x12xi32>
      %1123 = prim.shift_right %1120, %1122 : tensor<2x12xi32>
      %1124 = prim.constant dense<4> : tensor<1x1xi32>
      %1125 = prim.broadcast %1124, shape = [2, 12] : tensor<2x12xi32>
      %1126 = prim.mul %1123, %1125 : tensor<2x12xi32>
      %1127 = prim.add %1106, %1126 : tensor<2x12xi32>
      %1128 = prim.mul %1094, %1127 : tensor<2x12xi32>
      %1129 = prim.constant dense<16384> : tensor<1x1xi32>
      %1130 = prim.broadcast %1129, shape = [2, 12] : tensor<2x12xi32>
      %1131 = prim.add %1128, %1130 : tensor<2x12xi32>
      %1132 = prim.constant dense<15> : tensor<1x1xi32>
      %1133 = prim.broadcast %1132, shape = [2, 12] : tensor<2x12xi32>
      %1134 = prim.shift_right %1131, %1133 : tensor<2x12xi32>
      %1135 = prim.constant dense<8192> : tensor<1x1xi32>
      %1136 = prim.broadcast %1135, shape = [2, 12] : tensor<2x12xi32>
      %1137 = prim.sub %1136, %1134 : tensor<2x12xi32>
      %1138 = prim.mul %1127, %1137 : tensor<2x12xi32>
      %1139 = prim.constant dense<16384> : tensor<1x1xi32>
      %1140 = prim.broadcast %1139, shape = [2, 12] : tensor<2x12xi32>
      %1141 = prim.add %1138, %1140 : tensor<2x12xi32>
      %1142 = prim.constant dense<15> : tensor<1x1xi32>
      %1143 = prim.broadcast %1142, shape = [2, 12] : tensor<2x12xi32>
      %1144 = prim.shift_right %1141, %1143 : tensor<2x12xi32>
      %1145 = prim.constant dense<4> : tensor<1x1xi32>
      %1146 = prim.broadcast %1145, shape = [2, 12] : tensor<2x12xi32>
      %1147 = prim.mul %1144, %1146 : tensor<2x12xi32>
      %1148 = prim.add %1127, %1147 : tensor<2x12xi32>
      %1149 = prim.mul %1094, %1148 : tensor<2x12xi32>
      %1150 = prim.constant dense<16384> : tensor<1x1xi32>
      %1151 = prim.broadcast %1150, shape = [2, 12] : tensor<2x12xi32>
      %1152 = prim.add %1149, %1151 : tensor<2x12xi32>
      %1153 = prim.constant dense<15> : tensor<1x1xi32>
      %1154 = prim.broadcast %1153, shape = [2, 12] : tensor<2x12xi32>
      %1155 = prim.shift_right %1152, %1154 : tensor<2x12xi32>
      %1156 = prim.constant dense<8192> : tensor<1x1xi32>
      %1157 = prim.broadcast %1156, shape = [2, 12] : tensor<2x12xi32>
      %1158 = prim.sub %1157, %1155 : tensor<2x12xi32>
      %1159 = prim.mul %1148, %1158 : tensor<2x12xi32>
      %1160 = prim.constant dense<16384> : tensor<1x1xi32>
      %1161 = prim.broadcast %1160, shape = [2, 12] : tensor<2x12xi32>
      %1162 = prim.add %1159, %1161 : tensor<2x12xi32>
      %1163 = prim.constant dense<15> : tensor<1x1xi32>
      %1164 = prim.broadcast %1163, shape = [2, 12] : tensor<2x12xi32>
      %1165 = prim.shift_right %1162, %1164 : tensor<2x12xi32>
      %1166 = prim.constant dense<4> : tensor<1x1xi32>
      %1167 = prim.broadcast %1166, shape = [2, 12] : tensor<2x12xi32>
      %1168 = prim.mul %1165, %1167 : tensor<2x12xi32>
      %1169 = prim.add %1148, %1168 : tensor<2x12xi32>
      %1170 = prim.constant dense<2> : tensor<1x1xi32>
      %1171 = prim.broadcast %1170, shape = [2, 12] : tensor<2x12xi32>
      %1172 = prim.mul %1169, %1171 : tensor<2x12xi32>
      %1173 = prim.constant dense<32767> : tensor<1x1xi32>
      %1174 = prim.broadcast %1173, shape = [2, 12] : tensor<2x12xi32>
      %1175 = prim.min %1172, %1174 : tensor<2x12xi32>
      %1176 = prim.constant dense<0> : tensor<1x1xi32>
      %1177 = prim.broadcast %1176, shape = [2, 12] : tensor<2x12xi32>
      %1178 = prim.compare %925, %1177, predicate = gt : tensor<2x12xi1>
      %1179 = prim.constant dense<0> : tensor<1x1xi32>
      %1180 = prim.broadcast %1179, shape = [2, 12] : tensor<2x12xi32>
      %1181 = prim.compare %925, %1180, predicate = lt : tensor<2x12xi1>
      %1182 = prim.constant dense<32767> : tensor<1x1xi32>
      %1183 = prim.broadcast %1182, shape = [2, 12] : tensor<2x12xi32>
      %1184 = prim.sub %1183, %1175 : tensor<2x12xi32>
      %1185 = prim.constant dense<16384> : tensor<1x1xi32>
      %1186 = prim.broadcast %1185, shape = [2, 12] : tensor<2x12xi32>
      %1187 = prim.select %1181, %1184, %1186 : tensor<2x12xi32>
      %output_gate = prim.select %1178, %1175, %1187 : tensor<2x12xi32>
      %1188 = prim.abs %c_next : tensor<2x12xi32>
      %1189 = prim.neg %1188 : tensor<2x12xi32>
      %1190 = prim.constant dense<255> : tensor<1x1xi32>
      %1191 = prim.broadcast %1190, shape = [2, 12] : tensor<2x12xi32>
      %1192 = prim.and %1189, %1191 : tensor<2x12xi32>
      %1193 = prim.constant dense<256> : tensor<1x1xi32>
      %1194 = prim.broadcast %1193, shape = [2, 12] : tensor<2x12xi32>
      %1195 = prim.sub %1192, %1194 : tensor<2x12xi32>
      %1196 = prim.constant dense<32> : tensor<1x1xi32>
      %1197 = prim.broadcast %1196, shape = [2, 12] : tensor<2x12xi32>
      %1198 = prim.mul %1195, %1197 : tensor<2x12xi32>
      %1199 = prim.constant dense<4096> : tensor<1x1xi32>
      %1200 = prim.broadcast %1199, shape = [2, 12] : tensor<2x12xi32>
      %1201 = prim.add %1198, %1200 : tensor<2x12xi32>
      %1202 = prim.mul %1201, %1201 : tensor<2x12xi32>
      %1203 = prim.constant dense<16384> : tensor<1x1xi32>
      %1204 = prim.broadcast %1203, shape = [2, 12] : tensor<2x12xi32>
      %1205 = prim.add %1202, %1204 : tensor<2x12xi32>
      %1206 = prim.constant dense<15> : tensor<1x1xi32>
      %1207 = prim.broadcast %1206, shape = [2, 12] : tensor<2x12xi32>
      %1208 = prim.shift_right %1205, %1207 : tensor<2x12xi32>
      %1209 = prim.mul %1208, %1208 : tensor<2x12xi32>
      %1210 = prim.constant dense<16384> : tensor<1x1xi32>
      %1211 = prim.broadcast %1210, shape = [2, 12] : tensor<2x12xi32>
      %1212 = prim.add %1209, %1211 : tensor<2x12xi32>
      %1213 = prim.constant dense<15> : tensor<1x1xi32>
      %1214 = prim.broadcast %1213, shape = [2, 12] : tensor<2x12xi32>
      %1215 = prim.shift_right %1212, %1214 : tensor<2x12xi32>
      %1216 = prim.constant dense<63> : tensor<1x1xi32>
      %1217 = prim.broadcast %1216, shape = [2, 12] : tensor<2x12xi32>
      %1218 = prim.shift_right %1215, %1217 : tensor<2x12xi32>
      %1219 = prim.add %1215, %1218 : tensor<2x12xi32>
      %1220 = prim.constant dense<2> : tensor<1x1xi32>
      %1221 = prim.broadcast %1220, shape = [2, 12] : tensor<2x12xi32>
      %1222 = prim.add %1219, %1221 : tensor<2x12xi32>
      %1223 = prim.constant dense<2> : tensor<1x1xi32>
      %1224 = prim.broadcast %1223, shape = [2, 12] : tensor<2x12xi32>
      %1225 = prim.shift_right %1222, %1224 : tensor<2x12xi32>
      %1226 = prim.mul %1208, %1201 : tensor<2x12xi32>
      %1227 = prim.constant dense<16384> : tensor<1x1xi32>
      %1228 = prim.broadcast %1227, shape = [2, 12] : tensor<2x12xi32>
      %1229 = prim.add %1226, %1228 : tensor<2x12xi32>
      %1230 = prim.constant dense<15> : tensor<1x1xi32>
      %1231 = prim.broadcast %1230, shape = [2, 12] : tensor<2x12xi32>
      %1232 = prim.shift_right %1229, %1231 : tensor<2x12xi32>
      %1233 = prim.add %1225, %1232 : tensor<2x12xi32>
      %1234 = prim.constant dense<10923> : tensor<1x1xi32>
      %1235 = prim.broadcast %1234, shape = [2, 12] : tensor<2x12xi32>
      %1236 = prim.mul %1233, %1235 : tensor<2x12xi32>
      %1237 = prim.constant dense<16384> : tensor<1x1xi32>
      %1238 = prim.broadcast %1237, shape = [2, 12] : tensor<2x12xi32>
      %1239 = prim.add %1236, %1238 : tensor<2x12xi32>
      %1240 = prim.constant dense<15> : tensor<1x1xi32>
      %1241 = prim.broadcast %1240, shape = [2, 12] : tensor<2x12xi32>
      %1242 = prim.shift_right %1239, %1241 : tensor<2x12xi32>
      %1243 = prim.add %1242, %1208 : tensor<2x12xi32>
      %1244 = prim.constant dense<63> : tensor<1x1xi32>
      %1245 = prim.broadcast %1244, shape = [2, 12] : tensor<2x12xi32>
      %1246 = prim.shift_right %1243, %1245 : tensor<2x12xi32>
      %1247 = prim.add %1243, %1246 : tensor<2x12xi32>
      %1248 = prim.constant dense<1> : tensor<1x1xi32>
      %1249 = prim.broadcast %1248, shape = [2, 12] : tensor<2x12xi32>
      %1250 = prim.add %1247, %1249 : tensor<2x12xi32>
      %1251 = prim.constant dense<1> : tensor<1x1xi32>
      %1252 = prim.broadcast %1251, shape = [2, 12] : tensor<2x12xi32>
      %1253 = prim.shift_right %1250, %1252 : tensor<2x12xi32>
      %1254 = prim.add %1201, %1253 : tensor<2x12xi32>
      %1255 = prim.constant dense<28918> : tensor<1x1xi32>
      %1256 = prim.broadcast %1255, shape = [2, 12] : tensor<2x12xi32>
      %1257 = prim.mul %1254, %1256 : tensor<2x12xi32>
      %1258 = prim.constant dense<16384> : tensor<1x1xi32>
      %1259 = prim.broadcast %1258, shape = [2, 12] : tensor<2x12xi32>
      %1260 = prim.add %1257, %1259 : tensor<2x12xi32>
      %1261 = prim.constant dense<15> : tensor<1x1xi32>
      %1262 = prim.broadcast %1261, shape = [2, 12] : tensor<2x12xi32>
      %1263 = prim.shift_right %1260, %1262 : tensor<2x12xi32>
      %1264 = prim.constant dense<28918> : tensor<1x1xi32>
      %1265 = prim.broadcast %1264, shape = [2, 12] : tensor<2x12xi32>
      %1266 = prim.add %1263, %1265 : tensor<2x12xi32>
      %1267 = prim.constant dense<32767> : tensor<1x1xi32>
      %1268 = prim.broadcast %1267, shape = [2, 12] : tensor<2x12xi32>
      %1269 = prim.min %1266, %1268 : tensor<2x12xi32>
      %1270 = prim.add %1195, %1188 : tensor<2x12xi32>
      %1271 = prim.constant dense<256> : tensor<1x1xi32>
      %1272 = prim.broadcast %1271, shape = [2, 12] : tensor<2x12xi32>
      %1273 = prim.and %1270, %1272 : tensor<2x12xi32>
      %1274 = prim.constant dense<0> : tensor<1x1xi32>
      %1275 = prim.broadcast %1274, shape = [2, 12] : tensor<2x12xi32>
      %1276 = prim.compare %1273, %1275, predicate = gt : tensor<2x12xi1>
      %1277 = prim.constant dense<25520> : tensor<1x1xi32>
      %1278 = prim.broadcast %1277, shape = [2, 12] : tensor<2x12xi32>
      %1279 = prim.mul %1269, %1278 : tensor<2x12xi32>
      %1280 = prim.constant dense<16384> : tensor<1x1xi32>
      %1281 = prim.broadcast %1280, shape = [2, 12] : tensor<2x12xi32>
      %1282 = prim.add %1279, %1281 : tensor<2x12xi32>
      %1283 = prim.constant dense<15> : tensor<1x1xi32>
      %1284 = prim.broadcast %1283, shape = [2, 12] : tensor<2x12xi32>
      %1285 = prim.shift_right %1282, %1284 : tensor<2x12xi32>
      %1286 = prim.select %1276, %1285, %1269 : tensor<2x12xi32>
      %1287 = prim.constant dense<512> : tensor<1x1xi32>
      %1288 = prim.broadcast %1287, shape = [2, 12] : tensor<2x12xi32>
      %1289 = prim.and %1270, %1288 : tensor<2x12xi32>
      %1290 = prim.constant dense<0> : tensor<1x1xi32>
      %1291 = prim.broadcast %1290, shape = [2, 12] : tensor<2x12xi32>
      %1292 = prim.compare %1289, %1291, predicate = gt : tensor<2x12xi1>
      %1293 = prim.constant dense<19875> : tensor<1x1xi32>
      %1294 = prim.broadcast %1293, shape = [2, 12] : tensor<2x12xi32>
      %1295 = prim.mul %1286, %1294 : tensor<2x12xi32>
      %1296 = prim.constant dense<16384> : tensor<1x1xi32>
      %1297 = prim.broadcast %1296, shape = [2, 12] : tensor<2x12xi32>
      %1298 = prim.add %1295, %1297 : tensor<2x12xi32>
      %1299 = prim.constant dense<15> : tensor<1x1xi32>
      %1300 = prim.broadcast %1299, shape = [2, 12] : tensor<2x12xi32>
      %1301 = prim.shift_right %1298, %1300 : tensor<2x12xi32>
      %1302 = prim.select %1292, %1301, %1286 : tensor<2x12xi32>
      %1303 = prim.constant dense<1024> : tensor<1x1xi32>
      %1304 = prim.broadcast %1303, shape = [2, 12] : tensor<2x12xi32>
      %1305 = prim.and %1270, %1304 : tensor<2x12xi32>
      %1306 = prim.constant dense<0> : tensor<1x1xi32>
      %1307 = prim.broadcast %1306, shape = [2, 12] : tensor<2x12xi32>
      %1308 = prim.compare %1305, %1307, predicate = gt : tensor<2x12xi1>
      %1309 = prim.constant dense<12055> : tensor<1x1xi32>
      %1310 = prim.broadcast %1309, shape = [2, 12] : tensor<2x12xi32>
      %1311 = prim.mul %1302, %1310 : tensor<2x12xi32>
      %1312 = prim.constant dense<16384> : tensor<1x1xi32>
      %1313 = prim.broadcast %1312, shape = [2, 12] : tensor<2x12xi32>
      %1314 = prim.add %1311, %1313 : tensor<2x12xi32>
      %1315 = prim.constant dense<15> : tensor<1x1xi32>
      %1316 = prim.broadcast %1315, shape = [2, 12] : tensor<2x12xi32>
      %1317 = prim.shift_right %1314, %1316 : tensor<2x12xi32>
      %1318 = prim.select %1308, %1317, %1302 : tensor<2x12xi32>
      %1319 = prim.constant dense<2048> : tensor<1x1xi32>
      %1320 = prim.broadcast %1319, shape = [2, 12] : tensor<2x12xi32>
      %1321 = prim.and %1270, %1320 : tensor<2x12xi32>
      %1322 = prim.constant dense<0> : tensor<1x1xi32>
      %1323 = prim.broadcast %1322, shape = [2, 12] : tensor<2x12xi32>
      %1324 = prim.compare %1321, %1323, predicate = gt : tensor<2x12xi1>
      %1325 = prim.constant dense<4435> : tensor<1x1xi32>
      %1326 = prim.broadcast %1325, shape = [2, 12] : tensor<2x12xi32>
      %1327 = prim.mul %1318, %1326 : tensor<2x12xi32>
      %1328 = prim.constant dense<16384> : tensor<1x1xi32>
      %1329 = prim.broadcast %1328, shape = [2, 12] : tensor<2x12xi32>
      %1330 = prim.add %1327, %1329 : tensor<2x12xi32>
      %1331 = prim.constant dense<15> : tensor<1x1xi32>
      %1332 = prim.broadcast %1331, shape = [2, 12] : tensor<2x12xi32>
      %1333 = prim.shift_right %1330, %1332 : tensor<2x12xi32>
      %1334 = prim.select %1324, %1333, %1318 : tensor<2x12xi32>
      %1335 = prim.constant dense<4096> : tensor<1x1xi32>
      %1336 = prim.broadcast %1335, shape = [2, 12] : tensor<2x12xi32>
      %1337 = prim.and %1270, %1336 : tensor<2x12xi32>
      %1338 = prim.constant dense<0> : tensor<1x1xi32>
      %1339 = prim.broadcast %1338, shape = [2, 12] : tensor<2x12xi32>
      %1340 = prim.compare %1337, %1339, predicate = gt : tensor<2x12xi1>
      %1341 = prim.constant dense<600> : tensor<1x1xi32>
      %1342 = prim.broadcast %1341, shape = [2, 12] : tensor<2x12xi32>
      %1343 = prim.mul %1334, %1342 : tensor<2x12xi32>
      %1344 = prim.constant dense<16384> : tensor<1x1xi32>
      %1345 = prim.broadcast %1344, shape = [2, 12] : tensor<2x12xi32>
      %1346 = prim.add %1343, %1345 : tensor<2x12xi32>
      %1347 = prim.constant dense<15> : tensor<1x1xi32>
      %1348 = prim.broadcast %1347, shape = [2, 12] : tensor<2x12xi32>
      %1349 = prim.shift_right %1346, %1348 : tensor<2x12xi32>
      %1350 = prim.select %1340, %1349, %1334 : tensor<2x12xi32>
      %1351 = prim.constant dense<8192> : tensor<1x1xi32>
      %1352 = prim.broadcast %1351, shape = [2, 12] : tensor<2x12xi32>
      %1353 = prim.and %1270, %1352 : tensor<2x12xi32>
      %1354 = prim.constant dense<0> : tensor<1x1xi32>
      %1355 = prim.broadcast %1354, shape = [2, 12] : tensor<2x12xi32>
      %1356 = prim.compare %1353, %1355, predicate = gt : tensor<2x12xi1>
      %1357 = prim.constant dense<11> : tensor<1x1xi32>
      %1358 = prim.broadcast %1357, shape = [2, 12] : tensor<2x12xi32>
      %1359 = prim.mul %1350, %1358 : tensor<2x12xi32>
      %1360 = prim.constant dense<16384> : tensor<1x1xi32>
      %1361 = prim.broadcast %1360, shape = [2, 12] : tensor<2x12xi32>
      %1362 = prim.add %1359, %1361 : tensor<2x12xi32>
      %1363 = prim.constant dense<15> : tensor<1x1xi32>
      %1364 = prim.broadcast %1363, shape = [2, 12] : tensor<2x12xi32>
      %1365 = prim.shift_right %1362, %1364 : tensor<2x12xi32>
      %1366 = prim.select %1356, %1365, %1350 : tensor<2x12xi32>
      %1367 = prim.constant dense<16384> : tensor<1x1xi32>
      %1368 = prim.broadcast %1367, shape = [2, 12] : tensor<2x12xi32>
      %1369 = prim.and %1270, %1368 : tensor<2x12xi32>
      %1370 = prim.constant dense<0> : tensor<1x1xi32>
      %1371 = prim.broadcast %1370, shape = [2, 12] : tensor<2x12xi32>
      %1372 = prim.compare %1369, %1371, predicate = gt : tensor<2x12xi1>
      %1373 = prim.constant dense<0> : tensor<1x1xi32>
      %1374 = prim.broadcast %1373, shape = [2, 12] : tensor<2x12xi32>
      %1375 = prim.mul %1366, %1374 : tensor<2x12xi32>
      %1376 = prim.constant dense<16384> : tensor<1x1xi32>
      %1377 = prim.broadcast %1376, shape = [2, 12] : tensor<2x12xi32>
      %1378 = prim.add %1375, %1377 : tensor<2x12xi32>
      %1379 = prim.constant dense<15> : tensor<1x1xi32>
      %1380 = prim.broadcast %1379, shape = [2, 12] : tensor<2x12xi32>
      %1381 = prim.shift_right %1378, %1380 : tensor<2x12xi32>
      %1382 = prim.select %1372, %1381, %1366 : tensor<2x12xi32>
      %1383 = prim.constant dense<32768> : tensor<1x1xi32>
      %1384 = prim.broadcast %1383, shape = [2, 12] : tensor<2x12xi32>
      %1385 = prim.add %1382, %1384 : tensor<2x12xi32>
      %1386 = prim.constant dense<1> : tensor<1x1xi32>
      %1387 = prim.broadcast %1386, shape = [2, 12] : tensor<2x12xi32>
      %1388 = prim.shift_right %1385, %1387 : tensor<2x12xi32>
      %1389 = prim.constant dense<-15420> : tensor<1x1xi32>
      %1390 = prim.broadcast %1389, shape = [2, 12] : tensor<2x12xi32>
      %1391 = prim.mul %1388, %1390 : tensor<2x12xi32>
      %1392 = prim.constant dense<16384> : tensor<1x1xi32>
      %1393 = prim.broadcast %1392, shape = [2, 12] : tensor<2x12xi32>
      %1394 = prim.add %1391, %1393 : tensor<2x12xi32>
      %1395 = prim.constant dense<15> : tensor<1x1xi32>
      %1396 = prim.broadcast %1395, shape = [2, 12] : tensor<2x12xi32>
      %1397 = prim.shift_right %1394, %1396 : tensor<2x12xi32>
      %1398 = prim.constant dense<23130> : tensor<1x1xi32>
      %1399 = prim.broadcast %1398, shape = [2, 12] : tensor<2x12xi32>
      %1400 = prim.add %1397, %1399 : tensor<2x12xi32>
      %1401 = prim.mul %1388, %1400 : tensor<2x12xi32>
      %1402 = prim.constant dense<16384> : tensor<1x1xi32>
      %1403 = prim.broadcast %1402, shape = [2, 12] : tensor<2x12xi32>
      %1404 = prim.add %1401, %1403 : tensor<2x12xi32>
      %1405 = prim.constant dense<15> : tensor<1x1xi32>
      %1406 = prim.broadcast %1405, shape = [2, 12] : tensor<2x12xi32>
      %1407 = prim.shift_right %1404, %1406 : tensor<2x12xi32>
      %1408 = prim.constant dense<8192> : tensor<1x1xi32>
      %1409 = prim.broadcast %1408, shape = [2, 12] : tensor<2x12xi32>
      %1410 = prim.sub %1409, %1407 : tensor<2x12xi32>
      %1411 = prim.mul %1400, %1410 : tensor<2x12xi32>
      %1412 = prim.constant dense<16384> : tensor<1x1xi32>
      %1413 = prim.broadcast %1412, shape = [2, 12] : tensor<2x12xi32>
      %1414 = prim.add %1411, %1413 : tensor<2x12xi32>
      %1415 = prim.constant dense<15> : tensor<1x1xi32>
      %1416 = prim.broadcast %1415, shape = [2, 12] : tensor<2x12xi32>
      %1417 = prim.shift_right %1414, %1416 : tensor<2x12xi32>
      %1418 = prim.constant dense<4> : tensor<1x1xi32>
      %1419 = prim.broadcast %1418, shape = [2, 12] : tensor<2x12xi32>
      %1420 = prim.mul %1417, %1419 : tensor<2x12xi32>
      %1421 = prim.add %1400, %1420 : tensor<2x12xi32>
      %1422 = prim.mul %1388, %1421 : tensor<2x12xi32>
      %1423 = prim.constant dense<16384> : tensor<1x1xi32>
      %1424 = prim.broadcast %1423, shape = [2, 12] : tensor<2x12xi32>
      %1425 = prim.add %1422, %1424 : tensor<2x12xi32>
      %1426 = prim.constant dense<15> : tensor<1x1xi32>
      %1427 = prim.broadcast %1426, shape = [2, 12] : tensor<2x12xi32>
      %1428 = prim.shift_right %1425, %1427 : tensor<2x12xi32>
      %1429 = prim.constant dense<8192> : tensor<1x1xi32>
      %1430 = prim.broadcast %1429, shape = [2, 12] : tensor<2x12xi32>
      %1431 = prim.sub %1430, %1428 : tensor<2x12xi32>
      %1432 = prim.mul %1421, %1431 : tensor<2x12xi32>
      %1433 = prim.constant dense<16384> : tensor<1x1xi32>
      %1434 = prim.broadcast %1433, shape = [2, 12] : tensor<2x12xi32>
      %1435 = prim.add %1432, %1434 : tensor<2x12xi32>
      %1436 = prim.constant dense<15> : tensor<1x1xi32>
      %1437 = prim.broadcast %1436, shape = [2, 12] : tensor<2x12xi32>
      %1438 = prim.shift_right %1435, %1437 : tensor<2x12xi32>
      %1439 = prim.constant dense<4> : tensor<1x1xi32>
      %1440 = prim.broadcast %1439, shape = [2, 12] : tensor<2x12xi32>
      %1441 = prim.mul %1438, %1440 : tensor<2x12xi32>
      %1442 = prim.add %1421, %1441 : tensor<2x12xi32>
      %1443 = prim.mul %1388, %1442 : tensor<2x12xi32>
      %1444 = prim.constant dense<16384> : tensor<1x1xi32>
      %1445 = prim.broadcast %1444, shape = [2, 12] : tensor<2x12xi32>
      %1446 = prim.add %1443, %1445 : tensor<2x12xi32>
      %1447 = prim.constant dense<15> : tensor<1x1xi32>
      %1448 = prim.broadcast %1447, shape = [2, 12] : tensor<2x12xi32>
      %1449 = prim.shift_right %1446, %1448 : tensor<2x12xi32>
      %1450 = prim.constant dense<8192> : tensor<1x1xi32>
      %1451 = prim.broadcast %1450, shape = [2, 12] : tensor<2x12xi32>
      %1452 = prim.sub %1451, %1449 : tensor<2x12xi32>
      %1453 = prim.mul %1442, %1452 : tensor<2x12xi32>
      %1454 = prim.constant dense<16384> : tensor<1x1xi32>
      %1455 = prim.broadcast %1454, shape = [2, 12] : tensor<2x12xi32>
      %1456 = prim.add %1453, %1455 : tensor<2x12xi32>
      %1457 = prim.constant dense<15> : tensor<1x1xi32>
      %1458 = prim.broadcast %1457, shape = [2, 12] : tensor<2x12xi32>
      %1459 = prim.shift_right %1456, %1458 : tensor<2x12xi32>
      %1460 = prim.constant dense<4> : tensor<1x1xi32>
      %1461 = prim.broadcast %1460, shape = [2, 12] : tensor<2x12xi32>
      %1462 = prim.mul %1459, %1461 : tensor<2x12xi32>
      %1463 = prim.add %1442, %1462 : tensor<2x12xi32>
      %1464 = prim.constant dense<8192> : tensor<1x1xi32>
      %1465 = prim.broadcast %1464, shape = [2, 12] : tensor<2x12xi32>
      %1466 = prim.sub %1463, %1465 : tensor<2x12xi32>
      %1467 = prim.constant dense<4> : tensor<1x1xi32>
      %1468 = prim.broadcast %1467, shape = [2, 12] : tensor<2x12xi32>
      %1469 = prim.mul %1466, %1468 : tensor<2x12xi32>
      %1470 = prim.constant dense<32767> : tensor<1x1xi32>
      %1471 = prim.broadcast %1470, shape = [2, 12] : tensor<2x12xi32>
      %1472 = prim.min %1469, %1471 : tensor<2x12xi32>
      %1473 = prim.constant dense<0> : tensor<1x1xi32>
      %1474 = prim.broadcast %1473, shape = [2, 12] : tensor<2x12xi32>
      %1475 = prim.compare %c_next, %1474, predicate = gt : tensor<2x12xi1>
      %1476 = prim.constant dense<0> : tensor<1x1xi32>
      %1477 = prim.broadcast %1476, shape = [2, 12] : tensor<2x12xi32>
      %1478 = prim.compare %c_next, %1477, predicate = lt : tensor<2x12xi1>
      %1479 = prim.neg %1472 : tensor<2x12xi32>
      %1480 = prim.constant dense<0> : tensor<1x1xi32>
      %1481 = prim.broadcast %1480, shape = [2, 12] : tensor<2x12xi32>
      %1482 = prim.select %1478, %1479, %1481 : tensor<2x12xi32>
      %1483 = prim.select %1475, %1472, %1482 : tensor<2x12xi32>
      %1484 = prim.mul %output_gate, %1483 : tensor<2x12xi32>
      %1485 = composite.call "rescale" version 1 (input = %1484) -> (result) {scales = [1.3038516044616699e-07 : f64], rounding = "fixed"} decomposition @rescale.8 : tensor<2x12xi32>
      %1486 = prim.constant dense<6> : tensor<1x1xi32>
      %1487 = prim.broadcast %1486, shape = [2, 12] : tensor<2x12xi32>
      %1488 = prim.add %1485, %1487 : tensor<2x12xi32>
      %1489 = prim.constant dense<-128> : tensor<1x1xi32>
      %1490 = prim.broadcast %1489, shape = [2, 12] : tensor<2x12xi32>
      %1491 = prim.max %1488, %1490 : tensor<2x12xi32>
      %1492 = prim.constant dense<127> : tensor<1x1xi32>
      %1493 = prim.broadcast %1492, shape = [2, 12] : tensor<2x12xi32>
      %1494 = prim.min %1491, %1493 : tensor<2x12xi32>
      %1495 = prim.convert %1494, to = i8 : tensor<2x12xi8>
      %1496 = prim.convert %1495, to = i32 : tensor<2x12xi32>
      %1497 = prim.constant dense<6> : tensor<1x1xi32>
      %1498 = prim.broadcast %1497, shape = [2, 12] : tensor<2x12xi32>
      %1499 = prim.sub %1496, %1498 : tensor<2x12xi32>
      %1500 = prim.convert %weight_hr, to = i32 : tensor<5x12xi32>
      %1501 = prim.transpose %1500, axes = [1, 0] : tensor<12x5xi32>
      %1502 = prim.contract %1499, %1501, equation = "aK,KN->aN" : tensor<2x5xi32>
      %1503 = prim.transpose %bias_hr, axes = [-1, 0] : tensor<1x5xi32>
      %1504 = prim.broadcast %1503, shape = [2, 5] : tensor<2x5xi32>
      %1505 = prim.add %1502, %1504 : tensor<2x5xi32>
      %1506 = composite.call "rescale" version 1 (input = %1505) -> (result) {scales = [0.0040231519378721714 : f64], rounding = "fixed"} decomposition @rescale.9 : tensor<2x5xi32>
      %1507 = prim.constant dense<9> : tensor<1x1xi32>
      %1508 = prim.broadcast %1507, shape = [2, 5] : tensor<2x5xi32>
      %1509 = prim.add %1506, %1508 : tensor<2x5xi32>
      %1510 = prim.constant dense<-128> : tensor<1x1xi32>
      %1511 = prim.broadcast %1510, shape = [2, 5] : tensor<2x5xi32>
      %1512 = prim.max %1509, %1511 : tensor<2x5xi32>
      %1513 = prim.constant dense<127> : tensor<1x1xi32>
      %1514 = prim.broadcast %1513, shape = [2, 5] : tensor<2x5xi32>
      %1515 = prim.min %1512, %1514 : tensor<2x5xi32>
      %1516 = prim.constant dense<-56> : tensor<1x1xi32>
      %1517 = prim.broadcast %1516, shape = [2, 5] : tensor<2x5xi32>
      %1518 = prim.max %1515, %1517 : tensor<2x5xi32>
      %1519 = prim.constant dense<56> : tensor<1x1xi32>
      %1520 = prim.broadcast %1519, shape = [2, 5] : tensor<2x5xi32>
      %1521 = prim.min %1518, %1520 : tensor<2x5xi32>
      %h_next = prim.convert %1521, to = i8 : tensor<2x5xi8>
      %1522 = prim.convert %c_next, to = i16 : tensor<2x12xi16>
      prim.yield %h_next, %1522, %h_next : tensor<2x5xi8>, tensor<2x12xi16>, tensor<2x5xi8>
    } : tensor<2x5xi8>, tensor<2x12xi16>, tensor<3x2x5xi8>
    func.return %2, %0, %1 : tensor<3x2x5xi8>, tensor<2x5xi8>, tensor<2x12xi16>
  }
  func.func private @rescale(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1365130752> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    func.return %12 : tensor<2x12xi32>
  }
  func.func private @rescale.1(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1907550976> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<0> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.2(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1184246144> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    func.return %12 : tensor<2x12xi32>
  }
  func.func private @rescale.3(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1125299456> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    func.return %12 : tensor<2x12xi32>
  }
  func.func private @rescale.4(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1921634688> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<1> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.5(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1771774976> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<1> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.6(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1803049216> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<1> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.7(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1912236416> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<1> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.8(%input: tensor<2x12xi32>) -> tensor<2x12xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x12xi64>
    %1 = prim.constant dense<1174405120> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 12] : tensor<2x12xi64>
    %5 = prim.mul %0, %4 : tensor<2x12xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 12] : tensor<2x12xi64>
    %8 = prim.add %5, %7 : tensor<2x12xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 12] : tensor<2x12xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x12xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x12xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 12] : tensor<2x12xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x12xi32>
    %16 = prim.add %12, %15 : tensor<2x12xi32>
    %17 = prim.constant dense<21> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 12] : tensor<2x12xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x12xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 12] : tensor<2x12xi32>
    %23 = prim.add %20, %22 : tensor<2x12xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 12] : tensor<2x12xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x12xi32>
    func.return %26 : tensor<2x12xi32>
  }
  func.func private @rescale.9(%input: tensor<2x5xi32>) -> tensor<2x5xi32> {
    %0 = prim.convert %input, to = i64 : tensor<2x5xi64>
    %1 = prim.constant dense<1105875584> : tensor<i32>
    %2 = prim.convert %1, to = i64 : tensor<i64>
    %3 = prim.transpose %2, axes = [-1, -1] : tensor<1x1xi64>
    %4 = prim.broadcast %3, shape = [2, 5] : tensor<2x5xi64>
    %5 = prim.mul %0, %4 : tensor<2x5xi64>
    %6 = prim.constant dense<1073741824> : tensor<1x1xi64>
    %7 = prim.broadcast %6, shape = [2, 5] : tensor<2x5xi64>
    %8 = prim.add %5, %7 : tensor<2x5xi64>
    %9 = prim.constant dense<31> : tensor<1x1xi64>
    %10 = prim.broadcast %9, shape = [2, 5] : tensor<2x5xi64>
    %11 = prim.shift_right %8, %10 : tensor<2x5xi64>
    %12 = prim.convert %11, to = i32 : tensor<2x5xi32>
    %13 = prim.constant dense<31> : tensor<1x1xi32>
    %14 = prim.broadcast %13, shape = [2, 5] : tensor<2x5xi32>
    %15 = prim.shift_right %12, %14 : tensor<2x5xi32>
    %16 = prim.add %12, %15 : tensor<2x5xi32>
    %17 = prim.constant dense<6> : tensor<i32>
    %18 = prim.transpose %17, axes = [-1, -1] : tensor<1x1xi32>
    %19 = prim.broadcast %18, shape = [2, 5] : tensor<2x5xi32>
    %20 = prim.shift_right %16, %19 : tensor<2x5xi32>
    %21 = prim.constant dense<1> : tensor<1x1xi32>
    %22 = prim.broadcast %21, shape = [2, 5] : tensor<2x5xi32>
    %23 = prim.add %20, %22 : tensor<2x5xi32>
    %24 = prim.constant dense<1> : tensor<1x1xi32>
    %25 = prim.broadcast %24, shape = [2, 5] : tensor<2x5xi32>
    %26 = prim.shift_right %23, %25 : tensor<2x5xi32>
    func.return %26 : tensor<2x5xi32>
  }
}
