builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"], rnnc.cpu = "x86-64"} {
  func.func @main(%x: tensor<?x128xf32>) -> tensor<?x128xf32> {
    %x.dim0 = prim.dim %x, axis = 0 : index
    %0 = prim.constant #prim.dense_file<"float16.prim.weights.npz", "fc5eaad305419026"> : tensor<128x128xf16> loc("MatMul#0")
    %1 = layout.view %x, layout = (%x.dim0,128,128):(128,0,1) : tensor<?x128x128xf32> loc("MatMul#0")
    %2 = layout.view %0, layout = (%x.dim0,128,128):(0,1,128) : tensor<?x128x128xf16> loc("MatMul#0")
    %y = kernel.fused (%1, %2), shape = [%x.dim0, 128], terms = [dot] {
    ^bb0(%y_1: tensor<f32>):
      prim.yield %y_1 : tensor<f32> loc("MatMul#0")
    } : tensor<?x128xf32> loc("MatMul#0")
    func.return %y : tensor<?x128xf32>
  }
}
