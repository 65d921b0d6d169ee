// Repeats `x` `count` times, and returns the length too. The header's slots are 0 for the capacity,
// 1 for the first detail, 5 for the size of `x`, and 6 and 7 for the first result's offset and size.
builtin.module attributes {
  rnnc.tensor_types = (tensor<?xi64>, tensor<i64>) -> (tensor<?xi64>, tensor<i64>),
  rnnc.input_names = ["x", "count"],
  rnnc.output_names = ["repeated", "length"],
  rnnc.workspace_bytes = 64 : i64,
  rnnc.failures = ["node '{{r}}': the count is {0}"]
} {
  func.func @main(%x: memref<?xi64>, %count: memref<?xi64>, %length: memref<?xi64>, %workspace: memref<?xi64>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %zero = arith.constant 0 : i64
    %eight = arith.constant 8 : i64
    %header = arith.constant 64 : i64
    %times = memref.load %count[%c0] : memref<?xi64>
    %negative = arith.cmpi slt, %times, %zero : i64
    scf.if %negative {
      memref.store %times, %workspace[%c1] : memref<?xi64>
      buffer.exit 2
    }
    %size = memref.load %workspace[%c5] : memref<?xi64>
    %total = arith.muli %size, %times : i64
    %bytes = arith.muli %total, %eight : i64
    %needed = arith.addi %bytes, %header : i64
    %capacity = memref.load %workspace[%c0] : memref<?xi64>
    %too_small = arith.cmpi sgt, %needed, %capacity : i64
    scf.if %too_small {
      memref.store %needed, %workspace[%c1] : memref<?xi64>
      buffer.exit 1
    }
    %result = buffer.advance %workspace by %c8 : memref<?xi64>
    %end = arith.index_cast %total : i64 to index
    %period = arith.index_cast %size : i64 to index
    scf.for %i = %c0 to %end step %c1 {
      %j = arith.remsi %i, %period : index
      %element = memref.load %x[%j] : memref<?xi64>
      memref.store %element, %result[%i] : memref<?xi64>
    }
    memref.store %header, %workspace[%c6] : memref<?xi64>
    memref.store %total, %workspace[%c7] : memref<?xi64>
    memref.store %total, %length[%c0] : memref<?xi64>
    %success = arith.constant 0 : i32
    return %success : i32
  }
}
