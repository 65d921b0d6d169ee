// RUN: rnnc-opt %s -p fold-lookups | filecheck %s

// CHECK-LABEL: func.func @table_absorbs_product_and_bias
// CHECK-NEXT:    %[[TABLE:\w+]] = prim.constant dense<{{\[}}[1.100000e+01, 2.300000e+01], [1.300000e+01, 2.700000e+01]]>
// CHECK-NEXT:    %[[ROWS:\w+]] = prim.gather %[[TABLE]], %i, axis = 0
// CHECK-NEXT:    return %[[ROWS]]
func.func @table_absorbs_product_and_bias(%i: tensor<5xi64>) -> tensor<5x2xf32> {
  %table = prim.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %w = prim.constant dense<[[1.0, 1.0], [0.0, 1.0]]> : tensor<2x2xf32>
  %b = prim.constant dense<[[10.0, 20.0]]> : tensor<1x2xf32>
  %rows = prim.gather %table, %i, axis = 0 : tensor<5x2xf32>
  %y = prim.contract %rows, %w, equation = "tk,kn->tn" : tensor<5x2xf32>
  %bias = prim.broadcast %b, shape = [5, 2] : tensor<5x2xf32>
  %sum = prim.add %y, %bias : tensor<5x2xf32>
  return %sum : tensor<5x2xf32>
}

// CHECK-LABEL: func.func @negative_table_would_grow
// CHECK:         prim.contract
func.func @negative_table_would_grow(%i: tensor<5xi64>) -> tensor<5x1000xf32> {
  %table = prim.constant dense<1.0> : tensor<1000x2xf32>
  %w = prim.constant dense<1.0> : tensor<2x1000xf32>
  %rows = prim.gather %table, %i, axis = 0 : tensor<5x2xf32>
  %y = prim.contract %rows, %w, equation = "tk,kn->tn" : tensor<5x1000xf32>
  return %y : tensor<5x1000xf32>
}

// CHECK-LABEL: func.func @negative_constant_differs_by_position
// CHECK:         prim.add
func.func @negative_constant_differs_by_position(%i: tensor<2xi64>) -> tensor<2x2xf32> {
  %table = prim.constant dense<1.0> : tensor<2x2xf32>
  %positions = prim.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %rows = prim.gather %table, %i, axis = 0 : tensor<2x2xf32>
  %sum = prim.add %rows, %positions : tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}
