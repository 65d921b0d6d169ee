// RUN: rnnc-opt %s -p form-composites,inline-composites,simplify,move-scales | filecheck %s

// CHECK-LABEL: func.func @weights_only
// CHECK:         %[[W:\w+]] = prim.convert %{{\w+}}, to = f32
// CHECK:         %[[Y:\w+]] = prim.contract %x, %[[W]]
// CHECK:         %[[S:\w+]] = prim.broadcast %{{\w+}}, shape = [3, 16]
// CHECK:         prim.mul %[[Y]], %[[S]]
func.func @weights_only(%x: tensor<3x16xf32>, %s: tensor<1x16xf32>) -> tensor<3x16xf32> {
  %q = prim.constant dense<3> : tensor<16x16xi8>
  %w = quant.dequantize %q, %s : tensor<16x16xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<3x16xf32>
  return %y : tensor<3x16xf32>
}

// The padding is the zero point, and the window is one of bytes.
// CHECK-LABEL: func.func @convolution
// CHECK:         %[[PADDED:\w+]] = prim.concat ({{.*}}%x{{.*}}), axis = 2 : tensor<1x2x9xi8>
// CHECK:         prim.window %[[PADDED]]
// CHECK:         %[[SUMS:\w+]] = prim.contract {{.*}} : tensor<1x4x7xi32>
// CHECK:         %[[Y:\w+]] = prim.convert %[[SUMS]], to = f32
// CHECK:         prim.mul %[[Y]]
func.func @convolution(%x: tensor<1x2x7xi8>, %s: tensor<1x1x1xf32>, %z: tensor<1x1x1xi8>, %q: tensor<4x2x3xi8>, %t: tensor<4x1x1xf32>) -> tensor<1x4x7xf32> {
  %a = quant.dequantize %x, %s, zero_point = %z : tensor<1x2x7xf32>
  %w = quant.dequantize %q, %t : tensor<4x2x3xf32>
  %y = nn.conv %a, %w, strides = [1], dilations = [1], pads = [1, 1] : tensor<1x4x7xf32>
  return %y : tensor<1x4x7xf32>
}

// CHECK-LABEL: func.func @lookup
// CHECK:         %[[ROWS:\w+]] = prim.gather {{.*}} : tensor<3x16xi8>
// CHECK:         prim.convert %[[ROWS]], to = f32
func.func @lookup(%i: tensor<3xi64>, %s: tensor<16x1xf32>) -> tensor<3x16xf32> {
  %q = prim.constant dense<3> : tensor<16x16xi8>
  %table = quant.dequantize %q, %s : tensor<16x16xf32>
  %y = prim.gather %table, %i, axis = 0 : tensor<3x16xf32>
  return %y : tensor<3x16xf32>
}

// CHECK-LABEL: func.func @negative_scale_varies_in_a_sum
// CHECK:         %[[W:\w+]] = prim.mul
// CHECK:         %[[Y:\w+]] = prim.contract %x, %[[W]]
// CHECK-NEXT:    return %[[Y]]
func.func @negative_scale_varies_in_a_sum(%x: tensor<3x16xf32>, %s: tensor<16x1xf32>) -> tensor<3x16xf32> {
  %q = prim.constant dense<3> : tensor<16x16xi8>
  %w = quant.dequantize %q, %s : tensor<16x16xf32>
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<3x16xf32>
  return %y : tensor<3x16xf32>
}

// CHECK-LABEL: func.func @negative_sum_may_overflow
// CHECK:         prim.contract {{.*}} : tensor<f32>
func.func @negative_sum_may_overflow(%q: tensor<?xi8>, %s: tensor<1xf32>) -> tensor<f32> {
  %x = quant.dequantize %q, %s : tensor<?xf32>
  %y = prim.contract %x, %x, equation = "k,k->" : tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func @widened_where_a_loop_reads
// CHECK-NOT:     prim.convert
// CHECK:         prim.scan
// CHECK:           %[[WIDE:\w+]] = prim.convert
// CHECK-NEXT:      prim.contract %{{\w+}}, %[[WIDE]]
func.func @widened_where_a_loop_reads(%first: tensor<128xf32>) -> tensor<128xf32> {
  %narrow = prim.constant dense<1.0> : tensor<128x128xf16>
  %weights = prim.convert %narrow, to = f32 : tensor<128x128xf32>
  %last = prim.scan (%first), steps = [5] {
  ^bb0(%h: tensor<128xf32>):
    %next = prim.contract %h, %weights, equation = "K,NK->N" : tensor<128xf32>
    prim.yield %next : tensor<128xf32>
  } : tensor<128xf32>
  return %last : tensor<128xf32>
}
