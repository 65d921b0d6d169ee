// RUN: rnnc-opt %s -p move-zero-points | filecheck %s

// CHECK-LABEL: func.func @of_the_rows
// CHECK:         %[[X:\w+]] = prim.convert %x, to = i32
// CHECK:         %[[Y:\w+]] = prim.contract %[[X]]
// CHECK:         %[[TERM:\w+]] = prim.constant dense<240>
// CHECK:         prim.sub %[[Y]]
func.func @of_the_rows(%x: tensor<16xi8>) -> tensor<16xi32> {
  %q = prim.constant dense<3> : tensor<16x16xi8>
  %zero = prim.constant dense<5> : tensor<16xi32>
  %wide = prim.convert %x, to = i32 : tensor<16xi32>
  %centred = prim.sub %wide, %zero : tensor<16xi32>
  %w = prim.convert %q, to = i32 : tensor<16x16xi32>
  %y = prim.contract %centred, %w, equation = "k,kn->n" : tensor<16xi32>
  return %y : tensor<16xi32>
}

// CHECK-LABEL: func.func @unsigned
// CHECK:         %[[FLIPPED:\w+]] = prim.xor %x
// CHECK:         %[[SIGNED:\w+]] = prim.convert %[[FLIPPED]], to = i8
// CHECK:         prim.contract
// CHECK:         prim.reduce
func.func @unsigned(%x: tensor<16xui8>, %q: tensor<16x4xi8>) -> tensor<4xi32> {
  %wide = prim.convert %x, to = i32 : tensor<16xi32>
  %w = prim.convert %q, to = i32 : tensor<16x4xi32>
  %y = prim.contract %wide, %w, equation = "k,kn->n" : tensor<4xi32>
  return %y : tensor<4xi32>
}

// CHECK-LABEL: func.func @negative_varies_in_a_sum
// CHECK:         %[[CENTRED:\w+]] = prim.sub
// CHECK:         prim.contract %[[CENTRED]]
func.func @negative_varies_in_a_sum(%x: tensor<2xi8>, %w: tensor<2x4xi32>) -> tensor<4xi32> {
  %zero = prim.constant dense<[5, 6]> : tensor<2xi32>
  %wide = prim.convert %x, to = i32 : tensor<2xi32>
  %centred = prim.sub %wide, %zero : tensor<2xi32>
  %y = prim.contract %centred, %w, equation = "k,kn->n" : tensor<4xi32>
  return %y : tensor<4xi32>
}
