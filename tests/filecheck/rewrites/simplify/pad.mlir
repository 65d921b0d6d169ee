// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @empty(
// CHECK-NEXT:    func.return %x
func.func @empty(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = nn.pad %x, before = [0], after = [0], mode = reflect : tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: func.func @crop(
// CHECK:         prim.check margins = [%[[T:.*]] - 3], message = "nn.pad: (C7)
// CHECK-NEXT:    prim.slice %x, starts = [1], shape = [%[[T]] - 3]
func.func @crop(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = nn.pad %x, before = [-1], after = [-2] : tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_crop_and_pad(
// CHECK-NEXT:    nn.pad
func.func @negative_crop_and_pad(%x: tensor<5xf32>) -> tensor<6xf32> {
  %y = nn.pad %x, before = [-1], after = [2] : tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: func.func @static(
// CHECK-NEXT:    nn.pad %x, before = [0, 1], after = [0, 2] :
func.func @static(%x: tensor<5x5xf32>) -> tensor<5x8xf32> {
  %pads = prim.constant dense<[1, 2]> : tensor<2xi64>
  %axes = prim.constant dense<-1> : tensor<1xi32>
  %zero = prim.constant dense<0.0> : tensor<f32>
  %y = nn.pad %x, pads = %pads, axes = %axes, fill = %zero : tensor<5x8xf32>
  return %y : tensor<5x8xf32>
}

// CHECK-LABEL: func.func @negative_unknown_pads(
// CHECK:         nn.pad %x, pads = %pads
func.func @negative_unknown_pads(%x: tensor<5xf32>, %pads: tensor<2xi64>) -> tensor<?xf32> {
  %y = nn.pad %x, pads = %pads : tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @known_axes(
// CHECK:         %[[ALL:.*]] = prim.sizes values = [0, %pads.at0, 0, %pads.at1]
// CHECK:         nn.pad %x, pads = %[[ALL]] :
func.func @known_axes(%x: tensor<5x5xf32>, %pads: tensor<2xi64>) -> tensor<5x?xf32> {
  %axes = prim.constant dense<-1> : tensor<1xi32>
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<5x?xf32>
  return %y : tensor<5x?xf32>
}

// CHECK-LABEL: func.func @negative_unknown_axes(
// CHECK:         nn.pad %x, pads = %pads, axes = %axes
func.func @negative_unknown_axes(%x: tensor<5x5xf32>, %pads: tensor<2xi64>, %axes: tensor<1xi32>) -> tensor<?x?xf32> {
  %y = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @negative_minus_zero(
// CHECK:         nn.pad %x, fill = %fill
func.func @negative_minus_zero(%x: tensor<5xf32>) -> tensor<7xf32> {
  %fill = prim.constant dense<-0.0> : tensor<f32>
  %y = nn.pad %x, fill = %fill, before = [1], after = [1] : tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: func.func @merge_constant(
// CHECK-NEXT:    nn.pad %x, fill = %fill, before = [3], after = [-2]
// CHECK-NEXT:    func.return
func.func @merge_constant(%x: tensor<5xf32>, %fill: tensor<f32>) -> tensor<6xf32> {
  %a = nn.pad %x, fill = %fill, before = [2], after = [-1] : tensor<6xf32>
  %y = nn.pad %a, fill = %fill, before = [1], after = [-1] : tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: func.func @merge_edge(
// CHECK-NEXT:    nn.pad %x, before = [3], after = [1], mode = edge
// CHECK-NEXT:    func.return
func.func @merge_edge(%x: tensor<5xf32>) -> tensor<9xf32> {
  %a = nn.pad %x, before = [2], after = [0], mode = edge : tensor<7xf32>
  %y = nn.pad %a, before = [1], after = [1], mode = edge : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @merge_other_axes(
// CHECK-NEXT:    nn.pad %x, before = [2, 1], after = [0, 1], mode = wrap
// CHECK-NEXT:    func.return
func.func @merge_other_axes(%x: tensor<5x5xf32>) -> tensor<7x7xf32> {
  %a = nn.pad %x, before = [2, 0], after = [0, 0], mode = wrap : tensor<7x5xf32>
  %y = nn.pad %a, before = [0, 1], after = [0, 1], mode = wrap : tensor<7x7xf32>
  return %y : tensor<7x7xf32>
}

// CHECK-LABEL: func.func @negative_fills_what_was_cropped(
// CHECK-NEXT:    nn.pad %x
// CHECK-NEXT:    nn.pad %a
func.func @negative_fills_what_was_cropped(%x: tensor<5xf32>) -> tensor<7xf32> {
  %a = nn.pad %x, before = [-1], after = [1] : tensor<5xf32>
  %y = nn.pad %a, before = [1], after = [1] : tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: func.func @negative_other_fill(
// CHECK-NEXT:    nn.pad %x
// CHECK-NEXT:    nn.pad %a
func.func @negative_other_fill(%x: tensor<5xf32>, %fill: tensor<f32>) -> tensor<9xf32> {
  %a = nn.pad %x, fill = %fill, before = [1], after = [1] : tensor<7xf32>
  %y = nn.pad %a, before = [1], after = [1] : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @negative_reflect_twice(
// CHECK-NEXT:    nn.pad %x
// CHECK-NEXT:    nn.pad %a
func.func @negative_reflect_twice(%x: tensor<5xf32>) -> tensor<9xf32> {
  %a = nn.pad %x, before = [1], after = [1], mode = reflect : tensor<7xf32>
  %y = nn.pad %a, before = [1], after = [1], mode = reflect : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @convolution(
// CHECK-NEXT:    nn.conv %x, %w, strides = [1], dilations = [1], pads = [2, 3]
// CHECK-NEXT:    func.return
func.func @convolution(%x: tensor<1x2x5xf32>, %w: tensor<4x2x3xf32>) -> tensor<1x4x8xf32> {
  %a = nn.pad %x, before = [0, 0, 1], after = [0, 0, 3] : tensor<1x2x9xf32>
  %y = nn.conv %a, %w, strides = [1], dilations = [1], pads = [1, 0] : tensor<1x4x8xf32>
  return %y : tensor<1x4x8xf32>
}

// CHECK-LABEL: func.func @negative_convolution_of_edge(
// CHECK-NEXT:    nn.pad
// CHECK-NEXT:    nn.conv %a
func.func @negative_convolution_of_edge(%x: tensor<1x2x5xf32>, %w: tensor<4x2x3xf32>) -> tensor<1x4x8xf32> {
  %a = nn.pad %x, before = [0, 0, 1], after = [0, 0, 3], mode = edge : tensor<1x2x9xf32>
  %y = nn.conv %a, %w, strides = [1], dilations = [1], pads = [1, 0] : tensor<1x4x8xf32>
  return %y : tensor<1x4x8xf32>
}

// CHECK-LABEL: func.func @negative_convolution_of_crop(
// CHECK-NEXT:    nn.pad
// CHECK-NEXT:    nn.conv %a
func.func @negative_convolution_of_crop(%x: tensor<1x2x5xf32>, %w: tensor<4x2x3xf32>) -> tensor<1x4x5xf32> {
  %a = nn.pad %x, before = [0, 0, -2], after = [0, 0, 3] : tensor<1x2x6xf32>
  %y = nn.conv %a, %w, strides = [1], dilations = [1], pads = [1, 0] : tensor<1x4x5xf32>
  return %y : tensor<1x4x5xf32>
}

// CHECK-LABEL: func.func @negative_convolution_of_batch(
// CHECK-NEXT:    nn.pad
// CHECK-NEXT:    nn.conv %a
func.func @negative_convolution_of_batch(%x: tensor<1x2x5xf32>, %w: tensor<4x2x3xf32>) -> tensor<2x4x4xf32> {
  %a = nn.pad %x, before = [1, 0, 0], after = [0, 0, 0] : tensor<2x2x5xf32>
  %y = nn.conv %a, %w, strides = [1], dilations = [1], pads = [1, 0] : tensor<2x4x4xf32>
  return %y : tensor<2x4x4xf32>
}
