// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @round_trip
// CHECK-NEXT:    quant.range %x, axes = [1], to = ui8, highest = 127 : tensor<?x1xf32>, tensor<?x1xui8>
// CHECK-NEXT:    quant.quantize %x, %scale, zero_point = %zero : tensor<?x5xui8>
// CHECK-NEXT:    quant.dequantize %q, %groups, axis = 1, group = 2 : tensor<?x5xf32>
func.func @round_trip(%x: tensor<?x5xf32>, %groups: tensor<1x3xf32>) -> tensor<?x5xf32> {
  %scale, %zero = quant.range %x, axes = [1], to = ui8, highest = 127 : tensor<?x1xf32>, tensor<?x1xui8>
  %q = quant.quantize %x, %scale, zero_point = %zero : tensor<?x5xui8>
  %y = quant.dequantize %q, %groups, axis = 1, group = 2 : tensor<?x5xf32>
  return %y : tensor<?x5xf32>
}
// -----
%q, %s = "test.op"() : () -> (tensor<2x5xi8>, tensor<5xf32>)
// expected-error @below {{(C1) scale must have rank 2, got 1}}
%y = quant.dequantize %q, %s : tensor<2x5xf32>
// -----
%q, %s = "test.op"() : () -> (tensor<2x5xi8>, tensor<1x2xf32>)
// expected-error @below {{(C1) axis 1 has 2 scales, but needs 3}}
%y = quant.dequantize %q, %s, axis = 1, group = 2 : tensor<2x5xf32>
// -----
%x = "test.op"() : () -> tensor<5xf32>
// expected-error @below {{(C2) zero_point must be integers, got f32}}
%y = quant.quantize %x, %x, zero_point = %x : tensor<5xf32>
// -----
%q, %s = "test.op"() : () -> (tensor<5xi8>, tensor<5xf32>)
// expected-error @below {{(C3) group must be positive, and go with an axis of the input}}
%y = quant.dequantize %q, %s, axis = 0, group = 0 : tensor<5xf32>
// -----
%x = "test.op"() : () -> tensor<5xf32>
// expected-error @below {{(C4) expected floats of one type and a zero_point}}
%y = quant.quantize %x, %x : tensor<5xi8>
// -----
%q, %s, %z = "test.op"() : () -> (tensor<5xi8>, tensor<5xf32>, tensor<5xui8>)
// expected-error @below {{(C4) expected integers, floats and the same integers, got i8, f32, ui8}}
%y = quant.dequantize %q, %s, zero_point = %z : tensor<5xf32>
// -----
%q = "test.op"() : () -> tensor<5xi8>
// expected-error @below {{(C1) input must hold floats, got i8}}
%s, %z = quant.range %q, axes = [0], to = i8 : tensor<1xi8>, tensor<1xi8>
// -----
%x = "test.op"() : () -> tensor<5xf32>
// expected-error @below {{(C2)}}
%s, %z = quant.range %x, axes = [1], to = i8 : tensor<1xf32>, tensor<1xi8>
// -----
%x = "test.op"() : () -> tensor<5xf32>
// expected-error @below {{(C3) to must be i8 or ui8, and hold a positive highest}}
%s, %z = quant.range %x, axes = [0], to = i8, highest = 128 : tensor<1xf32>, tensor<1xi8>
