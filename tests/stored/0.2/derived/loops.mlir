builtin.module attributes {rnnc.input_names = ["x", "stream.lengths", "stream.step", "x.padded.past", "stream.totals"], rnnc.output_names = ["y", "stream.lengths.next", "stream.step.next", "x.padded.past.next", "stream.totals.next"], rnnc.state = [{input = "stream.lengths", output = "stream.lengths.next", initial = dense<-1> : tensor<i64>}, {input = "stream.step", output = "stream.step.next"}, {input = "x.padded.past", output = "x.padded.past.next"}, {input = "stream.totals", output = "stream.totals.next"}], rnnc.timing = {inputs = [{name = "x", axis = 2 : i64, frames = 1 : i64}], outputs = [{name = "y", axis = 2 : i64, frames = 1 : i64, delay = 1 : i64}]}, rnnc.cpu = "x86-64", rnnc.tensor_types = (tensor<1x1x1xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1x1x2xf32>, tensor<1xi64>) -> (tensor<1x1x1xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1x1x2xf32>, tensor<1xi64>), rnnc.workspace_bytes = 256 : i64} {
  func.func @main(%x: memref<?xf32>, %stream.lengths: memref<?xi64>, %stream.step: memref<?xi64>, %x.padded.past: memref<?xf32>, %stream.totals: memref<?xi64>, %y: memref<?xf32>, %stream.lengths.next: memref<?xi64>, %stream.step.next: memref<?xi64>, %x.padded.past.next: memref<?xf32>, %stream.totals.next: memref<?xi64>, %workspace: memref<?xi8>) -> i32 {
    %c0 = arith.constant 0 : index
    %0 = arith.constant 281474976710656 : i64
    %1 = arith.constant -281474976710656 : i64
    %c1 = arith.constant 1 : index
    %2 = arith.constant 0 : i32
    %c64 = arith.constant 64 : index loc("Conv#0")
    %c128 = arith.constant 128 : index loc("Conv#0")
    %c3 = arith.constant 3 : index loc("Conv#0")
    %c192 = arith.constant 192 : index
    %c2 = arith.constant 2 : index loc("Conv#0")
    %3 = memref.load %stream.lengths[%c0] : memref<?xi64>
    %4 = arith.minsi %3, %0 : i64
    %5 = arith.maxsi %4, %1 : i64
    %stream.lengths.at0 = arith.index_cast %5 : i64 to index
    %6 = memref.get_global @Conv.0 : memref<1xi64> loc("Conv#0")
    %Conv.0 = "memref.cast"(%6) : (memref<1xi64>) -> memref<?xi64> loc("Conv#0")
    %length = memref.view %workspace[%c64][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi64> loc("Conv#0")
    func.call @Conv.0.compare.select(%stream.lengths, %length) : (memref<?xi64>, memref<?xi64>) -> () loc("Conv#0")
    %7 = memref.load %length[%c0] : memref<?xi64>
    %8 = arith.minsi %7, %0 : i64
    %9 = arith.maxsi %8, %1 : i64
    %length.at0 = arith.index_cast %9 : i64 to index
    %10 = memref.view %workspace[%c64][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi64> loc("Conv#0")
    %11 = arith.index_cast %length.at0 : index to i64 loc("Conv#0")
    memref.store %11, %10[%c0] : memref<?xi64> loc("Conv#0")
    %12 = memref.view %workspace[%c128][%c3] {rnnc.fresh} : memref<?xi8> to memref<?xf32> loc("Conv#0")
    %13 = buffer.advance %12 by %c2 : memref<?xf32> loc("Conv#0")
    func.call @Conv.0.compare.select.1(%stream.step, %10, %x, %13) : (memref<?xi64>, memref<?xi64>, memref<?xf32>, memref<?xf32>) -> () loc("Conv#0")
    func.call @kernel.copy(%x.padded.past, %12) : (memref<?xf32>, memref<?xf32>) -> () loc("Conv#0")
    %14 = memref.get_global @Conv.0.1 : memref<3xf32> loc("Conv#0")
    %Conv.0.1 = "memref.cast"(%14) : (memref<3xf32>) -> memref<?xf32> loc("Conv#0")
    func.call @Conv.0.dot(%12, %Conv.0.1, %y) : (memref<?xf32>, memref<?xf32>, memref<?xf32>) -> () loc("Conv#0")
    %15 = memref.view %workspace[%c64][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi64>
    %16 = arith.subi %stream.lengths.at0, %c1 : index
    %17 = arith.index_cast %16 : index to i64
    memref.store %17, %15[%c0] : memref<?xi64>
    %has_ended = memref.view %workspace[%c192][%c1] {rnnc.fresh} : memref<?xi8> to memref<?xi1>
    func.call @kernel.compare(%15, %has_ended) : (memref<?xi64>, memref<?xi1>) -> ()
    %18 = memref.load %has_ended[%c0] : memref<?xi1>
    scf.if %18 {
      %19 = arith.maxsi %stream.lengths.at0, %c0 : index
      %20 = arith.index_cast %19 : index to i64
      memref.store %20, %stream.totals.next[%c0] : memref<?xi64>
    } else {
      func.call @kernel.copy.1(%Conv.0, %stream.totals.next) : (memref<?xi64>, memref<?xi64>) -> ()
    }
    func.call @kernel.add(%stream.step, %stream.step.next) : (memref<?xi64>, memref<?xi64>) -> ()
    func.call @kernel.copy.1(%stream.lengths, %stream.lengths.next) : (memref<?xi64>, memref<?xi64>) -> ()
    %21 = buffer.advance %12 by %c1 : memref<?xf32>
    func.call @kernel.copy(%21, %x.padded.past.next) : (memref<?xf32>, memref<?xf32>) -> ()
    func.return %2 : i32
  }
  "memref.global"() <{sym_name = "Conv.0", type = memref<1xi64>, initial_value = dense<0> : tensor<1xi64>, sym_visibility = "private", constant}> : () -> ()
  "memref.global"() <{sym_name = "Conv.0.1", type = memref<3xf32>, initial_value = dense<[1.000000e+00, 1.000000e+01, 1.000000e+02]> : tensor<3xf32>, sym_visibility = "private", constant}> : () -> ()
  func.func private @Conv.0.compare.select(%in0: memref<?xi64>, %out1: memref<?xi64>) {
    %c0 = arith.constant 0 : index loc("Conv#0")
    %0 = arith.constant 0 : i64 loc("Conv#0")
    %1 = arith.constant 17592186044416 : i64 loc("Conv#0")
    %stream.lengths = memref.load %in0[%c0] : memref<?xi64> loc("Conv#0")
    %compare = arith.cmpi slt, %stream.lengths, %0 : i64 loc("Conv#0")
    %length = arith.select %compare, %1, %stream.lengths : i64 loc("Conv#0")
    memref.store %length, %out1[%c0] : memref<?xi64> loc("Conv#0")
    func.return loc("Conv#0")
  } loc("Conv#0")
  func.func private @Conv.0.compare.select.1(%in0: memref<?xi64>, %in1: memref<?xi64>, %in2: memref<?xf32>, %out3: memref<?xf32>) {
    %c0 = arith.constant 0 : index loc("Conv#0")
    %0 = arith.constant 0.000000e+00 : f32 loc("Conv#0")
    %stream.step = memref.load %in0[%c0] : memref<?xi64> loc("Conv#0")
    %element = memref.load %in1[%c0] : memref<?xi64> loc("Conv#0")
    %x = memref.load %in2[%c0] : memref<?xf32> loc("Conv#0")
    %is_past_end = arith.cmpi sge, %stream.step, %element : i64 loc("Conv#0")
    %x.padded = arith.select %is_past_end, %0, %x : f32 loc("Conv#0")
    memref.store %x.padded, %out3[%c0] : memref<?xf32> loc("Conv#0")
    func.return loc("Conv#0")
  } loc("Conv#0")
  func.func private @kernel.copy(%in0: memref<?xf32>, %out1: memref<?xf32>) {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %1 = vector.create_mask %c2 : vector<4xi1>
    %element = vector.maskedload %in0[%c0], %1, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %2 = vector.create_mask %c2 : vector<4xi1>
    vector.maskedstore %out1[%c0], %2, %element : memref<?xf32>, vector<4xi1>, vector<4xf32>
    func.return
  }
  func.func private @Conv.0.dot(%in0: memref<?xf32>, %in1: memref<?xf32>, %out2: memref<?xf32>) {
    %c3 = arith.constant 3 : index loc("Conv#0")
    %c0 = arith.constant 0 : index loc("Conv#0")
    %0 = arith.constant dense<0.000000e+00> : vector<4xf32> loc("Conv#0")
    %1 = vector.create_mask %c3 : vector<4xi1> loc("Conv#0")
    %2 = vector.maskedload %in0[%c0], %1, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32> loc("Conv#0")
    %3 = vector.create_mask %c3 : vector<4xi1> loc("Conv#0")
    %4 = vector.maskedload %in1[%c0], %3, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32> loc("Conv#0")
    %5 = vector.fma %2, %4, %0 : vector<4xf32> loc("Conv#0")
    %6 = vector.create_mask %c3 : vector<4xi1> loc("Conv#0")
    %sum = vec.select %6, %5, %0 : vector<4xi1>, vector<4xf32> loc("Conv#0")
    %y = vector.reduction <add>, %sum : vector<4xf32> into f32 loc("Conv#0")
    memref.store %y, %out2[%c0] : memref<?xf32> loc("Conv#0")
    func.return loc("Conv#0")
  } loc("Conv#0")
  func.func private @kernel.compare(%in0: memref<?xi64>, %out1: memref<?xi1>) {
    %c0 = arith.constant 0 : index
    %0 = arith.constant 0 : i64
    %element = memref.load %in0[%c0] : memref<?xi64>
    %has_ended = arith.cmpi sge, %element, %0 : i64
    memref.store %has_ended, %out1[%c0] : memref<?xi1>
    func.return
  }
  func.func private @kernel.copy.1(%in0: memref<?xi64>, %out1: memref<?xi64>) {
    %c0 = arith.constant 0 : index
    %element = memref.load %in0[%c0] : memref<?xi64>
    memref.store %element, %out1[%c0] : memref<?xi64>
    func.return
  }
  func.func private @kernel.add(%in0: memref<?xi64>, %out1: memref<?xi64>) {
    %c0 = arith.constant 0 : index
    %0 = arith.constant 1 : i64
    %stream.step = memref.load %in0[%c0] : memref<?xi64>
    %add = arith.addi %stream.step, %0 : i64
    memref.store %add, %out1[%c0] : memref<?xi64>
    func.return
  }
}
