// RUN: rnnc-opt %s -p quantize | filecheck %s
// RUN: rnnc-opt %s -p 'quantize{format=float16}' | filecheck %s --check-prefix HALF

// CHECK-LABEL: func.func @dense
// CHECK:         %[[S:\w+]], %[[Z:\w+]] = quant.range %x, axes = [1], to = ui8
// CHECK:         prim.div %{{\w+}}, %[[S]]
// CHECK:         %[[STEPS:\w+]] = prim.mul %x,
// CHECK:         %[[Q:\w+]] = quant.quantize %[[STEPS]], %{{\w+}}, zero_point = %[[Z]]
// CHECK-NEXT:    %[[X:\w+]] = quant.dequantize %[[Q]], %[[S]]
// CHECK-NEXT:    prim.constant dense<127> : tensor<64x128xi8>
// CHECK-NEXT:    prim.constant dense<2.000000e+00> : tensor<1x128xf32>
// CHECK-NEXT:    %[[W:\w+]] = quant.dequantize
// CHECK-NEXT:    prim.contract %[[X]], %[[W]]
// HALF-LABEL:  func.func @dense
// HALF-NEXT:     %[[NARROW:\w+]] = prim.constant {{.*}} : tensor<64x128xf16>
// HALF-NEXT:     %[[W:\w+]] = prim.convert %[[NARROW]], to = f32
// HALF-NEXT:     prim.contract %x, %[[W]]
func.func @dense(%x: tensor<?x64xf32>) -> tensor<?x128xf32> {
  %w = prim.constant dense<254.0> : tensor<64x128xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x128xf32>
  return %y : tensor<?x128xf32>
}

// CHECK-LABEL: func.func @negative_too_small
// CHECK-NOT:     quant
func.func @negative_too_small(%x: tensor<?x64xf32>) -> tensor<?x64xf32> {
  %w = prim.constant dense<254.0> : tensor<64x64xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x64xf32>
  return %y : tensor<?x64xf32>
}

// CHECK-LABEL: func.func @negative_not_finite
// CHECK-NOT:     quant
// HALF-LABEL:  func.func @negative_not_finite
// HALF-NOT:      f16
func.func @negative_not_finite(%x: tensor<?x64xf32>) -> tensor<?x128xf32> {
  %w = prim.constant dense<0x7F800000> : tensor<64x128xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x128xf32>
  return %y : tensor<?x128xf32>
}

// CHECK-LABEL: func.func @beyond_float16
// HALF-LABEL:  func.func @beyond_float16
// HALF-NOT:      xf16
func.func @beyond_float16(%x: tensor<?x64xf32>) -> tensor<?x128xf32> {
  %w = prim.constant dense<1.0e5> : tensor<64x128xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x128xf32>
  return %y : tensor<?x128xf32>
}
