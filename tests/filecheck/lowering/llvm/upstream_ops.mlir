// RUN: rnnc-opt %s | filecheck %s
// RUN: rnnc check %s
// RUN: rnnc check %s --sanitize

// Loops as `mlir-opt` prints them, with the ops that only others' passes bring in.

// INPUT: input0 = [1, -2, NaN, 7]
// INPUT: input1 = true
// EXPECT: output0 = [7, -2, 2, 1, 0, 1, 2, 3, 1, 2]

// INPUT: input0 = [1, -2, NaN, 7]
// INPUT: input1 = false
// EXPECT: output0 = [7, -2, 2, 1, 0, 1, 2, 3, -2, 2]

module attributes {rnnc.tensor_types = (tensor<4xf32>, tensor<i1>) -> tensor<10xf32>, rnnc.workspace_bytes = 64} {
  // CHECK: "memref.global"
  memref.global "private" constant @order : memref<4xi32> = dense<[3, 1, 2, 0]> {alignment = 64 : i64}
  func.func @main(%x: memref<?xf32>, %flag: memref<?xi8>, %y: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %success = arith.constant 0 : i32
    %twos = arith.constant dense<2.0> : vector<4xf32>
    // CHECK: memref.prefetch %x[%c8], read, locality<3>, data : memref<?xf32>
    memref.prefetch %x[%c8], read, locality<3>, data : memref<?xf32>
    %order = memref.get_global @order : memref<4xi32>
    %table = memref.cast %order : memref<4xi32> to memref<?xi32>
    %indices = vector.load %table[%c0] : memref<?xi32>, vector<4xi32>
    %all = vector.constant_mask [4] : vector<4xi1>
    %anything = ub.poison : vector<4xf32>
    %picked = vector.gather %x[%c0] [%indices], %all, %anything : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    // CHECK: arith.cmpf ord, %picked, %picked : vector<4xf32>
    %numbers = arith.cmpf ord, %picked, %picked : vector<4xf32>
    %larger = arith.maxnumf %picked, %twos : vector<4xf32>
    // CHECK: arith.select %numbers, %picked, %larger : vector<4xi1>, vector<4xf32>
    %mended = arith.select %numbers, %picked, %larger : vector<4xi1>, vector<4xf32>
    vector.store %mended, %y[%c0] : memref<?xf32>, vector<4xf32>

    %steps = vector.step : vector<4xindex>
    %narrow = arith.index_castui %steps : vector<4xindex> to vector<4xi32>
    %counted = arith.sitofp %narrow : vector<4xi32> to vector<4xf32>
    vector.scatter %y[%c4] [%steps], %all, %counted : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>

    %odd = arith.remf %mended, %twos : vector<4xf32>
    %lanes:4 = vector.to_elements %odd : vector<4xf32>
    %middle = vector.extract_strided_slice %mended {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
    %two = vector.extract %middle[1] : f32 from vector<2xf32>
    %pair = vector.from_elements %lanes#0, %two : vector<2xf32>
    %byte = memref.load %flag[%c0] : memref<?xi8>
    %first = arith.trunci %byte overflow<nuw> : i8 to i1
    cf.cond_br %first, ^end(%pair : vector<2xf32>), ^end(%middle : vector<2xf32>)
  ^end(%chosen: vector<2xf32>):
    %stack = memref.alloca() : memref<2xf32>
    vector.store %chosen, %stack[%c0] : memref<2xf32>, vector<2xf32>
    %again = vector.load %stack[%c0] : memref<2xf32>, vector<2xf32>
    vector.store %again, %y[%c8] : memref<?xf32>, vector<2xf32>
    return %success : i32 loc(#loc1)
  }
}
#loc1 = loc("end")
