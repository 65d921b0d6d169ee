builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"], rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<?x12xf32>) -> tensor<?x10xf32>, rnnc.workspace_bytes = 128 : i64, rnnc.failures = ["an input's size, {0}, is negative or too large", "node 'MatMul#0': a tensor of {0} elements is too large"]} {
  func.func @main(%x: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %c40 = arith.constant 40 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c56 = arith.constant 56 : index
    %0 = arith.constant 0 : i32
    %c64 = arith.constant 64 : index
    %1 = arith.constant 128 : i64
    %c9 = arith.constant 9 : index
    %c11 = arith.constant 11 : index
    %c8 = arith.constant 8 : index
    %2 = arith.constant 0 : i64
    %3 = arith.constant false loc("MatMul#0")
    %c48 = arith.constant 48 : index loc("MatMul#0")
    %c10 = arith.constant 10 : index loc("MatMul#0")
    %c-1 = arith.constant -1 : index
    %c281474976710655 = arith.constant 281474976710655 : index
    %c-10 = arith.constant -10 : index loc("MatMul#0")
    %4 = memref.view %workspace[%c64][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %1, %4[%c0] : memref<?xi64>
    scf.for %slot = %c9 to %c11 step %c1 {
      %5 = arith.muli %slot, %c8 : index
      %6 = memref.view %workspace[%5][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %2, %6[%c0] : memref<?xi64>
    }
    %7 = memref.view %workspace[%c40][%c1] : memref<?xi8> to memref<?xi64>
    %8 = memref.load %7[%c0] : memref<?xi64>
    %x.dim0 = arith.index_cast %8 : i64 to index
    %9 = arith.cmpi slt, %x.dim0, %c0 : index
    %10 = arith.muli %x.dim0, %c-1 : index
    %11 = arith.addi %10, %c281474976710655 : index
    %12 = arith.cmpi slt, %11, %c0 : index
    %13 = arith.ori %9, %12 : i1
    scf.if %13 {
      %14 = arith.index_cast %x.dim0 : index to i64
      %15 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %14, %15[%c0] : memref<?xi64>
      buffer.exit 2
    }
    %16 = arith.muli %x.dim0, %c-10 : index loc("MatMul#0")
    %17 = arith.addi %16, %c281474976710655 : index loc("MatMul#0")
    %18 = arith.cmpi slt, %17, %c0 : index loc("MatMul#0")
    scf.if %18 {
      %19 = arith.muli %x.dim0, %c10 : index loc("MatMul#0")
      %20 = arith.index_cast %19 : index to i64 loc("MatMul#0")
      %21 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("MatMul#0")
      memref.store %20, %21[%c0] : memref<?xi64> loc("MatMul#0")
      buffer.exit 3 loc("MatMul#0")
    } loc("MatMul#0")
    %22 = arith.muli %x.dim0, %c40 : index loc("MatMul#0")
    %23 = func.call @workspace.reserve(%c9, %22, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("MatMul#0")
    %24 = arith.cmpi slt, %23, %c0 : index loc("MatMul#0")
    scf.if %24 {
      buffer.exit 1 loc("MatMul#0")
    } loc("MatMul#0")
    %25 = arith.index_cast %23 : index to i64 loc("MatMul#0")
    %26 = memref.view %workspace[%c48][%c1] : memref<?xi8> to memref<?xi64> loc("MatMul#0")
    memref.store %25, %26[%c0] : memref<?xi64> loc("MatMul#0")
    %27 = arith.muli %x.dim0, %c10 : index loc("MatMul#0")
    %y = memref.view %workspace[%23][%27] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("MatMul#0")
    %28 = memref.get_global @w.packed : memref<144xf32> loc("MatMul#0")
    %w.packed = "memref.cast"(%28) : (memref<144xf32>) -> memref<?xf32> loc("MatMul#0")
    func.call @MatMul.0.dot(%x, %w.packed, %y, %x.dim0) : (memref<?xf32>, memref<?xf32>, memref<?xf32>, index) -> () loc("MatMul#0")
    %29 = arith.index_cast %x.dim0 : index to i64
    %30 = memref.view %workspace[%c56][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %29, %30[%c0] : memref<?xi64>
    func.return %0 : i32
  }
  "memref.global"() <{sym_name = "w.packed", type = memref<144xf32>, initial_value = #prim.dense_file<"loops.weights.npz", "4fae9693717e3600"> : tensor<144xf32>, sym_visibility = "private", constant}> : () -> ()
  func.func private @workspace.reserve(%slot: index, %bytes: index, %keep: i1, %workspace: memref<?xi8>) -> index {
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c63 = arith.constant 63 : index
    %c-64 = arith.constant -64 : index
    %c64 = arith.constant 64 : index
    %c-1 = arith.constant -1 : index
    %0 = arith.muli %slot, %c8 : index
    %1 = memref.view %workspace[%0][%c1] : memref<?xi8> to memref<?xi64>
    %2 = memref.load %1[%c0] : memref<?xi64>
    %offset = arith.index_cast %2 : i64 to index
    %3 = arith.addi %slot, %c1 : index
    %4 = arith.muli %3, %c8 : index
    %5 = memref.view %workspace[%4][%c1] : memref<?xi8> to memref<?xi64>
    %6 = memref.load %5[%c0] : memref<?xi64>
    %room = arith.index_cast %6 : i64 to index
    %7 = arith.cmpi sle, %bytes, %room : index
    %8 = scf.if %7 -> (index) {
      scf.yield %offset : index
    } else {
      %9 = arith.muli %room, %c2 : index
      %10 = arith.maxsi %bytes, %9 : index
      %11 = arith.addi %10, %c63 : index
      %size = arith.andi %11, %c-64 : index
      %12 = memref.view %workspace[%c64][%c1] : memref<?xi8> to memref<?xi64>
      %13 = memref.load %12[%c0] : memref<?xi64>
      %top = arith.index_cast %13 : i64 to index
      %14 = arith.addi %top, %size : index
      %15 = memref.view %workspace[%c0][%c1] : memref<?xi8> to memref<?xi64>
      %16 = memref.load %15[%c0] : memref<?xi64>
      %17 = arith.index_cast %16 : i64 to index
      %18 = arith.cmpi sle, %14, %17 : index
      %19 = scf.if %18 -> (index) {
        %20 = arith.select %keep, %room, %c0 : index
        scf.for %byte = %c0 to %20 step %c64 {
          %21 = arith.addi %offset, %byte : index
          %22 = vector.load %workspace[%21] : memref<?xi8>, vector<64xi8>
          %23 = arith.addi %top, %byte : index
          vector.store %22, %workspace[%23] : memref<?xi8>, vector<64xi8>
        }
        %24 = arith.addi %slot, %c1 : index
        %25 = arith.addi %top, %size : index
        %26 = arith.index_cast %top : index to i64
        %27 = arith.muli %slot, %c8 : index
        %28 = memref.view %workspace[%27][%c1] : memref<?xi8> to memref<?xi64>
        memref.store %26, %28[%c0] : memref<?xi64>
        %29 = arith.index_cast %size : index to i64
        %30 = arith.muli %24, %c8 : index
        %31 = memref.view %workspace[%30][%c1] : memref<?xi8> to memref<?xi64>
        memref.store %29, %31[%c0] : memref<?xi64>
        %32 = arith.index_cast %25 : index to i64
        %33 = memref.view %workspace[%c64][%c1] : memref<?xi8> to memref<?xi64>
        memref.store %32, %33[%c0] : memref<?xi64>
        scf.yield %top : index
      } else {
        %34 = arith.addi %top, %size : index
        %35 = arith.index_cast %34 : index to i64
        %36 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
        memref.store %35, %36[%c0] : memref<?xi64>
        scf.yield %c-1 : index
      }
      scf.yield %19 : index
    }
    func.return %8 : index
  }
  func.func private @MatMul.0.dot(%in0: memref<?xf32>, %in1: memref<?xf32>, %out2: memref<?xf32>, %size0: index) {
    %c4 = arith.constant 4 : index loc("MatMul#0")
    %c0 = arith.constant 0 : index loc("MatMul#0")
    %c1 = arith.constant 1 : index loc("MatMul#0")
    %c12 = arith.constant 12 : index loc("MatMul#0")
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32> loc("MatMul#0")
    %c8 = arith.constant 8 : index loc("MatMul#0")
    %c24 = arith.constant 24 : index loc("MatMul#0")
    %c36 = arith.constant 36 : index loc("MatMul#0")
    %c2 = arith.constant 2 : index loc("MatMul#0")
    %c10 = arith.constant 10 : index loc("MatMul#0")
    %c14 = arith.constant 14 : index loc("MatMul#0")
    %c18 = arith.constant 18 : index loc("MatMul#0")
    %c20 = arith.constant 20 : index loc("MatMul#0")
    %c28 = arith.constant 28 : index loc("MatMul#0")
    %c30 = arith.constant 30 : index loc("MatMul#0")
    %c34 = arith.constant 34 : index loc("MatMul#0")
    %c38 = arith.constant 38 : index loc("MatMul#0")
    %c6 = arith.constant 6 : index loc("MatMul#0")
    %c16 = arith.constant 16 : index loc("MatMul#0")
    %c48 = arith.constant 48 : index loc("MatMul#0")
    %c40 = arith.constant 40 : index loc("MatMul#0")
    %1 = arith.floordivsi %size0, %c4 : index loc("MatMul#0")
    scf.for %i0 = %c0 to %1 step %c1 {
      %2 = arith.muli %i0, %c48 : index loc("MatMul#0")
      %3 = buffer.advance %in0 by %2 : memref<?xf32> loc("MatMul#0")
      %4 = arith.muli %i0, %c40 : index loc("MatMul#0")
      %5 = buffer.advance %out2 by %4 : memref<?xf32> loc("MatMul#0")
      %y, %y_1, %y_2, %y_3, %y_4, %y_5, %y_6, %y_7, %y_8, %y_9, %y_10, %y_11 = scf.for %k0 = %c0 to %c12 step %c1 iter_args(%6 = %0, %7 = %0, %8 = %0, %9 = %0, %10 = %0, %11 = %0, %12 = %0, %13 = %0, %14 = %0, %15 = %0, %16 = %0, %17 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
        %18 = buffer.advance %3 by %k0 : memref<?xf32> loc("MatMul#0")
        %19 = arith.muli %k0, %c12 : index loc("MatMul#0")
        %20 = buffer.advance %in1 by %19 : memref<?xf32> loc("MatMul#0")
        %21 = memref.load %18[%c0] : memref<?xf32> loc("MatMul#0")
        %22 = vector.broadcast %21 : f32 to vector<4xf32> loc("MatMul#0")
        %23 = vector.load %20[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum = vector.fma %22, %23, %6 : vector<4xf32> loc("MatMul#0")
        %24 = vector.load %20[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_1 = vector.fma %22, %24, %7 : vector<4xf32> loc("MatMul#0")
        %25 = vector.load %20[%c8] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_2 = vector.fma %22, %25, %8 : vector<4xf32> loc("MatMul#0")
        %26 = memref.load %18[%c12] : memref<?xf32> loc("MatMul#0")
        %27 = vector.broadcast %26 : f32 to vector<4xf32> loc("MatMul#0")
        %sum_3 = vector.fma %27, %23, %9 : vector<4xf32> loc("MatMul#0")
        %sum_4 = vector.fma %27, %24, %10 : vector<4xf32> loc("MatMul#0")
        %sum_5 = vector.fma %27, %25, %11 : vector<4xf32> loc("MatMul#0")
        %28 = memref.load %18[%c24] : memref<?xf32> loc("MatMul#0")
        %29 = vector.broadcast %28 : f32 to vector<4xf32> loc("MatMul#0")
        %sum_6 = vector.fma %29, %23, %12 : vector<4xf32> loc("MatMul#0")
        %sum_7 = vector.fma %29, %24, %13 : vector<4xf32> loc("MatMul#0")
        %sum_8 = vector.fma %29, %25, %14 : vector<4xf32> loc("MatMul#0")
        %30 = memref.load %18[%c36] : memref<?xf32> loc("MatMul#0")
        %31 = vector.broadcast %30 : f32 to vector<4xf32> loc("MatMul#0")
        %sum_9 = vector.fma %31, %23, %15 : vector<4xf32> loc("MatMul#0")
        %sum_10 = vector.fma %31, %24, %16 : vector<4xf32> loc("MatMul#0")
        %sum_11 = vector.fma %31, %25, %17 : vector<4xf32> loc("MatMul#0")
        scf.yield %sum, %sum_1, %sum_2, %sum_3, %sum_4, %sum_5, %sum_6, %sum_7, %sum_8, %sum_9, %sum_10, %sum_11 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
      vector.store %y, %5[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_1, %5[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %32 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %5[%c8], %32, %y_2 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
      vector.store %y_3, %5[%c10] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_4, %5[%c14] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %33 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %5[%c18], %33, %y_5 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
      vector.store %y_6, %5[%c20] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_7, %5[%c24] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %34 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %5[%c28], %34, %y_8 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
      vector.store %y_9, %5[%c30] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_10, %5[%c34] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %35 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %5[%c38], %35, %y_11 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
    } loc("MatMul#0")
    %36 = arith.floordivsi %size0, %c2 : index loc("MatMul#0")
    %37 = arith.muli %1, %c2 : index loc("MatMul#0")
    scf.for %i0_1 = %37 to %36 step %c1 {
      %38 = arith.muli %i0_1, %c24 : index loc("MatMul#0")
      %39 = buffer.advance %in0 by %38 : memref<?xf32> loc("MatMul#0")
      %40 = arith.muli %i0_1, %c20 : index loc("MatMul#0")
      %41 = buffer.advance %out2 by %40 : memref<?xf32> loc("MatMul#0")
      %y_12, %y_13, %y_14, %y_15, %y_16, %y_17 = scf.for %k0_1 = %c0 to %c12 step %c1 iter_args(%42 = %0, %43 = %0, %44 = %0, %45 = %0, %46 = %0, %47 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
        %48 = buffer.advance %39 by %k0_1 : memref<?xf32> loc("MatMul#0")
        %49 = arith.muli %k0_1, %c12 : index loc("MatMul#0")
        %50 = buffer.advance %in1 by %49 : memref<?xf32> loc("MatMul#0")
        %51 = memref.load %48[%c0] : memref<?xf32> loc("MatMul#0")
        %52 = vector.broadcast %51 : f32 to vector<4xf32> loc("MatMul#0")
        %53 = vector.load %50[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_12 = vector.fma %52, %53, %42 : vector<4xf32> loc("MatMul#0")
        %54 = memref.load %48[%c12] : memref<?xf32> loc("MatMul#0")
        %55 = vector.broadcast %54 : f32 to vector<4xf32> loc("MatMul#0")
        %sum_13 = vector.fma %55, %53, %45 : vector<4xf32> loc("MatMul#0")
        %56 = vector.load %50[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_14 = vector.fma %52, %56, %43 : vector<4xf32> loc("MatMul#0")
        %sum_15 = vector.fma %55, %56, %46 : vector<4xf32> loc("MatMul#0")
        %57 = vector.load %50[%c8] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_16 = vector.fma %52, %57, %44 : vector<4xf32> loc("MatMul#0")
        %sum_17 = vector.fma %55, %57, %47 : vector<4xf32> loc("MatMul#0")
        scf.yield %sum_12, %sum_14, %sum_16, %sum_13, %sum_15, %sum_17 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
      vector.store %y_12, %41[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_13, %41[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %58 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %41[%c8], %58, %y_14 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
      vector.store %y_15, %41[%c10] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_16, %41[%c14] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %59 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %41[%c18], %59, %y_17 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
    } loc("MatMul#0")
    %60 = arith.muli %36, %c2 : index loc("MatMul#0")
    scf.for %i0_2 = %60 to %size0 step %c1 {
      %61 = arith.muli %i0_2, %c12 : index loc("MatMul#0")
      %62 = buffer.advance %in0 by %61 : memref<?xf32> loc("MatMul#0")
      %63 = arith.muli %i0_2, %c10 : index loc("MatMul#0")
      %64 = buffer.advance %out2 by %63 : memref<?xf32> loc("MatMul#0")
      %65, %66, %67, %68, %69, %70 = scf.for %k0_2 = %c0 to %c6 step %c1 iter_args(%71 = %0, %72 = %0, %73 = %0, %74 = %0, %75 = %0, %76 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
        %77 = arith.muli %k0_2, %c2 : index loc("MatMul#0")
        %78 = buffer.advance %62 by %77 : memref<?xf32> loc("MatMul#0")
        %79 = arith.muli %k0_2, %c24 : index loc("MatMul#0")
        %80 = buffer.advance %in1 by %79 : memref<?xf32> loc("MatMul#0")
        %81 = memref.load %78[%c0] : memref<?xf32> loc("MatMul#0")
        %82 = vector.broadcast %81 : f32 to vector<4xf32> loc("MatMul#0")
        %83 = vector.load %80[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_18 = vector.fma %82, %83, %71 : vector<4xf32> loc("MatMul#0")
        %84 = vector.load %80[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_19 = vector.fma %82, %84, %72 : vector<4xf32> loc("MatMul#0")
        %85 = vector.load %80[%c8] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_20 = vector.fma %82, %85, %73 : vector<4xf32> loc("MatMul#0")
        %86 = memref.load %78[%c1] : memref<?xf32> loc("MatMul#0")
        %87 = vector.broadcast %86 : f32 to vector<4xf32> loc("MatMul#0")
        %88 = vector.load %80[%c12] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_21 = vector.fma %87, %88, %74 : vector<4xf32> loc("MatMul#0")
        %89 = vector.load %80[%c16] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_22 = vector.fma %87, %89, %75 : vector<4xf32> loc("MatMul#0")
        %90 = vector.load %80[%c20] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        %sum_23 = vector.fma %87, %90, %76 : vector<4xf32> loc("MatMul#0")
        scf.yield %sum_18, %sum_19, %sum_20, %sum_21, %sum_22, %sum_23 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
      %y_18 = arith.addf %65, %68 : vector<4xf32> loc("MatMul#0")
      %y_19 = arith.addf %66, %69 : vector<4xf32> loc("MatMul#0")
      %y_20 = arith.addf %67, %70 : vector<4xf32> loc("MatMul#0")
      vector.store %y_18, %64[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      vector.store %y_19, %64[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      %91 = vector.create_mask %c2 : vector<4xi1> loc("MatMul#0")
      vector.maskedstore %64[%c8], %91, %y_20 : memref<?xf32>, vector<4xi1>, vector<4xf32> loc("MatMul#0")
    } loc("MatMul#0")
    func.return loc("MatMul#0")
  } loc("MatMul#0")
}
