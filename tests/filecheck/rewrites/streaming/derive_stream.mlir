// RUN: rnnc-opt %s --split-input-file -p 'derive-stream{time_axes="input0=0" chunk=4}' | filecheck %s

// Negative: an op that carries time needs no state of its own, and no step is counted.
// CHECK:       rnnc.input_names = ["input0", "stream.lengths", "stream.totals"]
// CHECK-SAME:  inputs = [{name = "input0", axis = 0 : i64, frames = 4 : i64}]
// CHECK-SAME:  outputs = [{name = "output0", axis = 0 : i64, frames = 4 : i64}]
// CHECK-LABEL: func.func @negative_carried(%x: tensor<4x3xf32>
// CHECK:         %y = nn.softmax %x, axes = [1] : tensor<4x3xf32>
// CHECK:         return %y, %stream.lengths, %totals
func.func @negative_carried(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %y = nn.softmax %x, axes = [1] : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----
// A window keeps the frames that the next step reads again.
// CHECK:       frames = 2 : i64, delay = 1 : i64}]
// CHECK-LABEL: func.func @windowed
// CHECK:         %[[ALL:\w+]] = prim.concat (%x.past, %x), axis = 0 : tensor<6xf32>
// CHECK:         prim.window %[[ALL]], axis = 0, shape = [2, 4], steps = [2, 1]
// CHECK:         %totals = scf.if
// CHECK-NEXT:      prim.sizes values = [max(floordiv(%stream.lengths.at0, 2) - 1, 0)]
func.func @windowed(%x: tensor<?xf32>) -> tensor<?x4xf32> {
  %t = prim.dim %x, axis = 0 : index
  %y = prim.window %x, axis = 0, shape = [floordiv(%t, 2) - 1, 4], steps = [2, 1] : tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// -----
// A constant border at the start is just the initial state.
// CHECK:       {input = "padded.past", output = "padded.past.next", initial = dense<7.000000e+00>
// CHECK-LABEL: func.func @border_as_state
// CHECK-NOT:     prim.select
// CHECK:         prim.concat (%padded.past, %{{\w+}})
func.func @border_as_state(%x: tensor<?xf32>) -> tensor<?xf32> {
  %seven = prim.constant dense<7.0> : tensor<f32>
  %padded = nn.pad %x, fill = %seven, before = [2], after = [0] : tensor<?xf32>
  return %padded : tensor<?xf32>
}

// -----
// A border at the end is chosen by position.
// CHECK-LABEL: func.func @border_at_the_end
// CHECK:         %is_past_end = prim.compare %position, %{{\w+}}, predicate = ge
// CHECK:         %padded = prim.select %is_past_end, %{{\w+}}, %x
// CHECK:         prim.sizes values = [max(%stream.lengths.at0 + 2, 0)]
func.func @border_at_the_end(%x: tensor<?xf32>) -> tensor<?xf32> {
  %padded = nn.pad %x, before = [0], after = [2] : tensor<?xf32>
  return %padded : tensor<?xf32>
}

// -----
// CHECK:       {input = "sums.state", output = "sums.state.next", initial = dense<1.000000e+00>
// CHECK-LABEL: func.func @scanned
// CHECK:         %[[LAST:\w+]], %sums = prim.scan (%sums.state), inputs = (%x), steps = [4]
// CHECK:         return %sums, %stream.lengths, %[[LAST]], %totals
func.func @scanned(%x: tensor<?xf32>) -> tensor<?xf32> {
  %t = prim.dim %x, axis = 0 : index
  %one = prim.constant dense<1.0> : tensor<f32>
  %last, %sums = prim.scan (%one), inputs = (%x), steps = [%t] {
  ^bb0(%sum: tensor<f32>, %term: tensor<f32>):
    %next = prim.add %sum, %term : tensor<f32>
    prim.yield %next, %next : tensor<f32>, tensor<f32>
  } : tensor<f32>, tensor<?xf32>
  return %sums : tensor<?xf32>
}

// -----
// Time is followed into a batch of any size, and out again.
// CHECK:       outputs = [{name = "output0", axis = 1 : i64, frames = 4 : i64}]
// CHECK-LABEL: func.func @merged
// CHECK:         %rows = prim.reshape %{{\w+}}, shape = [4*%[[BATCH:[\w.]+]], 3]
// CHECK:         %y = prim.reshape %{{\w+}}, shape = [%[[BATCH]], 4, 3]
func.func @merged(%x: tensor<?x?x3xf32>) -> tensor<?x?x3xf32> {
  %t = prim.dim %x, axis = 0 : index
  %batch = prim.dim %x, axis = 1 : index
  %swapped = prim.transpose %x, axes = [1, 0, 2] : tensor<?x?x3xf32>
  %rows = prim.reshape %swapped, shape = [%batch*%t, 3] : tensor<?x3xf32>
  %soft = nn.softmax %rows, axes = [1] : tensor<?x3xf32>
  %y = prim.reshape %soft, shape = [%batch, %t, 3] : tensor<?x?x3xf32>
  return %y : tensor<?x?x3xf32>
}
