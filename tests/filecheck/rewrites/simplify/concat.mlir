// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @nested_and_empty(
// CHECK-NEXT:    prim.concat (%a, %b, %b), axis = 0
// CHECK-NEXT:    func.return
func.func @nested_and_empty(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>, %e: tensor<0x3xf32>) -> tensor<10x3xf32> {
  %c = prim.concat (%a, %b), axis = 0 : tensor<6x3xf32>
  %y = prim.concat (%c, %e, %b), axis = 0 : tensor<10x3xf32>
  return %y : tensor<10x3xf32>
}

// CHECK-LABEL: func.func @one_piece(
// CHECK-NEXT:    func.return %a
func.func @one_piece(%a: tensor<2x3xf32>, %e: tensor<0x3xf32>) -> tensor<2x3xf32> {
  %y = prim.concat (%e, %a), axis = 0 : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @negative_other_axis(
// CHECK-NEXT:    prim.concat (%a, %b)
// CHECK-NEXT:    prim.concat (%c, %d)
func.func @negative_other_axis(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>, %d: tensor<6x1xf32>) -> tensor<6x4xf32> {
  %c = prim.concat (%a, %b), axis = 0 : tensor<6x3xf32>
  %y = prim.concat (%c, %d), axis = 1 : tensor<6x4xf32>
  return %y : tensor<6x4xf32>
}

// CHECK-LABEL: func.func @adjacent_slices(
// CHECK-NEXT:    prim.slice %x, starts = [1], shape = [4], steps = [2]
// CHECK-NEXT:    func.return
func.func @adjacent_slices(%x: tensor<9xf32>) -> tensor<4xf32> {
  %a = prim.slice %x, starts = [1], shape = [2], steps = [2] : tensor<2xf32>
  %b = prim.slice %x, starts = [5], shape = [2], steps = [2] : tensor<2xf32>
  %y = prim.concat (%a, %b), axis = 0 : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_gap(
// CHECK:         prim.concat (%a, %b)
func.func @negative_gap(%x: tensor<9xf32>) -> tensor<4xf32> {
  %a = prim.slice %x, starts = [1], shape = [2], steps = [1] : tensor<2xf32>
  %b = prim.slice %x, starts = [4], shape = [2], steps = [1] : tensor<2xf32>
  %y = prim.concat (%a, %b), axis = 0 : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_other_source(
// CHECK:         prim.concat (%a, %b)
func.func @negative_other_source(%x: tensor<9xf32>, %z: tensor<9xf32>) -> tensor<4xf32> {
  %a = prim.slice %x, starts = [1], shape = [2], steps = [1] : tensor<2xf32>
  %b = prim.slice %z, starts = [3], shape = [2], steps = [1] : tensor<2xf32>
  %y = prim.concat (%a, %b), axis = 0 : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @slice_of_one_piece(
// CHECK-NEXT:    prim.slice %b, starts = [3], shape = [2], steps = [-2]
// CHECK-NEXT:    func.return
func.func @slice_of_one_piece(%a: tensor<?xf32>, %b: tensor<4xf32>) -> tensor<2xf32> {
  %T = prim.dim %a, axis = 0 : index
  %c = prim.concat (%a, %b), axis = 0 : tensor<?xf32>
  %y = prim.slice %c, starts = [%T + 3], shape = [2], steps = [-2] : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: func.func @slice_of_each_piece(
// CHECK-NEXT:    %[[PART:.*]] = prim.slice %a, starts = [1, 0], shape = [1, 3]
// CHECK-NEXT:    prim.concat (%[[PART]], %b)
// CHECK-NEXT:    func.return
func.func @slice_of_each_piece(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>) -> tensor<5x3xf32> {
  %c = prim.concat (%a, %b, %a), axis = 0 : tensor<8x3xf32>
  %y = prim.slice %c, starts = [1, 0], shape = [5, 3], steps = [1, 1] : tensor<5x3xf32>
  return %y : tensor<5x3xf32>
}

// CHECK-LABEL: func.func @negative_whole_is_needed(
// CHECK-NEXT:    prim.concat
// CHECK-NEXT:    prim.slice %c
func.func @negative_whole_is_needed(%a: tensor<2xf32>, %b: tensor<4xf32>) -> tensor<6x2xf32> {
  %c = prim.concat (%a, %b), axis = 0 : tensor<6xf32>
  %d = prim.slice %c, starts = [1], shape = [2], steps = [1] : tensor<2xf32>
  %y = prim.contract %c, %d, equation = "m,n->mn" : tensor<6x2xf32>
  return %y : tensor<6x2xf32>
}
