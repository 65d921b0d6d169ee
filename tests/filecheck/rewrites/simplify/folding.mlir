// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @constants(
// CHECK-NEXT:    prim.constant dense<[-128, 5]>
// CHECK-NEXT:    func.return
func.func @constants() -> tensor<2xi8> {
  %a = prim.constant dense<[1, 2]> : tensor<2xi8>
  %b = prim.constant dense<[127, 3]> : tensor<2xi8>
  %y = prim.add %a, %b : tensor<2xi8>
  return %y : tensor<2xi8>
}

// CHECK-LABEL: func.func @on_the_small_source(
// CHECK-NEXT:    prim.constant dense<{{.}}[3, 6]]>
// CHECK-NEXT:    prim.broadcast
// CHECK-NEXT:    func.return
func.func @on_the_small_source() -> tensor<1000000x2xi32> {
  %a = prim.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %b = prim.constant dense<3> : tensor<1x1xi32>
  %c = prim.broadcast %a, shape = [1000000, 2] : tensor<1000000x2xi32>
  %d = prim.broadcast %b, shape = [1000000, 2] : tensor<1000000x2xi32>
  %y = prim.mul %c, %d : tensor<1000000x2xi32>
  return %y : tensor<1000000x2xi32>
}

// CHECK-LABEL: func.func @view_of_a_splat(
// CHECK:         prim.constant dense<1.5{{.*}}> : tensor<1xf32>
// CHECK-NEXT:    prim.broadcast {{.*}}, shape = [4*%
// CHECK-NEXT:    func.return
func.func @view_of_a_splat(%x: tensor<?xf32>) -> tensor<?xf32> {
  %T = prim.dim %x, axis = 0 : index
  %a = prim.constant dense<1.5> : tensor<1x1xf32>
  %b = prim.broadcast %a, shape = [%T, 4] : tensor<?x4xf32>
  %y = prim.reshape %b, shape = [4*%T] : tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_broadcast(
// CHECK:         prim.broadcast
func.func @negative_broadcast() -> tensor<4xf32> {
  %a = prim.constant dense<1.5> : tensor<1xf32>
  %y = prim.broadcast %a, shape = [4] : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @negative_large_iota(
// CHECK-NEXT:    prim.iota
func.func @negative_large_iota() -> tensor<100000xi64> {
  %y = prim.iota shape = [100000] : tensor<100000xi64>
  return %y : tensor<100000xi64>
}

// CHECK-LABEL: func.func @negative_widened_weights(
// CHECK:         prim.convert
func.func @negative_widened_weights() -> tensor<40000xf32> {
  %a = prim.constant dense<1.5> : tensor<40000xf16>
  %y = prim.convert %a, to = f32 : tensor<40000xf32>
  return %y : tensor<40000xf32>
}

// CHECK-LABEL: func.func @negative_would_fail(
// CHECK:         prim.gather
func.func @negative_would_fail() -> tensor<f32> {
  %x = prim.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %i = prim.constant dense<2> : tensor<i64>
  %y = prim.gather %x, %i, axis = 0 : tensor<f32>
  return %y : tensor<f32>
}
