builtin.module {
  func.func @syntax(%buffer: memref<?xf32>, %i: index) {
    %x = vec.load_strided %buffer[%i] stride %i count %i : memref<?xf32>, vector<4xf32>
    %gate = vec.sigmoid %x : vector<4xf32>
    %less = vec.compare "olt", %x, %gate : vector<4xf32> to vector<4xi1>
    %flags = vec.convert "uitofp", %less : vector<4xi1> to vector<4xf32>
    %rest = vec.remf %x, %flags : vector<4xf32>
    %y = vec.select %less, %x, %rest : vector<4xi1>, vector<4xf32>
    vec.store_strided %y, %buffer[%i] stride %i : memref<?xf32>, vector<4xf32>
    func.return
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
