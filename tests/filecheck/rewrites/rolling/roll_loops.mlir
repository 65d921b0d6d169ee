// RUN: rnnc-opt %s -p 'roll-loops{min_steps=3 min_ops=1}' | filecheck %s

// CHECK-LABEL: func.func @rows_in_and_out
// CHECK-SAME:    (%[[X:\w+]]: tensor<3x4xf32>, %[[H0:\w+]]: tensor<1x4xf32>)
// CHECK-NEXT:    %[[ROWS:\w+]] = prim.transpose %[[X]], axes = [0, -1, 1]
// CHECK-NEXT:    %[[LAST:\w+]], %[[ALL:\w+]] = prim.scan (%[[H0]]), inputs = (%[[ROWS]]), steps = [3] {
// CHECK-NEXT:    ^bb0(%[[H:\w+]]: tensor<1x4xf32>, %[[ROW:\w+]]: tensor<1x4xf32>):
// CHECK-NEXT:      %[[NEXT:\w+]] = prim.add %[[H]], %[[ROW]]
// CHECK-NEXT:      prim.yield %[[NEXT]], %[[NEXT]]
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[Y:\w+]] = prim.transpose %[[ALL]], axes = [0, 2]
// CHECK-NEXT:    return %[[Y]], %[[LAST]]
func.func @rows_in_and_out(%x: tensor<3x4xf32>, %h0: tensor<1x4xf32>) -> (tensor<3x4xf32>, tensor<1x4xf32>) {
  %x1 = prim.slice %x, starts = [0, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h1 = prim.add %h0, %x1 : tensor<1x4xf32>
  %x2 = prim.slice %x, starts = [1, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h2 = prim.add %h1, %x2 : tensor<1x4xf32>
  %x3 = prim.slice %x, starts = [2, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h3 = prim.add %h2, %x3 : tensor<1x4xf32>
  %y = prim.concat (%h1, %h2, %h3), axis = 0 : tensor<3x4xf32>
  return %y, %h3 : tensor<3x4xf32>, tensor<1x4xf32>
}

// The second step subtracts the other way round.
// CHECK-LABEL: func.func @negative_one_step_differs
// CHECK-NOT:     prim.scan
// CHECK:         return
func.func @negative_one_step_differs(%x: tensor<3x4xf32>, %h0: tensor<1x4xf32>) -> tensor<3x4xf32> {
  %x1 = prim.slice %x, starts = [0, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h1 = prim.sub %h0, %x1 : tensor<1x4xf32>
  %x2 = prim.slice %x, starts = [1, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h2 = prim.sub %x2, %h1 : tensor<1x4xf32>
  %x3 = prim.slice %x, starts = [2, 0], shape = [1, 4], steps = [1, 1] : tensor<1x4xf32>
  %h3 = prim.sub %h2, %x3 : tensor<1x4xf32>
  %y = prim.concat (%h1, %h2, %h3), axis = 0 : tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}
