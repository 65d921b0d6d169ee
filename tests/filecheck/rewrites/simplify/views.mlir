// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @identities(
// CHECK-NEXT:    func.return %x
func.func @identities(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %a = prim.transpose %x, axes = [-1, 1] : tensor<1x3xf32>
  %b = prim.slice %a, starts = [0, 0], shape = [1, 3], steps = [5, 1] : tensor<1x3xf32>
  %c = prim.reshape %b, shape = [1, 3] : tensor<1x3xf32>
  %d = prim.broadcast %c, shape = [1, 3] : tensor<1x3xf32>
  %y = prim.cast %d : tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}

// CHECK-LABEL: func.func @negative_same_shape(
// CHECK-NEXT:    prim.slice %x
// CHECK-NEXT:    prim.transpose
func.func @negative_same_shape(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %a = prim.slice %x, starts = [2, 0], shape = [3, 3], steps = [-1, 1] : tensor<3x3xf32>
  %y = prim.transpose %a, axes = [1, 0] : tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @casts(
// CHECK-NEXT:    prim.cast %x : tensor<3x?xf32>
// CHECK-NEXT:    func.return
func.func @casts(%x: tensor<3x3xf32>) -> tensor<3x?xf32> {
  %a = prim.cast %x : tensor<?x?xf32>
  %y = prim.cast %a : tensor<3x?xf32>
  return %y : tensor<3x?xf32>
}

// CHECK-LABEL: func.func @transposes(
// CHECK-NEXT:    prim.transpose %x, axes = [2, 1, 0]
// CHECK-NEXT:    func.return
func.func @transposes(%x: tensor<2x3x4xf32>) -> tensor<4x3x2xf32> {
  %a = prim.transpose %x, axes = [2, -1, 0, 1] : tensor<4x1x2x3xf32>
  %y = prim.transpose %a, axes = [0, 3, 2] : tensor<4x3x2xf32>
  return %y : tensor<4x3x2xf32>
}

// CHECK-LABEL: func.func @slices(
// CHECK-NEXT:    prim.slice %x, starts = [15], shape = [3], steps = [-6]
// CHECK-NEXT:    func.return
func.func @slices(%x: tensor<20xf32>) -> tensor<3xf32> {
  %a = prim.slice %x, starts = [1], shape = [9], steps = [2] : tensor<9xf32>
  %y = prim.slice %a, starts = [7], shape = [3], steps = [-3] : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @merged_slice_keeps_its_check(
// CHECK:         prim.check {{.*}} details = [0, 8, %x.dim0]
// CHECK-NEXT:    prim.slice %x, starts = [0], shape = [2]
// CHECK-NEXT:    func.return
func.func @merged_slice_keeps_its_check(%x: tensor<?xf32>) -> tensor<2xf32> {
  %a = prim.slice %x, starts = [0], shape = [9], steps = [1] : tensor<9xf32>
  %y = prim.slice %a, starts = [0], shape = [2], steps = [1] : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: func.func @reshapes(
// CHECK-NEXT:    prim.reshape %x, shape = [2, 1, 6]
// CHECK-NEXT:    func.return
func.func @reshapes(%x: tensor<1x12xf32>) -> tensor<2x1x6xf32> {
  %a = prim.transpose %x, axes = [1] : tensor<12xf32>
  %b = prim.reshape %a, shape = [3, 4] : tensor<3x4xf32>
  %c = prim.reshape %b, shape = [2, 6] : tensor<2x6xf32>
  %y = prim.transpose %c, axes = [0, -1, 1] : tensor<2x1x6xf32>
  return %y : tensor<2x1x6xf32>
}

// CHECK-LABEL: func.func @negative_reshape_of_transpose(
// CHECK-NEXT:    prim.transpose %x
// CHECK-NEXT:    prim.reshape
func.func @negative_reshape_of_transpose(%x: tensor<3x4xf32>) -> tensor<12xf32> {
  %a = prim.transpose %x, axes = [1, 0] : tensor<4x3xf32>
  %y = prim.reshape %a, shape = [12] : tensor<12xf32>
  return %y : tensor<12xf32>
}

// CHECK-LABEL: func.func @unit_axes(
// CHECK-NEXT:    prim.transpose %x, axes = [1, -1, 2, -1]
func.func @unit_axes(%x: tensor<1x3x4xf32>) -> tensor<3x1x4x1xf32> {
  %y = prim.reshape %x, shape = [3, 1, 4, 1] : tensor<3x1x4x1xf32>
  return %y : tensor<3x1x4x1xf32>
}

// CHECK-LABEL: func.func @broadcasts(
// CHECK-NEXT:    prim.broadcast %x, shape = [2, 3]
// CHECK-NEXT:    func.return
func.func @broadcasts(%x: tensor<1x1xf32>) -> tensor<2x3xf32> {
  %a = prim.broadcast %x, shape = [1, 3] : tensor<1x3xf32>
  %y = prim.broadcast %a, shape = [2, 3] : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @order(
// CHECK-NEXT:    prim.slice %x, starts = [0, 1], shape = [1, 3]
// CHECK-NEXT:    prim.transpose {{.*}}, axes = [1, 0]
// CHECK-NEXT:    prim.broadcast {{.*}}, shape = [3, 2]
// CHECK-NEXT:    func.return
func.func @order(%x: tensor<1x5xf32>) -> tensor<3x2xf32> {
  %a = prim.broadcast %x, shape = [4, 5] : tensor<4x5xf32>
  %b = prim.transpose %a, axes = [1, 0] : tensor<5x4xf32>
  %y = prim.slice %b, starts = [1, 1], shape = [3, 2], steps = [1, 1] : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: func.func @negative_repeated_at_run_time(
// CHECK:         prim.broadcast %x
// CHECK-NEXT:    prim.slice
func.func @negative_repeated_at_run_time(%x: tensor<?xf32>) -> tensor<2xf32> {
  %a = prim.broadcast %x, shape = [4] : tensor<4xf32>
  %y = prim.slice %a, starts = [1], shape = [2], steps = [1] : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: func.func @negative_slice_empties_a_new_axis(
// CHECK-NEXT:    prim.transpose %x
// CHECK:         prim.slice
func.func @negative_slice_empties_a_new_axis(%x: tensor<3xf32>, %n: index) -> tensor<?x3xf32> {
  %a = prim.transpose %x, axes = [-1, 0] : tensor<1x3xf32>
  %y = prim.slice %a, starts = [0, 0], shape = [%n, 3], steps = [1, 1] : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
