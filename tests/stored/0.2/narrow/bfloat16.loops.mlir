builtin.module attributes {rnnc.input_names = ["x"], rnnc.output_names = ["y"], rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<?x128xf32>) -> tensor<?x128xf32>, rnnc.workspace_bytes = 128 : i64, rnnc.failures = ["an input's size, {0}, is negative or too large", "node 'MatMul#0': a tensor of {0} elements is too large"]} {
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
    %c512 = arith.constant 512 : index loc("MatMul#0")
    %3 = arith.constant false loc("MatMul#0")
    %c48 = arith.constant 48 : index loc("MatMul#0")
    %c128 = arith.constant 128 : index loc("MatMul#0")
    %c-1 = arith.constant -1 : index
    %c281474976710655 = arith.constant 281474976710655 : index
    %c-128 = arith.constant -128 : index loc("MatMul#0")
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
    %16 = arith.muli %x.dim0, %c-128 : index loc("MatMul#0")
    %17 = arith.addi %16, %c281474976710655 : index loc("MatMul#0")
    %18 = arith.cmpi slt, %17, %c0 : index loc("MatMul#0")
    scf.if %18 {
      %19 = arith.muli %x.dim0, %c128 : index loc("MatMul#0")
      %20 = arith.index_cast %19 : index to i64 loc("MatMul#0")
      %21 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("MatMul#0")
      memref.store %20, %21[%c0] : memref<?xi64> loc("MatMul#0")
      buffer.exit 3 loc("MatMul#0")
    } loc("MatMul#0")
    %22 = arith.muli %x.dim0, %c512 : index loc("MatMul#0")
    %23 = func.call @workspace.reserve(%c9, %22, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("MatMul#0")
    %24 = arith.cmpi slt, %23, %c0 : index loc("MatMul#0")
    scf.if %24 {
      buffer.exit 1 loc("MatMul#0")
    } loc("MatMul#0")
    %25 = arith.index_cast %23 : index to i64 loc("MatMul#0")
    %26 = memref.view %workspace[%c48][%c1] : memref<?xi8> to memref<?xi64> loc("MatMul#0")
    memref.store %25, %26[%c0] : memref<?xi64> loc("MatMul#0")
    %27 = arith.muli %x.dim0, %c128 : index loc("MatMul#0")
    %y = memref.view %workspace[%23][%27] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("MatMul#0")
    %28 = memref.get_global @MatMul.0.packed : memref<16384xbf16> loc("MatMul#0")
    %MatMul.0.packed = "memref.cast"(%28) : (memref<16384xbf16>) -> memref<?xbf16> loc("MatMul#0")
    func.call @MatMul.0.dot(%x, %MatMul.0.packed, %y, %x.dim0) : (memref<?xf32>, memref<?xbf16>, memref<?xf32>, index) -> () loc("MatMul#0")
    %29 = arith.index_cast %x.dim0 : index to i64
    %30 = memref.view %workspace[%c56][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %29, %30[%c0] : memref<?xi64>
    func.return %0 : i32
  }
  "memref.global"() <{sym_name = "MatMul.0.packed", type = memref<16384xbf16>, initial_value = #prim.dense_file<"bfloat16.loops.weights.npz", "2866c0f53cc177cb"> : tensor<16384xbf16>, sym_visibility = "private", constant}> : () -> ()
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
  func.func private @MatMul.0.dot(%in0: memref<?xf32>, %in1: memref<?xbf16>, %out2: memref<?xf32>, %size0: index) {
    %c6 = arith.constant 6 : index loc("MatMul#0")
    %c0 = arith.constant 0 : index loc("MatMul#0")
    %c1 = arith.constant 1 : index loc("MatMul#0")
    %c16 = arith.constant 16 : index loc("MatMul#0")
    %c128 = arith.constant 128 : index loc("MatMul#0")
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32> loc("MatMul#0")
    %c4 = arith.constant 4 : index loc("MatMul#0")
    %c256 = arith.constant 256 : index loc("MatMul#0")
    %c384 = arith.constant 384 : index loc("MatMul#0")
    %c512 = arith.constant 512 : index loc("MatMul#0")
    %c640 = arith.constant 640 : index loc("MatMul#0")
    %c132 = arith.constant 132 : index loc("MatMul#0")
    %c260 = arith.constant 260 : index loc("MatMul#0")
    %c388 = arith.constant 388 : index loc("MatMul#0")
    %c516 = arith.constant 516 : index loc("MatMul#0")
    %c644 = arith.constant 644 : index loc("MatMul#0")
    %c3 = arith.constant 3 : index loc("MatMul#0")
    %c2 = arith.constant 2 : index loc("MatMul#0")
    %c32 = arith.constant 32 : index loc("MatMul#0")
    %c8 = arith.constant 8 : index loc("MatMul#0")
    %c12 = arith.constant 12 : index loc("MatMul#0")
    %c20 = arith.constant 20 : index loc("MatMul#0")
    %c24 = arith.constant 24 : index loc("MatMul#0")
    %c28 = arith.constant 28 : index loc("MatMul#0")
    %c768 = arith.constant 768 : index loc("MatMul#0")
    %c1024 = arith.constant 1024 : index loc("MatMul#0")
    %1 = arith.floordivsi %size0, %c6 : index loc("MatMul#0")
    scf.for %i0 = %c0 to %1 step %c1 {
      scf.for %i1 = %c0 to %c16 step %c1 {
        %2 = arith.muli %i0, %c768 : index loc("MatMul#0")
        %3 = buffer.advance %in0 by %2 : memref<?xf32> loc("MatMul#0")
        %4 = arith.muli %i1, %c1024 : index loc("MatMul#0")
        %5 = buffer.advance %in1 by %4 : memref<?xbf16> loc("MatMul#0")
        %6 = arith.muli %i0, %c768 : index loc("MatMul#0")
        %7 = arith.muli %i1, %c8 : index loc("MatMul#0")
        %8 = arith.addi %6, %7 : index loc("MatMul#0")
        %9 = buffer.advance %out2 by %8 : memref<?xf32> loc("MatMul#0")
        %y, %y_1, %y_2, %y_3, %y_4, %y_5, %y_6, %y_7, %y_8, %y_9, %y_10, %y_11 = scf.for %k0 = %c0 to %c128 step %c1 iter_args(%10 = %0, %11 = %0, %12 = %0, %13 = %0, %14 = %0, %15 = %0, %16 = %0, %17 = %0, %18 = %0, %19 = %0, %20 = %0, %21 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
          %22 = buffer.advance %3 by %k0 : memref<?xf32> loc("MatMul#0")
          %23 = arith.muli %k0, %c8 : index loc("MatMul#0")
          %24 = buffer.advance %5 by %23 : memref<?xbf16> loc("MatMul#0")
          %25 = memref.load %22[%c0] : memref<?xf32> loc("MatMul#0")
          %26 = vector.broadcast %25 : f32 to vector<4xf32> loc("MatMul#0")
          %27 = vector.load %24[%c0] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %28 = arith.extf %27 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum = vector.fma %26, %28, %10 : vector<4xf32> loc("MatMul#0")
          %29 = vector.load %24[%c4] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %30 = arith.extf %29 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_1 = vector.fma %26, %30, %11 : vector<4xf32> loc("MatMul#0")
          %31 = memref.load %22[%c128] : memref<?xf32> loc("MatMul#0")
          %32 = vector.broadcast %31 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_2 = vector.fma %32, %28, %12 : vector<4xf32> loc("MatMul#0")
          %sum_3 = vector.fma %32, %30, %13 : vector<4xf32> loc("MatMul#0")
          %33 = memref.load %22[%c256] : memref<?xf32> loc("MatMul#0")
          %34 = vector.broadcast %33 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_4 = vector.fma %34, %28, %14 : vector<4xf32> loc("MatMul#0")
          %sum_5 = vector.fma %34, %30, %15 : vector<4xf32> loc("MatMul#0")
          %35 = memref.load %22[%c384] : memref<?xf32> loc("MatMul#0")
          %36 = vector.broadcast %35 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_6 = vector.fma %36, %28, %16 : vector<4xf32> loc("MatMul#0")
          %sum_7 = vector.fma %36, %30, %17 : vector<4xf32> loc("MatMul#0")
          %37 = memref.load %22[%c512] : memref<?xf32> loc("MatMul#0")
          %38 = vector.broadcast %37 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_8 = vector.fma %38, %28, %18 : vector<4xf32> loc("MatMul#0")
          %sum_9 = vector.fma %38, %30, %19 : vector<4xf32> loc("MatMul#0")
          %39 = memref.load %22[%c640] : memref<?xf32> loc("MatMul#0")
          %40 = vector.broadcast %39 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_10 = vector.fma %40, %28, %20 : vector<4xf32> loc("MatMul#0")
          %sum_11 = vector.fma %40, %30, %21 : vector<4xf32> loc("MatMul#0")
          scf.yield %sum, %sum_1, %sum_2, %sum_3, %sum_4, %sum_5, %sum_6, %sum_7, %sum_8, %sum_9, %sum_10, %sum_11 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
        } loc("MatMul#0")
        vector.store %y, %9[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_1, %9[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_2, %9[%c128] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_3, %9[%c132] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_4, %9[%c256] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_5, %9[%c260] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_6, %9[%c384] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_7, %9[%c388] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_8, %9[%c512] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_9, %9[%c516] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_10, %9[%c640] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_11, %9[%c644] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
    } loc("MatMul#0")
    %41 = arith.floordivsi %size0, %c3 : index loc("MatMul#0")
    %42 = arith.muli %1, %c2 : index loc("MatMul#0")
    scf.for %i0_1 = %42 to %41 step %c1 {
      scf.for %i1_1 = %c0 to %c16 step %c1 {
        %43 = arith.muli %i0_1, %c384 : index loc("MatMul#0")
        %44 = buffer.advance %in0 by %43 : memref<?xf32> loc("MatMul#0")
        %45 = arith.muli %i1_1, %c1024 : index loc("MatMul#0")
        %46 = buffer.advance %in1 by %45 : memref<?xbf16> loc("MatMul#0")
        %47 = arith.muli %i0_1, %c384 : index loc("MatMul#0")
        %48 = arith.muli %i1_1, %c8 : index loc("MatMul#0")
        %49 = arith.addi %47, %48 : index loc("MatMul#0")
        %50 = buffer.advance %out2 by %49 : memref<?xf32> loc("MatMul#0")
        %y_12, %y_13, %y_14, %y_15, %y_16, %y_17 = scf.for %k0_1 = %c0 to %c128 step %c1 iter_args(%51 = %0, %52 = %0, %53 = %0, %54 = %0, %55 = %0, %56 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
          %57 = buffer.advance %44 by %k0_1 : memref<?xf32> loc("MatMul#0")
          %58 = arith.muli %k0_1, %c8 : index loc("MatMul#0")
          %59 = buffer.advance %46 by %58 : memref<?xbf16> loc("MatMul#0")
          %60 = memref.load %57[%c0] : memref<?xf32> loc("MatMul#0")
          %61 = vector.broadcast %60 : f32 to vector<4xf32> loc("MatMul#0")
          %62 = vector.load %59[%c0] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %63 = arith.extf %62 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_12 = vector.fma %61, %63, %51 : vector<4xf32> loc("MatMul#0")
          %64 = vector.load %59[%c4] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %65 = arith.extf %64 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_13 = vector.fma %61, %65, %52 : vector<4xf32> loc("MatMul#0")
          %66 = memref.load %57[%c128] : memref<?xf32> loc("MatMul#0")
          %67 = vector.broadcast %66 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_14 = vector.fma %67, %63, %53 : vector<4xf32> loc("MatMul#0")
          %sum_15 = vector.fma %67, %65, %54 : vector<4xf32> loc("MatMul#0")
          %68 = memref.load %57[%c256] : memref<?xf32> loc("MatMul#0")
          %69 = vector.broadcast %68 : f32 to vector<4xf32> loc("MatMul#0")
          %sum_16 = vector.fma %69, %63, %55 : vector<4xf32> loc("MatMul#0")
          %sum_17 = vector.fma %69, %65, %56 : vector<4xf32> loc("MatMul#0")
          scf.yield %sum_12, %sum_13, %sum_14, %sum_15, %sum_16, %sum_17 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
        } loc("MatMul#0")
        vector.store %y_12, %50[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_13, %50[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_14, %50[%c128] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_15, %50[%c132] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_16, %50[%c256] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_17, %50[%c260] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
    } loc("MatMul#0")
    %70 = arith.muli %41, %c3 : index loc("MatMul#0")
    scf.for %i0_2 = %70 to %size0 step %c1 {
      scf.for %i1_2 = %c0 to %c16 step %c1 {
        %71 = arith.muli %i0_2, %c128 : index loc("MatMul#0")
        %72 = buffer.advance %in0 by %71 : memref<?xf32> loc("MatMul#0")
        %73 = arith.muli %i1_2, %c1024 : index loc("MatMul#0")
        %74 = buffer.advance %in1 by %73 : memref<?xbf16> loc("MatMul#0")
        %75 = arith.muli %i0_2, %c128 : index loc("MatMul#0")
        %76 = arith.muli %i1_2, %c8 : index loc("MatMul#0")
        %77 = arith.addi %75, %76 : index loc("MatMul#0")
        %78 = buffer.advance %out2 by %77 : memref<?xf32> loc("MatMul#0")
        %79, %80, %81, %82, %83, %84, %85, %86 = scf.for %k0_2 = %c0 to %c32 step %c1 iter_args(%87 = %0, %88 = %0, %89 = %0, %90 = %0, %91 = %0, %92 = %0, %93 = %0, %94 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
          %95 = arith.muli %k0_2, %c4 : index loc("MatMul#0")
          %96 = buffer.advance %72 by %95 : memref<?xf32> loc("MatMul#0")
          %97 = arith.muli %k0_2, %c32 : index loc("MatMul#0")
          %98 = buffer.advance %74 by %97 : memref<?xbf16> loc("MatMul#0")
          %99 = memref.load %96[%c0] : memref<?xf32> loc("MatMul#0")
          %100 = vector.broadcast %99 : f32 to vector<4xf32> loc("MatMul#0")
          %101 = vector.load %98[%c0] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %102 = arith.extf %101 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_18 = vector.fma %100, %102, %87 : vector<4xf32> loc("MatMul#0")
          %103 = vector.load %98[%c4] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %104 = arith.extf %103 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_19 = vector.fma %100, %104, %88 : vector<4xf32> loc("MatMul#0")
          %105 = memref.load %96[%c1] : memref<?xf32> loc("MatMul#0")
          %106 = vector.broadcast %105 : f32 to vector<4xf32> loc("MatMul#0")
          %107 = vector.load %98[%c8] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %108 = arith.extf %107 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_20 = vector.fma %106, %108, %89 : vector<4xf32> loc("MatMul#0")
          %109 = vector.load %98[%c12] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %110 = arith.extf %109 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_21 = vector.fma %106, %110, %90 : vector<4xf32> loc("MatMul#0")
          %111 = memref.load %96[%c2] : memref<?xf32> loc("MatMul#0")
          %112 = vector.broadcast %111 : f32 to vector<4xf32> loc("MatMul#0")
          %113 = vector.load %98[%c16] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %114 = arith.extf %113 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_22 = vector.fma %112, %114, %91 : vector<4xf32> loc("MatMul#0")
          %115 = vector.load %98[%c20] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %116 = arith.extf %115 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_23 = vector.fma %112, %116, %92 : vector<4xf32> loc("MatMul#0")
          %117 = memref.load %96[%c3] : memref<?xf32> loc("MatMul#0")
          %118 = vector.broadcast %117 : f32 to vector<4xf32> loc("MatMul#0")
          %119 = vector.load %98[%c24] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %120 = arith.extf %119 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_24 = vector.fma %118, %120, %93 : vector<4xf32> loc("MatMul#0")
          %121 = vector.load %98[%c28] : memref<?xbf16>, vector<4xbf16> loc("MatMul#0")
          %122 = arith.extf %121 : vector<4xbf16> to vector<4xf32> loc("MatMul#0")
          %sum_25 = vector.fma %118, %122, %94 : vector<4xf32> loc("MatMul#0")
          scf.yield %sum_18, %sum_19, %sum_20, %sum_21, %sum_22, %sum_23, %sum_24, %sum_25 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("MatMul#0")
        } loc("MatMul#0")
        %123 = arith.addf %79, %81 : vector<4xf32> loc("MatMul#0")
        %124 = arith.addf %123, %83 : vector<4xf32> loc("MatMul#0")
        %y_18 = arith.addf %124, %85 : vector<4xf32> loc("MatMul#0")
        %125 = arith.addf %80, %82 : vector<4xf32> loc("MatMul#0")
        %126 = arith.addf %125, %84 : vector<4xf32> loc("MatMul#0")
        %y_19 = arith.addf %126, %86 : vector<4xf32> loc("MatMul#0")
        vector.store %y_18, %78[%c0] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
        vector.store %y_19, %78[%c4] : memref<?xf32>, vector<4xf32> loc("MatMul#0")
      } loc("MatMul#0")
    } loc("MatMul#0")
    func.return loc("MatMul#0")
  } loc("MatMul#0")
}
