// RUN: rnnc-opt %s -p 'set-target{cpu=cortex-a53},pack-bytes' | filecheck %s
// RUN: rnnc-opt %s -p 'set-target{cpu=cascadelake},pack-bytes' | filecheck %s --check-prefix VNNI
// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},pack-bytes' | filecheck %s --check-prefix AVX2

// CHECK-LABEL: func.func @words
// CHECK:         prim.slice %x, starts = [12]
// CHECK:         prim.constant dense<50529027>
// CHECK:         %[[Y:\w+]] = kernel.product {{.*}} kind = "dot.i8.symmetric", rank = 1
// CHECK-NEXT:    return %[[Y]]
// VNNI-LABEL:  func.func @words
// VNNI:          prim.xor
// VNNI:          %[[Y:\w+]] = kernel.product {{.*}} kind = "dot.ui8"
// VNNI:          %[[EXCESS:\w+]] = prim.constant dense<6144>
// VNNI:          prim.sub %[[Y]], %[[EXCESS]]
// AVX2-LABEL:  func.func @words
// AVX2:          prim.abs
// AVX2:          kernel.product {{.*}} kind = "dot.flipped", rank = 0
// AVX2:          %[[Y:\w+]] = kernel.product {{.*}} kind = "dot.flipped", rank = 1
// AVX2:          prim.sub %[[Y]]
func.func @words(%x: tensor<16xi8>) -> tensor<16xi32> {
  %q = prim.constant dense<3> : tensor<16x16xi8>
  %wide = prim.convert %x, to = i32 : tensor<16xi32>
  %w = prim.convert %q, to = i32 : tensor<16x16xi32>
  %y = prim.contract %wide, %w, equation = "k,kn->n" : tensor<16xi32>
  return %y : tensor<16xi32>
}

// CHECK-LABEL: func.func @lowest_weight
// CHECK:         kernel.product {{.*}} kind = "dot.i8",
func.func @lowest_weight(%x: tensor<16xi8>) -> tensor<16xi32> {
  %q = prim.constant dense<-128> : tensor<16x16xi8>
  %wide = prim.convert %x, to = i32 : tensor<16xi32>
  %w = prim.convert %q, to = i32 : tensor<16x16xi32>
  %y = prim.contract %wide, %w, equation = "k,kn->n" : tensor<16xi32>
  return %y : tensor<16xi32>
}

// CHECK-LABEL: func.func @negative_no_constant
// CHECK:         prim.contract
func.func @negative_no_constant(%x: tensor<16xi8>, %q: tensor<16x16xi8>) -> tensor<16xi32> {
  %wide = prim.convert %x, to = i32 : tensor<16xi32>
  %w = prim.convert %q, to = i32 : tensor<16x16xi32>
  %y = prim.contract %wide, %w, equation = "k,kn->n" : tensor<16xi32>
  return %y : tensor<16xi32>
}
