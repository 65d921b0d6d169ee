// RUN: rnnc-opt %s -p fuse-into-scans | filecheck %s

// CHECK-LABEL: func.func @outer_product_in_and_sum_out
// CHECK-NEXT:    prim.scan
// CHECK:           prim.contract {{.*}}"d,n->dn"
// CHECK:           %[[SUM:\w+]] = prim.reduce {{.*}}axes = [1]
// CHECK-NEXT:      prim.yield %{{\w+}}, %[[SUM]] :
func.func @outer_product_in_and_sum_out(%h0: tensor<8x4xf32>, %u: tensor<5x8xf32>, %a: tensor<4xf32>) -> tensor<5x8xf32> {
  %xs = prim.contract %u, %a, equation = "td,n->tdn" : tensor<5x8x4xf32>
  %last, %hs = prim.scan (%h0), inputs = (%xs), steps = [5] {
  ^bb0(%h: tensor<8x4xf32>, %x: tensor<8x4xf32>):
    %next = prim.add %h, %x : tensor<8x4xf32>
    prim.yield %next, %next : tensor<8x4xf32>, tensor<8x4xf32>
  } : tensor<8x4xf32>, tensor<5x8x4xf32>
  %y = prim.reduce %hs, kind = sum, axes = [2] : tensor<5x8xf32>
  return %y : tensor<5x8xf32>
}

// Weights are better read once for all the steps.
// CHECK-LABEL: func.func @negative_products_with_weights
// CHECK-NEXT:    prim.contract
// CHECK-NEXT:    prim.scan
// CHECK:         }
// CHECK-NEXT:    prim.contract
func.func @negative_products_with_weights(%h0: tensor<8xf32>, %u: tensor<5x2xf32>, %w: tensor<2x8xf32>) -> tensor<5x2xf32> {
  %xs = prim.contract %u, %w, equation = "tk,kn->tn" : tensor<5x8xf32>
  %last, %hs = prim.scan (%h0), inputs = (%xs), steps = [5] {
  ^bb0(%h: tensor<8xf32>, %x: tensor<8xf32>):
    %next = prim.add %h, %x : tensor<8xf32>
    prim.yield %next, %next : tensor<8xf32>, tensor<8xf32>
  } : tensor<8xf32>, tensor<5x8xf32>
  %y = prim.contract %hs, %w, equation = "tn,kn->tk" : tensor<5x2xf32>
  return %y : tensor<5x2xf32>
}

// CHECK-LABEL: func.func @some_of_the_steps
// CHECK-NEXT:    %[[U:\w+]] = prim.slice %u, starts = [1, 0], shape = [4, 8]
// CHECK-NEXT:    prim.scan (%h0), inputs = (%[[U]])
// CHECK:           prim.contract {{.*}}"d,n->dn"
func.func @some_of_the_steps(%h0: tensor<8x4xf32>, %u: tensor<5x8xf32>, %a: tensor<4xf32>) -> tensor<8x4xf32> {
  %all = prim.contract %u, %a, equation = "td,n->tdn" : tensor<5x8x4xf32>
  %xs = prim.slice %all, starts = [1, 0, 0], shape = [4, 8, 4], steps = [1, 1, 1] : tensor<4x8x4xf32>
  %last = prim.scan (%h0), inputs = (%xs), steps = [4] {
  ^bb0(%h: tensor<8x4xf32>, %x: tensor<8x4xf32>):
    %next = prim.add %h, %x : tensor<8x4xf32>
    prim.yield %next : tensor<8x4xf32>
  } : tensor<8x4xf32>
  return %last : tensor<8x4xf32>
}
