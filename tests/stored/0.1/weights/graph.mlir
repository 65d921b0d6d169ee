builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"]} {
  func.func @main(%x: tensor<?x12xf32>) -> tensor<?x10xf32> {
    %w = prim.constant dense_file<"graph.weights.npz", "c09e8637c60ea81e"> : tensor<12x10xf32>
    %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x10xf32> loc("dense")
    func.return %y : tensor<?x10xf32>
  }
}
