builtin.module attributes {rnnc.input_names = ["X", "initial_h", "initial_c"], rnnc.output_names = ["Y", "Y_h", "Y_c"], rnnc.tensor_types = (tensor<?x?x4xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>) -> (tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>), rnnc.workspace_bytes = 384 : i64, rnnc.failures = ["an input's size, {0}, is negative or too large", "node 'LSTM#0': initial_c has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': initial_h has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': a size is too large, and overflows", "node 'LSTM#0': a tensor of {0} elements is too large"]} {
  llvm.func @main(%X: !llvm.ptr, %initial_h: !llvm.ptr, %initial_c: !llvm.ptr, %workspace: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(6 : i32) : i32
    %2 = llvm.mlir.constant(5 : i32) : i32
    %3 = llvm.mlir.constant(4 : i32) : i32
    %4 = llvm.mlir.constant(3 : i32) : i32
    %5 = llvm.mlir.constant(2 : i32) : i32
    %c9 = llvm.mlir.constant(9) : i64
    %c3 = llvm.mlir.constant(3) : i64
    %c-6 = llvm.mlir.constant(-6) : i64
    %c-12 = llvm.mlir.constant(-12) : i64
    %c16 = llvm.mlir.constant(16) : i64
    %c281474976710655 = llvm.mlir.constant(281474976710655) : i64
    %c-1 = llvm.mlir.constant(-1) : i64
    %c112 = llvm.mlir.constant(112) : i64
    %c96 = llvm.mlir.constant(96) : i64
    %c320 = llvm.mlir.constant(320) : i64
    %c256 = llvm.mlir.constant(256) : i64
    %c72 = llvm.mlir.constant(72) : i64
    %c23 = llvm.mlir.constant(23) : i64
    %c21 = llvm.mlir.constant(21) : i64
    %c6 = llvm.mlir.constant(6) : i64
    %c19 = llvm.mlir.constant(19) : i64
    %c24 = llvm.mlir.constant(24) : i64
    %c12 = llvm.mlir.constant(12) : i64
    %6 = llvm.mlir.constant(false) : i1
    %c8 = llvm.mlir.constant(8) : i64
    %c25 = llvm.mlir.constant(25) : i64
    %c17 = llvm.mlir.constant(17) : i64
    %7 = llvm.mlir.constant(384) : i64
    %c128 = llvm.mlir.constant(128) : i64
    %8 = llvm.mlir.constant(0 : i32) : i32
    %c120 = llvm.mlir.constant(120) : i64
    %c104 = llvm.mlir.constant(104) : i64
    %c88 = llvm.mlir.constant(88) : i64
    %c80 = llvm.mlir.constant(80) : i64
    %c64 = llvm.mlir.constant(64) : i64
    %c56 = llvm.mlir.constant(56) : i64
    %c48 = llvm.mlir.constant(48) : i64
    %c0 = llvm.mlir.constant(0) : i64
    %c1 = llvm.mlir.constant(1) : i64
    %c40 = llvm.mlir.constant(40) : i64
    %9 = llvm.mlir.constant(-1.200000e+01 : f64) : f64 loc("LSTM#0")
    %10 = llvm.mlir.constant(5.1922968585348276e+33 : f64) : f64 loc("LSTM#0")
    %11 = llvm.mlir.constant(-6.000000e+00 : f64) : f64 loc("LSTM#0")
    %12 = llvm.getelementptr %workspace[%c128] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %7, %12 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^slot.header(%c17 : i64)
  ^slot.header(%slot: i64):
    %slot.continues = llvm.icmp "slt" %slot, %c25 : i64
    llvm.cond_br %slot.continues, ^slot.body, ^slot.end
  ^slot.body:
    %13 = llvm.mul %slot, %c8 : i64
    %14 = llvm.getelementptr %workspace[%13] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %c0, %14 {alignment = 8 : i64} : i64, !llvm.ptr
    %slot.next = llvm.add %slot, %c1 overflow<nsw> : i64
    llvm.br ^slot.header(%slot.next : i64)
  ^slot.end:
    %15 = llvm.getelementptr %workspace[%c40] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %X.dim0 = llvm.load %15 {alignment = 8 : i64} : !llvm.ptr -> i64
    %16 = llvm.icmp "slt" %X.dim0, %c0 : i64
    %17 = llvm.mul %X.dim0, %c-1 : i64
    %18 = llvm.add %17, %c281474976710655 : i64
    %19 = llvm.icmp "slt" %18, %c0 : i64
    %20 = llvm.or %16, %19 : i1
    llvm.cond_br %20, ^if.then, ^if.end
  ^if.then:
    %21 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim0, %21 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end:
    %22 = llvm.getelementptr %workspace[%c48] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %X.dim1 = llvm.load %22 {alignment = 8 : i64} : !llvm.ptr -> i64
    %23 = llvm.icmp "slt" %X.dim1, %c0 : i64
    %24 = llvm.mul %X.dim1, %c-1 : i64
    %25 = llvm.add %24, %c281474976710655 : i64
    %26 = llvm.icmp "slt" %25, %c0 : i64
    %27 = llvm.or %23, %26 : i1
    llvm.cond_br %27, ^if.then_1, ^if.end_1
  ^if.then_1:
    %28 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim1, %28 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end_1:
    %29 = llvm.getelementptr %workspace[%c56] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %initial_h.dim1 = llvm.load %29 {alignment = 8 : i64} : !llvm.ptr -> i64
    %30 = llvm.icmp "slt" %initial_h.dim1, %c0 : i64
    %31 = llvm.mul %initial_h.dim1, %c-1 : i64
    %32 = llvm.add %31, %c281474976710655 : i64
    %33 = llvm.icmp "slt" %32, %c0 : i64
    %34 = llvm.or %30, %33 : i1
    llvm.cond_br %34, ^if.then_2, ^if.end_2
  ^if.then_2:
    %35 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %initial_h.dim1, %35 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end_2:
    %36 = llvm.getelementptr %workspace[%c64] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %initial_c.dim1 = llvm.load %36 {alignment = 8 : i64} : !llvm.ptr -> i64
    %37 = llvm.icmp "slt" %initial_c.dim1, %c0 : i64
    %38 = llvm.mul %initial_c.dim1, %c-1 : i64
    %39 = llvm.add %38, %c281474976710655 : i64
    %40 = llvm.icmp "slt" %39, %c0 : i64
    %41 = llvm.or %37, %40 : i1
    llvm.cond_br %41, ^if.then_3, ^if.end_3
  ^if.then_3:
    %42 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %initial_c.dim1, %42 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end_3:
    %43 = llvm.mul %X.dim1, %c-1 : i64 loc("LSTM#0")
    %44 = llvm.add %43, %initial_c.dim1 : i64 loc("LSTM#0")
    %45 = llvm.icmp "slt" %44, %c0 : i64 loc("LSTM#0")
    %46 = llvm.sub %X.dim1, %initial_c.dim1 : i64 loc("LSTM#0")
    %47 = llvm.icmp "slt" %46, %c0 : i64 loc("LSTM#0")
    %48 = llvm.or %45, %47 : i1 loc("LSTM#0")
    llvm.cond_br %48, ^if.then_4, ^if.end_4 loc("LSTM#0")
  ^if.then_4:
    %49 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %initial_c.dim1, %49 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %50 = llvm.getelementptr %workspace[%c16] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %X.dim1, %50 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %4 : i32 loc("LSTM#0")
  ^if.end_4:
    %51 = llvm.mul %X.dim1, %c-1 : i64 loc("LSTM#0")
    %52 = llvm.add %51, %initial_h.dim1 : i64 loc("LSTM#0")
    %53 = llvm.icmp "slt" %52, %c0 : i64 loc("LSTM#0")
    %54 = llvm.sub %X.dim1, %initial_h.dim1 : i64 loc("LSTM#0")
    %55 = llvm.icmp "slt" %54, %c0 : i64 loc("LSTM#0")
    %56 = llvm.or %53, %55 : i1 loc("LSTM#0")
    llvm.cond_br %56, ^if.then_5, ^if.end_5 loc("LSTM#0")
  ^if.then_5:
    %57 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %initial_h.dim1, %57 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %58 = llvm.getelementptr %workspace[%c16] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %X.dim1, %58 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %3 : i32 loc("LSTM#0")
  ^if.end_5:
    %LSTM.0.1 = llvm.mlir.addressof @LSTM.0.1 : !llvm.ptr loc("LSTM#0")
    %59 = llvm.sitofp %X.dim0 : i64 to f64 loc("LSTM#0")
    %60 = llvm.fmul %9, %59 : f64 loc("LSTM#0")
    %61 = llvm.sitofp %X.dim1 : i64 to f64 loc("LSTM#0")
    %62 = llvm.fmul %60, %61 : f64 loc("LSTM#0")
    %63 = llvm.fmul %62, %62 : f64 loc("LSTM#0")
    %64 = llvm_extra.fcmp "oge", %63, %10 : f64 to i1 loc("LSTM#0")
    llvm.cond_br %64, ^if.then_6, ^if.end_6 loc("LSTM#0")
  ^if.then_6:
    llvm.return %2 : i32 loc("LSTM#0")
  ^if.end_6:
    %65 = llvm.mul %X.dim0, %c-12 : i64 loc("LSTM#0")
    %66 = llvm.mul %65, %X.dim1 : i64 loc("LSTM#0")
    %67 = llvm.add %66, %c281474976710655 : i64 loc("LSTM#0")
    %68 = llvm.icmp "slt" %67, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %68, ^if.then_7, ^if.end_7 loc("LSTM#0")
  ^if.then_7:
    %69 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %70 = llvm.mul %69, %X.dim1 : i64 loc("LSTM#0")
    %71 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %70, %71 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_7:
    %72 = llvm.mul %X.dim0, %c48 : i64 loc("LSTM#0")
    %73 = llvm.mul %72, %X.dim1 : i64 loc("LSTM#0")
    %74 = llvm.call @workspace.reserve(%c17, %73, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %75 = llvm.icmp "slt" %74, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %75, ^if.then_8, ^if.end_8 loc("LSTM#0")
  ^if.then_8:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_8:
    %76 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %77 = llvm.mul %76, %X.dim1 : i64 loc("LSTM#0")
    %78 = llvm.getelementptr %workspace[%74] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %LSTM.0.packed = llvm.mlir.addressof @LSTM.0.packed : !llvm.ptr loc("LSTM#0")
    %79 = llvm.mul %X.dim0, %X.dim1 : i64 loc("LSTM#0")
    llvm.call @kernel.dot.add(%X, %LSTM.0.packed, %LSTM.0.1, %78, %79) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %80 = llvm.mul %X.dim1, %c-6 : i64 loc("LSTM#0")
    %81 = llvm.add %80, %c281474976710655 : i64 loc("LSTM#0")
    %82 = llvm.icmp "slt" %81, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %82, ^if.then_9, ^if.end_9 loc("LSTM#0")
  ^if.then_9:
    %83 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %84 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %83, %84 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_9:
    %85 = llvm.mul %X.dim1, %c24 : i64 loc("LSTM#0")
    %86 = llvm.call @workspace.reserve(%c19, %85, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %87 = llvm.icmp "slt" %86, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %87, ^if.then_10, ^if.end_10 loc("LSTM#0")
  ^if.then_10:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_10:
    %88 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %89 = llvm.getelementptr %workspace[%86] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %90 = llvm.icmp "slt" %81, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %90, ^if.then_11, ^if.end_11 loc("LSTM#0")
  ^if.then_11:
    %91 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %92 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %91, %92 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_11:
    %93 = llvm.call @workspace.reserve(%c21, %85, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %94 = llvm.icmp "slt" %93, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %94, ^if.then_12, ^if.end_12 loc("LSTM#0")
  ^if.then_12:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_12:
    %95 = llvm.getelementptr %workspace[%93] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %96 = llvm.sitofp %X.dim0 : i64 to f64 loc("LSTM#0")
    %97 = llvm.fmul %11, %96 : f64 loc("LSTM#0")
    %98 = llvm.sitofp %X.dim1 : i64 to f64 loc("LSTM#0")
    %99 = llvm.fmul %97, %98 : f64 loc("LSTM#0")
    %100 = llvm.fmul %99, %99 : f64 loc("LSTM#0")
    %101 = llvm_extra.fcmp "oge", %100, %10 : f64 to i1 loc("LSTM#0")
    llvm.cond_br %101, ^if.then_13, ^if.end_13 loc("LSTM#0")
  ^if.then_13:
    llvm.return %2 : i32 loc("LSTM#0")
  ^if.end_13:
    %102 = llvm.mul %X.dim0, %c-6 : i64 loc("LSTM#0")
    %103 = llvm.mul %102, %X.dim1 : i64 loc("LSTM#0")
    %104 = llvm.add %103, %c281474976710655 : i64 loc("LSTM#0")
    %105 = llvm.icmp "slt" %104, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %105, ^if.then_14, ^if.end_14 loc("LSTM#0")
  ^if.then_14:
    %106 = llvm.mul %X.dim0, %c6 : i64 loc("LSTM#0")
    %107 = llvm.mul %106, %X.dim1 : i64 loc("LSTM#0")
    %108 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %107, %108 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_14:
    %109 = llvm.mul %X.dim0, %c24 : i64 loc("LSTM#0")
    %110 = llvm.mul %109, %X.dim1 : i64 loc("LSTM#0")
    %111 = llvm.call @workspace.reserve(%c23, %110, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %112 = llvm.icmp "slt" %111, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %112, ^if.then_15, ^if.end_15 loc("LSTM#0")
  ^if.then_15:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_15:
    %113 = llvm.getelementptr %workspace[%c72] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %111, %113 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %114 = llvm.mul %X.dim0, %c6 : i64 loc("LSTM#0")
    %115 = llvm.mul %114, %X.dim1 : i64 loc("LSTM#0")
    %Y = llvm.getelementptr %workspace[%111] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_h, %89, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.call @kernel.copy(%initial_c, %95, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.br ^time.header(%c0 : i64) loc("LSTM#0")
  ^time.header(%time: i64):
    %time.continues = llvm.icmp "slt" %time, %X.dim0 : i64 loc("LSTM#0")
    llvm.cond_br %time.continues, ^time.body, ^time.end loc("LSTM#0")
  ^time.body:
    %LSTM.0.2.packed = llvm.mlir.addressof @LSTM.0.2.packed : !llvm.ptr loc("LSTM#0")
    %LSTM.0.2.packed.address = llvm.getelementptr %LSTM.0.2.packed[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.2.packed.address_1 = llvm.getelementptr %LSTM.0.2.packed[%c16] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.2.packed.address_2 = llvm.getelementptr %LSTM.0.2.packed[%c24] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %116 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %117 = llvm.mul %116, %time : i64 loc("LSTM#0")
    %118 = llvm.getelementptr %78[%117] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %119 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %120 = llvm.mul %119, %time : i64 loc("LSTM#0")
    %121 = llvm.add %120, %c3 : i64 loc("LSTM#0")
    %122 = llvm.getelementptr %78[%121] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %123 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %124 = llvm.mul %123, %time : i64 loc("LSTM#0")
    %125 = llvm.add %124, %c6 : i64 loc("LSTM#0")
    %126 = llvm.getelementptr %78[%125] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %127 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %128 = llvm.mul %127, %time : i64 loc("LSTM#0")
    %129 = llvm.add %128, %c9 : i64 loc("LSTM#0")
    %130 = llvm.getelementptr %78[%129] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %131 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %132 = llvm.mul %131, %time : i64 loc("LSTM#0")
    %Y.address = llvm.getelementptr %Y[%132] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.dot.add.sigmoid.tanh(%89, %LSTM.0.2.packed, %LSTM.0.2.packed.address, %LSTM.0.2.packed.address_1, %LSTM.0.2.packed.address_2, %118, %122, %126, %130, %95, %Y.address, %X.dim1) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %Y.address_1 = llvm.getelementptr %Y[%132] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%Y.address_1, %89, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %time.next = llvm.add %time, %c1 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^time.header(%time.next : i64) loc("LSTM#0")
  ^time.end:
    %LSTM.0.7 = llvm.mlir.addressof @LSTM.0.7 : !llvm.ptr loc("LSTM#0")
    %133 = llvm.sitofp %X.dim0 : i64 to f64 loc("LSTM#0")
    %134 = llvm.fmul %9, %133 : f64 loc("LSTM#0")
    %135 = llvm.sitofp %X.dim1 : i64 to f64 loc("LSTM#0")
    %136 = llvm.fmul %134, %135 : f64 loc("LSTM#0")
    %137 = llvm.fmul %136, %136 : f64 loc("LSTM#0")
    %138 = llvm_extra.fcmp "oge", %137, %10 : f64 to i1 loc("LSTM#0")
    llvm.cond_br %138, ^if.then_16, ^if.end_16 loc("LSTM#0")
  ^if.then_16:
    llvm.return %2 : i32 loc("LSTM#0")
  ^if.end_16:
    %139 = llvm.icmp "slt" %67, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %139, ^if.then_17, ^if.end_17 loc("LSTM#0")
  ^if.then_17:
    %140 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %141 = llvm.mul %140, %X.dim1 : i64 loc("LSTM#0")
    %142 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %141, %142 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_17:
    %143 = llvm.call @workspace.reserve(%c17, %73, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %144 = llvm.icmp "slt" %143, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %144, ^if.then_18, ^if.end_18 loc("LSTM#0")
  ^if.then_18:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_18:
    %145 = llvm.getelementptr %workspace[%143] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %LSTM.0.6.packed = llvm.mlir.addressof @LSTM.0.6.packed : !llvm.ptr loc("LSTM#0")
    llvm.call @kernel.dot.add(%X, %LSTM.0.6.packed, %LSTM.0.7, %145, %79) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %146 = llvm.mul %initial_h.dim1, %c3 : i64 loc("LSTM#0")
    %initial_h.address = llvm.getelementptr %initial_h[%146] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %147 = llvm.getelementptr %89[%c3] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_h.address, %147, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %148 = llvm.mul %initial_c.dim1, %c3 : i64 loc("LSTM#0")
    %initial_c.address = llvm.getelementptr %initial_c[%148] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %149 = llvm.getelementptr %95[%c3] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_c.address, %149, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.br ^time.header_1(%c0 : i64) loc("LSTM#0")
  ^time.header_1(%time_1: i64):
    %time.continues_1 = llvm.icmp "slt" %time_1, %X.dim0 : i64 loc("LSTM#0")
    llvm.cond_br %time.continues_1, ^time.body_1, ^time.end_1 loc("LSTM#0")
  ^time.body_1:
    %LSTM.0.8.packed = llvm.mlir.addressof @LSTM.0.8.packed : !llvm.ptr loc("LSTM#0")
    %150 = llvm.getelementptr %89[%c3] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address = llvm.getelementptr %LSTM.0.8.packed[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address_1 = llvm.getelementptr %LSTM.0.8.packed[%c16] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address_2 = llvm.getelementptr %LSTM.0.8.packed[%c24] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %151 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %152 = llvm.mul %151, %X.dim1 : i64 loc("LSTM#0")
    %153 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %154 = llvm.mul %153, %time_1 : i64 loc("LSTM#0")
    %155 = llvm.sub %152, %154 : i64 loc("LSTM#0")
    %156 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %157 = llvm.sub %155, %156 : i64 loc("LSTM#0")
    %158 = llvm.getelementptr %145[%157] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %159 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %160 = llvm.mul %159, %X.dim1 : i64 loc("LSTM#0")
    %161 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %162 = llvm.mul %161, %time_1 : i64 loc("LSTM#0")
    %163 = llvm.sub %160, %162 : i64 loc("LSTM#0")
    %164 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %165 = llvm.sub %163, %164 : i64 loc("LSTM#0")
    %166 = llvm.add %165, %c3 : i64 loc("LSTM#0")
    %167 = llvm.getelementptr %145[%166] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %168 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %169 = llvm.mul %168, %X.dim1 : i64 loc("LSTM#0")
    %170 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %171 = llvm.mul %170, %time_1 : i64 loc("LSTM#0")
    %172 = llvm.sub %169, %171 : i64 loc("LSTM#0")
    %173 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %174 = llvm.sub %172, %173 : i64 loc("LSTM#0")
    %175 = llvm.add %174, %c6 : i64 loc("LSTM#0")
    %176 = llvm.getelementptr %145[%175] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %177 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %178 = llvm.mul %177, %X.dim1 : i64 loc("LSTM#0")
    %179 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %180 = llvm.mul %179, %time_1 : i64 loc("LSTM#0")
    %181 = llvm.sub %178, %180 : i64 loc("LSTM#0")
    %182 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %183 = llvm.sub %181, %182 : i64 loc("LSTM#0")
    %184 = llvm.add %183, %c9 : i64 loc("LSTM#0")
    %185 = llvm.getelementptr %145[%184] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %186 = llvm.getelementptr %95[%c3] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %187 = llvm.mul %X.dim0, %c6 : i64 loc("LSTM#0")
    %188 = llvm.mul %187, %X.dim1 : i64 loc("LSTM#0")
    %189 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %190 = llvm.mul %189, %time_1 : i64 loc("LSTM#0")
    %191 = llvm.sub %188, %190 : i64 loc("LSTM#0")
    %192 = llvm.mul %X.dim1, %c3 : i64 loc("LSTM#0")
    %193 = llvm.sub %191, %192 : i64 loc("LSTM#0")
    %Y.address_2 = llvm.getelementptr %Y[%193] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.dot.add.sigmoid.tanh(%150, %LSTM.0.8.packed, %LSTM.0.8.packed.address, %LSTM.0.8.packed.address_1, %LSTM.0.8.packed.address_2, %158, %167, %176, %185, %186, %Y.address_2, %X.dim1) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %Y.address_3 = llvm.getelementptr %Y[%193] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %194 = llvm.getelementptr %89[%c3] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%Y.address_3, %194, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %time.next_1 = llvm.add %time_1, %c1 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^time.header_1(%time.next_1 : i64) loc("LSTM#0")
  ^time.end_1:
    %195 = llvm.getelementptr %workspace[%c256] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %X.dim0, %195 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %196 = llvm.getelementptr %workspace[%c320] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @LSTM.0.compare(%195, %196) : (!llvm.ptr, !llvm.ptr) -> () loc("LSTM#0")
    %197 = llvm.icmp "slt" %81, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %197, ^if.then_19, ^if.end_19 loc("LSTM#0")
  ^if.then_19:
    %198 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %199 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %198, %199 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_19:
    %200 = llvm.call @workspace.reserve(%c17, %85, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %201 = llvm.icmp "slt" %200, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %201, ^if.then_20, ^if.end_20 loc("LSTM#0")
  ^if.then_20:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_20:
    %202 = llvm.getelementptr %workspace[%c96] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %200, %202 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %Y_h = llvm.getelementptr %workspace[%200] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %203 = llvm.mul %X.dim1, %c3 : i64 loc("LSTM#0")
    llvm.call @kernel.select(%196, %89, %Y_h, %X.dim1, %203) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64, i64) -> () loc("LSTM#0")
    %204 = llvm.icmp "slt" %81, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %204, ^if.then_21, ^if.end_21 loc("LSTM#0")
  ^if.then_21:
    %205 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %206 = llvm.getelementptr %workspace[%c8] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %205, %206 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_21:
    %207 = llvm.call @workspace.reserve(%c19, %85, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %208 = llvm.icmp "slt" %207, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %208, ^if.then_22, ^if.end_22 loc("LSTM#0")
  ^if.then_22:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_22:
    %209 = llvm.getelementptr %workspace[%c112] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %207, %209 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %Y_c = llvm.getelementptr %workspace[%207] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @kernel.select(%196, %95, %Y_c, %X.dim1, %203) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64, i64) -> () loc("LSTM#0")
    %210 = llvm.getelementptr %workspace[%c80] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim0, %210 {alignment = 8 : i64} : i64, !llvm.ptr
    %211 = llvm.getelementptr %workspace[%c88] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim1, %211 {alignment = 8 : i64} : i64, !llvm.ptr
    %212 = llvm.getelementptr %workspace[%c104] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim1, %212 {alignment = 8 : i64} : i64, !llvm.ptr
    %213 = llvm.getelementptr %workspace[%c120] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %X.dim1, %213 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %8 : i32
  }
  llvm.mlir.global internal constant @LSTM.0.1(dense<[-0.0222446471, -1.120597, 0.424312711, 0.405949563, 1.09274578, -5.278510e-02, -0.639297724, 1.04514563, -0.922863841, -1.18094754, 0.534189045, 0.346976221]> : tensor<12xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<12 x f32>
  llvm.mlir.global internal constant @LSTM.0.7(dense<[9.534060e-01, 0.108956397, 0.620974839, 0.904426932, 0.803869128, 0.769497454, 0.771984696, -1.11937284, 2.478270e-01, -1.13410747, -0.414164066, 0.903996408]> : tensor<12xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<12 x f32>
  llvm.mlir.global internal constant @LSTM.0.packed(dense<[0.455814689, 0.701284587, 0.226336777, 0.810815215, -0.5276438, 0.310444146, -0.624799073, 0.455006123, 0.489150733, -0.269663513, -0.314901561, -0.423202306, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.626183331, 0.00613419292, -0.354764611, -0.991620123, -0.337924451, -0.627327085, -0.0791208521, -0.586148083, 0.919537783, -0.0927206352, -0.831695199, 0.998704255, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.359237015, -0.180568054, 0.0135752065, -0.202304974, 0.665034473, -0.630734205, -0.888021171, -0.616341174, -0.683575571, 0.974865496, 0.874831736, -0.168186396, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.744864345, -0.293183893, -0.00295779505, -0.0135156764, -0.247322351, 0.313122422, 0.286455184, -0.647987366, -0.269504279, 0.537269354, -0.400793403, -6.181730e-01, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<64xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<64 x f32>
  llvm.mlir.global internal constant @LSTM.0.2.packed(dense<[-0.543029785, 0.499369889, 0.55713886, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.0950669944, 0.408185929, -0.153379291, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.294742018, -0.549283922, 0.174434721, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.478723854, 0.505455494, -0.462285042, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.295882225, 0.446081877, -0.127630293, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.226555914, -0.512393713, 0.473836362, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.290799975, -0.248140082, 0.396440625, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.556731164, 2.656860e-01, -0.0336891115, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.547115386, -0.0101777939, 0.282898605, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.241216764, 4.061780e-01, -0.302971631, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.422514468, 0.14831391, 0.0535457842, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.276561499, 0.575288534, -0.179938018, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<96xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<96 x f32>
  llvm.mlir.global internal constant @LSTM.0.6.packed(dense<[0.408727467, 0.259431094, 0.535334527, 0.262857676, -0.488205791, -0.329556376, -0.485272646, 0.0373375751, -0.711577356, -0.625307739, 0.844257057, -0.773228586, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.451440156, -0.6688447, -0.0635197461, -0.308592439, -0.928922951, -0.162038669, 0.0865914375, -0.211812049, 0.278410733, -0.612583458, -0.932003856, -0.888500452, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.573497236, -0.0256033521, -0.956403315, -0.58491677, -0.760147631, 0.0645069182, -0.823836565, -0.00485957088, -0.387685657, 1.376180e-01, 0.943640769, -0.00430547865, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.614835203, 0.0759106874, 0.542510331, 0.609826267, -0.277160972, 0.876971543, -0.192195758, -0.563807249, -9.067360e-02, 0.161582097, 0.239809513, 0.660250664, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<64xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<64 x f32>
  llvm.mlir.global internal constant @LSTM.0.8.packed(dense<[-0.0253627393, -0.568206728, 0.356972039, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.251455337, -0.494745731, 0.0980418846, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -5.676720e-01, 0.171017542, 0.300206095, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.302586764, -0.0206684079, -0.537929952, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.0529002845, 0.00638844213, -0.545819581, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.260018349, -4.625590e-01, -0.193921462, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.205418438, 0.343978494, 0.503836036, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.428693831, -0.133201152, 0.486218572, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.321171045, 0.218255267, 0.322353691, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.172877058, -0.448829412, -0.5323596, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -0.0233034883, -0.218919173, 0.474263042, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.488847464, 0.351121575, 0.309153169, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<96xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<96 x f32>
  llvm.func internal @workspace.reserve(%slot_1: i64, %bytes: i64, %keep: i1, %workspace_1: !llvm.ptr) -> i64 attributes {rnnc.no_inline} {
    %c-1_1 = llvm.mlir.constant(-1) : i64
    %c64_1 = llvm.mlir.constant(64) : i64
    %c128_1 = llvm.mlir.constant(128) : i64
    %c-64 = llvm.mlir.constant(-64) : i64
    %c63 = llvm.mlir.constant(63) : i64
    %c2 = llvm.mlir.constant(2) : i64
    %c0_1 = llvm.mlir.constant(0) : i64
    %c1_1 = llvm.mlir.constant(1) : i64
    %c8_1 = llvm.mlir.constant(8) : i64
    %214 = llvm.mul %slot_1, %c8_1 : i64
    %215 = llvm.getelementptr %workspace_1[%214] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %offset = llvm.load %215 {alignment = 8 : i64} : !llvm.ptr -> i64
    %216 = llvm.add %slot_1, %c1_1 : i64
    %217 = llvm.mul %216, %c8_1 : i64
    %218 = llvm.getelementptr %workspace_1[%217] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %room = llvm.load %218 {alignment = 8 : i64} : !llvm.ptr -> i64
    %219 = llvm.icmp "sle" %bytes, %room : i64
    llvm.cond_br %219, ^if.then_23, ^if.else
  ^if.then_23:
    llvm.br ^if.end_24(%offset : i64)
  ^if.else:
    %220 = llvm.mul %room, %c2 : i64
    %221 = llvm.call_intrinsic "llvm.smax.i64"(%bytes, %220) : (i64, i64) -> i64
    %222 = llvm.add %221, %c63 : i64
    %size = llvm.and %222, %c-64 : i64
    %223 = llvm.getelementptr %workspace_1[%c128_1] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %top = llvm.load %223 {alignment = 8 : i64} : !llvm.ptr -> i64
    %224 = llvm.add %top, %size : i64
    %225 = llvm.getelementptr %workspace_1[%c0_1] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %226 = llvm.load %225 {alignment = 8 : i64} : !llvm.ptr -> i64
    %227 = llvm.icmp "sle" %224, %226 : i64
    llvm.cond_br %227, ^if.then_24, ^if.else_1
  ^if.then_24:
    %228 = llvm.select %keep, %room, %c0_1 : i1, i64
    llvm.br ^byte.header(%c0_1 : i64)
  ^byte.header(%byte: i64):
    %byte.continues = llvm.icmp "slt" %byte, %228 : i64
    llvm.cond_br %byte.continues, ^byte.body, ^byte.end
  ^byte.body:
    %229 = llvm.add %offset, %byte : i64
    %workspace.address = llvm.getelementptr %workspace_1[%229] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %workspace.value = llvm.load %workspace.address {alignment = 1 : i64} : !llvm.ptr -> vector<64xi8>
    %230 = llvm.add %top, %byte : i64
    %workspace.address_1 = llvm.getelementptr %workspace_1[%230] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %workspace.value, %workspace.address_1 {alignment = 1 : i64} : vector<64xi8>, !llvm.ptr
    %byte.next = llvm.add %byte, %c64_1 overflow<nsw> : i64
    llvm.br ^byte.header(%byte.next : i64)
  ^byte.end:
    %231 = llvm.add %slot_1, %c1_1 : i64
    %232 = llvm.add %top, %size : i64
    %233 = llvm.mul %slot_1, %c8_1 : i64
    %234 = llvm.getelementptr %workspace_1[%233] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %top, %234 {alignment = 8 : i64} : i64, !llvm.ptr
    %235 = llvm.mul %231, %c8_1 : i64
    %236 = llvm.getelementptr %workspace_1[%235] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %size, %236 {alignment = 8 : i64} : i64, !llvm.ptr
    %237 = llvm.getelementptr %workspace_1[%c128_1] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %232, %237 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^if.end_23(%top : i64)
  ^if.else_1:
    %238 = llvm.add %top, %size : i64
    %239 = llvm.getelementptr %workspace_1[%c8_1] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %238, %239 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^if.end_23(%c-1_1 : i64)
  ^if.end_23(%240: i64):
    llvm.br ^if.end_24(%240 : i64)
  ^if.end_24(%241: i64):
    llvm.return %241 : i64
  }
  llvm.func internal @kernel.dot.add(%in0: !llvm.ptr, %in1: !llvm.ptr, %in2: !llvm.ptr, %out3: !llvm.ptr, %size0: i64) attributes {rnnc.no_inline} {
    %242 = llvm.mlir.undef : vector<4xf32>
    %243 = llvm.mlir.constant(dense<[true, true, true, true, false, false, false, false]> : vector<8xi1>) : vector<8xi1>
    %244 = llvm.mlir.constant(0 : i32) : i32
    %245 = llvm.mlir.undef : vector<8xf32>
    %246 = llvm.mlir.constant(-1) : i64
    %c72_1 = llvm.mlir.constant(72) : i64
    %c2_1 = llvm.mlir.constant(2) : i64
    %c3_1 = llvm.mlir.constant(3) : i64
    %c68 = llvm.mlir.constant(68) : i64
    %c60 = llvm.mlir.constant(60) : i64
    %c56_1 = llvm.mlir.constant(56) : i64
    %c48_1 = llvm.mlir.constant(48) : i64
    %c44 = llvm.mlir.constant(44) : i64
    %c36 = llvm.mlir.constant(36) : i64
    %c32 = llvm.mlir.constant(32) : i64
    %c24_1 = llvm.mlir.constant(24) : i64
    %c20 = llvm.mlir.constant(20) : i64
    %c16_1 = llvm.mlir.constant(16) : i64
    %c12_1 = llvm.mlir.constant(12) : i64
    %c8_2 = llvm.mlir.constant(8) : i64
    %c4 = llvm.mlir.constant(4) : i64
    %c1_2 = llvm.mlir.constant(1) : i64
    %c0_2 = llvm.mlir.constant(0) : i64
    %c6_1 = llvm.mlir.constant(6) : i64
    %247 = llvm.mlir.constant(dense<0.000000e+00> : vector<8xf32>) : vector<8xf32>
    %248 = llvm.sdiv %size0, %c6_1 : i64
    %249 = llvm.srem %size0, %c6_1 : i64
    %250 = llvm.xor %size0, %c6_1 : i64
    %251 = llvm.icmp "slt" %250, %c0_2 : i64
    %252 = llvm.icmp "ne" %249, %c0_2 : i64
    %253 = llvm.and %252, %251 : i1
    %254 = llvm.select %253, %246, %c0_2 : i1, i64
    %255 = llvm.add %248, %254 : i64
    llvm.br ^i0.header(%c0_2 : i64)
  ^i0.header(%i0: i64):
    %i0.continues = llvm.icmp "slt" %i0, %255 : i64
    llvm.cond_br %i0.continues, ^i0.body, ^i0.end
  ^i0.body:
    %256 = llvm.mul %i0, %c24_1 : i64
    %in0.address = llvm.getelementptr %in0[%256] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %257 = llvm.mul %i0, %c72_1 : i64
    %out3.address = llvm.getelementptr %out3[%257] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header(%c0_2, %247, %247, %247, %247, %247, %247, %247, %247, %247, %247, %247, %247 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.header(%k0: i64, %dot: vector<8xf32>, %dot_1: vector<8xf32>, %dot_2: vector<8xf32>, %dot_3: vector<8xf32>, %dot_4: vector<8xf32>, %dot_5: vector<8xf32>, %dot_6: vector<8xf32>, %dot_7: vector<8xf32>, %dot_8: vector<8xf32>, %dot_9: vector<8xf32>, %dot_10: vector<8xf32>, %dot_11: vector<8xf32>):
    %k0.continues = llvm.icmp "slt" %k0, %c4 : i64
    llvm.cond_br %k0.continues, ^k0.body, ^k0.end
  ^k0.body:
    %in0.address_1 = llvm.getelementptr %in0.address[%k0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %258 = llvm.mul %k0, %c16_1 : i64
    %in1.address = llvm.getelementptr %in1[%258] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value = llvm.load %in0.address_1 {alignment = 4 : i64} : !llvm.ptr -> f32
    %259 = llvm.insertelement %in0.value, %245[%244 : i32] : vector<8xf32>
    %260 = llvm.shufflevector %259, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %in1.value = llvm.load %in1.address {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%260, %in1.value, %dot) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in1.address_1 = llvm.getelementptr %in1.address[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in1.value_1 = llvm.load %in1.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_1 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%260, %in1.value_1, %dot_1) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_2 = llvm.getelementptr %in0.address_1[%c4] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_1 = llvm.load %in0.address_2 {alignment = 4 : i64} : !llvm.ptr -> f32
    %261 = llvm.insertelement %in0.value_1, %245[%244 : i32] : vector<8xf32>
    %262 = llvm.shufflevector %261, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_2 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%262, %in1.value, %dot_2) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_3 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%262, %in1.value_1, %dot_3) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_3 = llvm.getelementptr %in0.address_1[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_2 = llvm.load %in0.address_3 {alignment = 4 : i64} : !llvm.ptr -> f32
    %263 = llvm.insertelement %in0.value_2, %245[%244 : i32] : vector<8xf32>
    %264 = llvm.shufflevector %263, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_4 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%264, %in1.value, %dot_4) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_5 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%264, %in1.value_1, %dot_5) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_4 = llvm.getelementptr %in0.address_1[%c12_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_3 = llvm.load %in0.address_4 {alignment = 4 : i64} : !llvm.ptr -> f32
    %265 = llvm.insertelement %in0.value_3, %245[%244 : i32] : vector<8xf32>
    %266 = llvm.shufflevector %265, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_6 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%266, %in1.value, %dot_6) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_7 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%266, %in1.value_1, %dot_7) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_5 = llvm.getelementptr %in0.address_1[%c16_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_4 = llvm.load %in0.address_5 {alignment = 4 : i64} : !llvm.ptr -> f32
    %267 = llvm.insertelement %in0.value_4, %245[%244 : i32] : vector<8xf32>
    %268 = llvm.shufflevector %267, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_8 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%268, %in1.value, %dot_8) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_9 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%268, %in1.value_1, %dot_9) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_6 = llvm.getelementptr %in0.address_1[%c20] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_5 = llvm.load %in0.address_6 {alignment = 4 : i64} : !llvm.ptr -> f32
    %269 = llvm.insertelement %in0.value_5, %245[%244 : i32] : vector<8xf32>
    %270 = llvm.shufflevector %269, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_10 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%270, %in1.value, %dot_10) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_11 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%270, %in1.value_1, %dot_11) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %k0.next = llvm.add %k0, %c1_2 overflow<nsw> : i64
    llvm.br ^k0.header(%k0.next, %sum, %sum_1, %sum_2, %sum_3, %sum_4, %sum_5, %sum_6, %sum_7, %sum_8, %sum_9, %sum_10, %sum_11 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.end:
    %element = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add = llvm.fadd %dot, %element : vector<8xf32>
    llvm.store %add, %out3.address {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %271 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %272 = llvm.shufflevector %271, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_1 = llvm.shufflevector %272, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_1 = llvm.fadd %dot_1, %element_1 : vector<8xf32>
    %out3.address_1 = llvm.getelementptr %out3.address[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %273 = llvm.shufflevector %add_1, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %273, %out3.address_1 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_2 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_2 = llvm.fadd %dot_2, %element_2 : vector<8xf32>
    %out3.address_2 = llvm.getelementptr %out3.address[%c12_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_2, %out3.address_2 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_1 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %274 = llvm.load %in2.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %275 = llvm.shufflevector %274, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_3 = llvm.shufflevector %275, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_3 = llvm.fadd %dot_3, %element_3 : vector<8xf32>
    %out3.address_3 = llvm.getelementptr %out3.address[%c20] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %276 = llvm.shufflevector %add_3, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %276, %out3.address_3 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_4 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_4 = llvm.fadd %dot_4, %element_4 : vector<8xf32>
    %out3.address_4 = llvm.getelementptr %out3.address[%c24_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_4, %out3.address_4 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_2 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %277 = llvm.load %in2.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %278 = llvm.shufflevector %277, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_5 = llvm.shufflevector %278, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_5 = llvm.fadd %dot_5, %element_5 : vector<8xf32>
    %out3.address_5 = llvm.getelementptr %out3.address[%c32] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %279 = llvm.shufflevector %add_5, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %279, %out3.address_5 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_6 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_6 = llvm.fadd %dot_6, %element_6 : vector<8xf32>
    %out3.address_6 = llvm.getelementptr %out3.address[%c36] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_6, %out3.address_6 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_3 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %280 = llvm.load %in2.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %281 = llvm.shufflevector %280, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_7 = llvm.shufflevector %281, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_7 = llvm.fadd %dot_7, %element_7 : vector<8xf32>
    %out3.address_7 = llvm.getelementptr %out3.address[%c44] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %282 = llvm.shufflevector %add_7, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %282, %out3.address_7 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_8 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_8 = llvm.fadd %dot_8, %element_8 : vector<8xf32>
    %out3.address_8 = llvm.getelementptr %out3.address[%c48_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_8, %out3.address_8 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_4 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %283 = llvm.load %in2.address_4 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %284 = llvm.shufflevector %283, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_9 = llvm.shufflevector %284, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_9 = llvm.fadd %dot_9, %element_9 : vector<8xf32>
    %out3.address_9 = llvm.getelementptr %out3.address[%c56_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %285 = llvm.shufflevector %add_9, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %285, %out3.address_9 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_10 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_10 = llvm.fadd %dot_10, %element_10 : vector<8xf32>
    %out3.address_10 = llvm.getelementptr %out3.address[%c60] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_10, %out3.address_10 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_5 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %286 = llvm.load %in2.address_5 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %287 = llvm.shufflevector %286, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_11 = llvm.shufflevector %287, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_11 = llvm.fadd %dot_11, %element_11 : vector<8xf32>
    %out3.address_11 = llvm.getelementptr %out3.address[%c68] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %288 = llvm.shufflevector %add_11, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %288, %out3.address_11 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %i0.next = llvm.add %i0, %c1_2 overflow<nsw> : i64
    llvm.br ^i0.header(%i0.next : i64)
  ^i0.end:
    %289 = llvm.sdiv %size0, %c3_1 : i64
    %290 = llvm.srem %size0, %c3_1 : i64
    %291 = llvm.xor %size0, %c3_1 : i64
    %292 = llvm.icmp "slt" %291, %c0_2 : i64
    %293 = llvm.icmp "ne" %290, %c0_2 : i64
    %294 = llvm.and %293, %292 : i1
    %295 = llvm.select %294, %246, %c0_2 : i1, i64
    %296 = llvm.add %289, %295 : i64
    %297 = llvm.mul %255, %c2_1 : i64
    llvm.br ^i0.header_1(%297 : i64)
  ^i0.header_1(%i0_1: i64):
    %i0.continues_1 = llvm.icmp "slt" %i0_1, %296 : i64
    llvm.cond_br %i0.continues_1, ^i0.body_1, ^i0.end_1
  ^i0.body_1:
    %298 = llvm.mul %i0_1, %c12_1 : i64
    %in0.address_7 = llvm.getelementptr %in0[%298] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %299 = llvm.mul %i0_1, %c36 : i64
    %out3.address_12 = llvm.getelementptr %out3[%299] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_1(%c0_2, %247, %247, %247, %247, %247, %247 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.header_1(%k0_1: i64, %dot_12: vector<8xf32>, %dot_13: vector<8xf32>, %dot_14: vector<8xf32>, %dot_15: vector<8xf32>, %dot_16: vector<8xf32>, %dot_17: vector<8xf32>):
    %k0.continues_1 = llvm.icmp "slt" %k0_1, %c4 : i64
    llvm.cond_br %k0.continues_1, ^k0.body_1, ^k0.end_1
  ^k0.body_1:
    %in0.address_8 = llvm.getelementptr %in0.address_7[%k0_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %300 = llvm.mul %k0_1, %c16_1 : i64
    %in1.address_2 = llvm.getelementptr %in1[%300] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_6 = llvm.load %in0.address_8 {alignment = 4 : i64} : !llvm.ptr -> f32
    %301 = llvm.insertelement %in0.value_6, %245[%244 : i32] : vector<8xf32>
    %302 = llvm.shufflevector %301, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %in1.value_2 = llvm.load %in1.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_12 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%302, %in1.value_2, %dot_12) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in1.address_3 = llvm.getelementptr %in1.address_2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in1.value_3 = llvm.load %in1.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_13 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%302, %in1.value_3, %dot_13) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_9 = llvm.getelementptr %in0.address_8[%c4] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_7 = llvm.load %in0.address_9 {alignment = 4 : i64} : !llvm.ptr -> f32
    %303 = llvm.insertelement %in0.value_7, %245[%244 : i32] : vector<8xf32>
    %304 = llvm.shufflevector %303, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_14 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%304, %in1.value_2, %dot_14) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_15 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%304, %in1.value_3, %dot_15) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_10 = llvm.getelementptr %in0.address_8[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_8 = llvm.load %in0.address_10 {alignment = 4 : i64} : !llvm.ptr -> f32
    %305 = llvm.insertelement %in0.value_8, %245[%244 : i32] : vector<8xf32>
    %306 = llvm.shufflevector %305, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_16 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%306, %in1.value_2, %dot_16) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_17 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%306, %in1.value_3, %dot_17) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %k0.next_1 = llvm.add %k0_1, %c1_2 overflow<nsw> : i64
    llvm.br ^k0.header_1(%k0.next_1, %sum_12, %sum_13, %sum_14, %sum_15, %sum_16, %sum_17 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.end_1:
    %element_12 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_12 = llvm.fadd %dot_12, %element_12 : vector<8xf32>
    llvm.store %add_12, %out3.address_12 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_6 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %307 = llvm.load %in2.address_6 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %308 = llvm.shufflevector %307, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_13 = llvm.shufflevector %308, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_13 = llvm.fadd %dot_13, %element_13 : vector<8xf32>
    %out3.address_13 = llvm.getelementptr %out3.address_12[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %309 = llvm.shufflevector %add_13, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %309, %out3.address_13 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_14 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_14 = llvm.fadd %dot_14, %element_14 : vector<8xf32>
    %out3.address_14 = llvm.getelementptr %out3.address_12[%c12_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_14, %out3.address_14 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_7 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %310 = llvm.load %in2.address_7 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %311 = llvm.shufflevector %310, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_15 = llvm.shufflevector %311, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_15 = llvm.fadd %dot_15, %element_15 : vector<8xf32>
    %out3.address_15 = llvm.getelementptr %out3.address_12[%c20] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %312 = llvm.shufflevector %add_15, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %312, %out3.address_15 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %element_16 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_16 = llvm.fadd %dot_16, %element_16 : vector<8xf32>
    %out3.address_16 = llvm.getelementptr %out3.address_12[%c24_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.store %add_16, %out3.address_16 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_8 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %313 = llvm.load %in2.address_8 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %314 = llvm.shufflevector %313, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_17 = llvm.shufflevector %314, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_17 = llvm.fadd %dot_17, %element_17 : vector<8xf32>
    %out3.address_17 = llvm.getelementptr %out3.address_12[%c32] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %315 = llvm.shufflevector %add_17, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %315, %out3.address_17 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %i0.next_1 = llvm.add %i0_1, %c1_2 overflow<nsw> : i64
    llvm.br ^i0.header_1(%i0.next_1 : i64)
  ^i0.end_1:
    %316 = llvm.mul %296, %c3_1 : i64
    llvm.br ^i0.header_2(%316 : i64)
  ^i0.header_2(%i0_2: i64):
    %i0.continues_2 = llvm.icmp "slt" %i0_2, %size0 : i64
    llvm.cond_br %i0.continues_2, ^i0.body_2, ^i0.end_2
  ^i0.body_2:
    %317 = llvm.mul %i0_2, %c4 : i64
    %in0.address_11 = llvm.getelementptr %in0[%317] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %318 = llvm.mul %i0_2, %c12_1 : i64
    %out3.address_18 = llvm.getelementptr %out3[%318] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_2(%c0_2, %247, %247 : i64, vector<8xf32>, vector<8xf32>)
  ^k0.header_2(%k0_2: i64, %dot_18: vector<8xf32>, %dot_19: vector<8xf32>):
    %k0.continues_2 = llvm.icmp "slt" %k0_2, %c4 : i64
    llvm.cond_br %k0.continues_2, ^k0.body_2, ^k0.end_2
  ^k0.body_2:
    %in0.address_12 = llvm.getelementptr %in0.address_11[%k0_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %319 = llvm.mul %k0_2, %c16_1 : i64
    %in1.address_4 = llvm.getelementptr %in1[%319] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_9 = llvm.load %in0.address_12 {alignment = 4 : i64} : !llvm.ptr -> f32
    %320 = llvm.insertelement %in0.value_9, %245[%244 : i32] : vector<8xf32>
    %321 = llvm.shufflevector %320, %245 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %in1.value_4 = llvm.load %in1.address_4 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_18 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%321, %in1.value_4, %dot_18) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in1.address_5 = llvm.getelementptr %in1.address_4[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in1.value_5 = llvm.load %in1.address_5 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_19 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%321, %in1.value_5, %dot_19) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %k0.next_2 = llvm.add %k0_2, %c1_2 overflow<nsw> : i64
    llvm.br ^k0.header_2(%k0.next_2, %sum_18, %sum_19 : i64, vector<8xf32>, vector<8xf32>)
  ^k0.end_2:
    %element_18 = llvm.load %in2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %add_18 = llvm.fadd %dot_18, %element_18 : vector<8xf32>
    llvm.store %add_18, %out3.address_18 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
    %in2.address_9 = llvm.getelementptr %in2[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %322 = llvm.load %in2.address_9 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %323 = llvm.shufflevector %322, %242 [0, 1, 2, 3, 4, 4, 4, 4] : vector<4xf32>
    %element_19 = llvm.shufflevector %323, %247 [0, 1, 2, 3, 12, 13, 14, 15] : vector<8xf32>
    %add_19 = llvm.fadd %dot_19, %element_19 : vector<8xf32>
    %out3.address_19 = llvm.getelementptr %out3.address_18[%c8_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %324 = llvm.shufflevector %add_19, %245 [0, 1, 2, 3] : vector<8xf32>
    llvm.store %324, %out3.address_19 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %i0.next_2 = llvm.add %i0_2, %c1_2 overflow<nsw> : i64
    llvm.br ^i0.header_2(%i0.next_2 : i64)
  ^i0.end_2:
    llvm.return
  }
  llvm.func internal @kernel.copy(%in0_1: !llvm.ptr, %out1: !llvm.ptr, %size0_1: i64) attributes {rnnc.no_inline} {
    %325 = llvm.mlir.undef : vector<8xf32>
    %326 = llvm.mlir.constant(4 : i32) : i32
    %327 = llvm.mlir.constant(dense<[true, true, true, false, false, false, false, false]> : vector<8xi1>) : vector<8xi1>
    %c6_2 = llvm.mlir.constant(6) : i64
    %c3_2 = llvm.mlir.constant(3) : i64
    %c1_3 = llvm.mlir.constant(1) : i64
    %c0_3 = llvm.mlir.constant(0) : i64
    %328 = llvm.mlir.constant(dense<0.000000e+00> : vector<8xf32>) : vector<8xf32>
    llvm.br ^i0.header_3(%c0_3 : i64)
  ^i0.header_3(%i0_3: i64):
    %i0.continues_3 = llvm.icmp "slt" %i0_3, %size0_1 : i64
    llvm.cond_br %i0.continues_3, ^i0.body_3, ^i0.end_3
  ^i0.body_3:
    %329 = llvm.mul %i0_3, %c3_2 : i64
    %in0.address_13 = llvm.getelementptr %in0_1[%329] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %330 = llvm.mul %i0_3, %c6_2 : i64
    %out1.address = llvm.getelementptr %out1[%330] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_20 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in0.address_13, %326, %327, %328) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %331 = llvm.shufflevector %element_20, %325 [0, 1, 2] : vector<8xf32>
    llvm.store %331, %out1.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_3 = llvm.add %i0_3, %c1_3 overflow<nsw> : i64
    llvm.br ^i0.header_3(%i0.next_3 : i64)
  ^i0.end_3:
    llvm.return
  }
  llvm.func internal @kernel.dot.add.sigmoid.tanh(%in0_2: !llvm.ptr, %in1_1: !llvm.ptr, %in2_1: !llvm.ptr, %in3: !llvm.ptr, %in4: !llvm.ptr, %in5: !llvm.ptr, %in6: !llvm.ptr, %in7: !llvm.ptr, %in8: !llvm.ptr, %out9: !llvm.ptr, %out10: !llvm.ptr, %size0_2: i64) attributes {rnnc.no_inline} {
    %332 = llvm.mlir.constant(4 : i32) : i32
    %333 = llvm.mlir.constant(dense<[true, true, true, false, false, false, false, false]> : vector<8xi1>) : vector<8xi1>
    %334 = llvm.mlir.constant(0 : i32) : i32
    %335 = llvm.mlir.undef : vector<8xf32>
    %336 = llvm.mlir.constant(-1) : i64
    %c32_1 = llvm.mlir.constant(32) : i64
    %c9_1 = llvm.mlir.constant(9) : i64
    %c36_1 = llvm.mlir.constant(36) : i64
    %c18 = llvm.mlir.constant(18) : i64
    %c24_2 = llvm.mlir.constant(24) : i64
    %c12_2 = llvm.mlir.constant(12) : i64
    %c6_3 = llvm.mlir.constant(6) : i64
    %c1_4 = llvm.mlir.constant(1) : i64
    %c0_4 = llvm.mlir.constant(0) : i64
    %c3_3 = llvm.mlir.constant(3) : i64
    %337 = llvm.mlir.constant(dense<0.000000e+00> : vector<8xf32>) : vector<8xf32>
    %338 = llvm.sdiv %size0_2, %c3_3 : i64
    %339 = llvm.srem %size0_2, %c3_3 : i64
    %340 = llvm.xor %size0_2, %c3_3 : i64
    %341 = llvm.icmp "slt" %340, %c0_4 : i64
    %342 = llvm.icmp "ne" %339, %c0_4 : i64
    %343 = llvm.and %342, %341 : i1
    %344 = llvm.select %343, %336, %c0_4 : i1, i64
    %345 = llvm.add %338, %344 : i64
    llvm.br ^i0.header_4(%c0_4 : i64)
  ^i0.header_4(%i0_4: i64):
    %i0.continues_4 = llvm.icmp "slt" %i0_4, %345 : i64
    llvm.cond_br %i0.continues_4, ^i0.body_4, ^i0.end_4
  ^i0.body_4:
    %346 = llvm.mul %i0_4, %c18 : i64
    %in0.address_14 = llvm.getelementptr %in0_2[%346] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %347 = llvm.mul %i0_4, %c36_1 : i64
    %in5.address = llvm.getelementptr %in5[%347] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in6.address = llvm.getelementptr %in6[%347] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in7.address = llvm.getelementptr %in7[%347] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in8.address = llvm.getelementptr %in8[%347] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %out9.address = llvm.getelementptr %out9[%346] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %348 = llvm.mul %i0_4, %c9_1 : i64
    %out10.address = llvm.getelementptr %out10[%348] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_3(%c0_4, %337, %337, %337, %337, %337, %337, %337, %337, %337, %337, %337, %337 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.header_3(%k0_3: i64, %dot_20: vector<8xf32>, %dot_21: vector<8xf32>, %dot_22: vector<8xf32>, %dot_23: vector<8xf32>, %dot_24: vector<8xf32>, %dot_25: vector<8xf32>, %dot_26: vector<8xf32>, %dot_27: vector<8xf32>, %dot_28: vector<8xf32>, %dot_29: vector<8xf32>, %dot_30: vector<8xf32>, %dot_31: vector<8xf32>):
    %k0.continues_3 = llvm.icmp "slt" %k0_3, %c3_3 : i64
    llvm.cond_br %k0.continues_3, ^k0.body_3, ^k0.end_3
  ^k0.body_3:
    %in0.address_15 = llvm.getelementptr %in0.address_14[%k0_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %349 = llvm.mul %k0_3, %c32_1 : i64
    %in1.address_6 = llvm.getelementptr %in1_1[%349] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in2.address_10 = llvm.getelementptr %in2_1[%349] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in3.address = llvm.getelementptr %in3[%349] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in4.address = llvm.getelementptr %in4[%349] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_10 = llvm.load %in0.address_15 {alignment = 4 : i64} : !llvm.ptr -> f32
    %350 = llvm.insertelement %in0.value_10, %335[%334 : i32] : vector<8xf32>
    %351 = llvm.shufflevector %350, %335 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %in1.value_6 = llvm.load %in1.address_6 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_20 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%351, %in1.value_6, %dot_20) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_16 = llvm.getelementptr %in0.address_15[%c6_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_11 = llvm.load %in0.address_16 {alignment = 4 : i64} : !llvm.ptr -> f32
    %352 = llvm.insertelement %in0.value_11, %335[%334 : i32] : vector<8xf32>
    %353 = llvm.shufflevector %352, %335 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_21 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%353, %in1.value_6, %dot_24) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in0.address_17 = llvm.getelementptr %in0.address_15[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_12 = llvm.load %in0.address_17 {alignment = 4 : i64} : !llvm.ptr -> f32
    %354 = llvm.insertelement %in0.value_12, %335[%334 : i32] : vector<8xf32>
    %355 = llvm.shufflevector %354, %335 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %sum_22 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%355, %in1.value_6, %dot_28) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in2.value = llvm.load %in2.address_10 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_23 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%351, %in2.value, %dot_21) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_24 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%353, %in2.value, %dot_25) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_25 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%355, %in2.value, %dot_29) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in3.value = llvm.load %in3.address {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_26 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%351, %in3.value, %dot_22) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_27 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%353, %in3.value, %dot_26) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_28 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%355, %in3.value, %dot_30) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in4.value = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_29 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%351, %in4.value, %dot_23) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_30 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%353, %in4.value, %dot_27) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %sum_31 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%355, %in4.value, %dot_31) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %k0.next_3 = llvm.add %k0_3, %c1_4 overflow<nsw> : i64
    llvm.br ^k0.header_3(%k0.next_3, %sum_20, %sum_23, %sum_26, %sum_29, %sum_21, %sum_24, %sum_27, %sum_30, %sum_22, %sum_25, %sum_28, %sum_31 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.end_3:
    %element_21 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in5.address, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_22 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in6.address, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_23 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in7.address, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_24 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in8.address, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %c = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%out9.address, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %add_20 = llvm.fadd %element_21, %dot_20 : vector<8xf32>
    %add_21 = llvm.fadd %element_22, %dot_21 : vector<8xf32>
    %add_22 = llvm.fadd %element_23, %dot_22 : vector<8xf32>
    %add_23 = llvm.fadd %element_24, %dot_23 : vector<8xf32>
    %input_gate = llvm.call @sigmoid.v8f32(%add_20) : (vector<8xf32>) -> vector<8xf32>
    %forget_gate = llvm.call @sigmoid.v8f32(%add_21) : (vector<8xf32>) -> vector<8xf32>
    %candidate = llvm.call @tanh.v8f32(%add_23) : (vector<8xf32>) -> vector<8xf32>
    %mul = llvm.fmul %forget_gate, %c : vector<8xf32>
    %mul_1 = llvm.fmul %input_gate, %candidate : vector<8xf32>
    %c_next = llvm.fadd %mul, %mul_1 : vector<8xf32>
    %output_gate = llvm.call @sigmoid.v8f32(%add_22) : (vector<8xf32>) -> vector<8xf32>
    %tanh = llvm.call @tanh.v8f32(%c_next) : (vector<8xf32>) -> vector<8xf32>
    %h_next = llvm.fmul %output_gate, %tanh : vector<8xf32>
    %356 = llvm.shufflevector %c_next, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %356, %out9.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %357 = llvm.shufflevector %h_next, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %357, %out10.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %in5.address_1 = llvm.getelementptr %in5.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_25 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in5.address_1, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in6.address_1 = llvm.getelementptr %in6.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_26 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in6.address_1, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in7.address_1 = llvm.getelementptr %in7.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_27 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in7.address_1, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in8.address_1 = llvm.getelementptr %in8.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_28 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in8.address_1, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %out9.address_1 = llvm.getelementptr %out9.address[%c6_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %c_1 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%out9.address_1, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %add_24 = llvm.fadd %element_25, %dot_24 : vector<8xf32>
    %add_25 = llvm.fadd %element_26, %dot_25 : vector<8xf32>
    %add_26 = llvm.fadd %element_27, %dot_26 : vector<8xf32>
    %add_27 = llvm.fadd %element_28, %dot_27 : vector<8xf32>
    %input_gate_1 = llvm.call @sigmoid.v8f32(%add_24) : (vector<8xf32>) -> vector<8xf32>
    %forget_gate_1 = llvm.call @sigmoid.v8f32(%add_25) : (vector<8xf32>) -> vector<8xf32>
    %candidate_1 = llvm.call @tanh.v8f32(%add_27) : (vector<8xf32>) -> vector<8xf32>
    %mul_2 = llvm.fmul %forget_gate_1, %c_1 : vector<8xf32>
    %mul_3 = llvm.fmul %input_gate_1, %candidate_1 : vector<8xf32>
    %c_next_1 = llvm.fadd %mul_2, %mul_3 : vector<8xf32>
    %output_gate_1 = llvm.call @sigmoid.v8f32(%add_26) : (vector<8xf32>) -> vector<8xf32>
    %tanh_1 = llvm.call @tanh.v8f32(%c_next_1) : (vector<8xf32>) -> vector<8xf32>
    %h_next_1 = llvm.fmul %output_gate_1, %tanh_1 : vector<8xf32>
    %out9.address_2 = llvm.getelementptr %out9.address[%c6_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %358 = llvm.shufflevector %c_next_1, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %358, %out9.address_2 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %out10.address_1 = llvm.getelementptr %out10.address[%c3_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %359 = llvm.shufflevector %h_next_1, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %359, %out10.address_1 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %in5.address_2 = llvm.getelementptr %in5.address[%c24_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_29 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in5.address_2, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in6.address_2 = llvm.getelementptr %in6.address[%c24_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_30 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in6.address_2, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in7.address_2 = llvm.getelementptr %in7.address[%c24_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_31 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in7.address_2, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %in8.address_2 = llvm.getelementptr %in8.address[%c24_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %element_32 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in8.address_2, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %out9.address_3 = llvm.getelementptr %out9.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %c_2 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%out9.address_3, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %add_28 = llvm.fadd %element_29, %dot_28 : vector<8xf32>
    %add_29 = llvm.fadd %element_30, %dot_29 : vector<8xf32>
    %add_30 = llvm.fadd %element_31, %dot_30 : vector<8xf32>
    %add_31 = llvm.fadd %element_32, %dot_31 : vector<8xf32>
    %input_gate_2 = llvm.call @sigmoid.v8f32(%add_28) : (vector<8xf32>) -> vector<8xf32>
    %forget_gate_2 = llvm.call @sigmoid.v8f32(%add_29) : (vector<8xf32>) -> vector<8xf32>
    %candidate_2 = llvm.call @tanh.v8f32(%add_31) : (vector<8xf32>) -> vector<8xf32>
    %mul_4 = llvm.fmul %forget_gate_2, %c_2 : vector<8xf32>
    %mul_5 = llvm.fmul %input_gate_2, %candidate_2 : vector<8xf32>
    %c_next_2 = llvm.fadd %mul_4, %mul_5 : vector<8xf32>
    %output_gate_2 = llvm.call @sigmoid.v8f32(%add_30) : (vector<8xf32>) -> vector<8xf32>
    %tanh_2 = llvm.call @tanh.v8f32(%c_next_2) : (vector<8xf32>) -> vector<8xf32>
    %h_next_2 = llvm.fmul %output_gate_2, %tanh_2 : vector<8xf32>
    %out9.address_4 = llvm.getelementptr %out9.address[%c12_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %360 = llvm.shufflevector %c_next_2, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %360, %out9.address_4 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %out10.address_2 = llvm.getelementptr %out10.address[%c6_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %361 = llvm.shufflevector %h_next_2, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %361, %out10.address_2 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_4 = llvm.add %i0_4, %c1_4 overflow<nsw> : i64
    llvm.br ^i0.header_4(%i0.next_4 : i64)
  ^i0.end_4:
    %362 = llvm.mul %345, %c3_3 : i64
    llvm.br ^i0.header_5(%362 : i64)
  ^i0.header_5(%i0_5: i64):
    %i0.continues_5 = llvm.icmp "slt" %i0_5, %size0_2 : i64
    llvm.cond_br %i0.continues_5, ^i0.body_5, ^i0.end_5
  ^i0.body_5:
    %363 = llvm.mul %i0_5, %c6_3 : i64
    %in0.address_18 = llvm.getelementptr %in0_2[%363] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %364 = llvm.mul %i0_5, %c12_2 : i64
    %in5.address_3 = llvm.getelementptr %in5[%364] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in6.address_3 = llvm.getelementptr %in6[%364] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in7.address_3 = llvm.getelementptr %in7[%364] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in8.address_3 = llvm.getelementptr %in8[%364] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %out9.address_5 = llvm.getelementptr %out9[%363] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %365 = llvm.mul %i0_5, %c3_3 : i64
    %out10.address_3 = llvm.getelementptr %out10[%365] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_4(%c0_4, %337, %337, %337, %337 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.header_4(%k0_4: i64, %dot_32: vector<8xf32>, %dot_33: vector<8xf32>, %dot_34: vector<8xf32>, %dot_35: vector<8xf32>):
    %k0.continues_4 = llvm.icmp "slt" %k0_4, %c3_3 : i64
    llvm.cond_br %k0.continues_4, ^k0.body_4, ^k0.end_4
  ^k0.body_4:
    %in0.address_19 = llvm.getelementptr %in0.address_18[%k0_4] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %366 = llvm.mul %k0_4, %c32_1 : i64
    %in1.address_7 = llvm.getelementptr %in1_1[%366] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in2.address_11 = llvm.getelementptr %in2_1[%366] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in3.address_1 = llvm.getelementptr %in3[%366] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in4.address_1 = llvm.getelementptr %in4[%366] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_13 = llvm.load %in0.address_19 {alignment = 4 : i64} : !llvm.ptr -> f32
    %367 = llvm.insertelement %in0.value_13, %335[%334 : i32] : vector<8xf32>
    %368 = llvm.shufflevector %367, %335 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xf32>
    %in1.value_7 = llvm.load %in1.address_7 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_32 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%368, %in1.value_7, %dot_32) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in2.value_1 = llvm.load %in2.address_11 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_33 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%368, %in2.value_1, %dot_33) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in3.value_1 = llvm.load %in3.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_34 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%368, %in3.value_1, %dot_34) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %in4.value_1 = llvm.load %in4.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
    %sum_35 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%368, %in4.value_1, %dot_35) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    %k0.next_4 = llvm.add %k0_4, %c1_4 overflow<nsw> : i64
    llvm.br ^k0.header_4(%k0.next_4, %sum_32, %sum_33, %sum_34, %sum_35 : i64, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>)
  ^k0.end_4:
    %element_33 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in5.address_3, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_34 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in6.address_3, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_35 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in7.address_3, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %element_36 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in8.address_3, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %c_3 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%out9.address_5, %332, %333, %337) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %add_32 = llvm.fadd %element_33, %dot_32 : vector<8xf32>
    %add_33 = llvm.fadd %element_34, %dot_33 : vector<8xf32>
    %add_34 = llvm.fadd %element_35, %dot_34 : vector<8xf32>
    %add_35 = llvm.fadd %element_36, %dot_35 : vector<8xf32>
    %input_gate_3 = llvm.call @sigmoid.v8f32(%add_32) : (vector<8xf32>) -> vector<8xf32>
    %forget_gate_3 = llvm.call @sigmoid.v8f32(%add_33) : (vector<8xf32>) -> vector<8xf32>
    %candidate_3 = llvm.call @tanh.v8f32(%add_35) : (vector<8xf32>) -> vector<8xf32>
    %mul_6 = llvm.fmul %forget_gate_3, %c_3 : vector<8xf32>
    %mul_7 = llvm.fmul %input_gate_3, %candidate_3 : vector<8xf32>
    %c_next_3 = llvm.fadd %mul_6, %mul_7 : vector<8xf32>
    %output_gate_3 = llvm.call @sigmoid.v8f32(%add_34) : (vector<8xf32>) -> vector<8xf32>
    %tanh_3 = llvm.call @tanh.v8f32(%c_next_3) : (vector<8xf32>) -> vector<8xf32>
    %h_next_3 = llvm.fmul %output_gate_3, %tanh_3 : vector<8xf32>
    %369 = llvm.shufflevector %c_next_3, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %369, %out9.address_5 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %370 = llvm.shufflevector %h_next_3, %335 [0, 1, 2] : vector<8xf32>
    llvm.store %370, %out10.address_3 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_5 = llvm.add %i0_5, %c1_4 overflow<nsw> : i64
    llvm.br ^i0.header_5(%i0.next_5 : i64)
  ^i0.end_5:
    llvm.return
  }
  llvm.func internal @LSTM.0.compare(%in0_3: !llvm.ptr, %out1_1: !llvm.ptr) {
    %c0_5 = llvm.mlir.constant(0) : i64
    %element_37 = llvm.load %in0_3 {alignment = 8 : i64} : !llvm.ptr -> i64 loc("LSTM#0")
    %compare = llvm.icmp "sgt" %element_37, %c0_5 : i64 loc("LSTM#0")
    %371 = llvm.zext %compare : i1 to i8 loc("LSTM#0")
    llvm.store %371, %out1_1 {alignment = 1 : i64} : i8, !llvm.ptr loc("LSTM#0")
    llvm.return loc("LSTM#0")
  } loc("LSTM#0")
  llvm.func internal @kernel.select(%in0_4: !llvm.ptr, %in1_2: !llvm.ptr, %out2: !llvm.ptr, %size0_3: i64, %stride1: i64) attributes {rnnc.no_inline} {
    %372 = llvm.mlir.undef : vector<8xf32>
    %373 = llvm.mlir.constant(4 : i32) : i32
    %374 = llvm.mlir.constant(dense<[true, true, true, false, false, false, false, false]> : vector<8xi1>) : vector<8xi1>
    %375 = llvm.mlir.constant(0 : i32) : i32
    %376 = llvm.mlir.undef : vector<8xi1>
    %377 = llvm.mlir.constant(0 : i8) : i8
    %c6_4 = llvm.mlir.constant(6) : i64
    %c3_4 = llvm.mlir.constant(3) : i64
    %c2_2 = llvm.mlir.constant(2) : i64
    %c1_5 = llvm.mlir.constant(1) : i64
    %c0_6 = llvm.mlir.constant(0) : i64
    %378 = llvm.mlir.constant(dense<0.000000e+00> : vector<8xf32>) : vector<8xf32>
    llvm.br ^i0.header_6(%c0_6 : i64)
  ^i0.header_6(%i0_6: i64):
    %i0.continues_6 = llvm.icmp "slt" %i0_6, %size0_3 : i64
    llvm.cond_br %i0.continues_6, ^i0.body_6, ^i0.end_6
  ^i0.body_6:
    llvm.br ^i1.header(%c0_6 : i64)
  ^i1.header(%i1: i64):
    %i1.continues = llvm.icmp "slt" %i1, %c2_2 : i64
    llvm.cond_br %i1.continues, ^i1.body, ^i1.end
  ^i1.body:
    %379 = llvm.mul %i0_6, %c6_4 : i64
    %380 = llvm.mul %i1, %c3_4 : i64
    %381 = llvm.add %379, %380 : i64
    %in1.address_8 = llvm.getelementptr %in1_2[%381] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %382 = llvm.mul %i1, %stride1 : i64
    %383 = llvm.mul %i0_6, %c3_4 : i64
    %384 = llvm.add %382, %383 : i64
    %out2.address = llvm.getelementptr %out2[%384] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_14 = llvm.load %in0_4 {alignment = 1 : i64} : !llvm.ptr -> i8
    %385 = llvm.icmp "ne" %in0.value_14, %377 : i8
    %386 = llvm.insertelement %385, %376[%375 : i32] : vector<8xi1>
    %element_38 = llvm.shufflevector %386, %376 [0, 0, 0, 0, 0, 0, 0, 0] : vector<8xi1>
    %element_39 = llvm.call_intrinsic "llvm.masked.load.v8f32.p0"(%in1.address_8, %373, %374, %378) : (!llvm.ptr, i32, vector<8xi1>, vector<8xf32>) -> vector<8xf32>
    %select = llvm_extra.select %element_38, %element_39, %378 : vector<8xi1>, vector<8xf32>
    %387 = llvm.shufflevector %select, %372 [0, 1, 2] : vector<8xf32>
    llvm.store %387, %out2.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i1.next = llvm.add %i1, %c1_5 overflow<nsw> : i64
    llvm.br ^i1.header(%i1.next : i64)
  ^i1.end:
    %i0.next_6 = llvm.add %i0_6, %c1_5 overflow<nsw> : i64
    llvm.br ^i0.header_6(%i0.next_6 : i64)
  ^i0.end_6:
    llvm.return
  }
  llvm.func internal @sigmoid.v8f32(%x: vector<8xf32>) -> vector<8xf32> attributes {rnnc.always_inline} {
    %388 = llvm.mlir.constant(dense<-8.850000e+01> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %389 = llvm.mlir.constant(dense<8.800000e+01> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %390 = llvm.mlir.constant(dense<-1.44269502> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %391 = llvm.mlir.constant(dense<0x4B40007F> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %392 = llvm.mlir.constant(dense<23> : vector<8xi32>) : vector<8xi32> loc("sigmoid")
    %393 = llvm.mlir.constant(dense<1.44269502> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %394 = llvm.mlir.constant(dense<25.0389194> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %395 = llvm.mlir.constant(dense<8.67777443> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %396 = llvm.mlir.constant(dense<-8.67777443> : vector<8xf32>) : vector<8xf32> loc("sigmoid")
    %397 = llvm_extra.fcmp "ogt", %388, %x : vector<8xf32> to vector<8xi1> loc("sigmoid")
    %398 = llvm_extra.select %397, %388, %x : vector<8xi1>, vector<8xf32> loc("sigmoid")
    %399 = llvm_extra.fcmp "olt", %389, %398 : vector<8xf32> to vector<8xi1> loc("sigmoid")
    %clamped = llvm_extra.select %399, %389, %398 : vector<8xi1>, vector<8xf32> loc("sigmoid")
    %biased_exponent = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%clamped, %390, %391) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %exponent = llvm.fsub %biased_exponent, %391 : vector<8xf32> loc("sigmoid")
    %400 = llvm.bitcast %biased_exponent : vector<8xf32> to vector<8xi32> loc("sigmoid")
    %401 = llvm.shl %400, %392 : vector<8xi32> loc("sigmoid")
    %scale = llvm.bitcast %401 : vector<8xi32> to vector<8xf32> loc("sigmoid")
    %fraction = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%clamped, %393, %exponent) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %even_part = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%fraction, %fraction, %394) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %numerator = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%fraction, %395, %even_part) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %402 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%fraction, %396, %even_part) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %denominator = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%scale, %402, %numerator) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("sigmoid")
    %result = llvm.fdiv %numerator, %denominator : vector<8xf32> loc("sigmoid")
    llvm.return %result : vector<8xf32> loc("sigmoid")
  } loc("sigmoid")
  llvm.func internal @tanh.v8f32(%x_1: vector<8xf32>) -> vector<8xf32> attributes {rnnc.always_inline} {
    %403 = llvm.mlir.constant(dense<-1.000000e+01> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %404 = llvm.mlir.constant(dense<1.000000e+01> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %405 = llvm.mlir.constant(dense<-2.885390e+00> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %406 = llvm.mlir.constant(dense<0x4B40007F> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %407 = llvm.mlir.constant(dense<23> : vector<8xi32>) : vector<8xi32> loc("tanh")
    %408 = llvm.mlir.constant(dense<2.885390e+00> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %409 = llvm.mlir.constant(dense<0.0576184578> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %410 = llvm.mlir.constant(dense<-5.000000e-01> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %411 = llvm.mlir.constant(dense<1.44270396> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %412 = llvm.mlir.constant(dense<1.000000e+00> : vector<8xf32>) : vector<8xf32> loc("tanh")
    %413 = llvm_extra.fcmp "ogt", %403, %x_1 : vector<8xf32> to vector<8xi1> loc("tanh")
    %414 = llvm_extra.select %413, %403, %x_1 : vector<8xi1>, vector<8xf32> loc("tanh")
    %415 = llvm_extra.fcmp "olt", %404, %414 : vector<8xf32> to vector<8xi1> loc("tanh")
    %clamped_1 = llvm_extra.select %415, %404, %414 : vector<8xi1>, vector<8xf32> loc("tanh")
    %biased_exponent_1 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%clamped_1, %405, %406) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %exponent_1 = llvm.fsub %biased_exponent_1, %406 : vector<8xf32> loc("tanh")
    %416 = llvm.bitcast %biased_exponent_1 : vector<8xf32> to vector<8xi32> loc("tanh")
    %417 = llvm.shl %416, %407 : vector<8xi32> loc("tanh")
    %scale_1 = llvm.bitcast %417 : vector<8xi32> to vector<8xf32> loc("tanh")
    %fraction_1 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%clamped_1, %408, %exponent_1) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %418 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%409, %fraction_1, %410) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %pade = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%418, %fraction_1, %411) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %419 = llvm.fsub %412, %scale_1 : vector<8xf32> loc("tanh")
    %numerator_1 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%419, %pade, %fraction_1) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %420 = llvm.fadd %scale_1, %412 : vector<8xf32> loc("tanh")
    %denominator_1 = llvm.call_intrinsic "llvm.fmuladd.v8f32"(%420, %pade, %fraction_1) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32> loc("tanh")
    %result_1 = llvm.fdiv %numerator_1, %denominator_1 : vector<8xf32> loc("tanh")
    llvm.return %result_1 : vector<8xf32> loc("tanh")
  } loc("tanh")
}
