builtin.module attributes {rnnc.input_names = ["x", "stream.lengths", "stream.step", "x.padded.past", "stream.totals"], rnnc.output_names = ["y", "stream.lengths.next", "stream.step.next", "x.padded.past.next", "stream.totals.next"], rnnc.state = [{input = "stream.lengths", output = "stream.lengths.next", initial = dense<-1> : tensor<i64>}, {input = "stream.step", output = "stream.step.next"}, {input = "x.padded.past", output = "x.padded.past.next"}, {input = "stream.totals", output = "stream.totals.next"}], rnnc.timing = {inputs = [{name = "x", axis = 2 : i64, frames = 1 : i64}], outputs = [{name = "y", axis = 2 : i64, frames = 1 : i64, delay = 1 : i64}]}, rnnc.cpu = "x86-64"} {
  func.func @main(%x: tensor<1x1x1xf32>, %stream.lengths: tensor<1xi64>, %stream.step: tensor<1xi64>, %x.padded.past: tensor<1x1x2xf32>, %stream.totals: tensor<1xi64>) -> (tensor<1x1x1xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1x1x2xf32>, tensor<1xi64>) {
    %stream.lengths.at0 = prim.item %stream.lengths : index
    %w = prim.constant dense<[[[1.000000e+00, 1.000000e+01, 1.000000e+02]]]> : tensor<1x1x3xf32>
    %0 = prim.constant dense<0> : tensor<1xi64> loc("Conv#0")
    %1 = prim.compare %stream.lengths, %0, predicate = lt : tensor<1xi1> loc("Conv#0")
    %2 = prim.constant dense<17592186044416> : tensor<1xi64> loc("Conv#0")
    %length = prim.select %1, %2, %stream.lengths : tensor<1xi64> loc("Conv#0")
    %length.at0 = prim.item %length : index
    %3 = prim.sizes values = [%length.at0] : tensor<1xi64> loc("Conv#0")
    %is_past_end = prim.compare %stream.step, %3, predicate = ge : tensor<1xi1> loc("Conv#0")
    %4 = prim.transpose %is_past_end, axes = [-1, -1, 0] : tensor<1x1x1xi1> loc("Conv#0")
    %5 = prim.constant dense<0.000000e+00> : tensor<1x1x1xf32> loc("Conv#0")
    %x.padded = prim.select %4, %5, %x : tensor<1x1x1xf32> loc("Conv#0")
    %6 = prim.concat (%x.padded.past, %x.padded), axis = 2 : tensor<1x1x3xf32> loc("Conv#0")
    %7 = prim.slice %6, starts = [0, 0, 1], shape = [1, 1, 2], steps = [1, 1, 1] : tensor<1x1x2xf32> loc("Conv#0")
    %y = nn.conv %6, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x1x1xf32> loc("Conv#0")
    %8 = prim.sizes values = [%stream.lengths.at0 - 1] : tensor<1xi64>
    %has_ended = prim.compare %8, %0, predicate = ge : tensor<1xi1>
    %9 = prim.item %has_ended : i1
    %totals = scf.if %9 -> (tensor<1xi64>) {
      %10 = prim.sizes values = [max(%stream.lengths.at0, 0)] : tensor<1xi64>
      scf.yield %10 : tensor<1xi64>
    } else {
      scf.yield %0 : tensor<1xi64>
    }
    %11 = prim.constant dense<1> : tensor<1xi64>
    %12 = prim.add %stream.step, %11 : tensor<1xi64>
    func.return %y, %stream.lengths, %12, %7, %totals : tensor<1x1x1xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1x1x2xf32>, tensor<1xi64>
  }
}
