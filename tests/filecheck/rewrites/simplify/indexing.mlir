// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @scalar(
// CHECK-NEXT:    prim.slice %x, starts = [7, 0], shape = [1, 3]
// CHECK-NEXT:    prim.transpose {{.*}}, axes = [1]
func.func @scalar(%x: tensor<9x3xf32>) -> tensor<3xf32> {
  %i = prim.constant dense<-2> : tensor<i64>
  %y = prim.gather %x, %i, axis = 0 : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @last_of_dynamic(
// CHECK:         prim.check margins = [%[[T:.*]] - 1], message = "prim.gather: index {} is out of range
// CHECK-NEXT:    prim.slice %x, starts = [%[[T]] - 1]
func.func @last_of_dynamic(%x: tensor<?xf32>) -> tensor<1xf32> {
  %i = prim.constant dense<-1> : tensor<1xi32>
  %y = prim.gather %x, %i, axis = 0 : tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: func.func @progression(
// CHECK-NEXT:    prim.slice %x, starts = [7], shape = [4], steps = [-2]
// CHECK-NEXT:    prim.reshape
func.func @progression(%x: tensor<9xf32>) -> tensor<2x2xf32> {
  %i = prim.constant dense<[[7, 5], [3, 1]]> : tensor<2x2xi64>
  %y = prim.gather %x, %i, axis = 0 : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @runs(
// CHECK-NEXT:    prim.slice %x, starts = [1], shape = [3], steps = [2]
// CHECK-NEXT:    prim.slice %x, starts = [0], shape = [1]
// CHECK-NEXT:    prim.broadcast {{.*}}, shape = [2]
// CHECK-NEXT:    prim.concat
func.func @runs(%x: tensor<9xf32>) -> tensor<5xf32> {
  %i = prim.constant dense<[1, 3, 5, 0, 0]> : tensor<5xi64>
  %y = prim.gather %x, %i, axis = 0 : tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: func.func @negative_many_runs(
// CHECK:         prim.gather
func.func @negative_many_runs(%x: tensor<9xf32>) -> tensor<10xf32> {
  %i = prim.constant dense<[0, 1, 3, 2, 8, 4, 7, 7, 5, 0]> : tensor<10xi64>
  %y = prim.gather %x, %i, axis = 0 : tensor<10xf32>
  return %y : tensor<10xf32>
}

// CHECK-LABEL: func.func @negative_out_of_range(
// CHECK:         prim.gather
func.func @negative_out_of_range(%x: tensor<9xf32>) -> tensor<f32> {
  %i = prim.constant dense<9> : tensor<i64>
  %y = prim.gather %x, %i, axis = 0 : tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func @scatter(
// CHECK-NEXT:    prim.slice %x, starts = [0], shape = [2]
// CHECK-NEXT:    prim.slice %u, starts = [1], shape = [2]
// CHECK-NEXT:    prim.slice %x, starts = [4], shape = [3]
// CHECK-NEXT:    prim.slice %u, starts = [0], shape = [1]
// CHECK-NEXT:    prim.slice %x, starts = [8], shape = [1]
// CHECK-NEXT:    prim.concat
func.func @scatter(%x: tensor<9xf32>, %u: tensor<3xf32>) -> tensor<9xf32> {
  %i = prim.constant dense<[7, 2, 3]> : tensor<3xi64>
  %y = prim.scatter %x, %i, %u : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @negative_repeated_row(
// CHECK:         prim.scatter
func.func @negative_repeated_row(%x: tensor<9xf32>, %u: tensor<3xf32>) -> tensor<9xf32> {
  %i = prim.constant dense<[2, 3, -7]> : tensor<3xi64>
  %y = prim.scatter %x, %i, %u : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func.func @negative_sum(
// CHECK:         prim.scatter
func.func @negative_sum(%x: tensor<9xf32>, %u: tensor<3xf32>) -> tensor<9xf32> {
  %i = prim.constant dense<[2, 3, 4]> : tensor<3xi64>
  %y = prim.scatter %x, %i, %u, kind = sum : tensor<9xf32>
  return %y : tensor<9xf32>
}
