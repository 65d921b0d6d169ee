// RUN: rnnc-opt %s -p simplify | filecheck %s

// CHECK-LABEL: func.func @scan
// CHECK-NEXT:    prim.scan (%h), inputs = (%x), steps = [7] {
// CHECK-NEXT:    ^bb0(%state: tensor<3xf32>, %row: tensor<3xf32>):
// CHECK-NEXT:      %scaled = prim.mul %state, %w
// CHECK-NEXT:      %next = prim.add %scaled, %row
// CHECK-NEXT:      prim.yield %next, %scaled :
// CHECK:         return %w,
func.func @scan(%x: tensor<7x3xf32>, %h: tensor<3xf32>, %w: tensor<3xf32>) -> (tensor<3xf32>, tensor<7x3xf32>) {
  %y:5 = prim.scan (%w, %h, %h), inputs = (%x, %x), steps = [7] {
  ^bb0(%weight: tensor<3xf32>, %state: tensor<3xf32>, %idle: tensor<3xf32>, %row: tensor<3xf32>, %unused: tensor<3xf32>):
    %scaled = prim.mul %state, %weight : tensor<3xf32>
    %next = prim.add %scaled, %row : tensor<3xf32>
    %still_idle = prim.sub %idle, %unused : tensor<3xf32>
    prim.yield %weight, %next, %still_idle, %idle, %scaled : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
  } : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<7x3xf32>, tensor<7x3xf32>
  return %y#0, %y#4 : tensor<3xf32>, tensor<7x3xf32>
}

// CHECK-LABEL: func.func @negative_swapped_states
// CHECK-NEXT:    prim.scan (%a, %b)
func.func @negative_swapped_states(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %y:2 = prim.scan (%a, %b), steps = [7] {
  ^bb0(%first: tensor<f32>, %second: tensor<f32>):
    prim.yield %second, %first : tensor<f32>, tensor<f32>
  } : tensor<f32>, tensor<f32>
  return %y#0 : tensor<f32>
}

// The condition needs the first state, and a check the second.
// CHECK-LABEL: func.func @while
// CHECK-NEXT:    prim.while %go, states = (%go, %n) {
// CHECK:         } : tensor<i1>, tensor<i64>{{$}}
func.func @while(%go: tensor<i1>, %n: tensor<i64>) {
  %y:4 = prim.while %go, states = (%go, %n, %n) {
  ^bb0(%again: tensor<i1>, %checked: tensor<i64>, %idle: tensor<i64>):
    %size = prim.item %checked : index
    prim.check margins = [%size], message = "negative"
    %stop = prim.not %again : tensor<i1>
    %next = prim.neg %checked : tensor<i64>
    prim.yield %again, %stop, %next, %next, %idle : tensor<i1>, tensor<i1>, tensor<i64>, tensor<i64>, tensor<i64>
  } : tensor<i1>, tensor<i64>, tensor<i64>, tensor<?xi64>
  return
}

// CHECK-LABEL: func.func @branches
// CHECK-NEXT:    %[[CHOSEN:.*]] = scf.if %c -> (tensor<f32>) {
// CHECK-NEXT:      scf.yield %a :
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %b :
// CHECK:         return %a, %[[CHOSEN]]
func.func @branches(%c: i1, %a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %same, %unused, %chosen = scf.if %c -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    %neg = prim.neg %a : tensor<f32>
    scf.yield %a, %neg, %a : tensor<f32>, tensor<f32>, tensor<f32>
  } else {
    scf.yield %a, %b, %b : tensor<f32>, tensor<f32>, tensor<f32>
  }
  return %same, %chosen : tensor<f32>, tensor<f32>
}
