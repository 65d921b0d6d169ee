// RUN: rnnc-opt %s -p fuse-into-sums | filecheck %s

// The first product is needed for the update, so it cannot join the pass that follows it.
// CHECK-LABEL: func.func @update_and_read
// CHECK:         prim.contract
// CHECK:         prim.scan {{.*}} steps = [4]
// CHECK:           %[[ROW:\w+]] = prim.fma
// CHECK-NEXT:      %[[SUM:\w+]] = prim.fma %{{\w+}}, %[[ROW]], %{{\w+}} : tensor<8xf32>
// CHECK-NEXT:      prim.yield %[[SUM]], %[[ROW]]
// CHECK-NOT:     prim.contract
func.func @update_and_read(%s0: tensor<4x8xf32>, %ks: tensor<5x4xf32>) -> tensor<2x5x8xf32> {
  %tiles = prim.scan (), steps = [2], parts = [1] {
    %last, %ys = prim.scan (%s0), inputs = (%ks), steps = [5] {
    ^bb0(%s: tensor<4x8xf32>, %k: tensor<4xf32>):
      %e = prim.contract %k, %s, equation = "i,ij->j" : tensor<8xf32>
      %row = prim.transpose %e, axes = [-1, 0] : tensor<1x8xf32>
      %rows = prim.broadcast %row, shape = [4, 8] : tensor<4x8xf32>
      %change = prim.mul %rows, %s : tensor<4x8xf32>
      %next = prim.add %s, %change : tensor<4x8xf32>
      %y = prim.contract %k, %next, equation = "i,ij->j" : tensor<8xf32>
      prim.yield %next, %y : tensor<4x8xf32>, tensor<8xf32>
    } : tensor<4x8xf32>, tensor<5x8xf32>
    prim.yield %ys : tensor<5x8xf32>
  } : tensor<2x5x8xf32>
  return %tiles : tensor<2x5x8xf32>
}

// CHECK-LABEL: func.func @negative_sum_along_the_rows
// CHECK:         prim.tanh %{{\w+}} : tensor<4x8xf32>
// CHECK-NEXT:    prim.reduce
func.func @negative_sum_along_the_rows(%s0: tensor<4x8xf32>) -> tensor<2x5x4xf32> {
  %tiles = prim.scan (), steps = [2], parts = [1] {
    %last, %ys = prim.scan (%s0), steps = [5] {
    ^bb0(%s: tensor<4x8xf32>):
      %next = prim.tanh %s : tensor<4x8xf32>
      %y = prim.reduce %next, kind = sum, axes = [1] : tensor<4xf32>
      prim.yield %next, %y : tensor<4x8xf32>, tensor<4xf32>
    } : tensor<4x8xf32>, tensor<5x4xf32>
    prim.yield %ys : tensor<5x4xf32>
  } : tensor<2x5x4xf32>
  return %tiles : tensor<2x5x4xf32>
}
