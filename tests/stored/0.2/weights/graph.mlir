builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"], rnnc.cpu = "x86-64"} {
  func.func @main(%x: tensor<?x12xf32>) -> tensor<?x10xf32> {
    %w = prim.constant #prim.dense_file<"graph.weights.npz", "c09e8637c60ea81e"> : tensor<12x10xf32>
    %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x10xf32> loc("MatMul#0")
    func.return %y : tensor<?x10xf32>
  }
}
