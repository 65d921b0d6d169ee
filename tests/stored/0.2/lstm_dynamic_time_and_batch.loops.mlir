builtin.module attributes {rnnc.input_names = ["X", "initial_h", "initial_c"], rnnc.output_names = ["Y", "Y_h", "Y_c"], rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<?x?x4xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>) -> (tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>), rnnc.workspace_bytes = 384 : i64, rnnc.failures = ["an input's size, {0}, is negative or too large", "node 'LSTM#0': initial_c has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': initial_h has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': a size is too large, and overflows", "node 'LSTM#0': a tensor of {0} elements is too large"]} {
  func.func @main(%X: memref<?xf32>, %initial_h: memref<?xf32>, %initial_c: memref<?xf32>, %workspace: memref<?xi8>) -> i32 {
    %c40 = arith.constant 40 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c48 = arith.constant 48 : index
    %c56 = arith.constant 56 : index
    %c64 = arith.constant 64 : index
    %c80 = arith.constant 80 : index
    %c88 = arith.constant 88 : index
    %c104 = arith.constant 104 : index
    %c120 = arith.constant 120 : index
    %0 = arith.constant 0 : i32
    %c128 = arith.constant 128 : index
    %1 = arith.constant 384 : i64
    %c17 = arith.constant 17 : index
    %c27 = arith.constant 27 : index
    %c8 = arith.constant 8 : index
    %2 = arith.constant 0 : i64
    %3 = arith.constant false loc("LSTM#0")
    %c12 = arith.constant 12 : index loc("LSTM#0")
    %c19 = arith.constant 19 : index loc("LSTM#0")
    %c24 = arith.constant 24 : index loc("LSTM#0")
    %c21 = arith.constant 21 : index loc("LSTM#0")
    %c6 = arith.constant 6 : index loc("LSTM#0")
    %c23 = arith.constant 23 : index loc("LSTM#0")
    %c25 = arith.constant 25 : index loc("LSTM#0")
    %c72 = arith.constant 72 : index loc("LSTM#0")
    %c256 = arith.constant 256 : index loc("LSTM#0")
    %c320 = arith.constant 320 : index loc("LSTM#0")
    %c96 = arith.constant 96 : index loc("LSTM#0")
    %c112 = arith.constant 112 : index loc("LSTM#0")
    %c-1 = arith.constant -1 : index
    %c281474976710655 = arith.constant 281474976710655 : index
    %c16 = arith.constant 16 : index loc("LSTM#0")
    %4 = arith.constant -1.200000e+01 : f64 loc("LSTM#0")
    %5 = arith.constant 5.1922968585348276e+33 : f64 loc("LSTM#0")
    %c-12 = arith.constant -12 : index loc("LSTM#0")
    %c-6 = arith.constant -6 : index loc("LSTM#0")
    %6 = arith.constant -6.000000e+00 : f64 loc("LSTM#0")
    %c4 = arith.constant 4 : index loc("LSTM#0")
    %c3 = arith.constant 3 : index loc("LSTM#0")
    %c9 = arith.constant 9 : index loc("LSTM#0")
    %7 = memref.view %workspace[%c128][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %1, %7[%c0] : memref<?xi64>
    scf.for %slot = %c17 to %c27 step %c1 {
      %8 = arith.muli %slot, %c8 : index
      %9 = memref.view %workspace[%8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %2, %9[%c0] : memref<?xi64>
    }
    %10 = memref.view %workspace[%c40][%c1] : memref<?xi8> to memref<?xi64>
    %11 = memref.load %10[%c0] : memref<?xi64>
    %X.dim0 = arith.index_cast %11 : i64 to index
    %12 = arith.cmpi slt, %X.dim0, %c0 : index
    %13 = arith.muli %X.dim0, %c-1 : index
    %14 = arith.addi %13, %c281474976710655 : index
    %15 = arith.cmpi slt, %14, %c0 : index
    %16 = arith.ori %12, %15 : i1
    scf.if %16 {
      %17 = arith.index_cast %X.dim0 : index to i64
      %18 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %17, %18[%c0] : memref<?xi64>
      buffer.exit 2
    }
    %19 = memref.view %workspace[%c48][%c1] : memref<?xi8> to memref<?xi64>
    %20 = memref.load %19[%c0] : memref<?xi64>
    %X.dim1 = arith.index_cast %20 : i64 to index
    %21 = arith.cmpi slt, %X.dim1, %c0 : index
    %22 = arith.muli %X.dim1, %c-1 : index
    %23 = arith.addi %22, %c281474976710655 : index
    %24 = arith.cmpi slt, %23, %c0 : index
    %25 = arith.ori %21, %24 : i1
    scf.if %25 {
      %26 = arith.index_cast %X.dim1 : index to i64
      %27 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %26, %27[%c0] : memref<?xi64>
      buffer.exit 2
    }
    %28 = memref.view %workspace[%c56][%c1] : memref<?xi8> to memref<?xi64>
    %29 = memref.load %28[%c0] : memref<?xi64>
    %initial_h.dim1 = arith.index_cast %29 : i64 to index
    %30 = arith.cmpi slt, %initial_h.dim1, %c0 : index
    %31 = arith.muli %initial_h.dim1, %c-1 : index
    %32 = arith.addi %31, %c281474976710655 : index
    %33 = arith.cmpi slt, %32, %c0 : index
    %34 = arith.ori %30, %33 : i1
    scf.if %34 {
      %35 = arith.index_cast %initial_h.dim1 : index to i64
      %36 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %35, %36[%c0] : memref<?xi64>
      buffer.exit 2
    }
    %37 = memref.view %workspace[%c64][%c1] : memref<?xi8> to memref<?xi64>
    %38 = memref.load %37[%c0] : memref<?xi64>
    %initial_c.dim1 = arith.index_cast %38 : i64 to index
    %39 = arith.cmpi slt, %initial_c.dim1, %c0 : index
    %40 = arith.muli %initial_c.dim1, %c-1 : index
    %41 = arith.addi %40, %c281474976710655 : index
    %42 = arith.cmpi slt, %41, %c0 : index
    %43 = arith.ori %39, %42 : i1
    scf.if %43 {
      %44 = arith.index_cast %initial_c.dim1 : index to i64
      %45 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64>
      memref.store %44, %45[%c0] : memref<?xi64>
      buffer.exit 2
    }
    %46 = arith.muli %X.dim1, %c-1 : index loc("LSTM#0")
    %47 = arith.addi %46, %initial_c.dim1 : index loc("LSTM#0")
    %48 = arith.cmpi slt, %47, %c0 : index loc("LSTM#0")
    %49 = arith.subi %X.dim1, %initial_c.dim1 : index loc("LSTM#0")
    %50 = arith.cmpi slt, %49, %c0 : index loc("LSTM#0")
    %51 = arith.ori %48, %50 : i1 loc("LSTM#0")
    scf.if %51 {
      %52 = arith.index_cast %initial_c.dim1 : index to i64 loc("LSTM#0")
      %53 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %52, %53[%c0] : memref<?xi64> loc("LSTM#0")
      %54 = arith.index_cast %X.dim1 : index to i64 loc("LSTM#0")
      %55 = memref.view %workspace[%c16][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %54, %55[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 3 loc("LSTM#0")
    } loc("LSTM#0")
    %56 = arith.muli %X.dim1, %c-1 : index loc("LSTM#0")
    %57 = arith.addi %56, %initial_h.dim1 : index loc("LSTM#0")
    %58 = arith.cmpi slt, %57, %c0 : index loc("LSTM#0")
    %59 = arith.subi %X.dim1, %initial_h.dim1 : index loc("LSTM#0")
    %60 = arith.cmpi slt, %59, %c0 : index loc("LSTM#0")
    %61 = arith.ori %58, %60 : i1 loc("LSTM#0")
    scf.if %61 {
      %62 = arith.index_cast %initial_h.dim1 : index to i64 loc("LSTM#0")
      %63 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %62, %63[%c0] : memref<?xi64> loc("LSTM#0")
      %64 = arith.index_cast %X.dim1 : index to i64 loc("LSTM#0")
      %65 = memref.view %workspace[%c16][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %64, %65[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 4 loc("LSTM#0")
    } loc("LSTM#0")
    %66 = memref.get_global @LSTM.0.1 : memref<12xf32> loc("LSTM#0")
    %LSTM.0.1 = "memref.cast"(%66) : (memref<12xf32>) -> memref<?xf32> loc("LSTM#0")
    %67 = memref.get_global @LSTM.0.3 : memref<12xf32> loc("LSTM#0")
    %LSTM.0.3 = "memref.cast"(%67) : (memref<12xf32>) -> memref<?xf32> loc("LSTM#0")
    %68 = arith.index_cast %X.dim0 : index to i64 loc("LSTM#0")
    %69 = arith.sitofp %68 : i64 to f64 loc("LSTM#0")
    %70 = arith.mulf %4, %69 : f64 loc("LSTM#0")
    %71 = arith.index_cast %X.dim1 : index to i64 loc("LSTM#0")
    %72 = arith.sitofp %71 : i64 to f64 loc("LSTM#0")
    %73 = arith.mulf %70, %72 : f64 loc("LSTM#0")
    %74 = arith.mulf %73, %73 : f64 loc("LSTM#0")
    %75 = arith.cmpf oge, %74, %5 : f64 loc("LSTM#0")
    scf.if %75 {
      buffer.exit 5 loc("LSTM#0")
    } loc("LSTM#0")
    %76 = arith.muli %X.dim0, %c-12 : index loc("LSTM#0")
    %77 = arith.muli %76, %X.dim1 : index loc("LSTM#0")
    %78 = arith.addi %77, %c281474976710655 : index loc("LSTM#0")
    %79 = arith.cmpi slt, %78, %c0 : index loc("LSTM#0")
    scf.if %79 {
      %80 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %81 = arith.muli %80, %X.dim1 : index loc("LSTM#0")
      %82 = arith.index_cast %81 : index to i64 loc("LSTM#0")
      %83 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %82, %83[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %84 = arith.muli %X.dim0, %c48 : index loc("LSTM#0")
    %85 = arith.muli %84, %X.dim1 : index loc("LSTM#0")
    %86 = func.call @workspace.reserve(%c17, %85, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %87 = arith.cmpi slt, %86, %c0 : index loc("LSTM#0")
    scf.if %87 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %88 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
    %89 = arith.muli %88, %X.dim1 : index loc("LSTM#0")
    %90 = memref.view %workspace[%86][%89] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    %91 = arith.index_cast %X.dim0 : index to i64 loc("LSTM#0")
    %92 = arith.sitofp %91 : i64 to f64 loc("LSTM#0")
    %93 = arith.mulf %4, %92 : f64 loc("LSTM#0")
    %94 = arith.index_cast %X.dim1 : index to i64 loc("LSTM#0")
    %95 = arith.sitofp %94 : i64 to f64 loc("LSTM#0")
    %96 = arith.mulf %93, %95 : f64 loc("LSTM#0")
    %97 = arith.mulf %96, %96 : f64 loc("LSTM#0")
    %98 = arith.cmpf oge, %97, %5 : f64 loc("LSTM#0")
    scf.if %98 {
      buffer.exit 5 loc("LSTM#0")
    } loc("LSTM#0")
    %99 = arith.cmpi slt, %78, %c0 : index loc("LSTM#0")
    scf.if %99 {
      %100 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %101 = arith.muli %100, %X.dim1 : index loc("LSTM#0")
      %102 = arith.index_cast %101 : index to i64 loc("LSTM#0")
      %103 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %102, %103[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %104 = func.call @workspace.reserve(%c19, %85, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %105 = arith.cmpi slt, %104, %c0 : index loc("LSTM#0")
    scf.if %105 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %106 = memref.view %workspace[%104][%89] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    %107 = memref.get_global @LSTM.0.packed : memref<96xf32> loc("LSTM#0")
    %LSTM.0.packed = "memref.cast"(%107) : (memref<96xf32>) -> memref<?xf32> loc("LSTM#0")
    %108 = buffer.advance %LSTM.0.packed by %c4 : memref<?xf32> loc("LSTM#0")
    %109 = arith.muli %X.dim0, %X.dim1 : index loc("LSTM#0")
    func.call @LSTM.0.dot.add(%X, %LSTM.0.packed, %LSTM.0.1, %108, %LSTM.0.3, %90, %106, %109) : (memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    %110 = arith.muli %X.dim1, %c-6 : index loc("LSTM#0")
    %111 = arith.addi %110, %c281474976710655 : index loc("LSTM#0")
    %112 = arith.cmpi slt, %111, %c0 : index loc("LSTM#0")
    scf.if %112 {
      %113 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %114 = arith.index_cast %113 : index to i64 loc("LSTM#0")
      %115 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %114, %115[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %116 = arith.muli %X.dim1, %c24 : index loc("LSTM#0")
    %117 = func.call @workspace.reserve(%c21, %116, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %118 = arith.cmpi slt, %117, %c0 : index loc("LSTM#0")
    scf.if %118 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %119 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
    %120 = memref.view %workspace[%117][%119] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    %121 = arith.cmpi slt, %111, %c0 : index loc("LSTM#0")
    scf.if %121 {
      %122 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %123 = arith.index_cast %122 : index to i64 loc("LSTM#0")
      %124 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %123, %124[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %125 = func.call @workspace.reserve(%c23, %116, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %126 = arith.cmpi slt, %125, %c0 : index loc("LSTM#0")
    scf.if %126 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %127 = memref.view %workspace[%125][%119] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    %128 = arith.index_cast %X.dim0 : index to i64 loc("LSTM#0")
    %129 = arith.sitofp %128 : i64 to f64 loc("LSTM#0")
    %130 = arith.mulf %6, %129 : f64 loc("LSTM#0")
    %131 = arith.index_cast %X.dim1 : index to i64 loc("LSTM#0")
    %132 = arith.sitofp %131 : i64 to f64 loc("LSTM#0")
    %133 = arith.mulf %130, %132 : f64 loc("LSTM#0")
    %134 = arith.mulf %133, %133 : f64 loc("LSTM#0")
    %135 = arith.cmpf oge, %134, %5 : f64 loc("LSTM#0")
    scf.if %135 {
      buffer.exit 5 loc("LSTM#0")
    } loc("LSTM#0")
    %136 = arith.muli %X.dim0, %c-6 : index loc("LSTM#0")
    %137 = arith.muli %136, %X.dim1 : index loc("LSTM#0")
    %138 = arith.addi %137, %c281474976710655 : index loc("LSTM#0")
    %139 = arith.cmpi slt, %138, %c0 : index loc("LSTM#0")
    scf.if %139 {
      %140 = arith.muli %X.dim0, %c6 : index loc("LSTM#0")
      %141 = arith.muli %140, %X.dim1 : index loc("LSTM#0")
      %142 = arith.index_cast %141 : index to i64 loc("LSTM#0")
      %143 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %142, %143[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %144 = arith.muli %X.dim0, %c24 : index loc("LSTM#0")
    %145 = arith.muli %144, %X.dim1 : index loc("LSTM#0")
    %146 = func.call @workspace.reserve(%c25, %145, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %147 = arith.cmpi slt, %146, %c0 : index loc("LSTM#0")
    scf.if %147 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %148 = arith.index_cast %146 : index to i64 loc("LSTM#0")
    %149 = memref.view %workspace[%c72][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
    memref.store %148, %149[%c0] : memref<?xi64> loc("LSTM#0")
    %150 = arith.muli %X.dim0, %c6 : index loc("LSTM#0")
    %151 = arith.muli %150, %X.dim1 : index loc("LSTM#0")
    %Y = memref.view %workspace[%146][%151] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    func.call @kernel.copy(%initial_h, %120, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    func.call @kernel.copy(%initial_c, %127, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    scf.for %time = %c0 to %X.dim0 step %c1 {
      %152 = memref.get_global @LSTM.0.4.packed : memref<48xf32> loc("LSTM#0")
      %LSTM.0.4.packed = "memref.cast"(%152) : (memref<48xf32>) -> memref<?xf32> loc("LSTM#0")
      %153 = buffer.advance %LSTM.0.4.packed by %c4 : memref<?xf32> loc("LSTM#0")
      %154 = buffer.advance %LSTM.0.4.packed by %c8 : memref<?xf32> loc("LSTM#0")
      %155 = buffer.advance %LSTM.0.4.packed by %c12 : memref<?xf32> loc("LSTM#0")
      %156 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %157 = arith.muli %156, %time : index loc("LSTM#0")
      %158 = buffer.advance %90 by %157 : memref<?xf32> loc("LSTM#0")
      %159 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %160 = arith.muli %159, %time : index loc("LSTM#0")
      %161 = arith.addi %160, %c3 : index loc("LSTM#0")
      %162 = buffer.advance %90 by %161 : memref<?xf32> loc("LSTM#0")
      %163 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %164 = arith.muli %163, %time : index loc("LSTM#0")
      %165 = arith.addi %164, %c6 : index loc("LSTM#0")
      %166 = buffer.advance %90 by %165 : memref<?xf32> loc("LSTM#0")
      %167 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %168 = arith.muli %167, %time : index loc("LSTM#0")
      %169 = arith.addi %168, %c9 : index loc("LSTM#0")
      %170 = buffer.advance %90 by %169 : memref<?xf32> loc("LSTM#0")
      %171 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %172 = arith.muli %171, %time : index loc("LSTM#0")
      %173 = buffer.advance %Y by %172 : memref<?xf32> loc("LSTM#0")
      func.call @kernel.dot.add.sigmoid.tanh(%120, %LSTM.0.4.packed, %153, %154, %155, %158, %162, %166, %170, %127, %173, %X.dim1) : (memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
      %174 = buffer.advance %Y by %172 : memref<?xf32> loc("LSTM#0")
      func.call @kernel.copy(%174, %120, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    } loc("LSTM#0")
    %175 = arith.muli %initial_h.dim1, %c3 : index loc("LSTM#0")
    %176 = buffer.advance %initial_h by %175 : memref<?xf32> loc("LSTM#0")
    %177 = buffer.advance %120 by %c3 : memref<?xf32> loc("LSTM#0")
    func.call @kernel.copy(%176, %177, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    %178 = arith.muli %initial_c.dim1, %c3 : index loc("LSTM#0")
    %179 = buffer.advance %initial_c by %178 : memref<?xf32> loc("LSTM#0")
    %180 = buffer.advance %127 by %c3 : memref<?xf32> loc("LSTM#0")
    func.call @kernel.copy(%179, %180, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    scf.for %time_1 = %c0 to %X.dim0 step %c1 {
      %181 = memref.get_global @LSTM.0.8.packed : memref<48xf32> loc("LSTM#0")
      %LSTM.0.8.packed = "memref.cast"(%181) : (memref<48xf32>) -> memref<?xf32> loc("LSTM#0")
      %182 = buffer.advance %120 by %c3 : memref<?xf32> loc("LSTM#0")
      %183 = buffer.advance %LSTM.0.8.packed by %c4 : memref<?xf32> loc("LSTM#0")
      %184 = buffer.advance %LSTM.0.8.packed by %c8 : memref<?xf32> loc("LSTM#0")
      %185 = buffer.advance %LSTM.0.8.packed by %c12 : memref<?xf32> loc("LSTM#0")
      %186 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %187 = arith.muli %186, %X.dim1 : index loc("LSTM#0")
      %188 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %189 = arith.muli %188, %time_1 : index loc("LSTM#0")
      %190 = arith.subi %187, %189 : index loc("LSTM#0")
      %191 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %192 = arith.subi %190, %191 : index loc("LSTM#0")
      %193 = buffer.advance %106 by %192 : memref<?xf32> loc("LSTM#0")
      %194 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %195 = arith.muli %194, %X.dim1 : index loc("LSTM#0")
      %196 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %197 = arith.muli %196, %time_1 : index loc("LSTM#0")
      %198 = arith.subi %195, %197 : index loc("LSTM#0")
      %199 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %200 = arith.subi %198, %199 : index loc("LSTM#0")
      %201 = arith.addi %200, %c3 : index loc("LSTM#0")
      %202 = buffer.advance %106 by %201 : memref<?xf32> loc("LSTM#0")
      %203 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %204 = arith.muli %203, %X.dim1 : index loc("LSTM#0")
      %205 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %206 = arith.muli %205, %time_1 : index loc("LSTM#0")
      %207 = arith.subi %204, %206 : index loc("LSTM#0")
      %208 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %209 = arith.subi %207, %208 : index loc("LSTM#0")
      %210 = arith.addi %209, %c6 : index loc("LSTM#0")
      %211 = buffer.advance %106 by %210 : memref<?xf32> loc("LSTM#0")
      %212 = arith.muli %X.dim0, %c12 : index loc("LSTM#0")
      %213 = arith.muli %212, %X.dim1 : index loc("LSTM#0")
      %214 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %215 = arith.muli %214, %time_1 : index loc("LSTM#0")
      %216 = arith.subi %213, %215 : index loc("LSTM#0")
      %217 = arith.muli %X.dim1, %c12 : index loc("LSTM#0")
      %218 = arith.subi %216, %217 : index loc("LSTM#0")
      %219 = arith.addi %218, %c9 : index loc("LSTM#0")
      %220 = buffer.advance %106 by %219 : memref<?xf32> loc("LSTM#0")
      %221 = buffer.advance %127 by %c3 : memref<?xf32> loc("LSTM#0")
      %222 = arith.muli %X.dim0, %c6 : index loc("LSTM#0")
      %223 = arith.muli %222, %X.dim1 : index loc("LSTM#0")
      %224 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %225 = arith.muli %224, %time_1 : index loc("LSTM#0")
      %226 = arith.subi %223, %225 : index loc("LSTM#0")
      %227 = arith.muli %X.dim1, %c3 : index loc("LSTM#0")
      %228 = arith.subi %226, %227 : index loc("LSTM#0")
      %229 = buffer.advance %Y by %228 : memref<?xf32> loc("LSTM#0")
      func.call @kernel.dot.add.sigmoid.tanh(%182, %LSTM.0.8.packed, %183, %184, %185, %193, %202, %211, %220, %221, %229, %X.dim1) : (memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
      %230 = buffer.advance %Y by %228 : memref<?xf32> loc("LSTM#0")
      %231 = buffer.advance %120 by %c3 : memref<?xf32> loc("LSTM#0")
      func.call @kernel.copy(%230, %231, %X.dim1) : (memref<?xf32>, memref<?xf32>, index) -> () loc("LSTM#0")
    } loc("LSTM#0")
    %232 = memref.view %workspace[%c256][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi64> loc("LSTM#0")
    %233 = arith.index_cast %X.dim0 : index to i64 loc("LSTM#0")
    memref.store %233, %232[%c0] : memref<?xi64> loc("LSTM#0")
    %234 = memref.view %workspace[%c320][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi1> loc("LSTM#0")
    func.call @LSTM.0.compare(%232, %234) : (memref<?xi64>, memref<?xi1>) -> () loc("LSTM#0")
    %235 = arith.cmpi slt, %111, %c0 : index loc("LSTM#0")
    scf.if %235 {
      %236 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %237 = arith.index_cast %236 : index to i64 loc("LSTM#0")
      %238 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %237, %238[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %239 = func.call @workspace.reserve(%c17, %116, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %240 = arith.cmpi slt, %239, %c0 : index loc("LSTM#0")
    scf.if %240 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %241 = arith.index_cast %239 : index to i64 loc("LSTM#0")
    %242 = memref.view %workspace[%c96][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
    memref.store %241, %242[%c0] : memref<?xi64> loc("LSTM#0")
    %Y_h = memref.view %workspace[%239][%119] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    %243 = arith.muli %X.dim1, %c3 : index loc("LSTM#0")
    func.call @kernel.select(%234, %120, %Y_h, %X.dim1, %243) : (memref<?xi1>, memref<?xf32>, memref<?xf32>, index, index) -> () loc("LSTM#0")
    %244 = arith.cmpi slt, %111, %c0 : index loc("LSTM#0")
    scf.if %244 {
      %245 = arith.muli %X.dim1, %c6 : index loc("LSTM#0")
      %246 = arith.index_cast %245 : index to i64 loc("LSTM#0")
      %247 = memref.view %workspace[%c8][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
      memref.store %246, %247[%c0] : memref<?xi64> loc("LSTM#0")
      buffer.exit 6 loc("LSTM#0")
    } loc("LSTM#0")
    %248 = func.call @workspace.reserve(%c19, %116, %3, %workspace) : (index, index, i1, memref<?xi8>) -> index loc("LSTM#0")
    %249 = arith.cmpi slt, %248, %c0 : index loc("LSTM#0")
    scf.if %249 {
      buffer.exit 1 loc("LSTM#0")
    } loc("LSTM#0")
    %250 = arith.index_cast %248 : index to i64 loc("LSTM#0")
    %251 = memref.view %workspace[%c112][%c1] : memref<?xi8> to memref<?xi64> loc("LSTM#0")
    memref.store %250, %251[%c0] : memref<?xi64> loc("LSTM#0")
    %Y_c = memref.view %workspace[%248][%119] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("LSTM#0")
    func.call @kernel.select(%234, %127, %Y_c, %X.dim1, %243) : (memref<?xi1>, memref<?xf32>, memref<?xf32>, index, index) -> () loc("LSTM#0")
    %252 = arith.index_cast %X.dim0 : index to i64
    %253 = memref.view %workspace[%c80][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %252, %253[%c0] : memref<?xi64>
    %254 = arith.index_cast %X.dim1 : index to i64
    %255 = memref.view %workspace[%c88][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %254, %255[%c0] : memref<?xi64>
    %256 = arith.index_cast %X.dim1 : index to i64
    %257 = memref.view %workspace[%c104][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %256, %257[%c0] : memref<?xi64>
    %258 = arith.index_cast %X.dim1 : index to i64
    %259 = memref.view %workspace[%c120][%c1] : memref<?xi8> to memref<?xi64>
    memref.store %258, %259[%c0] : memref<?xi64>
    func.return %0 : i32
  }
  "memref.global"() <{sym_name = "LSTM.0.1", type = memref<12xf32>, initial_value = dense<[-0.0222446471, -1.120597, 0.424312711, 0.405949563, 1.09274578, -5.278510e-02, -0.639297724, 1.04514563, -0.922863841, -1.18094754, 0.534189045, 0.346976221]> : tensor<12xf32>, sym_visibility = "private", constant}> : () -> ()
  "memref.global"() <{sym_name = "LSTM.0.3", type = memref<12xf32>, initial_value = dense<[9.534060e-01, 0.108956397, 0.620974839, 0.904426932, 0.803869128, 0.769497454, 0.771984696, -1.11937284, 2.478270e-01, -1.13410747, -0.414164066, 0.903996408]> : tensor<12xf32>, sym_visibility = "private", constant}> : () -> ()
  "memref.global"() <{sym_name = "LSTM.0.packed", type = memref<96xf32>, initial_value = dense<[0.455814689, 0.701284587, 0.226336777, 0.810815215, 0.408727467, 0.259431094, 0.535334527, 0.262857676, -0.626183331, 0.00613419292, -0.354764611, -0.991620123, -0.451440156, -0.6688447, -0.0635197461, -0.308592439, 0.359237015, -0.180568054, 0.0135752065, -0.202304974, -0.573497236, -0.0256033521, -0.956403315, -0.58491677, 0.744864345, -0.293183893, -0.00295779505, -0.0135156764, -0.614835203, 0.0759106874, 0.542510331, 0.609826267, -0.5276438, 0.310444146, -0.624799073, 0.455006123, -0.488205791, -0.329556376, -0.485272646, 0.0373375751, -0.337924451, -0.627327085, -0.0791208521, -0.586148083, -0.928922951, -0.162038669, 0.0865914375, -0.211812049, 0.665034473, -0.630734205, -0.888021171, -0.616341174, -0.760147631, 0.0645069182, -0.823836565, -0.00485957088, -0.247322351, 0.313122422, 0.286455184, -0.647987366, -0.277160972, 0.876971543, -0.192195758, -0.563807249, 0.489150733, -0.269663513, -0.314901561, -0.423202306, -0.711577356, -0.625307739, 0.844257057, -0.773228586, 0.919537783, -0.0927206352, -0.831695199, 0.998704255, 0.278410733, -0.612583458, -0.932003856, -0.888500452, -0.683575571, 0.974865496, 0.874831736, -0.168186396, -0.387685657, 1.376180e-01, 0.943640769, -0.00430547865, -0.269504279, 0.537269354, -0.400793403, -6.181730e-01, -9.067360e-02, 0.161582097, 0.239809513, 0.660250664]> : tensor<96xf32>, sym_visibility = "private", constant}> : () -> ()
  "memref.global"() <{sym_name = "LSTM.0.4.packed", type = memref<48xf32>, initial_value = dense<[-0.543029785, 0.499369889, 0.55713886, 0.000000e+00, -0.0950669944, 0.408185929, -0.153379291, 0.000000e+00, 0.294742018, -0.549283922, 0.174434721, 0.000000e+00, -0.478723854, 0.505455494, -0.462285042, 0.000000e+00, -0.295882225, 0.446081877, -0.127630293, 0.000000e+00, -0.226555914, -0.512393713, 0.473836362, 0.000000e+00, 0.290799975, -0.248140082, 0.396440625, 0.000000e+00, 0.556731164, 2.656860e-01, -0.0336891115, 0.000000e+00, 0.547115386, -0.0101777939, 0.282898605, 0.000000e+00, -0.241216764, 4.061780e-01, -0.302971631, 0.000000e+00, 0.422514468, 0.14831391, 0.0535457842, 0.000000e+00, -0.276561499, 0.575288534, -0.179938018, 0.000000e+00]> : tensor<48xf32>, sym_visibility = "private", constant}> : () -> ()
  "memref.global"() <{sym_name = "LSTM.0.8.packed", type = memref<48xf32>, initial_value = dense<[-0.0253627393, -0.568206728, 0.356972039, 0.000000e+00, -0.251455337, -0.494745731, 0.0980418846, 0.000000e+00, -5.676720e-01, 0.171017542, 0.300206095, 0.000000e+00, 0.302586764, -0.0206684079, -0.537929952, 0.000000e+00, 0.0529002845, 0.00638844213, -0.545819581, 0.000000e+00, -0.260018349, -4.625590e-01, -0.193921462, 0.000000e+00, 0.205418438, 0.343978494, 0.503836036, 0.000000e+00, -0.428693831, -0.133201152, 0.486218572, 0.000000e+00, 0.321171045, 0.218255267, 0.322353691, 0.000000e+00, -0.172877058, -0.448829412, -0.5323596, 0.000000e+00, -0.0233034883, -0.218919173, 0.474263042, 0.000000e+00, 0.488847464, 0.351121575, 0.309153169, 0.000000e+00]> : tensor<48xf32>, sym_visibility = "private", constant}> : () -> ()
  func.func private @workspace.reserve(%slot: index, %bytes: index, %keep: i1, %workspace: memref<?xi8>) -> index {
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c63 = arith.constant 63 : index
    %c-64 = arith.constant -64 : index
    %c128 = arith.constant 128 : index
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
      %12 = memref.view %workspace[%c128][%c1] : memref<?xi8> to memref<?xi64>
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
        %33 = memref.view %workspace[%c128][%c1] : memref<?xi8> to memref<?xi64>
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
  func.func private @LSTM.0.dot.add(%in0: memref<?xf32>, %in1: memref<?xf32>, %in2: memref<?xf32>, %in3: memref<?xf32>, %in4: memref<?xf32>, %out5: memref<?xf32>, %out6: memref<?xf32>, %size0: index) {
    %c6 = arith.constant 6 : index loc("LSTM#0")
    %c0 = arith.constant 0 : index loc("LSTM#0")
    %c1 = arith.constant 1 : index loc("LSTM#0")
    %c3 = arith.constant 3 : index loc("LSTM#0")
    %c4 = arith.constant 4 : index loc("LSTM#0")
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32> loc("LSTM#0")
    %c8 = arith.constant 8 : index loc("LSTM#0")
    %c12 = arith.constant 12 : index loc("LSTM#0")
    %c16 = arith.constant 16 : index loc("LSTM#0")
    %c20 = arith.constant 20 : index loc("LSTM#0")
    %c24 = arith.constant 24 : index loc("LSTM#0")
    %c36 = arith.constant 36 : index loc("LSTM#0")
    %c48 = arith.constant 48 : index loc("LSTM#0")
    %c60 = arith.constant 60 : index loc("LSTM#0")
    %c2 = arith.constant 2 : index loc("LSTM#0")
    %c32 = arith.constant 32 : index loc("LSTM#0")
    %c72 = arith.constant 72 : index loc("LSTM#0")
    %1 = arith.floordivsi %size0, %c6 : index loc("LSTM#0")
    scf.for %i0 = %c0 to %1 step %c1 {
      scf.for %i1 = %c0 to %c3 step %c1 {
        %2 = arith.muli %i0, %c24 : index loc("LSTM#0")
        %3 = buffer.advance %in0 by %2 : memref<?xf32> loc("LSTM#0")
        %4 = arith.muli %i1, %c32 : index loc("LSTM#0")
        %5 = buffer.advance %in1 by %4 : memref<?xf32> loc("LSTM#0")
        %6 = arith.muli %i1, %c4 : index loc("LSTM#0")
        %7 = buffer.advance %in2 by %6 : memref<?xf32> loc("LSTM#0")
        %8 = buffer.advance %in3 by %4 : memref<?xf32> loc("LSTM#0")
        %9 = buffer.advance %in4 by %6 : memref<?xf32> loc("LSTM#0")
        %10 = arith.muli %i0, %c72 : index loc("LSTM#0")
        %11 = arith.muli %i1, %c4 : index loc("LSTM#0")
        %12 = arith.addi %10, %11 : index loc("LSTM#0")
        %13 = buffer.advance %out5 by %12 : memref<?xf32> loc("LSTM#0")
        %14 = buffer.advance %out6 by %12 : memref<?xf32> loc("LSTM#0")
        %dot, %dot_1, %dot_2, %dot_3, %dot_4, %dot_5, %dot_6, %dot_7, %dot_8, %dot_9, %dot_10, %dot_11 = scf.for %k0 = %c0 to %c4 step %c1 iter_args(%15 = %0, %16 = %0, %17 = %0, %18 = %0, %19 = %0, %20 = %0, %21 = %0, %22 = %0, %23 = %0, %24 = %0, %25 = %0, %26 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
          %27 = buffer.advance %3 by %k0 : memref<?xf32> loc("LSTM#0")
          %28 = arith.muli %k0, %c8 : index loc("LSTM#0")
          %29 = buffer.advance %5 by %28 : memref<?xf32> loc("LSTM#0")
          %30 = buffer.advance %8 by %28 : memref<?xf32> loc("LSTM#0")
          %31 = memref.load %27[%c0] : memref<?xf32> loc("LSTM#0")
          %32 = vector.broadcast %31 : f32 to vector<4xf32> loc("LSTM#0")
          %33 = vector.load %29[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum = vector.fma %32, %33, %15 : vector<4xf32> loc("LSTM#0")
          %34 = vector.load %30[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum_1 = vector.fma %32, %34, %16 : vector<4xf32> loc("LSTM#0")
          %35 = memref.load %27[%c4] : memref<?xf32> loc("LSTM#0")
          %36 = vector.broadcast %35 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_2 = vector.fma %36, %33, %17 : vector<4xf32> loc("LSTM#0")
          %sum_3 = vector.fma %36, %34, %18 : vector<4xf32> loc("LSTM#0")
          %37 = memref.load %27[%c8] : memref<?xf32> loc("LSTM#0")
          %38 = vector.broadcast %37 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_4 = vector.fma %38, %33, %19 : vector<4xf32> loc("LSTM#0")
          %sum_5 = vector.fma %38, %34, %20 : vector<4xf32> loc("LSTM#0")
          %39 = memref.load %27[%c12] : memref<?xf32> loc("LSTM#0")
          %40 = vector.broadcast %39 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_6 = vector.fma %40, %33, %21 : vector<4xf32> loc("LSTM#0")
          %sum_7 = vector.fma %40, %34, %22 : vector<4xf32> loc("LSTM#0")
          %41 = memref.load %27[%c16] : memref<?xf32> loc("LSTM#0")
          %42 = vector.broadcast %41 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_8 = vector.fma %42, %33, %23 : vector<4xf32> loc("LSTM#0")
          %sum_9 = vector.fma %42, %34, %24 : vector<4xf32> loc("LSTM#0")
          %43 = memref.load %27[%c20] : memref<?xf32> loc("LSTM#0")
          %44 = vector.broadcast %43 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_10 = vector.fma %44, %33, %25 : vector<4xf32> loc("LSTM#0")
          %sum_11 = vector.fma %44, %34, %26 : vector<4xf32> loc("LSTM#0")
          scf.yield %sum, %sum_1, %sum_2, %sum_3, %sum_4, %sum_5, %sum_6, %sum_7, %sum_8, %sum_9, %sum_10, %sum_11 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("LSTM#0")
        } loc("LSTM#0")
        %element = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_1 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add = arith.addf %dot, %element : vector<4xf32> loc("LSTM#0")
        %add_1 = arith.addf %dot_1, %element_1 : vector<4xf32> loc("LSTM#0")
        vector.store %add, %13[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_1, %14[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_2 = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_3 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_2 = arith.addf %dot_2, %element_2 : vector<4xf32> loc("LSTM#0")
        %add_3 = arith.addf %dot_3, %element_3 : vector<4xf32> loc("LSTM#0")
        vector.store %add_2, %13[%c12] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_3, %14[%c12] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_4 = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_5 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_4 = arith.addf %dot_4, %element_4 : vector<4xf32> loc("LSTM#0")
        %add_5 = arith.addf %dot_5, %element_5 : vector<4xf32> loc("LSTM#0")
        vector.store %add_4, %13[%c24] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_5, %14[%c24] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_6 = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_7 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_6 = arith.addf %dot_6, %element_6 : vector<4xf32> loc("LSTM#0")
        %add_7 = arith.addf %dot_7, %element_7 : vector<4xf32> loc("LSTM#0")
        vector.store %add_6, %13[%c36] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_7, %14[%c36] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_8 = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_9 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_8 = arith.addf %dot_8, %element_8 : vector<4xf32> loc("LSTM#0")
        %add_9 = arith.addf %dot_9, %element_9 : vector<4xf32> loc("LSTM#0")
        vector.store %add_8, %13[%c48] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_9, %14[%c48] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_10 = vector.load %7[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_11 = vector.load %9[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_10 = arith.addf %dot_10, %element_10 : vector<4xf32> loc("LSTM#0")
        %add_11 = arith.addf %dot_11, %element_11 : vector<4xf32> loc("LSTM#0")
        vector.store %add_10, %13[%c60] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_11, %14[%c60] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
      } loc("LSTM#0")
    } loc("LSTM#0")
    %45 = arith.floordivsi %size0, %c3 : index loc("LSTM#0")
    %46 = arith.muli %1, %c2 : index loc("LSTM#0")
    scf.for %i0_1 = %46 to %45 step %c1 {
      scf.for %i1_1 = %c0 to %c3 step %c1 {
        %47 = arith.muli %i0_1, %c12 : index loc("LSTM#0")
        %48 = buffer.advance %in0 by %47 : memref<?xf32> loc("LSTM#0")
        %49 = arith.muli %i1_1, %c32 : index loc("LSTM#0")
        %50 = buffer.advance %in1 by %49 : memref<?xf32> loc("LSTM#0")
        %51 = arith.muli %i1_1, %c4 : index loc("LSTM#0")
        %52 = buffer.advance %in2 by %51 : memref<?xf32> loc("LSTM#0")
        %53 = buffer.advance %in3 by %49 : memref<?xf32> loc("LSTM#0")
        %54 = buffer.advance %in4 by %51 : memref<?xf32> loc("LSTM#0")
        %55 = arith.muli %i0_1, %c36 : index loc("LSTM#0")
        %56 = arith.muli %i1_1, %c4 : index loc("LSTM#0")
        %57 = arith.addi %55, %56 : index loc("LSTM#0")
        %58 = buffer.advance %out5 by %57 : memref<?xf32> loc("LSTM#0")
        %59 = buffer.advance %out6 by %57 : memref<?xf32> loc("LSTM#0")
        %dot_12, %dot_13, %dot_14, %dot_15, %dot_16, %dot_17 = scf.for %k0_1 = %c0 to %c4 step %c1 iter_args(%60 = %0, %61 = %0, %62 = %0, %63 = %0, %64 = %0, %65 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
          %66 = buffer.advance %48 by %k0_1 : memref<?xf32> loc("LSTM#0")
          %67 = arith.muli %k0_1, %c8 : index loc("LSTM#0")
          %68 = buffer.advance %50 by %67 : memref<?xf32> loc("LSTM#0")
          %69 = buffer.advance %53 by %67 : memref<?xf32> loc("LSTM#0")
          %70 = memref.load %66[%c0] : memref<?xf32> loc("LSTM#0")
          %71 = vector.broadcast %70 : f32 to vector<4xf32> loc("LSTM#0")
          %72 = vector.load %68[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum_12 = vector.fma %71, %72, %60 : vector<4xf32> loc("LSTM#0")
          %73 = vector.load %69[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum_13 = vector.fma %71, %73, %61 : vector<4xf32> loc("LSTM#0")
          %74 = memref.load %66[%c4] : memref<?xf32> loc("LSTM#0")
          %75 = vector.broadcast %74 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_14 = vector.fma %75, %72, %62 : vector<4xf32> loc("LSTM#0")
          %sum_15 = vector.fma %75, %73, %63 : vector<4xf32> loc("LSTM#0")
          %76 = memref.load %66[%c8] : memref<?xf32> loc("LSTM#0")
          %77 = vector.broadcast %76 : f32 to vector<4xf32> loc("LSTM#0")
          %sum_16 = vector.fma %77, %72, %64 : vector<4xf32> loc("LSTM#0")
          %sum_17 = vector.fma %77, %73, %65 : vector<4xf32> loc("LSTM#0")
          scf.yield %sum_12, %sum_13, %sum_14, %sum_15, %sum_16, %sum_17 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32> loc("LSTM#0")
        } loc("LSTM#0")
        %element_12 = vector.load %52[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_13 = vector.load %54[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_12 = arith.addf %dot_12, %element_12 : vector<4xf32> loc("LSTM#0")
        %add_13 = arith.addf %dot_13, %element_13 : vector<4xf32> loc("LSTM#0")
        vector.store %add_12, %58[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_13, %59[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_14 = vector.load %52[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_15 = vector.load %54[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_14 = arith.addf %dot_14, %element_14 : vector<4xf32> loc("LSTM#0")
        %add_15 = arith.addf %dot_15, %element_15 : vector<4xf32> loc("LSTM#0")
        vector.store %add_14, %58[%c12] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_15, %59[%c12] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_16 = vector.load %52[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_17 = vector.load %54[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_16 = arith.addf %dot_16, %element_16 : vector<4xf32> loc("LSTM#0")
        %add_17 = arith.addf %dot_17, %element_17 : vector<4xf32> loc("LSTM#0")
        vector.store %add_16, %58[%c24] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_17, %59[%c24] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
      } loc("LSTM#0")
    } loc("LSTM#0")
    %78 = arith.muli %45, %c3 : index loc("LSTM#0")
    scf.for %i0_2 = %78 to %size0 step %c1 {
      scf.for %i1_2 = %c0 to %c3 step %c1 {
        %79 = arith.muli %i0_2, %c4 : index loc("LSTM#0")
        %80 = buffer.advance %in0 by %79 : memref<?xf32> loc("LSTM#0")
        %81 = arith.muli %i1_2, %c32 : index loc("LSTM#0")
        %82 = buffer.advance %in1 by %81 : memref<?xf32> loc("LSTM#0")
        %83 = arith.muli %i1_2, %c4 : index loc("LSTM#0")
        %84 = buffer.advance %in2 by %83 : memref<?xf32> loc("LSTM#0")
        %85 = buffer.advance %in3 by %81 : memref<?xf32> loc("LSTM#0")
        %86 = buffer.advance %in4 by %83 : memref<?xf32> loc("LSTM#0")
        %87 = arith.muli %i0_2, %c12 : index loc("LSTM#0")
        %88 = arith.muli %i1_2, %c4 : index loc("LSTM#0")
        %89 = arith.addi %87, %88 : index loc("LSTM#0")
        %90 = buffer.advance %out5 by %89 : memref<?xf32> loc("LSTM#0")
        %91 = buffer.advance %out6 by %89 : memref<?xf32> loc("LSTM#0")
        %dot_18, %dot_19 = scf.for %k0_2 = %c0 to %c4 step %c1 iter_args(%92 = %0, %93 = %0) -> (vector<4xf32>, vector<4xf32>) {
          %94 = buffer.advance %80 by %k0_2 : memref<?xf32> loc("LSTM#0")
          %95 = arith.muli %k0_2, %c8 : index loc("LSTM#0")
          %96 = buffer.advance %82 by %95 : memref<?xf32> loc("LSTM#0")
          %97 = buffer.advance %85 by %95 : memref<?xf32> loc("LSTM#0")
          %98 = memref.load %94[%c0] : memref<?xf32> loc("LSTM#0")
          %99 = vector.broadcast %98 : f32 to vector<4xf32> loc("LSTM#0")
          %100 = vector.load %96[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum_18 = vector.fma %99, %100, %92 : vector<4xf32> loc("LSTM#0")
          %101 = vector.load %97[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
          %sum_19 = vector.fma %99, %101, %93 : vector<4xf32> loc("LSTM#0")
          scf.yield %sum_18, %sum_19 : vector<4xf32>, vector<4xf32> loc("LSTM#0")
        } loc("LSTM#0")
        %element_18 = vector.load %84[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %element_19 = vector.load %86[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        %add_18 = arith.addf %dot_18, %element_18 : vector<4xf32> loc("LSTM#0")
        %add_19 = arith.addf %dot_19, %element_19 : vector<4xf32> loc("LSTM#0")
        vector.store %add_18, %90[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
        vector.store %add_19, %91[%c0] : memref<?xf32>, vector<4xf32> loc("LSTM#0")
      } loc("LSTM#0")
    } loc("LSTM#0")
    func.return loc("LSTM#0")
  } loc("LSTM#0")
  func.func private @kernel.copy(%in0: memref<?xf32>, %out1: memref<?xf32>, %size0: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %c6 = arith.constant 6 : index
    scf.for %i0 = %c0 to %size0 step %c1 {
      %1 = arith.muli %i0, %c3 : index
      %2 = buffer.advance %in0 by %1 : memref<?xf32>
      %3 = arith.muli %i0, %c6 : index
      %4 = buffer.advance %out1 by %3 : memref<?xf32>
      %5 = vector.create_mask %c3 : vector<4xi1>
      %element = vector.maskedload %2[%c0], %5, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %6 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %4[%c0], %6, %element : memref<?xf32>, vector<4xi1>, vector<4xf32>
    }
    func.return
  }
  func.func private @kernel.dot.add.sigmoid.tanh(%in0: memref<?xf32>, %in1: memref<?xf32>, %in2: memref<?xf32>, %in3: memref<?xf32>, %in4: memref<?xf32>, %in5: memref<?xf32>, %in6: memref<?xf32>, %in7: memref<?xf32>, %in8: memref<?xf32>, %out9: memref<?xf32>, %out10: memref<?xf32>, %size0: index) {
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %c6 = arith.constant 6 : index
    %c12 = arith.constant 12 : index
    %c24 = arith.constant 24 : index
    %c18 = arith.constant 18 : index
    %c36 = arith.constant 36 : index
    %c9 = arith.constant 9 : index
    %c16 = arith.constant 16 : index
    %1 = arith.floordivsi %size0, %c3 : index
    scf.for %i0 = %c0 to %1 step %c1 {
      %2 = arith.muli %i0, %c18 : index
      %3 = buffer.advance %in0 by %2 : memref<?xf32>
      %4 = arith.muli %i0, %c36 : index
      %5 = buffer.advance %in5 by %4 : memref<?xf32>
      %6 = buffer.advance %in6 by %4 : memref<?xf32>
      %7 = buffer.advance %in7 by %4 : memref<?xf32>
      %8 = buffer.advance %in8 by %4 : memref<?xf32>
      %9 = buffer.advance %out9 by %2 : memref<?xf32>
      %10 = arith.muli %i0, %c9 : index
      %11 = buffer.advance %out10 by %10 : memref<?xf32>
      %dot, %dot_1, %dot_2, %dot_3, %dot_4, %dot_5, %dot_6, %dot_7, %dot_8, %dot_9, %dot_10, %dot_11 = scf.for %k0 = %c0 to %c3 step %c1 iter_args(%12 = %0, %13 = %0, %14 = %0, %15 = %0, %16 = %0, %17 = %0, %18 = %0, %19 = %0, %20 = %0, %21 = %0, %22 = %0, %23 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
        %24 = buffer.advance %3 by %k0 : memref<?xf32>
        %25 = arith.muli %k0, %c16 : index
        %26 = buffer.advance %in1 by %25 : memref<?xf32>
        %27 = buffer.advance %in2 by %25 : memref<?xf32>
        %28 = buffer.advance %in3 by %25 : memref<?xf32>
        %29 = buffer.advance %in4 by %25 : memref<?xf32>
        %30 = memref.load %24[%c0] : memref<?xf32>
        %31 = vector.broadcast %30 : f32 to vector<4xf32>
        %32 = vector.load %26[%c0] : memref<?xf32>, vector<4xf32>
        %sum = vector.fma %31, %32, %12 : vector<4xf32>
        %33 = memref.load %24[%c6] : memref<?xf32>
        %34 = vector.broadcast %33 : f32 to vector<4xf32>
        %sum_1 = vector.fma %34, %32, %16 : vector<4xf32>
        %35 = memref.load %24[%c12] : memref<?xf32>
        %36 = vector.broadcast %35 : f32 to vector<4xf32>
        %sum_2 = vector.fma %36, %32, %20 : vector<4xf32>
        %37 = vector.load %27[%c0] : memref<?xf32>, vector<4xf32>
        %sum_3 = vector.fma %31, %37, %13 : vector<4xf32>
        %sum_4 = vector.fma %34, %37, %17 : vector<4xf32>
        %sum_5 = vector.fma %36, %37, %21 : vector<4xf32>
        %38 = vector.load %28[%c0] : memref<?xf32>, vector<4xf32>
        %sum_6 = vector.fma %31, %38, %14 : vector<4xf32>
        %sum_7 = vector.fma %34, %38, %18 : vector<4xf32>
        %sum_8 = vector.fma %36, %38, %22 : vector<4xf32>
        %39 = vector.load %29[%c0] : memref<?xf32>, vector<4xf32>
        %sum_9 = vector.fma %31, %39, %15 : vector<4xf32>
        %sum_10 = vector.fma %34, %39, %19 : vector<4xf32>
        %sum_11 = vector.fma %36, %39, %23 : vector<4xf32>
        scf.yield %sum, %sum_3, %sum_6, %sum_9, %sum_1, %sum_4, %sum_7, %sum_10, %sum_2, %sum_5, %sum_8, %sum_11 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
      }
      %40 = vector.create_mask %c3 : vector<4xi1>
      %element = vector.maskedload %5[%c0], %40, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %41 = vector.create_mask %c3 : vector<4xi1>
      %element_1 = vector.maskedload %6[%c0], %41, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %42 = vector.create_mask %c3 : vector<4xi1>
      %element_2 = vector.maskedload %7[%c0], %42, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %43 = vector.create_mask %c3 : vector<4xi1>
      %element_3 = vector.maskedload %8[%c0], %43, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %44 = vector.create_mask %c3 : vector<4xi1>
      %c = vector.maskedload %9[%c0], %44, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %gates = arith.addf %element, %dot : vector<4xf32>
      %gates_1 = arith.addf %element_1, %dot_1 : vector<4xf32>
      %gates_2 = arith.addf %element_2, %dot_2 : vector<4xf32>
      %gates_3 = arith.addf %element_3, %dot_3 : vector<4xf32>
      %input_gate = vec.sigmoid %gates : vector<4xf32>
      %forget_gate = vec.sigmoid %gates_1 : vector<4xf32>
      %candidate = math.tanh %gates_3 : vector<4xf32>
      %mul = arith.mulf %forget_gate, %c : vector<4xf32>
      %mul_1 = arith.mulf %input_gate, %candidate : vector<4xf32>
      %c_next = arith.addf %mul, %mul_1 : vector<4xf32>
      %output_gate = vec.sigmoid %gates_2 : vector<4xf32>
      %tanh = math.tanh %c_next : vector<4xf32>
      %h_next = arith.mulf %output_gate, %tanh : vector<4xf32>
      %45 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %9[%c0], %45, %c_next : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %46 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %11[%c0], %46, %h_next : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %47 = vector.create_mask %c3 : vector<4xi1>
      %element_4 = vector.maskedload %5[%c12], %47, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %48 = vector.create_mask %c3 : vector<4xi1>
      %element_5 = vector.maskedload %6[%c12], %48, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %49 = vector.create_mask %c3 : vector<4xi1>
      %element_6 = vector.maskedload %7[%c12], %49, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %50 = vector.create_mask %c3 : vector<4xi1>
      %element_7 = vector.maskedload %8[%c12], %50, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %51 = vector.create_mask %c3 : vector<4xi1>
      %c_1 = vector.maskedload %9[%c6], %51, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %gates_4 = arith.addf %element_4, %dot_4 : vector<4xf32>
      %gates_5 = arith.addf %element_5, %dot_5 : vector<4xf32>
      %gates_6 = arith.addf %element_6, %dot_6 : vector<4xf32>
      %gates_7 = arith.addf %element_7, %dot_7 : vector<4xf32>
      %input_gate_1 = vec.sigmoid %gates_4 : vector<4xf32>
      %forget_gate_1 = vec.sigmoid %gates_5 : vector<4xf32>
      %candidate_1 = math.tanh %gates_7 : vector<4xf32>
      %mul_2 = arith.mulf %forget_gate_1, %c_1 : vector<4xf32>
      %mul_3 = arith.mulf %input_gate_1, %candidate_1 : vector<4xf32>
      %c_next_1 = arith.addf %mul_2, %mul_3 : vector<4xf32>
      %output_gate_1 = vec.sigmoid %gates_6 : vector<4xf32>
      %tanh_1 = math.tanh %c_next_1 : vector<4xf32>
      %h_next_1 = arith.mulf %output_gate_1, %tanh_1 : vector<4xf32>
      %52 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %9[%c6], %52, %c_next_1 : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %53 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %11[%c3], %53, %h_next_1 : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %54 = vector.create_mask %c3 : vector<4xi1>
      %element_8 = vector.maskedload %5[%c24], %54, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %55 = vector.create_mask %c3 : vector<4xi1>
      %element_9 = vector.maskedload %6[%c24], %55, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %56 = vector.create_mask %c3 : vector<4xi1>
      %element_10 = vector.maskedload %7[%c24], %56, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %57 = vector.create_mask %c3 : vector<4xi1>
      %element_11 = vector.maskedload %8[%c24], %57, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %58 = vector.create_mask %c3 : vector<4xi1>
      %c_2 = vector.maskedload %9[%c12], %58, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %gates_8 = arith.addf %element_8, %dot_8 : vector<4xf32>
      %gates_9 = arith.addf %element_9, %dot_9 : vector<4xf32>
      %gates_10 = arith.addf %element_10, %dot_10 : vector<4xf32>
      %gates_11 = arith.addf %element_11, %dot_11 : vector<4xf32>
      %input_gate_2 = vec.sigmoid %gates_8 : vector<4xf32>
      %forget_gate_2 = vec.sigmoid %gates_9 : vector<4xf32>
      %candidate_2 = math.tanh %gates_11 : vector<4xf32>
      %mul_4 = arith.mulf %forget_gate_2, %c_2 : vector<4xf32>
      %mul_5 = arith.mulf %input_gate_2, %candidate_2 : vector<4xf32>
      %c_next_2 = arith.addf %mul_4, %mul_5 : vector<4xf32>
      %output_gate_2 = vec.sigmoid %gates_10 : vector<4xf32>
      %tanh_2 = math.tanh %c_next_2 : vector<4xf32>
      %h_next_2 = arith.mulf %output_gate_2, %tanh_2 : vector<4xf32>
      %59 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %9[%c12], %59, %c_next_2 : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %60 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %11[%c6], %60, %h_next_2 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    }
    %61 = arith.muli %1, %c3 : index
    scf.for %i0_1 = %61 to %size0 step %c1 {
      %62 = arith.muli %i0_1, %c6 : index
      %63 = buffer.advance %in0 by %62 : memref<?xf32>
      %64 = arith.muli %i0_1, %c12 : index
      %65 = buffer.advance %in5 by %64 : memref<?xf32>
      %66 = buffer.advance %in6 by %64 : memref<?xf32>
      %67 = buffer.advance %in7 by %64 : memref<?xf32>
      %68 = buffer.advance %in8 by %64 : memref<?xf32>
      %69 = buffer.advance %out9 by %62 : memref<?xf32>
      %70 = arith.muli %i0_1, %c3 : index
      %71 = buffer.advance %out10 by %70 : memref<?xf32>
      %dot_12, %dot_13, %dot_14, %dot_15 = scf.for %k0_1 = %c0 to %c3 step %c1 iter_args(%72 = %0, %73 = %0, %74 = %0, %75 = %0) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
        %76 = buffer.advance %63 by %k0_1 : memref<?xf32>
        %77 = arith.muli %k0_1, %c16 : index
        %78 = buffer.advance %in1 by %77 : memref<?xf32>
        %79 = buffer.advance %in2 by %77 : memref<?xf32>
        %80 = buffer.advance %in3 by %77 : memref<?xf32>
        %81 = buffer.advance %in4 by %77 : memref<?xf32>
        %82 = memref.load %76[%c0] : memref<?xf32>
        %83 = vector.broadcast %82 : f32 to vector<4xf32>
        %84 = vector.load %78[%c0] : memref<?xf32>, vector<4xf32>
        %sum_12 = vector.fma %83, %84, %72 : vector<4xf32>
        %85 = vector.load %79[%c0] : memref<?xf32>, vector<4xf32>
        %sum_13 = vector.fma %83, %85, %73 : vector<4xf32>
        %86 = vector.load %80[%c0] : memref<?xf32>, vector<4xf32>
        %sum_14 = vector.fma %83, %86, %74 : vector<4xf32>
        %87 = vector.load %81[%c0] : memref<?xf32>, vector<4xf32>
        %sum_15 = vector.fma %83, %87, %75 : vector<4xf32>
        scf.yield %sum_12, %sum_13, %sum_14, %sum_15 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
      }
      %88 = vector.create_mask %c3 : vector<4xi1>
      %element_12 = vector.maskedload %65[%c0], %88, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %89 = vector.create_mask %c3 : vector<4xi1>
      %element_13 = vector.maskedload %66[%c0], %89, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %90 = vector.create_mask %c3 : vector<4xi1>
      %element_14 = vector.maskedload %67[%c0], %90, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %91 = vector.create_mask %c3 : vector<4xi1>
      %element_15 = vector.maskedload %68[%c0], %91, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %92 = vector.create_mask %c3 : vector<4xi1>
      %c_3 = vector.maskedload %69[%c0], %92, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %gates_12 = arith.addf %element_12, %dot_12 : vector<4xf32>
      %gates_13 = arith.addf %element_13, %dot_13 : vector<4xf32>
      %gates_14 = arith.addf %element_14, %dot_14 : vector<4xf32>
      %gates_15 = arith.addf %element_15, %dot_15 : vector<4xf32>
      %input_gate_3 = vec.sigmoid %gates_12 : vector<4xf32>
      %forget_gate_3 = vec.sigmoid %gates_13 : vector<4xf32>
      %candidate_3 = math.tanh %gates_15 : vector<4xf32>
      %mul_6 = arith.mulf %forget_gate_3, %c_3 : vector<4xf32>
      %mul_7 = arith.mulf %input_gate_3, %candidate_3 : vector<4xf32>
      %c_next_3 = arith.addf %mul_6, %mul_7 : vector<4xf32>
      %output_gate_3 = vec.sigmoid %gates_14 : vector<4xf32>
      %tanh_3 = math.tanh %c_next_3 : vector<4xf32>
      %h_next_3 = arith.mulf %output_gate_3, %tanh_3 : vector<4xf32>
      %93 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %69[%c0], %93, %c_next_3 : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %94 = vector.create_mask %c3 : vector<4xi1>
      vector.maskedstore %71[%c0], %94, %h_next_3 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    }
    func.return
  }
  func.func private @LSTM.0.compare(%in0: memref<?xi64>, %out1: memref<?xi1>) {
    %c0 = arith.constant 0 : index loc("LSTM#0")
    %0 = arith.constant 0 : i64 loc("LSTM#0")
    %element = memref.load %in0[%c0] : memref<?xi64> loc("LSTM#0")
    %compare = arith.cmpi sgt, %element, %0 : i64 loc("LSTM#0")
    memref.store %compare, %out1[%c0] : memref<?xi1> loc("LSTM#0")
    func.return loc("LSTM#0")
  } loc("LSTM#0")
  func.func private @kernel.select(%in0: memref<?xi1>, %in1: memref<?xf32>, %out2: memref<?xf32>, %size0: index, %stride1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %c6 = arith.constant 6 : index
    scf.for %i0 = %c0 to %size0 step %c1 {
      scf.for %i1 = %c0 to %c2 step %c1 {
        %1 = arith.muli %i0, %c6 : index
        %2 = arith.muli %i1, %c3 : index
        %3 = arith.addi %1, %2 : index
        %4 = buffer.advance %in1 by %3 : memref<?xf32>
        %5 = arith.muli %i1, %stride1 : index
        %6 = arith.muli %i0, %c3 : index
        %7 = arith.addi %5, %6 : index
        %8 = buffer.advance %out2 by %7 : memref<?xf32>
        %9 = memref.load %in0[%c0] : memref<?xi1>
        %element = vector.broadcast %9 : i1 to vector<4xi1>
        %10 = vector.create_mask %c3 : vector<4xi1>
        %element_1 = vector.maskedload %4[%c0], %10, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
        %select = vec.select %element, %element_1, %0 : vector<4xi1>, vector<4xf32>
        %11 = vector.create_mask %c3 : vector<4xi1>
        vector.maskedstore %8[%c0], %11, %select : memref<?xf32>, vector<4xi1>, vector<4xf32>
      }
    }
    func.return
  }
}
