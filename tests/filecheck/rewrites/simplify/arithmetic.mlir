// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @neutral_floats(
// CHECK-NEXT:    func.return %x
func.func @neutral_floats(%x: tensor<3xf32>) -> tensor<3xf32> {
  %minus_zero = prim.constant dense<-0.0> : tensor<3xf32>
  %zero = prim.constant dense<0.0> : tensor<3xf32>
  %unit = prim.constant dense<1.0> : tensor<1xf32>
  %one = prim.broadcast %unit, shape = [3] : tensor<3xf32>
  %a = prim.add %minus_zero, %x : tensor<3xf32>
  %b = prim.sub %a, %zero : tensor<3xf32>
  %c = prim.mul %one, %b : tensor<3xf32>
  %d = prim.div %c, %one : tensor<3xf32>
  %y = prim.pow %d, %one : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @neutral_integer(
// CHECK-NEXT:    func.return %x
func.func @neutral_integer(%x: tensor<3xi32>) -> tensor<3xi32> {
  %zero = prim.constant dense<0> : tensor<3xi32>
  %y = prim.add %x, %zero : tensor<3xi32>
  return %y : tensor<3xi32>
}

// CHECK-LABEL: func.func @neutral_bools(
// CHECK-NEXT:    func.return %x
func.func @neutral_bools(%x: tensor<3xi1>) -> tensor<3xi1> {
  %yes = prim.constant dense<true> : tensor<3xi1>
  %no = prim.constant dense<false> : tensor<3xi1>
  %a = prim.and %yes, %x : tensor<3xi1>
  %b = prim.xor %a, %no : tensor<3xi1>
  %y = prim.or %b, %no : tensor<3xi1>
  return %y : tensor<3xi1>
}

// CHECK-LABEL: func.func @negative_signed_zero_and_nan(
// CHECK:         prim.add
// CHECK-NEXT:    prim.sub
// CHECK-NEXT:    prim.mul
func.func @negative_signed_zero_and_nan(%x: tensor<3xf32>) -> tensor<3xf32> {
  %zero = prim.constant dense<0.0> : tensor<3xf32>
  %a = prim.add %x, %zero : tensor<3xf32>
  %b = prim.sub %zero, %a : tensor<3xf32>
  %y = prim.mul %b, %zero : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @negative_not_all_ones(
// CHECK:         prim.mul
func.func @negative_not_all_ones(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = prim.constant dense<[1.0, 2.0, 1.0]> : tensor<3xf32>
  %y = prim.mul %x, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @square(
// CHECK-NEXT:    prim.mul %x, %x
func.func @square(%x: tensor<3xf32>) -> tensor<3xf32> {
  %two = prim.constant dense<2.0> : tensor<3xf32>
  %y = prim.pow %x, %two : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @negative_power_of_two(
// CHECK:         prim.pow
func.func @negative_power_of_two(%x: tensor<3xf32>) -> tensor<3xf32> {
  %two = prim.constant dense<2.0> : tensor<3xf32>
  %y = prim.pow %two, %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @negations(
// CHECK-NEXT:    func.return %x
func.func @negations(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = prim.neg %x : tensor<3xf32>
  %y = prim.neg %a : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @selections(
// CHECK-NEXT:    func.return %x
func.func @selections(%x: tensor<3xf32>, %z: tensor<3xf32>, %c: tensor<3xi1>) -> tensor<3xf32> {
  %no = prim.constant dense<false> : tensor<3xi1>
  %a = prim.select %no, %z, %x : tensor<3xf32>
  %y = prim.select %c, %a, %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @negative_mixed_condition(
// CHECK:         prim.select
func.func @negative_mixed_condition(%x: tensor<3xf32>, %z: tensor<3xf32>) -> tensor<3xf32> {
  %c = prim.constant dense<[true, false, true]> : tensor<3xi1>
  %y = prim.select %c, %z, %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @conversions(
// CHECK-NEXT:    func.return %x
func.func @conversions(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = prim.convert %x, to = f32 : tensor<3xf32>
  %b = prim.convert %a, to = f64 : tensor<3xf64>
  %y = prim.convert %b, to = f32 : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @negative_rounding(
// CHECK-NEXT:    prim.convert %x
// CHECK-NEXT:    prim.convert %a
func.func @negative_rounding(%x: tensor<3xi64>) -> tensor<3xi64> {
  %a = prim.convert %x, to = f64 : tensor<3xf64>
  %y = prim.convert %a, to = i64 : tensor<3xi64>
  return %y : tensor<3xi64>
}

// CHECK-LABEL: func.func @reduce_unit_axes(
// CHECK-NEXT:    prim.transpose %x, axes = [1, 2, 3]
// CHECK-NEXT:    prim.reduce {{.*}}, kind = sum, axes = [2]
func.func @reduce_unit_axes(%x: tensor<1x3x1x4xf32>) -> tensor<3x1xf32> {
  %y = prim.reduce %x, kind = sum, axes = [0, 3] : tensor<3x1xf32>
  return %y : tensor<3x1xf32>
}

// CHECK-LABEL: func.func @negative_reduce_dynamic(
// CHECK-NEXT:    prim.reduce %x
func.func @negative_reduce_dynamic(%x: tensor<?xf32>) -> tensor<f32> {
  %y = prim.reduce %x, kind = max, axes = [0] : tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func @equal_ops(
// CHECK-NEXT:    prim.exp
// CHECK-NEXT:    prim.add %a, %a
func.func @equal_ops(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = prim.exp %x : tensor<3xf32>
  %b = prim.exp %x : tensor<3xf32>
  %y = prim.add %a, %b : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @offsets_join
// CHECK-NEXT:    %[[SUM:\w+]] = prim.constant dense<[-9, -18]>
// CHECK-NEXT:    %[[Y:\w+]] = prim.add %x, %[[SUM]]
// CHECK-NEXT:    return %[[Y]]
func.func @offsets_join(%x: tensor<2xi32>) -> tensor<2xi32> {
  %c = prim.constant dense<[10, 20]> : tensor<2xi32>
  %d = prim.constant dense<[1, 2]> : tensor<2xi32>
  %less = prim.sub %x, %c : tensor<2xi32>
  %y = prim.add %less, %d : tensor<2xi32>
  return %y : tensor<2xi32>
}

// CHECK-LABEL: func.func @negative_floats_round_twice
// CHECK:         prim.sub
// CHECK-NEXT:    prim.add
func.func @negative_floats_round_twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = prim.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %less = prim.sub %x, %c : tensor<2xf32>
  %y = prim.add %less, %c : tensor<2xf32>
  return %y : tensor<2xf32>
}
