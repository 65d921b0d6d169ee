// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<1x4xf32>, %w: tensor<6x4xf32>) {
  // expected-error @below {{(C1) input must have a batch, channels and 1 to 20 spatial axes}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3x3xf32>) {
  // expected-error @below {{(C1) expected 1 kernel sizes, got 2}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C1) expected 2 pads, got 1}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C2) strides and dilations must be in [1, 2^48), got 0}}
  %y = nn.conv %x, %w, strides = [0], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>) {
  // expected-error @below {{(C2) kernel sizes must be positive, got 0}}
  %y = nn.max_pool %x, kernel = [0], strides = [1], dilations = [1], pads = [0, 0] : tensor<1x4x9xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C3) pads must not be negative, got -1}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [-1, 1] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C4) a window of 9 elements does not fit an axis of 8}}
  %y = nn.conv %x, %w, strides = [1], dilations = [4], pads = [0, 0] : tensor<1x6x0xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<4x6x3xf32>) {
  // expected-error @below {{(C4) the pads leave an axis of size 0}}
  %y = nn.conv_transpose %x, %w, strides = [1], dilations = [1], pads = [5, 5] : tensor<1x6x0xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf16>) {
  // expected-error @below {{(C5) operands must be floats of one type, got f32 and f16}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xi1>) {
  // expected-error @below {{(C5) input must hold numbers}}
  %y = nn.argmax_pool %x, kernel = [3], strides = [1], dilations = [1], pads = [0, 0] : tensor<1x4x6xi64>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xi8>) {
  // expected-error @below {{(C5) operands must be floats of one type, got i8}}
  %y = nn.average_pool %x, kernel = [3], strides = [1], dilations = [1], pads = [0, 0] : tensor<1x4x6xi8>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C6) groups must be positive, got 0}}
  %y = nn.conv %x, %w, groups = 0, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x1x3xf32>) {
  // expected-error @below {{(C6) 4 groups do not divide 6}}
  %y = nn.conv %x, %w, groups = 4, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C7) input has 4 channels, but weight is for 8}}
  %y = nn.conv %x, %w, groups = 2, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{(C7) input has 4 channels, but weight is for 6}}
  %y = nn.conv_transpose %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x4x10xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{(C8) bias has the wrong shape: axis 0 is 4, not 6}}
  %y = nn.conv %x, %w, bias = %b, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x6xf32>
  return
}
// -----
func.func @f(%x: tensor<1x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // expected-error @below {{result must be 1x6x6xf32}}
  %y = nn.conv %x, %w, strides = [1], dilations = [1], pads = [0, 0] : tensor<1x6x8xf32>
  return
}
