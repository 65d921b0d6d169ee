builtin.module attributes {rnnc.input_names = ["X", "initial_h", "initial_c"], rnnc.output_names = ["Y", "Y_h", "Y_c"], rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<?x?x4xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>) -> (tensor<?x2x?x3xf32>, tensor<2x?x3xf32>, tensor<2x?x3xf32>), rnnc.workspace_bytes = 384 : i64, rnnc.failures = ["an input's size, {0}, is negative or too large", "node 'LSTM#0': initial_c has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': initial_h has the wrong shape for X, hidden_size and direction bidirectional: axis 1 is {0}, not {1}", "node 'LSTM#0': a size is too large, and overflows", "node 'LSTM#0': a tensor of {0} elements is too large"]} {
  llvm.func @main(%X: !llvm.ptr, %initial_h: !llvm.ptr, %initial_c: !llvm.ptr, %workspace: !llvm.ptr) -> i32 {
    %c9 = llvm.mlir.constant(9) : i64
    %c3 = llvm.mlir.constant(3) : i64
    %c25 = llvm.mlir.constant(25) : i64
    %c23 = llvm.mlir.constant(23) : i64
    %c21 = llvm.mlir.constant(21) : i64
    %c24 = llvm.mlir.constant(24) : i64
    %c6 = llvm.mlir.constant(6) : i64
    %c-6 = llvm.mlir.constant(-6) : i64
    %c19 = llvm.mlir.constant(19) : i64
    %0 = llvm.mlir.constant(1 : i32) : i32
    %c48 = llvm.mlir.constant(48) : i64
    %1 = llvm.mlir.constant(6 : i32) : i32
    %c12 = llvm.mlir.constant(12) : i64
    %c-12 = llvm.mlir.constant(-12) : i64
    %2 = llvm.mlir.constant(5 : i32) : i32
    %3 = llvm.mlir.constant(4 : i32) : i32
    %4 = llvm.mlir.constant(3 : i32) : i32
    %5 = llvm.mlir.constant(2 : i32) : i32
    %c281474976710655 = llvm.mlir.constant(281474976710655) : i64
    %c-1 = llvm.mlir.constant(-1) : i64
    %c1 = llvm.mlir.constant(1) : i64
    %c8 = llvm.mlir.constant(8) : i64
    %c27 = llvm.mlir.constant(27) : i64
    %c17 = llvm.mlir.constant(17) : i64
    %6 = llvm.mlir.constant(false) : i1
    %c0 = llvm.mlir.constant(0) : i64
    %7 = llvm.mlir.constant(384) : i64
    %8 = llvm.mlir.constant(0 : i32) : i32
    %9 = llvm.mlir.constant(-1.200000e+01 : f64) : f64 loc("LSTM#0")
    %10 = llvm.mlir.constant(5.1922968585348276e+33 : f64) : f64 loc("LSTM#0")
    %11 = llvm.mlir.constant(-6.000000e+00 : f64) : f64 loc("LSTM#0")
    %12 = llvm.getelementptr %workspace[128] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %7, %12 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^slot.header(%c17 : i64)
  ^slot.header(%slot: i64):
    %slot.continues = llvm.icmp "slt" %slot, %c27 : i64
    llvm.cond_br %slot.continues, ^slot.body, ^slot.end
  ^slot.body:
    %13 = llvm.mul %slot, %c8 : i64
    %14 = llvm.getelementptr %workspace[%13] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.store %c0, %14 {alignment = 8 : i64} : i64, !llvm.ptr
    %slot.next = llvm.add %slot, %c1 overflow<nsw> : i64
    llvm.br ^slot.header(%slot.next : i64)
  ^slot.end:
    %15 = llvm.getelementptr %workspace[40] : (!llvm.ptr) -> !llvm.ptr, i8
    %X.dim0 = llvm.load %15 {alignment = 8 : i64} : !llvm.ptr -> i64
    %16 = llvm.icmp "slt" %X.dim0, %c0 : i64
    %17 = llvm.mul %X.dim0, %c-1 : i64
    %18 = llvm.add %17, %c281474976710655 : i64
    %19 = llvm.icmp "slt" %18, %c0 : i64
    %20 = llvm.or %16, %19 : i1
    llvm.cond_br %20, ^if.then, ^if.end
  ^if.then:
    %21 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim0, %21 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end:
    %22 = llvm.getelementptr %workspace[48] : (!llvm.ptr) -> !llvm.ptr, i8
    %X.dim1 = llvm.load %22 {alignment = 8 : i64} : !llvm.ptr -> i64
    %23 = llvm.icmp "slt" %X.dim1, %c0 : i64
    %24 = llvm.mul %X.dim1, %c-1 : i64
    %25 = llvm.add %24, %c281474976710655 : i64
    %26 = llvm.icmp "slt" %25, %c0 : i64
    %27 = llvm.or %23, %26 : i1
    llvm.cond_br %27, ^if.then_1, ^if.end_1
  ^if.then_1:
    %28 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim1, %28 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end_1:
    %29 = llvm.getelementptr %workspace[56] : (!llvm.ptr) -> !llvm.ptr, i8
    %initial_h.dim1 = llvm.load %29 {alignment = 8 : i64} : !llvm.ptr -> i64
    %30 = llvm.icmp "slt" %initial_h.dim1, %c0 : i64
    %31 = llvm.mul %initial_h.dim1, %c-1 : i64
    %32 = llvm.add %31, %c281474976710655 : i64
    %33 = llvm.icmp "slt" %32, %c0 : i64
    %34 = llvm.or %30, %33 : i1
    llvm.cond_br %34, ^if.then_2, ^if.end_2
  ^if.then_2:
    %35 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %initial_h.dim1, %35 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %5 : i32
  ^if.end_2:
    %36 = llvm.getelementptr %workspace[64] : (!llvm.ptr) -> !llvm.ptr, i8
    %initial_c.dim1 = llvm.load %36 {alignment = 8 : i64} : !llvm.ptr -> i64
    %37 = llvm.icmp "slt" %initial_c.dim1, %c0 : i64
    %38 = llvm.mul %initial_c.dim1, %c-1 : i64
    %39 = llvm.add %38, %c281474976710655 : i64
    %40 = llvm.icmp "slt" %39, %c0 : i64
    %41 = llvm.or %37, %40 : i1
    llvm.cond_br %41, ^if.then_3, ^if.end_3
  ^if.then_3:
    %42 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8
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
    %49 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %initial_c.dim1, %49 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %50 = llvm.getelementptr %workspace[16] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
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
    %57 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %initial_h.dim1, %57 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %58 = llvm.getelementptr %workspace[16] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %X.dim1, %58 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %3 : i32 loc("LSTM#0")
  ^if.end_5:
    %LSTM.0.1 = llvm.mlir.addressof @LSTM.0.1 : !llvm.ptr loc("LSTM#0")
    %LSTM.0.3 = llvm.mlir.addressof @LSTM.0.3 : !llvm.ptr loc("LSTM#0")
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
    %71 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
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
    %79 = llvm.sitofp %X.dim0 : i64 to f64 loc("LSTM#0")
    %80 = llvm.fmul %9, %79 : f64 loc("LSTM#0")
    %81 = llvm.sitofp %X.dim1 : i64 to f64 loc("LSTM#0")
    %82 = llvm.fmul %80, %81 : f64 loc("LSTM#0")
    %83 = llvm.fmul %82, %82 : f64 loc("LSTM#0")
    %84 = llvm_extra.fcmp "oge", %83, %10 : f64 to i1 loc("LSTM#0")
    llvm.cond_br %84, ^if.then_9, ^if.end_9 loc("LSTM#0")
  ^if.then_9:
    llvm.return %2 : i32 loc("LSTM#0")
  ^if.end_9:
    %85 = llvm.icmp "slt" %67, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %85, ^if.then_10, ^if.end_10 loc("LSTM#0")
  ^if.then_10:
    %86 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %87 = llvm.mul %86, %X.dim1 : i64 loc("LSTM#0")
    %88 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %87, %88 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_10:
    %89 = llvm.call @workspace.reserve(%c19, %73, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %90 = llvm.icmp "slt" %89, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %90, ^if.then_11, ^if.end_11 loc("LSTM#0")
  ^if.then_11:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_11:
    %91 = llvm.getelementptr %workspace[%89] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %LSTM.0.packed = llvm.mlir.addressof @LSTM.0.packed : !llvm.ptr loc("LSTM#0")
    %LSTM.0.packed.address = llvm.getelementptr %LSTM.0.packed[4] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %92 = llvm.mul %X.dim0, %X.dim1 : i64 loc("LSTM#0")
    llvm.call @LSTM.0.dot.add(%X, %LSTM.0.packed, %LSTM.0.1, %LSTM.0.packed.address, %LSTM.0.3, %78, %91, %92) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %93 = llvm.mul %X.dim1, %c-6 : i64 loc("LSTM#0")
    %94 = llvm.add %93, %c281474976710655 : i64 loc("LSTM#0")
    %95 = llvm.icmp "slt" %94, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %95, ^if.then_12, ^if.end_12 loc("LSTM#0")
  ^if.then_12:
    %96 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %97 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %96, %97 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_12:
    %98 = llvm.mul %X.dim1, %c24 : i64 loc("LSTM#0")
    %99 = llvm.call @workspace.reserve(%c21, %98, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %100 = llvm.icmp "slt" %99, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %100, ^if.then_13, ^if.end_13 loc("LSTM#0")
  ^if.then_13:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_13:
    %101 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %102 = llvm.getelementptr %workspace[%99] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %103 = llvm.icmp "slt" %94, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %103, ^if.then_14, ^if.end_14 loc("LSTM#0")
  ^if.then_14:
    %104 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %105 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %104, %105 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_14:
    %106 = llvm.call @workspace.reserve(%c23, %98, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %107 = llvm.icmp "slt" %106, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %107, ^if.then_15, ^if.end_15 loc("LSTM#0")
  ^if.then_15:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_15:
    %108 = llvm.getelementptr %workspace[%106] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %109 = llvm.sitofp %X.dim0 : i64 to f64 loc("LSTM#0")
    %110 = llvm.fmul %11, %109 : f64 loc("LSTM#0")
    %111 = llvm.sitofp %X.dim1 : i64 to f64 loc("LSTM#0")
    %112 = llvm.fmul %110, %111 : f64 loc("LSTM#0")
    %113 = llvm.fmul %112, %112 : f64 loc("LSTM#0")
    %114 = llvm_extra.fcmp "oge", %113, %10 : f64 to i1 loc("LSTM#0")
    llvm.cond_br %114, ^if.then_16, ^if.end_16 loc("LSTM#0")
  ^if.then_16:
    llvm.return %2 : i32 loc("LSTM#0")
  ^if.end_16:
    %115 = llvm.mul %X.dim0, %c-6 : i64 loc("LSTM#0")
    %116 = llvm.mul %115, %X.dim1 : i64 loc("LSTM#0")
    %117 = llvm.add %116, %c281474976710655 : i64 loc("LSTM#0")
    %118 = llvm.icmp "slt" %117, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %118, ^if.then_17, ^if.end_17 loc("LSTM#0")
  ^if.then_17:
    %119 = llvm.mul %X.dim0, %c6 : i64 loc("LSTM#0")
    %120 = llvm.mul %119, %X.dim1 : i64 loc("LSTM#0")
    %121 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %120, %121 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_17:
    %122 = llvm.mul %X.dim0, %c24 : i64 loc("LSTM#0")
    %123 = llvm.mul %122, %X.dim1 : i64 loc("LSTM#0")
    %124 = llvm.call @workspace.reserve(%c25, %123, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %125 = llvm.icmp "slt" %124, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %125, ^if.then_18, ^if.end_18 loc("LSTM#0")
  ^if.then_18:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_18:
    %126 = llvm.getelementptr %workspace[72] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %124, %126 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %127 = llvm.mul %X.dim0, %c6 : i64 loc("LSTM#0")
    %128 = llvm.mul %127, %X.dim1 : i64 loc("LSTM#0")
    %Y = llvm.getelementptr %workspace[%124] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_h, %102, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.call @kernel.copy(%initial_c, %108, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.br ^time.header(%c0 : i64) loc("LSTM#0")
  ^time.header(%time: i64):
    %time.continues = llvm.icmp "slt" %time, %X.dim0 : i64 loc("LSTM#0")
    llvm.cond_br %time.continues, ^time.body, ^time.end loc("LSTM#0")
  ^time.body:
    %LSTM.0.4.packed = llvm.mlir.addressof @LSTM.0.4.packed : !llvm.ptr loc("LSTM#0")
    %LSTM.0.4.packed.address = llvm.getelementptr %LSTM.0.4.packed[4] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.4.packed.address_1 = llvm.getelementptr %LSTM.0.4.packed[8] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.4.packed.address_2 = llvm.getelementptr %LSTM.0.4.packed[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %129 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %130 = llvm.mul %129, %time : i64 loc("LSTM#0")
    %131 = llvm.getelementptr %78[%130] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %132 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %133 = llvm.mul %132, %time : i64 loc("LSTM#0")
    %134 = llvm.add %133, %c3 : i64 loc("LSTM#0")
    %135 = llvm.getelementptr %78[%134] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %136 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %137 = llvm.mul %136, %time : i64 loc("LSTM#0")
    %138 = llvm.add %137, %c6 : i64 loc("LSTM#0")
    %139 = llvm.getelementptr %78[%138] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %140 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %141 = llvm.mul %140, %time : i64 loc("LSTM#0")
    %142 = llvm.add %141, %c9 : i64 loc("LSTM#0")
    %143 = llvm.getelementptr %78[%142] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %144 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %145 = llvm.mul %144, %time : i64 loc("LSTM#0")
    %Y.address = llvm.getelementptr %Y[%145] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.dot.add.sigmoid.tanh(%102, %LSTM.0.4.packed, %LSTM.0.4.packed.address, %LSTM.0.4.packed.address_1, %LSTM.0.4.packed.address_2, %131, %135, %139, %143, %108, %Y.address, %X.dim1) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %Y.address_1 = llvm.getelementptr %Y[%145] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%Y.address_1, %102, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %time.next = llvm.add %time, %c1 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^time.header(%time.next : i64) loc("LSTM#0")
  ^time.end:
    %146 = llvm.mul %initial_h.dim1, %c3 : i64 loc("LSTM#0")
    %initial_h.address = llvm.getelementptr %initial_h[%146] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %147 = llvm.getelementptr %102[3] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_h.address, %147, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %148 = llvm.mul %initial_c.dim1, %c3 : i64 loc("LSTM#0")
    %initial_c.address = llvm.getelementptr %initial_c[%148] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %149 = llvm.getelementptr %108[3] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%initial_c.address, %149, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    llvm.br ^time.header_1(%c0 : i64) loc("LSTM#0")
  ^time.header_1(%time_1: i64):
    %time.continues_1 = llvm.icmp "slt" %time_1, %X.dim0 : i64 loc("LSTM#0")
    llvm.cond_br %time.continues_1, ^time.body_1, ^time.end_1 loc("LSTM#0")
  ^time.body_1:
    %LSTM.0.8.packed = llvm.mlir.addressof @LSTM.0.8.packed : !llvm.ptr loc("LSTM#0")
    %150 = llvm.getelementptr %102[3] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address = llvm.getelementptr %LSTM.0.8.packed[4] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address_1 = llvm.getelementptr %LSTM.0.8.packed[8] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %LSTM.0.8.packed.address_2 = llvm.getelementptr %LSTM.0.8.packed[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %151 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %152 = llvm.mul %151, %X.dim1 : i64 loc("LSTM#0")
    %153 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %154 = llvm.mul %153, %time_1 : i64 loc("LSTM#0")
    %155 = llvm.sub %152, %154 : i64 loc("LSTM#0")
    %156 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %157 = llvm.sub %155, %156 : i64 loc("LSTM#0")
    %158 = llvm.getelementptr %91[%157] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %159 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %160 = llvm.mul %159, %X.dim1 : i64 loc("LSTM#0")
    %161 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %162 = llvm.mul %161, %time_1 : i64 loc("LSTM#0")
    %163 = llvm.sub %160, %162 : i64 loc("LSTM#0")
    %164 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %165 = llvm.sub %163, %164 : i64 loc("LSTM#0")
    %166 = llvm.add %165, %c3 : i64 loc("LSTM#0")
    %167 = llvm.getelementptr %91[%166] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %168 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %169 = llvm.mul %168, %X.dim1 : i64 loc("LSTM#0")
    %170 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %171 = llvm.mul %170, %time_1 : i64 loc("LSTM#0")
    %172 = llvm.sub %169, %171 : i64 loc("LSTM#0")
    %173 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %174 = llvm.sub %172, %173 : i64 loc("LSTM#0")
    %175 = llvm.add %174, %c6 : i64 loc("LSTM#0")
    %176 = llvm.getelementptr %91[%175] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %177 = llvm.mul %X.dim0, %c12 : i64 loc("LSTM#0")
    %178 = llvm.mul %177, %X.dim1 : i64 loc("LSTM#0")
    %179 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %180 = llvm.mul %179, %time_1 : i64 loc("LSTM#0")
    %181 = llvm.sub %178, %180 : i64 loc("LSTM#0")
    %182 = llvm.mul %X.dim1, %c12 : i64 loc("LSTM#0")
    %183 = llvm.sub %181, %182 : i64 loc("LSTM#0")
    %184 = llvm.add %183, %c9 : i64 loc("LSTM#0")
    %185 = llvm.getelementptr %91[%184] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %186 = llvm.getelementptr %108[3] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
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
    %194 = llvm.getelementptr %102[3] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.call @kernel.copy(%Y.address_3, %194, %X.dim1) : (!llvm.ptr, !llvm.ptr, i64) -> () loc("LSTM#0")
    %time.next_1 = llvm.add %time_1, %c1 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^time.header_1(%time.next_1 : i64) loc("LSTM#0")
  ^time.end_1:
    %195 = llvm.getelementptr %workspace[256] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %X.dim0, %195 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %196 = llvm.getelementptr %workspace[320] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @LSTM.0.compare(%195, %196) : (!llvm.ptr, !llvm.ptr) -> () loc("LSTM#0")
    %197 = llvm.icmp "slt" %94, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %197, ^if.then_19, ^if.end_19 loc("LSTM#0")
  ^if.then_19:
    %198 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %199 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %198, %199 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_19:
    %200 = llvm.call @workspace.reserve(%c17, %98, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %201 = llvm.icmp "slt" %200, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %201, ^if.then_20, ^if.end_20 loc("LSTM#0")
  ^if.then_20:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_20:
    %202 = llvm.getelementptr %workspace[96] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %200, %202 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %Y_h = llvm.getelementptr %workspace[%200] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    %203 = llvm.mul %X.dim1, %c3 : i64 loc("LSTM#0")
    llvm.call @kernel.select(%196, %102, %Y_h, %X.dim1, %203) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64, i64) -> () loc("LSTM#0")
    %204 = llvm.icmp "slt" %94, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %204, ^if.then_21, ^if.end_21 loc("LSTM#0")
  ^if.then_21:
    %205 = llvm.mul %X.dim1, %c6 : i64 loc("LSTM#0")
    %206 = llvm.getelementptr %workspace[8] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %205, %206 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    llvm.return %1 : i32 loc("LSTM#0")
  ^if.end_21:
    %207 = llvm.call @workspace.reserve(%c19, %98, %6, %workspace) : (i64, i64, i1, !llvm.ptr) -> i64 loc("LSTM#0")
    %208 = llvm.icmp "slt" %207, %c0 : i64 loc("LSTM#0")
    llvm.cond_br %208, ^if.then_22, ^if.end_22 loc("LSTM#0")
  ^if.then_22:
    llvm.return %0 : i32 loc("LSTM#0")
  ^if.end_22:
    %209 = llvm.getelementptr %workspace[112] : (!llvm.ptr) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.store %207, %209 {alignment = 8 : i64} : i64, !llvm.ptr loc("LSTM#0")
    %Y_c = llvm.getelementptr %workspace[%207] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc("LSTM#0")
    llvm.call @kernel.select(%196, %108, %Y_c, %X.dim1, %203) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64, i64) -> () loc("LSTM#0")
    %210 = llvm.getelementptr %workspace[80] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim0, %210 {alignment = 8 : i64} : i64, !llvm.ptr
    %211 = llvm.getelementptr %workspace[88] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim1, %211 {alignment = 8 : i64} : i64, !llvm.ptr
    %212 = llvm.getelementptr %workspace[104] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim1, %212 {alignment = 8 : i64} : i64, !llvm.ptr
    %213 = llvm.getelementptr %workspace[120] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %X.dim1, %213 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return %8 : i32
  }
  llvm.mlir.global internal constant @LSTM.0.1(dense<[-0.0222446471, -1.120597, 0.424312711, 0.405949563, 1.09274578, -5.278510e-02, -0.639297724, 1.04514563, -0.922863841, -1.18094754, 0.534189045, 0.346976221]> : tensor<12xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<12 x f32>
  llvm.mlir.global internal constant @LSTM.0.3(dense<[9.534060e-01, 0.108956397, 0.620974839, 0.904426932, 0.803869128, 0.769497454, 0.771984696, -1.11937284, 2.478270e-01, -1.13410747, -0.414164066, 0.903996408]> : tensor<12xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<12 x f32>
  llvm.mlir.global internal constant @LSTM.0.packed(dense<[0.455814689, 0.701284587, 0.226336777, 0.810815215, 0.408727467, 0.259431094, 0.535334527, 0.262857676, -0.626183331, 0.00613419292, -0.354764611, -0.991620123, -0.451440156, -0.6688447, -0.0635197461, -0.308592439, 0.359237015, -0.180568054, 0.0135752065, -0.202304974, -0.573497236, -0.0256033521, -0.956403315, -0.58491677, 0.744864345, -0.293183893, -0.00295779505, -0.0135156764, -0.614835203, 0.0759106874, 0.542510331, 0.609826267, -0.5276438, 0.310444146, -0.624799073, 0.455006123, -0.488205791, -0.329556376, -0.485272646, 0.0373375751, -0.337924451, -0.627327085, -0.0791208521, -0.586148083, -0.928922951, -0.162038669, 0.0865914375, -0.211812049, 0.665034473, -0.630734205, -0.888021171, -0.616341174, -0.760147631, 0.0645069182, -0.823836565, -0.00485957088, -0.247322351, 0.313122422, 0.286455184, -0.647987366, -0.277160972, 0.876971543, -0.192195758, -0.563807249, 0.489150733, -0.269663513, -0.314901561, -0.423202306, -0.711577356, -0.625307739, 0.844257057, -0.773228586, 0.919537783, -0.0927206352, -0.831695199, 0.998704255, 0.278410733, -0.612583458, -0.932003856, -0.888500452, -0.683575571, 0.974865496, 0.874831736, -0.168186396, -0.387685657, 1.376180e-01, 0.943640769, -0.00430547865, -0.269504279, 0.537269354, -0.400793403, -6.181730e-01, -9.067360e-02, 0.161582097, 0.239809513, 0.660250664]> : tensor<96xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<96 x f32>
  llvm.mlir.global internal constant @LSTM.0.4.packed(dense<[-0.543029785, 0.499369889, 0.55713886, 0.000000e+00, -0.0950669944, 0.408185929, -0.153379291, 0.000000e+00, 0.294742018, -0.549283922, 0.174434721, 0.000000e+00, -0.478723854, 0.505455494, -0.462285042, 0.000000e+00, -0.295882225, 0.446081877, -0.127630293, 0.000000e+00, -0.226555914, -0.512393713, 0.473836362, 0.000000e+00, 0.290799975, -0.248140082, 0.396440625, 0.000000e+00, 0.556731164, 2.656860e-01, -0.0336891115, 0.000000e+00, 0.547115386, -0.0101777939, 0.282898605, 0.000000e+00, -0.241216764, 4.061780e-01, -0.302971631, 0.000000e+00, 0.422514468, 0.14831391, 0.0535457842, 0.000000e+00, -0.276561499, 0.575288534, -0.179938018, 0.000000e+00]> : tensor<48xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<48 x f32>
  llvm.mlir.global internal constant @LSTM.0.8.packed(dense<[-0.0253627393, -0.568206728, 0.356972039, 0.000000e+00, -0.251455337, -0.494745731, 0.0980418846, 0.000000e+00, -5.676720e-01, 0.171017542, 0.300206095, 0.000000e+00, 0.302586764, -0.0206684079, -0.537929952, 0.000000e+00, 0.0529002845, 0.00638844213, -0.545819581, 0.000000e+00, -0.260018349, -4.625590e-01, -0.193921462, 0.000000e+00, 0.205418438, 0.343978494, 0.503836036, 0.000000e+00, -0.428693831, -0.133201152, 0.486218572, 0.000000e+00, 0.321171045, 0.218255267, 0.322353691, 0.000000e+00, -0.172877058, -0.448829412, -0.5323596, 0.000000e+00, -0.0233034883, -0.218919173, 0.474263042, 0.000000e+00, 0.488847464, 0.351121575, 0.309153169, 0.000000e+00]> : tensor<48xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<48 x f32>
  llvm.func internal @workspace.reserve(%slot_1: i64, %bytes: i64, %keep: i1, %workspace_1: !llvm.ptr) -> i64 attributes {rnnc.no_inline} {
    %c-1_1 = llvm.mlir.constant(-1) : i64
    %c64 = llvm.mlir.constant(64) : i64
    %c0_1 = llvm.mlir.constant(0) : i64
    %c-64 = llvm.mlir.constant(-64) : i64
    %c63 = llvm.mlir.constant(63) : i64
    %c2 = llvm.mlir.constant(2) : i64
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
    %223 = llvm.getelementptr %workspace_1[128] : (!llvm.ptr) -> !llvm.ptr, i8
    %top = llvm.load %223 {alignment = 8 : i64} : !llvm.ptr -> i64
    %224 = llvm.add %top, %size : i64
    %225 = llvm.getelementptr %workspace_1[0] : (!llvm.ptr) -> !llvm.ptr, i8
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
    %byte.next = llvm.add %byte, %c64 overflow<nsw> : i64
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
    %237 = llvm.getelementptr %workspace_1[128] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %232, %237 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^if.end_23(%top : i64)
  ^if.else_1:
    %238 = llvm.add %top, %size : i64
    %239 = llvm.getelementptr %workspace_1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %238, %239 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^if.end_23(%c-1_1 : i64)
  ^if.end_23(%240: i64):
    llvm.br ^if.end_24(%240 : i64)
  ^if.end_24(%241: i64):
    llvm.return %241 : i64
  }
  llvm.func internal @LSTM.0.dot.add(%in0: !llvm.ptr, %in1: !llvm.ptr, %in2: !llvm.ptr, %in3: !llvm.ptr, %in4: !llvm.ptr, %out5: !llvm.ptr, %out6: !llvm.ptr, %size0: i64) attributes {rnnc.no_inline} {
    %c36 = llvm.mlir.constant(36) : i64
    %c12_1 = llvm.mlir.constant(12) : i64
    %c2_1 = llvm.mlir.constant(2) : i64
    %c1_2 = llvm.mlir.constant(1) : i64
    %242 = llvm.mlir.constant(0 : i32) : i32
    %243 = llvm.mlir.undef : vector<4xf32>
    %c8_2 = llvm.mlir.constant(8) : i64
    %c72 = llvm.mlir.constant(72) : i64
    %c4 = llvm.mlir.constant(4) : i64
    %c32 = llvm.mlir.constant(32) : i64
    %c24_1 = llvm.mlir.constant(24) : i64
    %c3_1 = llvm.mlir.constant(3) : i64
    %244 = llvm.mlir.constant(-1) : i64
    %c0_2 = llvm.mlir.constant(0) : i64
    %c6_1 = llvm.mlir.constant(6) : i64
    %245 = llvm.mlir.constant(dense<0.000000e+00> : vector<4xf32>) : vector<4xf32> loc("LSTM#0")
    %246 = llvm.sdiv %size0, %c6_1 : i64 loc("LSTM#0")
    %247 = llvm.srem %size0, %c6_1 : i64 loc("LSTM#0")
    %248 = llvm.xor %size0, %c6_1 : i64 loc("LSTM#0")
    %249 = llvm.icmp "slt" %248, %c0_2 : i64 loc("LSTM#0")
    %250 = llvm.icmp "ne" %247, %c0_2 : i64 loc("LSTM#0")
    %251 = llvm.and %250, %249 : i1 loc("LSTM#0")
    %252 = llvm.select %251, %244, %c0_2 : i1, i64 loc("LSTM#0")
    %253 = llvm.add %246, %252 : i64 loc("LSTM#0")
    llvm.br ^i0.header(%c0_2 : i64) loc("LSTM#0")
  ^i0.header(%i0: i64):
    %i0.continues = llvm.icmp "slt" %i0, %253 : i64 loc("LSTM#0")
    llvm.cond_br %i0.continues, ^i0.body, ^i0.end loc("LSTM#0")
  ^i0.body:
    llvm.br ^i1.header(%c0_2 : i64) loc("LSTM#0")
  ^i1.header(%i1: i64):
    %i1.continues = llvm.icmp "slt" %i1, %c3_1 : i64 loc("LSTM#0")
    llvm.cond_br %i1.continues, ^i1.body, ^i1.end loc("LSTM#0")
  ^i1.body:
    %254 = llvm.mul %i0, %c24_1 : i64 loc("LSTM#0")
    %in0.address = llvm.getelementptr %in0[%254] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %255 = llvm.mul %i1, %c32 : i64 loc("LSTM#0")
    %in1.address = llvm.getelementptr %in1[%255] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %256 = llvm.mul %i1, %c4 : i64 loc("LSTM#0")
    %in2.address = llvm.getelementptr %in2[%256] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address = llvm.getelementptr %in3[%255] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in4.address = llvm.getelementptr %in4[%256] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %257 = llvm.mul %i0, %c72 : i64 loc("LSTM#0")
    %258 = llvm.mul %i1, %c4 : i64 loc("LSTM#0")
    %259 = llvm.add %257, %258 : i64 loc("LSTM#0")
    %out5.address = llvm.getelementptr %out5[%259] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %out6.address = llvm.getelementptr %out6[%259] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.br ^k0.header(%c0_2, %245, %245, %245, %245, %245, %245, %245, %245, %245, %245, %245, %245 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.header(%k0: i64, %dot: vector<4xf32>, %dot_1: vector<4xf32>, %dot_2: vector<4xf32>, %dot_3: vector<4xf32>, %dot_4: vector<4xf32>, %dot_5: vector<4xf32>, %dot_6: vector<4xf32>, %dot_7: vector<4xf32>, %dot_8: vector<4xf32>, %dot_9: vector<4xf32>, %dot_10: vector<4xf32>, %dot_11: vector<4xf32>):
    %k0.continues = llvm.icmp "slt" %k0, %c4 : i64 loc("LSTM#0")
    llvm.cond_br %k0.continues, ^k0.body, ^k0.end loc("LSTM#0")
  ^k0.body:
    %in0.address_1 = llvm.getelementptr %in0.address[%k0] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %260 = llvm.mul %k0, %c8_2 : i64 loc("LSTM#0")
    %in1.address_1 = llvm.getelementptr %in1.address[%260] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address_1 = llvm.getelementptr %in3.address[%260] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value = llvm.load %in0.address_1 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %261 = llvm.insertelement %in0.value, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %262 = llvm.shufflevector %261, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %in1.value = llvm.load %in1.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%262, %in1.value, %dot) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in3.value = llvm.load %in3.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum_1 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%262, %in3.value, %dot_1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_2 = llvm.getelementptr %in0.address_1[4] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_1 = llvm.load %in0.address_2 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %263 = llvm.insertelement %in0.value_1, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %264 = llvm.shufflevector %263, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_2 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%264, %in1.value, %dot_2) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_3 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%264, %in3.value, %dot_3) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_3 = llvm.getelementptr %in0.address_1[8] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_2 = llvm.load %in0.address_3 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %265 = llvm.insertelement %in0.value_2, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %266 = llvm.shufflevector %265, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_4 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%266, %in1.value, %dot_4) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_5 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%266, %in3.value, %dot_5) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_4 = llvm.getelementptr %in0.address_1[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_3 = llvm.load %in0.address_4 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %267 = llvm.insertelement %in0.value_3, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %268 = llvm.shufflevector %267, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_6 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%268, %in1.value, %dot_6) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_7 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%268, %in3.value, %dot_7) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_5 = llvm.getelementptr %in0.address_1[16] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_4 = llvm.load %in0.address_5 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %269 = llvm.insertelement %in0.value_4, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %270 = llvm.shufflevector %269, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_8 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%270, %in1.value, %dot_8) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_9 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%270, %in3.value, %dot_9) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_6 = llvm.getelementptr %in0.address_1[20] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_5 = llvm.load %in0.address_6 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %271 = llvm.insertelement %in0.value_5, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %272 = llvm.shufflevector %271, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_10 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%272, %in1.value, %dot_10) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_11 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%272, %in3.value, %dot_11) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %k0.next = llvm.add %k0, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^k0.header(%k0.next, %sum, %sum_1, %sum_2, %sum_3, %sum_4, %sum_5, %sum_6, %sum_7, %sum_8, %sum_9, %sum_10, %sum_11 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.end:
    %element = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_1 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add = llvm.fadd %dot, %element : vector<4xf32> loc("LSTM#0")
    %add_1 = llvm.fadd %dot_1, %element_1 : vector<4xf32> loc("LSTM#0")
    llvm.store %add, %out5.address {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    llvm.store %add_1, %out6.address {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_2 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_3 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_2 = llvm.fadd %dot_2, %element_2 : vector<4xf32> loc("LSTM#0")
    %add_3 = llvm.fadd %dot_3, %element_3 : vector<4xf32> loc("LSTM#0")
    %out5.address_1 = llvm.getelementptr %out5.address[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_2, %out5.address_1 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_1 = llvm.getelementptr %out6.address[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_3, %out6.address_1 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_4 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_5 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_4 = llvm.fadd %dot_4, %element_4 : vector<4xf32> loc("LSTM#0")
    %add_5 = llvm.fadd %dot_5, %element_5 : vector<4xf32> loc("LSTM#0")
    %out5.address_2 = llvm.getelementptr %out5.address[24] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_4, %out5.address_2 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_2 = llvm.getelementptr %out6.address[24] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_5, %out6.address_2 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_6 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_7 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_6 = llvm.fadd %dot_6, %element_6 : vector<4xf32> loc("LSTM#0")
    %add_7 = llvm.fadd %dot_7, %element_7 : vector<4xf32> loc("LSTM#0")
    %out5.address_3 = llvm.getelementptr %out5.address[36] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_6, %out5.address_3 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_3 = llvm.getelementptr %out6.address[36] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_7, %out6.address_3 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_8 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_9 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_8 = llvm.fadd %dot_8, %element_8 : vector<4xf32> loc("LSTM#0")
    %add_9 = llvm.fadd %dot_9, %element_9 : vector<4xf32> loc("LSTM#0")
    %out5.address_4 = llvm.getelementptr %out5.address[48] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_8, %out5.address_4 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_4 = llvm.getelementptr %out6.address[48] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_9, %out6.address_4 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_10 = llvm.load %in2.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_11 = llvm.load %in4.address {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_10 = llvm.fadd %dot_10, %element_10 : vector<4xf32> loc("LSTM#0")
    %add_11 = llvm.fadd %dot_11, %element_11 : vector<4xf32> loc("LSTM#0")
    %out5.address_5 = llvm.getelementptr %out5.address[60] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_10, %out5.address_5 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_5 = llvm.getelementptr %out6.address[60] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_11, %out6.address_5 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %i1.next = llvm.add %i1, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i1.header(%i1.next : i64) loc("LSTM#0")
  ^i1.end:
    %i0.next = llvm.add %i0, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i0.header(%i0.next : i64) loc("LSTM#0")
  ^i0.end:
    %273 = llvm.sdiv %size0, %c3_1 : i64 loc("LSTM#0")
    %274 = llvm.srem %size0, %c3_1 : i64 loc("LSTM#0")
    %275 = llvm.xor %size0, %c3_1 : i64 loc("LSTM#0")
    %276 = llvm.icmp "slt" %275, %c0_2 : i64 loc("LSTM#0")
    %277 = llvm.icmp "ne" %274, %c0_2 : i64 loc("LSTM#0")
    %278 = llvm.and %277, %276 : i1 loc("LSTM#0")
    %279 = llvm.select %278, %244, %c0_2 : i1, i64 loc("LSTM#0")
    %280 = llvm.add %273, %279 : i64 loc("LSTM#0")
    %281 = llvm.mul %253, %c2_1 : i64 loc("LSTM#0")
    llvm.br ^i0.header_1(%281 : i64) loc("LSTM#0")
  ^i0.header_1(%i0_1: i64):
    %i0.continues_1 = llvm.icmp "slt" %i0_1, %280 : i64 loc("LSTM#0")
    llvm.cond_br %i0.continues_1, ^i0.body_1, ^i0.end_1 loc("LSTM#0")
  ^i0.body_1:
    llvm.br ^i1.header_1(%c0_2 : i64) loc("LSTM#0")
  ^i1.header_1(%i1_1: i64):
    %i1.continues_1 = llvm.icmp "slt" %i1_1, %c3_1 : i64 loc("LSTM#0")
    llvm.cond_br %i1.continues_1, ^i1.body_1, ^i1.end_1 loc("LSTM#0")
  ^i1.body_1:
    %282 = llvm.mul %i0_1, %c12_1 : i64 loc("LSTM#0")
    %in0.address_7 = llvm.getelementptr %in0[%282] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %283 = llvm.mul %i1_1, %c32 : i64 loc("LSTM#0")
    %in1.address_2 = llvm.getelementptr %in1[%283] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %284 = llvm.mul %i1_1, %c4 : i64 loc("LSTM#0")
    %in2.address_1 = llvm.getelementptr %in2[%284] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address_2 = llvm.getelementptr %in3[%283] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in4.address_1 = llvm.getelementptr %in4[%284] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %285 = llvm.mul %i0_1, %c36 : i64 loc("LSTM#0")
    %286 = llvm.mul %i1_1, %c4 : i64 loc("LSTM#0")
    %287 = llvm.add %285, %286 : i64 loc("LSTM#0")
    %out5.address_6 = llvm.getelementptr %out5[%287] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %out6.address_6 = llvm.getelementptr %out6[%287] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.br ^k0.header_1(%c0_2, %245, %245, %245, %245, %245, %245 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.header_1(%k0_1: i64, %dot_12: vector<4xf32>, %dot_13: vector<4xf32>, %dot_14: vector<4xf32>, %dot_15: vector<4xf32>, %dot_16: vector<4xf32>, %dot_17: vector<4xf32>):
    %k0.continues_1 = llvm.icmp "slt" %k0_1, %c4 : i64 loc("LSTM#0")
    llvm.cond_br %k0.continues_1, ^k0.body_1, ^k0.end_1 loc("LSTM#0")
  ^k0.body_1:
    %in0.address_8 = llvm.getelementptr %in0.address_7[%k0_1] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %288 = llvm.mul %k0_1, %c8_2 : i64 loc("LSTM#0")
    %in1.address_3 = llvm.getelementptr %in1.address_2[%288] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address_3 = llvm.getelementptr %in3.address_2[%288] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_6 = llvm.load %in0.address_8 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %289 = llvm.insertelement %in0.value_6, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %290 = llvm.shufflevector %289, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %in1.value_1 = llvm.load %in1.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum_12 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%290, %in1.value_1, %dot_12) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in3.value_1 = llvm.load %in3.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum_13 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%290, %in3.value_1, %dot_13) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_9 = llvm.getelementptr %in0.address_8[4] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_7 = llvm.load %in0.address_9 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %291 = llvm.insertelement %in0.value_7, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %292 = llvm.shufflevector %291, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_14 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%292, %in1.value_1, %dot_14) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_15 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%292, %in3.value_1, %dot_15) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in0.address_10 = llvm.getelementptr %in0.address_8[8] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_8 = llvm.load %in0.address_10 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %293 = llvm.insertelement %in0.value_8, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %294 = llvm.shufflevector %293, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %sum_16 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%294, %in1.value_1, %dot_16) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %sum_17 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%294, %in3.value_1, %dot_17) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %k0.next_1 = llvm.add %k0_1, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^k0.header_1(%k0.next_1, %sum_12, %sum_13, %sum_14, %sum_15, %sum_16, %sum_17 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.end_1:
    %element_12 = llvm.load %in2.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_13 = llvm.load %in4.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_12 = llvm.fadd %dot_12, %element_12 : vector<4xf32> loc("LSTM#0")
    %add_13 = llvm.fadd %dot_13, %element_13 : vector<4xf32> loc("LSTM#0")
    llvm.store %add_12, %out5.address_6 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    llvm.store %add_13, %out6.address_6 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_14 = llvm.load %in2.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_15 = llvm.load %in4.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_14 = llvm.fadd %dot_14, %element_14 : vector<4xf32> loc("LSTM#0")
    %add_15 = llvm.fadd %dot_15, %element_15 : vector<4xf32> loc("LSTM#0")
    %out5.address_7 = llvm.getelementptr %out5.address_6[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_14, %out5.address_7 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_7 = llvm.getelementptr %out6.address_6[12] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_15, %out6.address_7 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %element_16 = llvm.load %in2.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_17 = llvm.load %in4.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_16 = llvm.fadd %dot_16, %element_16 : vector<4xf32> loc("LSTM#0")
    %add_17 = llvm.fadd %dot_17, %element_17 : vector<4xf32> loc("LSTM#0")
    %out5.address_8 = llvm.getelementptr %out5.address_6[24] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_16, %out5.address_8 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %out6.address_8 = llvm.getelementptr %out6.address_6[24] : (!llvm.ptr) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.store %add_17, %out6.address_8 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %i1.next_1 = llvm.add %i1_1, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i1.header_1(%i1.next_1 : i64) loc("LSTM#0")
  ^i1.end_1:
    %i0.next_1 = llvm.add %i0_1, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i0.header_1(%i0.next_1 : i64) loc("LSTM#0")
  ^i0.end_1:
    %295 = llvm.mul %280, %c3_1 : i64 loc("LSTM#0")
    llvm.br ^i0.header_2(%295 : i64) loc("LSTM#0")
  ^i0.header_2(%i0_2: i64):
    %i0.continues_2 = llvm.icmp "slt" %i0_2, %size0 : i64 loc("LSTM#0")
    llvm.cond_br %i0.continues_2, ^i0.body_2, ^i0.end_2 loc("LSTM#0")
  ^i0.body_2:
    llvm.br ^i1.header_2(%c0_2 : i64) loc("LSTM#0")
  ^i1.header_2(%i1_2: i64):
    %i1.continues_2 = llvm.icmp "slt" %i1_2, %c3_1 : i64 loc("LSTM#0")
    llvm.cond_br %i1.continues_2, ^i1.body_2, ^i1.end_2 loc("LSTM#0")
  ^i1.body_2:
    %296 = llvm.mul %i0_2, %c4 : i64 loc("LSTM#0")
    %in0.address_11 = llvm.getelementptr %in0[%296] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %297 = llvm.mul %i1_2, %c32 : i64 loc("LSTM#0")
    %in1.address_4 = llvm.getelementptr %in1[%297] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %298 = llvm.mul %i1_2, %c4 : i64 loc("LSTM#0")
    %in2.address_2 = llvm.getelementptr %in2[%298] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address_4 = llvm.getelementptr %in3[%297] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in4.address_2 = llvm.getelementptr %in4[%298] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %299 = llvm.mul %i0_2, %c12_1 : i64 loc("LSTM#0")
    %300 = llvm.mul %i1_2, %c4 : i64 loc("LSTM#0")
    %301 = llvm.add %299, %300 : i64 loc("LSTM#0")
    %out5.address_9 = llvm.getelementptr %out5[%301] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %out6.address_9 = llvm.getelementptr %out6[%301] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    llvm.br ^k0.header_2(%c0_2, %245, %245 : i64, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.header_2(%k0_2: i64, %dot_18: vector<4xf32>, %dot_19: vector<4xf32>):
    %k0.continues_2 = llvm.icmp "slt" %k0_2, %c4 : i64 loc("LSTM#0")
    llvm.cond_br %k0.continues_2, ^k0.body_2, ^k0.end_2 loc("LSTM#0")
  ^k0.body_2:
    %in0.address_12 = llvm.getelementptr %in0.address_11[%k0_2] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %302 = llvm.mul %k0_2, %c8_2 : i64 loc("LSTM#0")
    %in1.address_5 = llvm.getelementptr %in1.address_4[%302] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in3.address_5 = llvm.getelementptr %in3.address_4[%302] : (!llvm.ptr, i64) -> !llvm.ptr, f32 loc("LSTM#0")
    %in0.value_9 = llvm.load %in0.address_12 {alignment = 4 : i64} : !llvm.ptr -> f32 loc("LSTM#0")
    %303 = llvm.insertelement %in0.value_9, %243[%242 : i32] : vector<4xf32> loc("LSTM#0")
    %304 = llvm.shufflevector %303, %243 [0, 0, 0, 0] : vector<4xf32> loc("LSTM#0")
    %in1.value_2 = llvm.load %in1.address_5 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum_18 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%304, %in1.value_2, %dot_18) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %in3.value_2 = llvm.load %in3.address_5 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %sum_19 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%304, %in3.value_2, %dot_19) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("LSTM#0")
    %k0.next_2 = llvm.add %k0_2, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^k0.header_2(%k0.next_2, %sum_18, %sum_19 : i64, vector<4xf32>, vector<4xf32>) loc("LSTM#0")
  ^k0.end_2:
    %element_18 = llvm.load %in2.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %element_19 = llvm.load %in4.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32> loc("LSTM#0")
    %add_18 = llvm.fadd %dot_18, %element_18 : vector<4xf32> loc("LSTM#0")
    %add_19 = llvm.fadd %dot_19, %element_19 : vector<4xf32> loc("LSTM#0")
    llvm.store %add_18, %out5.address_9 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    llvm.store %add_19, %out6.address_9 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr loc("LSTM#0")
    %i1.next_2 = llvm.add %i1_2, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i1.header_2(%i1.next_2 : i64) loc("LSTM#0")
  ^i1.end_2:
    %i0.next_2 = llvm.add %i0_2, %c1_2 overflow<nsw> : i64 loc("LSTM#0")
    llvm.br ^i0.header_2(%i0.next_2 : i64) loc("LSTM#0")
  ^i0.end_2:
    llvm.return loc("LSTM#0")
  } loc("LSTM#0")
  llvm.func internal @kernel.copy(%in0_1: !llvm.ptr, %out1: !llvm.ptr, %size0_1: i64) attributes {rnnc.no_inline} {
    %c1_3 = llvm.mlir.constant(1) : i64
    %305 = llvm.mlir.undef : vector<4xf32>
    %306 = llvm.mlir.undef : vector<3xf32>
    %307 = llvm.mlir.constant(dense<[true, true, true, false]> : vector<4xi1>) : vector<4xi1>
    %c6_2 = llvm.mlir.constant(6) : i64
    %c3_2 = llvm.mlir.constant(3) : i64
    %c0_3 = llvm.mlir.constant(0) : i64
    %308 = llvm.mlir.constant(dense<0.000000e+00> : vector<4xf32>) : vector<4xf32>
    llvm.br ^i0.header_3(%c0_3 : i64)
  ^i0.header_3(%i0_3: i64):
    %i0.continues_3 = llvm.icmp "slt" %i0_3, %size0_1 : i64
    llvm.cond_br %i0.continues_3, ^i0.body_3, ^i0.end_3
  ^i0.body_3:
    %309 = llvm.mul %i0_3, %c3_2 : i64
    %in0.address_13 = llvm.getelementptr %in0_1[%309] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %310 = llvm.mul %i0_3, %c6_2 : i64
    %out1.address = llvm.getelementptr %out1[%310] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %311 = llvm.load %in0.address_13 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %312 = llvm.shufflevector %311, %306 [0, 1, 2, 3] : vector<3xf32>
    %element_20 = llvm.shufflevector %312, %308 [0, 1, 2, 7] : vector<4xf32>
    %313 = llvm.shufflevector %element_20, %305 [0, 1, 2] : vector<4xf32>
    llvm.store %313, %out1.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_3 = llvm.add %i0_3, %c1_3 overflow<nsw> : i64
    llvm.br ^i0.header_3(%i0.next_3 : i64)
  ^i0.end_3:
    llvm.return
  }
  llvm.func internal @kernel.dot.add.sigmoid.tanh(%in0_2: !llvm.ptr, %in1_1: !llvm.ptr, %in2_1: !llvm.ptr, %in3_1: !llvm.ptr, %in4_1: !llvm.ptr, %in5: !llvm.ptr, %in6: !llvm.ptr, %in7: !llvm.ptr, %in8: !llvm.ptr, %out9: !llvm.ptr, %out10: !llvm.ptr, %size0_2: i64) attributes {rnnc.no_inline} {
    %c12_2 = llvm.mlir.constant(12) : i64
    %c6_3 = llvm.mlir.constant(6) : i64
    %314 = llvm.mlir.undef : vector<3xf32>
    %315 = llvm.mlir.constant(dense<[true, true, true, false]> : vector<4xi1>) : vector<4xi1>
    %c1_4 = llvm.mlir.constant(1) : i64
    %316 = llvm.mlir.constant(0 : i32) : i32
    %317 = llvm.mlir.undef : vector<4xf32>
    %c16 = llvm.mlir.constant(16) : i64
    %c9_1 = llvm.mlir.constant(9) : i64
    %c36_1 = llvm.mlir.constant(36) : i64
    %c18 = llvm.mlir.constant(18) : i64
    %318 = llvm.mlir.constant(-1) : i64
    %c0_4 = llvm.mlir.constant(0) : i64
    %c3_3 = llvm.mlir.constant(3) : i64
    %319 = llvm.mlir.constant(dense<0.000000e+00> : vector<4xf32>) : vector<4xf32>
    %320 = llvm.sdiv %size0_2, %c3_3 : i64
    %321 = llvm.srem %size0_2, %c3_3 : i64
    %322 = llvm.xor %size0_2, %c3_3 : i64
    %323 = llvm.icmp "slt" %322, %c0_4 : i64
    %324 = llvm.icmp "ne" %321, %c0_4 : i64
    %325 = llvm.and %324, %323 : i1
    %326 = llvm.select %325, %318, %c0_4 : i1, i64
    %327 = llvm.add %320, %326 : i64
    llvm.br ^i0.header_4(%c0_4 : i64)
  ^i0.header_4(%i0_4: i64):
    %i0.continues_4 = llvm.icmp "slt" %i0_4, %327 : i64
    llvm.cond_br %i0.continues_4, ^i0.body_4, ^i0.end_4
  ^i0.body_4:
    %328 = llvm.mul %i0_4, %c18 : i64
    %in0.address_14 = llvm.getelementptr %in0_2[%328] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %329 = llvm.mul %i0_4, %c36_1 : i64
    %in5.address = llvm.getelementptr %in5[%329] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in6.address = llvm.getelementptr %in6[%329] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in7.address = llvm.getelementptr %in7[%329] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in8.address = llvm.getelementptr %in8[%329] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %out9.address = llvm.getelementptr %out9[%328] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %330 = llvm.mul %i0_4, %c9_1 : i64
    %out10.address = llvm.getelementptr %out10[%330] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_3(%c0_4, %319, %319, %319, %319, %319, %319, %319, %319, %319, %319, %319, %319 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
  ^k0.header_3(%k0_3: i64, %dot_20: vector<4xf32>, %dot_21: vector<4xf32>, %dot_22: vector<4xf32>, %dot_23: vector<4xf32>, %dot_24: vector<4xf32>, %dot_25: vector<4xf32>, %dot_26: vector<4xf32>, %dot_27: vector<4xf32>, %dot_28: vector<4xf32>, %dot_29: vector<4xf32>, %dot_30: vector<4xf32>, %dot_31: vector<4xf32>):
    %k0.continues_3 = llvm.icmp "slt" %k0_3, %c3_3 : i64
    llvm.cond_br %k0.continues_3, ^k0.body_3, ^k0.end_3
  ^k0.body_3:
    %in0.address_15 = llvm.getelementptr %in0.address_14[%k0_3] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %331 = llvm.mul %k0_3, %c16 : i64
    %in1.address_6 = llvm.getelementptr %in1_1[%331] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in2.address_3 = llvm.getelementptr %in2_1[%331] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in3.address_6 = llvm.getelementptr %in3_1[%331] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in4.address_3 = llvm.getelementptr %in4_1[%331] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_10 = llvm.load %in0.address_15 {alignment = 4 : i64} : !llvm.ptr -> f32
    %332 = llvm.insertelement %in0.value_10, %317[%316 : i32] : vector<4xf32>
    %333 = llvm.shufflevector %332, %317 [0, 0, 0, 0] : vector<4xf32>
    %in1.value_3 = llvm.load %in1.address_6 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_20 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%333, %in1.value_3, %dot_20) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in0.address_16 = llvm.getelementptr %in0.address_15[6] : (!llvm.ptr) -> !llvm.ptr, f32
    %in0.value_11 = llvm.load %in0.address_16 {alignment = 4 : i64} : !llvm.ptr -> f32
    %334 = llvm.insertelement %in0.value_11, %317[%316 : i32] : vector<4xf32>
    %335 = llvm.shufflevector %334, %317 [0, 0, 0, 0] : vector<4xf32>
    %sum_21 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%335, %in1.value_3, %dot_24) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in0.address_17 = llvm.getelementptr %in0.address_15[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %in0.value_12 = llvm.load %in0.address_17 {alignment = 4 : i64} : !llvm.ptr -> f32
    %336 = llvm.insertelement %in0.value_12, %317[%316 : i32] : vector<4xf32>
    %337 = llvm.shufflevector %336, %317 [0, 0, 0, 0] : vector<4xf32>
    %sum_22 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%337, %in1.value_3, %dot_28) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in2.value = llvm.load %in2.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_23 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%333, %in2.value, %dot_21) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_24 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%335, %in2.value, %dot_25) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_25 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%337, %in2.value, %dot_29) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in3.value_3 = llvm.load %in3.address_6 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_26 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%333, %in3.value_3, %dot_22) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_27 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%335, %in3.value_3, %dot_26) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_28 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%337, %in3.value_3, %dot_30) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in4.value = llvm.load %in4.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_29 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%333, %in4.value, %dot_23) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_30 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%335, %in4.value, %dot_27) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %sum_31 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%337, %in4.value, %dot_31) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %k0.next_3 = llvm.add %k0_3, %c1_4 overflow<nsw> : i64
    llvm.br ^k0.header_3(%k0.next_3, %sum_20, %sum_23, %sum_26, %sum_29, %sum_21, %sum_24, %sum_27, %sum_30, %sum_22, %sum_25, %sum_28, %sum_31 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
  ^k0.end_3:
    %338 = llvm.load %in5.address {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %339 = llvm.shufflevector %338, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_21 = llvm.shufflevector %339, %319 [0, 1, 2, 7] : vector<4xf32>
    %340 = llvm.load %in6.address {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %341 = llvm.shufflevector %340, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_22 = llvm.shufflevector %341, %319 [0, 1, 2, 7] : vector<4xf32>
    %342 = llvm.load %in7.address {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %343 = llvm.shufflevector %342, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_23 = llvm.shufflevector %343, %319 [0, 1, 2, 7] : vector<4xf32>
    %344 = llvm.load %in8.address {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %345 = llvm.shufflevector %344, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_24 = llvm.shufflevector %345, %319 [0, 1, 2, 7] : vector<4xf32>
    %346 = llvm.load %out9.address {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %347 = llvm.shufflevector %346, %314 [0, 1, 2, 3] : vector<3xf32>
    %c = llvm.shufflevector %347, %319 [0, 1, 2, 7] : vector<4xf32>
    %gates = llvm.fadd %element_21, %dot_20 : vector<4xf32>
    %gates_1 = llvm.fadd %element_22, %dot_21 : vector<4xf32>
    %gates_2 = llvm.fadd %element_23, %dot_22 : vector<4xf32>
    %gates_3 = llvm.fadd %element_24, %dot_23 : vector<4xf32>
    %input_gate = llvm.call @sigmoid.v4f32(%gates) : (vector<4xf32>) -> vector<4xf32>
    %forget_gate = llvm.call @sigmoid.v4f32(%gates_1) : (vector<4xf32>) -> vector<4xf32>
    %candidate = llvm.call @tanh.v4f32(%gates_3) : (vector<4xf32>) -> vector<4xf32>
    %mul = llvm.fmul %forget_gate, %c : vector<4xf32>
    %mul_1 = llvm.fmul %input_gate, %candidate : vector<4xf32>
    %c_next = llvm.fadd %mul, %mul_1 : vector<4xf32>
    %output_gate = llvm.call @sigmoid.v4f32(%gates_2) : (vector<4xf32>) -> vector<4xf32>
    %tanh = llvm.call @tanh.v4f32(%c_next) : (vector<4xf32>) -> vector<4xf32>
    %h_next = llvm.fmul %output_gate, %tanh : vector<4xf32>
    %348 = llvm.shufflevector %c_next, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %348, %out9.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %349 = llvm.shufflevector %h_next, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %349, %out10.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %in5.address_1 = llvm.getelementptr %in5.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %350 = llvm.load %in5.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %351 = llvm.shufflevector %350, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_25 = llvm.shufflevector %351, %319 [0, 1, 2, 7] : vector<4xf32>
    %in6.address_1 = llvm.getelementptr %in6.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %352 = llvm.load %in6.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %353 = llvm.shufflevector %352, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_26 = llvm.shufflevector %353, %319 [0, 1, 2, 7] : vector<4xf32>
    %in7.address_1 = llvm.getelementptr %in7.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %354 = llvm.load %in7.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %355 = llvm.shufflevector %354, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_27 = llvm.shufflevector %355, %319 [0, 1, 2, 7] : vector<4xf32>
    %in8.address_1 = llvm.getelementptr %in8.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %356 = llvm.load %in8.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %357 = llvm.shufflevector %356, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_28 = llvm.shufflevector %357, %319 [0, 1, 2, 7] : vector<4xf32>
    %out9.address_1 = llvm.getelementptr %out9.address[6] : (!llvm.ptr) -> !llvm.ptr, f32
    %358 = llvm.load %out9.address_1 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %359 = llvm.shufflevector %358, %314 [0, 1, 2, 3] : vector<3xf32>
    %c_1 = llvm.shufflevector %359, %319 [0, 1, 2, 7] : vector<4xf32>
    %gates_4 = llvm.fadd %element_25, %dot_24 : vector<4xf32>
    %gates_5 = llvm.fadd %element_26, %dot_25 : vector<4xf32>
    %gates_6 = llvm.fadd %element_27, %dot_26 : vector<4xf32>
    %gates_7 = llvm.fadd %element_28, %dot_27 : vector<4xf32>
    %input_gate_1 = llvm.call @sigmoid.v4f32(%gates_4) : (vector<4xf32>) -> vector<4xf32>
    %forget_gate_1 = llvm.call @sigmoid.v4f32(%gates_5) : (vector<4xf32>) -> vector<4xf32>
    %candidate_1 = llvm.call @tanh.v4f32(%gates_7) : (vector<4xf32>) -> vector<4xf32>
    %mul_2 = llvm.fmul %forget_gate_1, %c_1 : vector<4xf32>
    %mul_3 = llvm.fmul %input_gate_1, %candidate_1 : vector<4xf32>
    %c_next_1 = llvm.fadd %mul_2, %mul_3 : vector<4xf32>
    %output_gate_1 = llvm.call @sigmoid.v4f32(%gates_6) : (vector<4xf32>) -> vector<4xf32>
    %tanh_1 = llvm.call @tanh.v4f32(%c_next_1) : (vector<4xf32>) -> vector<4xf32>
    %h_next_1 = llvm.fmul %output_gate_1, %tanh_1 : vector<4xf32>
    %out9.address_2 = llvm.getelementptr %out9.address[6] : (!llvm.ptr) -> !llvm.ptr, f32
    %360 = llvm.shufflevector %c_next_1, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %360, %out9.address_2 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %out10.address_1 = llvm.getelementptr %out10.address[3] : (!llvm.ptr) -> !llvm.ptr, f32
    %361 = llvm.shufflevector %h_next_1, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %361, %out10.address_1 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %in5.address_2 = llvm.getelementptr %in5.address[24] : (!llvm.ptr) -> !llvm.ptr, f32
    %362 = llvm.load %in5.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %363 = llvm.shufflevector %362, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_29 = llvm.shufflevector %363, %319 [0, 1, 2, 7] : vector<4xf32>
    %in6.address_2 = llvm.getelementptr %in6.address[24] : (!llvm.ptr) -> !llvm.ptr, f32
    %364 = llvm.load %in6.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %365 = llvm.shufflevector %364, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_30 = llvm.shufflevector %365, %319 [0, 1, 2, 7] : vector<4xf32>
    %in7.address_2 = llvm.getelementptr %in7.address[24] : (!llvm.ptr) -> !llvm.ptr, f32
    %366 = llvm.load %in7.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %367 = llvm.shufflevector %366, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_31 = llvm.shufflevector %367, %319 [0, 1, 2, 7] : vector<4xf32>
    %in8.address_2 = llvm.getelementptr %in8.address[24] : (!llvm.ptr) -> !llvm.ptr, f32
    %368 = llvm.load %in8.address_2 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %369 = llvm.shufflevector %368, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_32 = llvm.shufflevector %369, %319 [0, 1, 2, 7] : vector<4xf32>
    %out9.address_3 = llvm.getelementptr %out9.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %370 = llvm.load %out9.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %371 = llvm.shufflevector %370, %314 [0, 1, 2, 3] : vector<3xf32>
    %c_2 = llvm.shufflevector %371, %319 [0, 1, 2, 7] : vector<4xf32>
    %gates_8 = llvm.fadd %element_29, %dot_28 : vector<4xf32>
    %gates_9 = llvm.fadd %element_30, %dot_29 : vector<4xf32>
    %gates_10 = llvm.fadd %element_31, %dot_30 : vector<4xf32>
    %gates_11 = llvm.fadd %element_32, %dot_31 : vector<4xf32>
    %input_gate_2 = llvm.call @sigmoid.v4f32(%gates_8) : (vector<4xf32>) -> vector<4xf32>
    %forget_gate_2 = llvm.call @sigmoid.v4f32(%gates_9) : (vector<4xf32>) -> vector<4xf32>
    %candidate_2 = llvm.call @tanh.v4f32(%gates_11) : (vector<4xf32>) -> vector<4xf32>
    %mul_4 = llvm.fmul %forget_gate_2, %c_2 : vector<4xf32>
    %mul_5 = llvm.fmul %input_gate_2, %candidate_2 : vector<4xf32>
    %c_next_2 = llvm.fadd %mul_4, %mul_5 : vector<4xf32>
    %output_gate_2 = llvm.call @sigmoid.v4f32(%gates_10) : (vector<4xf32>) -> vector<4xf32>
    %tanh_2 = llvm.call @tanh.v4f32(%c_next_2) : (vector<4xf32>) -> vector<4xf32>
    %h_next_2 = llvm.fmul %output_gate_2, %tanh_2 : vector<4xf32>
    %out9.address_4 = llvm.getelementptr %out9.address[12] : (!llvm.ptr) -> !llvm.ptr, f32
    %372 = llvm.shufflevector %c_next_2, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %372, %out9.address_4 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %out10.address_2 = llvm.getelementptr %out10.address[6] : (!llvm.ptr) -> !llvm.ptr, f32
    %373 = llvm.shufflevector %h_next_2, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %373, %out10.address_2 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_4 = llvm.add %i0_4, %c1_4 overflow<nsw> : i64
    llvm.br ^i0.header_4(%i0.next_4 : i64)
  ^i0.end_4:
    %374 = llvm.mul %327, %c3_3 : i64
    llvm.br ^i0.header_5(%374 : i64)
  ^i0.header_5(%i0_5: i64):
    %i0.continues_5 = llvm.icmp "slt" %i0_5, %size0_2 : i64
    llvm.cond_br %i0.continues_5, ^i0.body_5, ^i0.end_5
  ^i0.body_5:
    %375 = llvm.mul %i0_5, %c6_3 : i64
    %in0.address_18 = llvm.getelementptr %in0_2[%375] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %376 = llvm.mul %i0_5, %c12_2 : i64
    %in5.address_3 = llvm.getelementptr %in5[%376] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in6.address_3 = llvm.getelementptr %in6[%376] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in7.address_3 = llvm.getelementptr %in7[%376] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in8.address_3 = llvm.getelementptr %in8[%376] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %out9.address_5 = llvm.getelementptr %out9[%375] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %377 = llvm.mul %i0_5, %c3_3 : i64
    %out10.address_3 = llvm.getelementptr %out10[%377] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^k0.header_4(%c0_4, %319, %319, %319, %319 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
  ^k0.header_4(%k0_4: i64, %dot_32: vector<4xf32>, %dot_33: vector<4xf32>, %dot_34: vector<4xf32>, %dot_35: vector<4xf32>):
    %k0.continues_4 = llvm.icmp "slt" %k0_4, %c3_3 : i64
    llvm.cond_br %k0.continues_4, ^k0.body_4, ^k0.end_4
  ^k0.body_4:
    %in0.address_19 = llvm.getelementptr %in0.address_18[%k0_4] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %378 = llvm.mul %k0_4, %c16 : i64
    %in1.address_7 = llvm.getelementptr %in1_1[%378] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in2.address_4 = llvm.getelementptr %in2_1[%378] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in3.address_7 = llvm.getelementptr %in3_1[%378] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in4.address_4 = llvm.getelementptr %in4_1[%378] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_13 = llvm.load %in0.address_19 {alignment = 4 : i64} : !llvm.ptr -> f32
    %379 = llvm.insertelement %in0.value_13, %317[%316 : i32] : vector<4xf32>
    %380 = llvm.shufflevector %379, %317 [0, 0, 0, 0] : vector<4xf32>
    %in1.value_4 = llvm.load %in1.address_7 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_32 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%380, %in1.value_4, %dot_32) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in2.value_1 = llvm.load %in2.address_4 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_33 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%380, %in2.value_1, %dot_33) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in3.value_4 = llvm.load %in3.address_7 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_34 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%380, %in3.value_4, %dot_34) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %in4.value_1 = llvm.load %in4.address_4 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %sum_35 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%380, %in4.value_1, %dot_35) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %k0.next_4 = llvm.add %k0_4, %c1_4 overflow<nsw> : i64
    llvm.br ^k0.header_4(%k0.next_4, %sum_32, %sum_33, %sum_34, %sum_35 : i64, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
  ^k0.end_4:
    %381 = llvm.load %in5.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %382 = llvm.shufflevector %381, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_33 = llvm.shufflevector %382, %319 [0, 1, 2, 7] : vector<4xf32>
    %383 = llvm.load %in6.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %384 = llvm.shufflevector %383, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_34 = llvm.shufflevector %384, %319 [0, 1, 2, 7] : vector<4xf32>
    %385 = llvm.load %in7.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %386 = llvm.shufflevector %385, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_35 = llvm.shufflevector %386, %319 [0, 1, 2, 7] : vector<4xf32>
    %387 = llvm.load %in8.address_3 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %388 = llvm.shufflevector %387, %314 [0, 1, 2, 3] : vector<3xf32>
    %element_36 = llvm.shufflevector %388, %319 [0, 1, 2, 7] : vector<4xf32>
    %389 = llvm.load %out9.address_5 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %390 = llvm.shufflevector %389, %314 [0, 1, 2, 3] : vector<3xf32>
    %c_3 = llvm.shufflevector %390, %319 [0, 1, 2, 7] : vector<4xf32>
    %gates_12 = llvm.fadd %element_33, %dot_32 : vector<4xf32>
    %gates_13 = llvm.fadd %element_34, %dot_33 : vector<4xf32>
    %gates_14 = llvm.fadd %element_35, %dot_34 : vector<4xf32>
    %gates_15 = llvm.fadd %element_36, %dot_35 : vector<4xf32>
    %input_gate_3 = llvm.call @sigmoid.v4f32(%gates_12) : (vector<4xf32>) -> vector<4xf32>
    %forget_gate_3 = llvm.call @sigmoid.v4f32(%gates_13) : (vector<4xf32>) -> vector<4xf32>
    %candidate_3 = llvm.call @tanh.v4f32(%gates_15) : (vector<4xf32>) -> vector<4xf32>
    %mul_6 = llvm.fmul %forget_gate_3, %c_3 : vector<4xf32>
    %mul_7 = llvm.fmul %input_gate_3, %candidate_3 : vector<4xf32>
    %c_next_3 = llvm.fadd %mul_6, %mul_7 : vector<4xf32>
    %output_gate_3 = llvm.call @sigmoid.v4f32(%gates_14) : (vector<4xf32>) -> vector<4xf32>
    %tanh_3 = llvm.call @tanh.v4f32(%c_next_3) : (vector<4xf32>) -> vector<4xf32>
    %h_next_3 = llvm.fmul %output_gate_3, %tanh_3 : vector<4xf32>
    %391 = llvm.shufflevector %c_next_3, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %391, %out9.address_5 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %392 = llvm.shufflevector %h_next_3, %317 [0, 1, 2] : vector<4xf32>
    llvm.store %392, %out10.address_3 {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i0.next_5 = llvm.add %i0_5, %c1_4 overflow<nsw> : i64
    llvm.br ^i0.header_5(%i0.next_5 : i64)
  ^i0.end_5:
    llvm.return
  }
  llvm.func internal @LSTM.0.compare(%in0_3: !llvm.ptr, %out1_1: !llvm.ptr) {
    %393 = llvm.mlir.constant(0) : i64
    %element_37 = llvm.load %in0_3 {alignment = 8 : i64} : !llvm.ptr -> i64 loc("LSTM#0")
    %compare = llvm.icmp "sgt" %element_37, %393 : i64 loc("LSTM#0")
    %394 = llvm.zext %compare : i1 to i8 loc("LSTM#0")
    llvm.store %394, %out1_1 {alignment = 1 : i64} : i8, !llvm.ptr loc("LSTM#0")
    llvm.return loc("LSTM#0")
  } loc("LSTM#0")
  llvm.func internal @kernel.select(%in0_4: !llvm.ptr, %in1_2: !llvm.ptr, %out2: !llvm.ptr, %size0_3: i64, %stride1: i64) attributes {rnnc.no_inline} {
    %c1_5 = llvm.mlir.constant(1) : i64
    %395 = llvm.mlir.undef : vector<4xf32>
    %396 = llvm.mlir.undef : vector<3xf32>
    %397 = llvm.mlir.constant(dense<[true, true, true, false]> : vector<4xi1>) : vector<4xi1>
    %398 = llvm.mlir.constant(0 : i32) : i32
    %399 = llvm.mlir.undef : vector<4xi1>
    %400 = llvm.mlir.constant(0 : i8) : i8
    %c3_4 = llvm.mlir.constant(3) : i64
    %c6_4 = llvm.mlir.constant(6) : i64
    %c2_2 = llvm.mlir.constant(2) : i64
    %c0_5 = llvm.mlir.constant(0) : i64
    %401 = llvm.mlir.constant(dense<0.000000e+00> : vector<4xf32>) : vector<4xf32>
    llvm.br ^i0.header_6(%c0_5 : i64)
  ^i0.header_6(%i0_6: i64):
    %i0.continues_6 = llvm.icmp "slt" %i0_6, %size0_3 : i64
    llvm.cond_br %i0.continues_6, ^i0.body_6, ^i0.end_6
  ^i0.body_6:
    llvm.br ^i1.header_3(%c0_5 : i64)
  ^i1.header_3(%i1_3: i64):
    %i1.continues_3 = llvm.icmp "slt" %i1_3, %c2_2 : i64
    llvm.cond_br %i1.continues_3, ^i1.body_3, ^i1.end_3
  ^i1.body_3:
    %402 = llvm.mul %i0_6, %c6_4 : i64
    %403 = llvm.mul %i1_3, %c3_4 : i64
    %404 = llvm.add %402, %403 : i64
    %in1.address_8 = llvm.getelementptr %in1_2[%404] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %405 = llvm.mul %i1_3, %stride1 : i64
    %406 = llvm.mul %i0_6, %c3_4 : i64
    %407 = llvm.add %405, %406 : i64
    %out2.address = llvm.getelementptr %out2[%407] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %in0.value_14 = llvm.load %in0_4 {alignment = 1 : i64} : !llvm.ptr -> i8
    %408 = llvm.icmp "ne" %in0.value_14, %400 : i8
    %409 = llvm.insertelement %408, %399[%398 : i32] : vector<4xi1>
    %element_38 = llvm.shufflevector %409, %399 [0, 0, 0, 0] : vector<4xi1>
    %410 = llvm.load %in1.address_8 {alignment = 4 : i64} : !llvm.ptr -> vector<3xf32>
    %411 = llvm.shufflevector %410, %396 [0, 1, 2, 3] : vector<3xf32>
    %element_39 = llvm.shufflevector %411, %401 [0, 1, 2, 7] : vector<4xf32>
    %select = llvm_extra.select %element_38, %element_39, %401 : vector<4xi1>, vector<4xf32>
    %412 = llvm.shufflevector %select, %395 [0, 1, 2] : vector<4xf32>
    llvm.store %412, %out2.address {alignment = 4 : i64} : vector<3xf32>, !llvm.ptr
    %i1.next_3 = llvm.add %i1_3, %c1_5 overflow<nsw> : i64
    llvm.br ^i1.header_3(%i1.next_3 : i64)
  ^i1.end_3:
    %i0.next_6 = llvm.add %i0_6, %c1_5 overflow<nsw> : i64
    llvm.br ^i0.header_6(%i0.next_6 : i64)
  ^i0.end_6:
    llvm.return
  }
  llvm.func internal @sigmoid.v4f32(%x: vector<4xf32>) -> vector<4xf32> attributes {rnnc.always_inline} {
    %413 = llvm.mlir.constant(dense<-8.850000e+01> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %414 = llvm.mlir.constant(dense<8.800000e+01> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %415 = llvm.mlir.constant(dense<-1.44269502> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %416 = llvm.mlir.constant(dense<"0x7F00404B"> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %417 = llvm.mlir.constant(dense<23> : vector<4xi32>) : vector<4xi32> loc("sigmoid")
    %418 = llvm.mlir.constant(dense<1.44269502> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %419 = llvm.mlir.constant(dense<25.0389194> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %420 = llvm.mlir.constant(dense<8.67777443> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %421 = llvm.mlir.constant(dense<-8.67777443> : vector<4xf32>) : vector<4xf32> loc("sigmoid")
    %422 = llvm_extra.fcmp "ogt", %413, %x : vector<4xf32> to vector<4xi1> loc("sigmoid")
    %423 = llvm_extra.select %422, %413, %x : vector<4xi1>, vector<4xf32> loc("sigmoid")
    %424 = llvm_extra.fcmp "olt", %414, %423 : vector<4xf32> to vector<4xi1> loc("sigmoid")
    %clamped = llvm_extra.select %424, %414, %423 : vector<4xi1>, vector<4xf32> loc("sigmoid")
    %biased_exponent = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%clamped, %415, %416) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %exponent = llvm.fsub %biased_exponent, %416 : vector<4xf32> loc("sigmoid")
    %425 = llvm.bitcast %biased_exponent : vector<4xf32> to vector<4xi32> loc("sigmoid")
    %426 = llvm.shl %425, %417 : vector<4xi32> loc("sigmoid")
    %scale = llvm.bitcast %426 : vector<4xi32> to vector<4xf32> loc("sigmoid")
    %fraction = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%clamped, %418, %exponent) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %even_part = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%fraction, %fraction, %419) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %numerator = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%fraction, %420, %even_part) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %427 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%fraction, %421, %even_part) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %denominator = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%scale, %427, %numerator) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("sigmoid")
    %result = llvm.fdiv %numerator, %denominator : vector<4xf32> loc("sigmoid")
    llvm.return %result : vector<4xf32> loc("sigmoid")
  } loc("sigmoid")
  llvm.func internal @tanh.v4f32(%x_1: vector<4xf32>) -> vector<4xf32> attributes {rnnc.always_inline} {
    %428 = llvm.mlir.constant(dense<-1.000000e+01> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %429 = llvm.mlir.constant(dense<1.000000e+01> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %430 = llvm.mlir.constant(dense<-2.885390e+00> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %431 = llvm.mlir.constant(dense<"0x7F00404B"> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %432 = llvm.mlir.constant(dense<23> : vector<4xi32>) : vector<4xi32> loc("tanh")
    %433 = llvm.mlir.constant(dense<2.885390e+00> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %434 = llvm.mlir.constant(dense<0.0576184578> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %435 = llvm.mlir.constant(dense<-5.000000e-01> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %436 = llvm.mlir.constant(dense<1.44270396> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %437 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf32>) : vector<4xf32> loc("tanh")
    %438 = llvm_extra.fcmp "ogt", %428, %x_1 : vector<4xf32> to vector<4xi1> loc("tanh")
    %439 = llvm_extra.select %438, %428, %x_1 : vector<4xi1>, vector<4xf32> loc("tanh")
    %440 = llvm_extra.fcmp "olt", %429, %439 : vector<4xf32> to vector<4xi1> loc("tanh")
    %clamped_1 = llvm_extra.select %440, %429, %439 : vector<4xi1>, vector<4xf32> loc("tanh")
    %biased_exponent_1 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%clamped_1, %430, %431) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %exponent_1 = llvm.fsub %biased_exponent_1, %431 : vector<4xf32> loc("tanh")
    %441 = llvm.bitcast %biased_exponent_1 : vector<4xf32> to vector<4xi32> loc("tanh")
    %442 = llvm.shl %441, %432 : vector<4xi32> loc("tanh")
    %scale_1 = llvm.bitcast %442 : vector<4xi32> to vector<4xf32> loc("tanh")
    %fraction_1 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%clamped_1, %433, %exponent_1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %443 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%434, %fraction_1, %435) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %pade = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%443, %fraction_1, %436) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %444 = llvm.fsub %437, %scale_1 : vector<4xf32> loc("tanh")
    %numerator_1 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%444, %pade, %fraction_1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %445 = llvm.fadd %scale_1, %437 : vector<4xf32> loc("tanh")
    %denominator_1 = llvm.call_intrinsic "llvm.fmuladd.v4f32"(%445, %pade, %fraction_1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32> loc("tanh")
    %result_1 = llvm.fdiv %numerator_1, %denominator_1 : vector<4xf32> loc("tanh")
    llvm.return %result_1 : vector<4xf32> loc("tanh")
  } loc("tanh")
}
