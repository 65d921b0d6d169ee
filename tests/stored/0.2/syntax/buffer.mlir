builtin.module {
  func.func @valid(%n: index) {
    %room = buffer.alloc shape = [%n, 4], publish = 6 : memref<?xf32>
    %grown = buffer.resize %room, shape = [%n + 1, 4], keep = true : memref<?xf32>
    %row = buffer.advance %grown by %n : memref<?xf32>
    buffer.exit 2
    func.return
  }
}
// -----
// -----
