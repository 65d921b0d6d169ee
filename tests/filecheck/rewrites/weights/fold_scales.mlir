// RUN: rnnc-opt %s -p fold-scales | filecheck %s

// CHECK-LABEL: func.func @batch_norm
// CHECK-NEXT:    %[[W:\w+]] = prim.constant dense<{{\[}}[5.000000e-01, 5.000000e-01], [1.500000e+00, 1.000000e+00]]>
// CHECK-NEXT:    %[[Y:\w+]] = prim.contract %x, %[[W]]
// CHECK-NEXT:    %[[B:\w+]] = prim.constant dense<[9.000000e+00, 1.800000e+01]>
// CHECK-NEXT:    %[[SUM:\w+]] = prim.add %[[Y]], %[[B]]
// CHECK-NEXT:    return %[[SUM]]
func.func @batch_norm(%x: tensor<2xf32>) -> tensor<2xf32> {
  %w = prim.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %mean = prim.constant dense<[2.0, 8.0]> : tensor<2xf32>
  %deviation = prim.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %shift = prim.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %y = prim.contract %x, %w, equation = "k,kn->n" : tensor<2xf32>
  %centred = prim.sub %y, %mean : tensor<2xf32>
  %scaled = prim.div %centred, %deviation : tensor<2xf32>
  %shifted = prim.add %shift, %scaled : tensor<2xf32>
  return %shifted : tensor<2xf32>
}

// CHECK-LABEL: func.func @negative_scale_of_rows
// CHECK:         prim.mul
func.func @negative_scale_of_rows(%x: tensor<2x2xf32>) -> tensor<2xf32> {
  %w = prim.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %scale = prim.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %y = prim.contract %x, %w, equation = "mk,k->m" : tensor<2xf32>
  %scaled = prim.mul %y, %scale : tensor<2xf32>
  return %scaled : tensor<2xf32>
}

// CHECK-LABEL: func.func @negative_weights_would_overflow
// CHECK:         prim.mul
func.func @negative_weights_would_overflow(%x: tensor<2xf32>) -> tensor<f32> {
  %w = prim.constant dense<1.0e30> : tensor<2xf32>
  %scale = prim.constant dense<1.0e30> : tensor<f32>
  %y = prim.contract %x, %w, equation = "k,k->" : tensor<f32>
  %scaled = prim.mul %y, %scale : tensor<f32>
  return %scaled : tensor<f32>
}

// Adding and subtracting 2^23 rounds to an integer.
// CHECK-LABEL: func.func @negative_no_product
// CHECK:         prim.add
// CHECK-NEXT:    prim.sub
func.func @negative_no_product(%x: tensor<f32>) -> tensor<f32> {
  %large = prim.constant dense<8388608.0> : tensor<f32>
  %up = prim.add %x, %large : tensor<f32>
  %down = prim.sub %up, %large : tensor<f32>
  return %down : tensor<f32>
}
