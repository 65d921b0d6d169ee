// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @syntax
// CHECK-NEXT:    %x = vec.load_strided %buffer[%i] stride %i count %i : memref<?xf32>, vector<4xf32>
// CHECK-NEXT:    %gate = vec.sigmoid %x : vector<4xf32>
// CHECK-NEXT:    %less = vec.compare "olt", %x, %gate : vector<4xf32> to vector<4xi1>
// CHECK-NEXT:    %flags = vec.convert "uitofp", %less : vector<4xi1> to vector<4xf32>
// CHECK-NEXT:    %rest = vec.remf %x, %flags : vector<4xf32>
// CHECK-NEXT:    %y = vec.select %less, %x, %rest : vector<4xi1>, vector<4xf32>
// CHECK-NEXT:    vec.store_strided %y, %buffer[%i] stride %i : memref<?xf32>, vector<4xf32>
func.func @syntax(%buffer: memref<?xf32>, %i: index) {
  %x = vec.load_strided %buffer[%i] stride %i count %i : memref<?xf32>, vector<4xf32>
  %gate = vec.sigmoid %x : vector<4xf32>
  %less = vec.compare "olt", %x, %gate : vector<4xf32> to vector<4xi1>
  %flags = vec.convert "uitofp", %less : vector<4xi1> to vector<4xf32>
  %rest = vec.remf %x, %flags : vector<4xf32>
  %y = vec.select %less, %x, %rest : vector<4xi1>, vector<4xf32>
  vec.store_strided %y, %buffer[%i] stride %i : memref<?xf32>, vector<4xf32>
  return
}
// -----
func.func @compare_c1(%x: vector<4xf32>) {
  // expected-error @below {{(C1) expected 1-D vectors of one length}}
  %y = vec.compare "olt", %x, %x : vector<4xf32> to vector<8xi1>
  return
}
// -----
func.func @compare_c2(%x: vector<4xf32>) {
  // expected-error @below {{(C2) "slt" does not compare f32}}
  %y = vec.compare "slt", %x, %x : vector<4xf32> to vector<4xi1>
  return
}
// -----
func.func @select_c1(%mask: vector<2xi1>, %x: vector<4xf32>) {
  // expected-error @below {{(C1) expected 1-D vectors of one length}}
  %y = vec.select %mask, %x, %x : vector<2xi1>, vector<4xf32>
  return
}
// -----
func.func @convert_c1(%x: vector<2x2xi32>) {
  // expected-error @below {{(C1) expected 1-D vectors of one length}}
  %y = vec.convert "sitofp", %x : vector<2x2xi32> to vector<2x2xf32>
  return
}
// -----
func.func @convert_c2(%x: vector<4xi32>) {
  // expected-error @below {{(C2) "extsi" does not convert i32 to i8}}
  %y = vec.convert "extsi", %x : vector<4xi32> to vector<4xi8>
  return
}
// -----
func.func @load_strided_c1(%buffer: memref<?xf32>, %i: index) {
  // expected-error @below {{(C1) expected 1-D types of one element}}
  %x = vec.load_strided %buffer[%i] stride %i : memref<?xf32>, vector<4xi32>
  return
}
// -----
func.func @store_strided_c1(%x: vector<4xf32>, %buffer: memref<?x?xf32>, %i: index) {
  // expected-error @below {{(C1) expected 1-D types of one element}}
  vec.store_strided %x, %buffer[%i] stride %i : memref<?x?xf32>, vector<4xf32>
  return
}
// -----
func.func @dot_c1(%x: vector<4xi8>) {
  // expected-error @below {{(C1) expected i32, got vector<4xi8>}}
  %y = vec.dot "dot.i8", %x, %x, %x : vector<4xi8>
  return
}
// -----
func.func @dot_c2(%x: vector<4xi32>) {
  // expected-error @below {{(C2) kind must be one of dot.i8,}}
  %y = vec.dot "dot.i4", %x, %x, %x : vector<4xi32>
  return
}
