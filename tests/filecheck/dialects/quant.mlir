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
// -----
// CHECK-LABEL: func.func @integers
// CHECK-NEXT:    quant.rescale %sums, scales = [0.1, 1.0e-09], rounding = nearest : tensor<?x2xi32>
func.func @integers(%sums: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %y = quant.rescale %sums, scales = [0.1, 1.0e-09], rounding = nearest : tensor<?x2xi32>
  return %y : tensor<?x2xi32>
}
// -----
%x = "test.op"() : () -> (tensor<5xi8>)
// expected-error @below {{(C1) input must hold i32 or i64, got i8}}
%y = quant.rescale %x, scales = [0.5] : tensor<5xi8>
// -----
%x = "test.op"() : () -> (tensor<5xi32>)
// expected-error @below {{(C2) there are 2 scales for 5 channels}}
%y = quant.rescale %x, scales = [0.5, 0.5] : tensor<5xi32>
// -----
%x = "test.op"() : () -> (tensor<5xi32>)
// expected-error @below {{(C3) a scale must be in [0, 2^29): -0.5}}
%y = quant.rescale %x, scales = [-0.5] : tensor<5xi32>
// -----
%x = "test.op"() : () -> (tensor<5xi32>)
// expected-error @below {{(C4) unknown rounding 'up'}}
%y = quant.rescale %x, scales = [0.5], rounding = up : tensor<5xi32>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x5xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<3xi32>)
// expected-error @below {{(C1) memory has the wrong shape: axis 2 is 5, not 4}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5 : tensor<1x1x3xi8>, tensor<1x3x4xi16>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x4xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<3xi32>)
// expected-error @below {{(C2) a zero point is out of range: 200}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5, input_zero_point = 200 : tensor<1x1x3xi8>, tensor<1x3x4xi16>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x4xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<2xi32>)
// expected-error @below {{(C3) 2 outputs do not divide 3}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5 : tensor<1x1x3xi8>, tensor<1x3x4xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C3) expected 3 state_scales, got 1}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C4) cell_bits is out of range: 2}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5, 0.5, 0.5], hidden_scale = 0.5, cell_bits = 2 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %s, %z = "test.op"() : () -> (tensor<4xi8>, tensor<4xf32>, tensor<1xi8>)
// expected-error @below {{(C2) zero_point and scale must have one shape}}
%y = quant.dequantize %x, %s, zero_point = %z : tensor<4xf32>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x2xi8>, tensor<1x3x4xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<3xi32>)
// expected-error @below {{(C1) x must have rank 3, got 2}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5 : tensor<?x?x?xi8>, tensor<?x?x?xi16>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x4xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<3xi32>)
// expected-error @below {{(C2) a scale must be in [0, 2^17): -0.5}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = -0.5, time_scale = 0.5 : tensor<?x?x?xi8>, tensor<?x?x?xi16>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x4xi16>, tensor<3x2xi8>, tensor<3x4xi16>, tensor<0xi32>)
// expected-error @below {{(C3) there are no outputs}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5 : tensor<?x?x?xi8>, tensor<?x?x?xi16>
// -----
%x, %m, %w, %t, %b = "test.op"() : () -> (tensor<1x1x2xi8>, tensor<1x3x0xi16>, tensor<3x2xi8>, tensor<3x0xi16>, tensor<3xi32>)
// expected-error @below {{(C3) the memory is empty}}
%y, %n = quant.svdf %x, %m, %w, %t, %b, feature_scale = 0.5, time_scale = 0.5 : tensor<?x?x?xi8>, tensor<?x?x?xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi8>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C1) initial_c must hold i16, got i8}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5, 0.5, 0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C3) there must be 3 or 4 input_scales, got 2}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, input_scales = [0.5, 0.5], state_scales = [0.5, 0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C3) weight_hr and projection_scale go together}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, weight_hr = %h, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5, 0.5, 0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C3) bias_hr and projection_clip need weight_hr}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, projection_clip = 5, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5, 0.5, 0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
// -----
%x, %h, %c, %w, %b = "test.op"() : () -> (tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>, tensor<3x1xi8>, tensor<3xi32>)
// expected-error @below {{(C3) bias_hr and projection_clip need weight_hr}}
%y, %hn, %cn = quant.lstm %x, %h, %c, %w, %w, %b, bias_hr = %b, input_scales = [0.5, 0.5, 0.5], state_scales = [0.5, 0.5, 0.5], hidden_scale = 0.5, cell_bits = 11 : tensor<1x1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>
