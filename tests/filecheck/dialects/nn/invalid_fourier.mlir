// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<8xf32>, %y: tensor<7xf32>) {
  // expected-error @below {{(C1) imaginary has the wrong shape: axis 0 is 7, not 8}}
  %r, %i = nn.dft %x, imaginary = %y, axis = 0, length = [8] : tensor<8xf32>, tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 1), got [1]}}
  %r, %i = nn.dft %x, axis = 1, length = [8] : tensor<8xf32>, tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<0xf32>) {
  // expected-error @below {{(C3) the length of a transform must be positive, got 0}}
  %r, %i = nn.dft %x, axis = 0, length = [0] : tensor<0xf32>, tensor<0xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{(C4) the axis has 8 elements, but the transform reads 5}}
  %r = nn.dft %x, axis = 0, length = [8], inverse = true, onesided = true : tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{(C5) only a real signal has a one-sided spectrum}}
  %r, %i = nn.dft %x, imaginary = %x, axis = 0, length = [8], onesided = true : tensor<5xf32>, tensor<5xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<4xf64>) {
  // expected-error @below {{(C1) operands must be floats of one type, got f32 and f64}}
  %r, %i = nn.stft %x, %w, stride = 2 : tensor<3x4xf32>, tensor<3x4xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C2) stride must be in [1, 2^48), got 0}}
  %r, %i = nn.stft %x, %w, stride = 0 : tensor<3x4xf32>, tensor<3x4xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C3) a frame of 4 samples does not fit a signal of 3}}
  %r, %i = nn.stft %x, %w, stride = 2 : tensor<0x4xf32>, tensor<0x4xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C4) only a real signal has a one-sided spectrum}}
  %r, %i = nn.stft %x, %w, imaginary = %x, stride = 2, onesided = true : tensor<3x3xf32>, tensor<3x3xf32>
  return
}
// -----
func.func @f(%x: tensor<3x4xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C3) the spectrum has 4 bins, but the window is for 3}}
  %r = nn.istft %x, %w, stride = 2, onesided = true : tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<3x4xi32>) {
  // expected-error @below {{(C1) operands must be floats of one type, got i32}}
  %y = nn.overlap_add %x, axis = 0, stride = 2 : tensor<8xi32>
  return
}
// -----
func.func @f(%x: tensor<3x4xf32>) {
  // expected-error @below {{(C2) axes must be distinct and in [0, 2), got [1, 2]}}
  %y = nn.overlap_add %x, axis = 1, stride = 2 : tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<3x4xf32>) {
  // expected-error @below {{(C3) stride must be in [1, 2^48), got -1}}
  %y = nn.overlap_add %x, axis = 0, stride = -1 : tensor<2xf32>
  return
}
// -----
func.func @f(%x: tensor<0x4xf32>) {
  // expected-error @below {{(C4) the result would have -1 elements}}
  %y = nn.overlap_add %x, axis = 0, stride = 5 : tensor<?xf32>
  return
}
// -----
func.func @f(%x: tensor<8xi32>) {
  // expected-error @below {{(C1) operands must be floats of one type, got i32}}
  %r, %i = nn.dft %x, axis = 0, length = [8] : tensor<8xi32>, tensor<8xi32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{(C3) length must be one size}}
  %r, %i = nn.dft %x, axis = 0, length = [8, 8] : tensor<8xf32>, tensor<8xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C1) imaginary has the wrong shape: axis 0 is 4, not 8}}
  %r, %i = nn.stft %x, %w, imaginary = %w, stride = 2 : tensor<?x?xf32>, tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<f32>) {
  // expected-error @below {{(C2) window must have rank 1, got 0}}
  %r, %i = nn.stft %x, %w, stride = 2 : tensor<?x?xf32>, tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<8xf32>, %w: tensor<0xf32>) {
  // expected-error @below {{(C2) window must not be empty}}
  %r, %i = nn.stft %x, %w, stride = 2 : tensor<?x?xf32>, tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<f32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C3) the signal must have an axis}}
  %r, %i = nn.stft %x, %w, stride = 2 : tensor<?x?xf32>, tensor<?x?xf32>
  return
}
// -----
func.func @f(%x: tensor<3xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C3) the spectrum must have frames and bins}}
  %r = nn.istft %x, %w, stride = 2, onesided = true : tensor<?xf32>
  return
}
// -----
func.func @f(%x: tensor<0x3xf32>, %w: tensor<4xf32>) {
  // expected-error @below {{(C3) the spectrum has no frame}}
  %r = nn.istft %x, %w, stride = 2, onesided = true : tensor<?xf32>
  return
}
// -----
func.func @f(%x: tensor<3x0xf32>) {
  // expected-error @below {{(C3) a frame must not be empty}}
  %y = nn.overlap_add %x, axis = 0, stride = 2 : tensor<?xf32>
  return
}
