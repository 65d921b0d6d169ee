builtin.module attributes {rnnc.input_names = ["x", "sum"], rnnc.output_names = ["y", "next"], rnnc.state = [{input = "sum", output = "next"}], rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>), rnnc.workspace_bytes = 64 : i64} {
  func.func @main(%x: memref<?xf32>, %sum: memref<?xf32>, %y: memref<?xf32>, %next: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %0 = arith.constant 0 : i32
    func.call @Neg.1.add.neg(%sum, %x, %next, %y) : (memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>) -> () loc("Neg#1")
    func.return %0 : i32
  }
  func.func private @Neg.1.add.neg(%in0: memref<?xf32>, %in1: memref<?xf32>, %out2: memref<?xf32>, %out3: memref<?xf32>) {
    %c2 = arith.constant 2 : index loc("Neg#1")
    %c0 = arith.constant 0 : index loc("Neg#1")
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32> loc("Neg#1")
    %1 = vector.create_mask %c2 : vector<4xi1> loc("Neg#1")
    %sum = vector.maskedload %in0[%c0], %1, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32> loc("Neg#1")
    %2 = vector.create_mask %c2 : vector<4xi1> loc("Neg#1")
    %x = vector.maskedload %in1[%c0], %2, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32> loc("Neg#1")
    %next = arith.addf %sum, %x : vector<4xf32> loc("Add#0")
    %y = arith.negf %next : vector<4xf32> loc("Neg#1")
    %3 = vector.create_mask %c2 : vector<4xi1> loc("Neg#1")
    vector.maskedstore %out2[%c0], %3, %next : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("Neg#1")
    %4 = vector.create_mask %c2 : vector<4xi1> loc("Neg#1")
    vector.maskedstore %out3[%c0], %4, %y : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("Neg#1")
    func.return loc("Neg#1")
  } loc("Neg#1")
}
