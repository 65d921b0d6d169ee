builtin.module {
  func.func @valid(%x: tensor<?x3xf32>, %half: tensor<?x5xf16>) {
    %n = prim.dim %x, axis = 0 : index
    %y = kernel.fused (%x, %x, %half), shape = [%n], terms = [dot, max] {
    ^bb0(%squares: tensor<f32>, %most: tensor<f32>):
      %sum = prim.add %squares, %most : tensor<f32>
      prim.yield %sum : tensor<f32>
    } : tensor<?xf32>
    %z = kernel.call (%x), like = (%y), callee = @own_loops, arguments = [%n + 1] : tensor<?xf32>
    func.return
  }
  func.func private @own_loops(memref<?xf32>, memref<?xf32>, index) -> ()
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
// -----
// -----
// -----
// -----
// -----
