builtin.module {
  func.func @valid(%x: tensor<32xf32>, %buffer: memref<?xf32>, %n: index) attributes {tile = #layout.map<(4,(2,4)):(2,(1,8))>} {
    %nested = layout.view %x, layout = (4,(2,4)):(2,(1,8)) : tensor<4x8xf32>
    %reversed = layout.view %x, layout = (%n,2):(-2,1), offset = [2*%n - 2] : tensor<?x2xf32>
    %rows = layout.access %buffer, layout = (%n,3):(3,1), offset = [6] : !layout.access<f32>
    %offset = layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = (%n,(1,2)) : index
    func.return
  }
}
// -----
// -----
// -----
// -----
// -----
// -----
