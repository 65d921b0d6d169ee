// RUN: rnnc-opt %s --load %S/Inputs/lab.py --split-input-file -p raise-cells,move-custom-ops | filecheck %s
// RUN: rnnc check %s --load %S/Inputs/lab.py --split-input-file

// The op takes only matrices, so the steps are put end to end along its rows.
// CHECK-LABEL: func.func @batched
// CHECK:         %[[ROWS:\w+]] = prim.reshape %xs, shape = [4, 2]
// CHECK-NEXT:    lab.distance %[[ROWS]], %w
// CHECK:         prim.scan
// CHECK-NOT:     lab.distance
// CHECK:         return
// INPUT: input0 = [[[1, 2], [3, 4]], [[0, 0], [1, -1]]]
// INPUT: input1 = [[0, 1], [2, 2]]
// INPUT: input2 = [[0, 0], [0, 0]]
// EXPECT: output0 = [[3, 5], [9, 7]]
func.func @batched(%xs: tensor<2x2x2xf32>, %w: tensor<2x2xf32>, %h0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %last = prim.scan (%h0), inputs = (%xs), steps = [2] {
  ^bb0(%h: tensor<2x2xf32>, %x: tensor<2x2xf32>):
    %d = lab.distance %x, %w : tensor<2x2xf32>
    %next = prim.add %h, %d : tensor<2x2xf32>
    prim.yield %next : tensor<2x2xf32>
  } : tensor<2x2xf32>
  return %last : tensor<2x2xf32>
}

// -----
// CHECK-LABEL: func.func @sliced
// CHECK:         %[[PART:\w+]] = prim.slice %w, starts = [1, 0], shape = [2, 2]
// CHECK-NEXT:    %[[Y:\w+]] = lab.distance %x, %[[PART]] : tensor<2x2xf32>
// CHECK-NEXT:    return %[[Y]]
// INPUT: input0 = [[1, 2], [3, 4]]
// INPUT: input1 = [[0, 1], [2, 2], [5, 0]]
// EXPECT: output0 = [[1, 6], [3, 6]]
func.func @sliced(%x: tensor<2x2xf32>, %w: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %d = lab.distance %x, %w : tensor<2x3xf32>
  %y = prim.slice %d, starts = [0, 1], shape = [2, 2], steps = [1, 1] : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----
// CHECK-LABEL: func.func @transposed
// CHECK-NEXT:    %[[Y:\w+]] = lab.center %x, axis = 0
// CHECK-NEXT:    return %[[Y]]
// INPUT: input0 = [[1, 2, 3], [3, 6, 9]]
// EXPECT: output0 = [[-1, -2, -3], [1, 2, 3]]
func.func @transposed(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %t = prim.transpose %x, axes = [1, 0] : tensor<3x2xf32>
  %c = lab.center %t, axis = 1 : tensor<3x2xf32>
  %y = prim.transpose %c, axes = [1, 0] : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----
// CHECK-LABEL: func.func @negative_slice_of_a_mixed_axis
// CHECK-NEXT:    %[[C:\w+]] = lab.center %x, axis = 0
// CHECK-NEXT:    prim.slice %[[C]]
// INPUT: input0 = [1, 2, 6]
// EXPECT: output0 = [-2, -1]
func.func @negative_slice_of_a_mixed_axis(%x: tensor<3xf32>) -> tensor<2xf32> {
  %c = lab.center %x, axis = 0 : tensor<3xf32>
  %y = prim.slice %c, starts = [0], shape = [2], steps = [1] : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----
// The gates are cut apart by a view of the user's. With all weights 0, each gate is 1/2 and g is 0.
// CHECK-LABEL: func.func @raised
// CHECK:         rnn.lstm
// CHECK-NOT:     lab.quarter
// INPUT: input0 = [[1, 2]]
// INPUT: input1 = [[3]]
// INPUT: input2 = [[2]]
// EXPECT: output0 = [[0.3807971]]
// EXPECT: output1 = [[1]]
func.func @raised(%x: tensor<1x2xf32>, %h: tensor<1x1xf32>, %c: tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
  %w = prim.constant dense<0.0> : tensor<2x4xf32>
  %r = prim.constant dense<0.0> : tensor<1x4xf32>
  %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x4xf32>
  %hr = prim.contract %h, %r, equation = "mk,kn->mn" : tensor<1x4xf32>
  %z = prim.add %xw, %hr : tensor<1x4xf32>
  %zi = lab.quarter %z, which = 0 : tensor<1x1xf32>
  %zf = lab.quarter %z, which = 1 : tensor<1x1xf32>
  %zg = lab.quarter %z, which = 2 : tensor<1x1xf32>
  %zo = lab.quarter %z, which = 3 : tensor<1x1xf32>
  %i = prim.sigmoid %zi : tensor<1x1xf32>
  %f = prim.sigmoid %zf : tensor<1x1xf32>
  %g = prim.tanh %zg : tensor<1x1xf32>
  %o = prim.sigmoid %zo : tensor<1x1xf32>
  %kept = prim.mul %f, %c : tensor<1x1xf32>
  %added = prim.mul %i, %g : tensor<1x1xf32>
  %cn = prim.add %kept, %added : tensor<1x1xf32>
  %squashed = prim.tanh %cn : tensor<1x1xf32>
  %hn = prim.mul %o, %squashed : tensor<1x1xf32>
  return %hn, %cn : tensor<1x1xf32>, tensor<1x1xf32>
}

// -----
// CHECK-LABEL: func.func @negative_an_op_of_rnnc
// CHECK-NEXT:    %[[Y:\w+]] = quant.rescale %x
// CHECK-NEXT:    prim.slice %[[Y]]
// INPUT: input0 = [2, 4, 6]
// EXPECT: output0 = [1, 2]
func.func @negative_an_op_of_rnnc(%x: tensor<3xi32>) -> tensor<2xi32> {
  %halves = quant.rescale %x, scales = [0.5] : tensor<3xi32>
  %y = prim.slice %halves, starts = [0], shape = [2], steps = [1] : tensor<2xi32>
  return %y : tensor<2xi32>
}
