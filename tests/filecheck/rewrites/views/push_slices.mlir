// RUN: rnnc-opt %s -p push-slices | filecheck %s

// CHECK-LABEL: func.func @each_gate_gets_its_product
// CHECK-NEXT:    %[[R0:\w+]] = prim.slice %r, starts = [0, 0], shape = [4, 4]
// CHECK-NEXT:    %[[P0:\w+]] = prim.contract %h, %[[R0]]
// CHECK-NEXT:    %[[R1:\w+]] = prim.slice %r, starts = [0, 4], shape = [4, 4]
// CHECK-NEXT:    %[[P1:\w+]] = prim.contract %h, %[[R1]]
// CHECK-NEXT:    %[[X0:\w+]] = prim.slice %x, starts = [0]
// CHECK-NEXT:    %[[I:\w+]] = prim.add %[[X0]], %[[P0]]
// CHECK-NEXT:    %[[X1:\w+]] = prim.slice %x, starts = [4]
// CHECK-NEXT:    %[[F:\w+]] = prim.add %[[X1]], %[[P1]]
// CHECK-NEXT:    prim.mul %[[I]], %[[F]]
func.func @each_gate_gets_its_product(%x: tensor<8xf32>, %h: tensor<4xf32>, %r: tensor<4x8xf32>) -> tensor<4xf32> {
  %hr = prim.contract %h, %r, equation = "k,kn->n" : tensor<8xf32>
  %z = prim.add %x, %hr : tensor<8xf32>
  %i = prim.slice %z, starts = [0], shape = [4], steps = [1] : tensor<4xf32>
  %f = prim.slice %z, starts = [4], shape = [4], steps = [1] : tensor<4xf32>
  %y = prim.mul %i, %f : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_overlap
// CHECK-NEXT:    prim.tanh %x : tensor<8xf32>
func.func @negative_overlap(%x: tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %z = prim.tanh %x : tensor<8xf32>
  %a = prim.slice %z, starts = [0], shape = [4], steps = [1] : tensor<4xf32>
  %b = prim.slice %z, starts = [3], shape = [4], steps = [1] : tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_whole_is_used
// CHECK-NEXT:    prim.tanh %x : tensor<8xf32>
// CHECK-NEXT:    prim.slice %z
func.func @negative_whole_is_used(%x: tensor<8xf32>) -> (tensor<4xf32>, tensor<8xf32>) {
  %z = prim.tanh %x : tensor<8xf32>
  %a = prim.slice %z, starts = [0], shape = [4], steps = [1] : tensor<4xf32>
  return %a, %z : tensor<4xf32>, tensor<8xf32>
}

// Each row would read all the weights again.
// CHECK-LABEL: func.func @negative_rows
// CHECK-NEXT:    prim.contract %x, %w
func.func @negative_rows(%x: tensor<2x4xf32>, %w: tensor<4x8xf32>) -> (tensor<1x8xf32>, tensor<1x8xf32>) {
  %z = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<2x8xf32>
  %a = prim.slice %z, starts = [0, 0], shape = [1, 8], steps = [1, 1] : tensor<1x8xf32>
  %b = prim.slice %z, starts = [1, 0], shape = [1, 8], steps = [1, 1] : tensor<1x8xf32>
  return %a, %b : tensor<1x8xf32>, tensor<1x8xf32>
}

// CHECK-LABEL: func.func @negative_slice_in_a_loop
// CHECK-NEXT:    prim.tanh %x : tensor<8xf32>
func.func @negative_slice_in_a_loop(%x: tensor<8xf32>) -> tensor<9x4xf32> {
  %z = prim.tanh %x : tensor<8xf32>
  %ys = prim.scan (), steps = [9] {
    %a = prim.slice %z, starts = [0], shape = [4], steps = [1] : tensor<4xf32>
    prim.yield %a : tensor<4xf32>
  } : tensor<9x4xf32>
  return %ys : tensor<9x4xf32>
}
