builtin.module {
  func.func @valid(%x: tensor<2xf32>) -> tensor<2xf32> {
    %y = composite.call "my.negate" version 3 ("the input" = %x) -> (result) {mode = "exact"} decomposition @negate attributes {note} : tensor<2xf32>
    func.return %y : tensor<2xf32>
  }
  func.func private @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = prim.neg %x : tensor<?xf32>
    func.return %y : tensor<?xf32>
  }
}
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
// -----
