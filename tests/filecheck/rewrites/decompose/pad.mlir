// RUN: rnnc-opt %s -p simplify,form-composites,inline-composites,infer-shapes,simplify | filecheck %s

// CHECK-LABEL: func.func @constant(
// CHECK:         %[[KEPT:.*]] = prim.slice %x, starts = [0, 0], shape = [%{{.*}}, 4]
// CHECK:         %[[FILL:.*]] = prim.broadcast
// CHECK-NEXT:    prim.concat (%[[FILL]], %[[KEPT]]), axis = 1
// CHECK-NEXT:    func.return
func.func @constant(%x: tensor<?x5xf32>) -> tensor<?x6xf32> {
  %y = nn.pad %x, before = [0, 2], after = [0, -1] : tensor<?x6xf32>
  return %y : tensor<?x6xf32>
}

// CHECK-LABEL: func.func @reflect(
// CHECK-NEXT:    %[[HEAD:.*]] = prim.slice %x, starts = [3], shape = [3], steps = [-1]
// CHECK-NEXT:    %[[TAIL:.*]] = prim.slice %x, starts = [3], shape = [2], steps = [-1]
// CHECK-NEXT:    prim.concat (%[[HEAD]], %x, %[[TAIL]])
// CHECK-NEXT:    func.return
func.func @reflect(%x: tensor<5xf32>) -> tensor<10xf32> {
  %y = nn.pad %x, before = [3], after = [2], mode = reflect : tensor<10xf32>
  return %y : tensor<10xf32>
}

// CHECK-LABEL: func.func @wrap(
// CHECK-NEXT:    %[[HEAD:.*]] = prim.slice %x, starts = [3], shape = [2], steps = [1]
// CHECK-NEXT:    prim.concat (%[[HEAD]], %x)
// CHECK-NEXT:    func.return
func.func @wrap(%x: tensor<5xf32>) -> tensor<7xf32> {
  %y = nn.pad %x, before = [2], after = [0], mode = wrap : tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: func.func @edge(
// CHECK-NEXT:    prim.slice %x, starts = [4], shape = [1]
// CHECK-NEXT:    %[[TAIL:.*]] = prim.broadcast
// CHECK-NEXT:    prim.concat (%x, %[[TAIL]])
// CHECK-NEXT:    func.return
func.func @edge(%x: tensor<5xf32>) -> tensor<8xf32> {
  %y = nn.pad %x, before = [0], after = [3], mode = edge : tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: func.func @negative_dynamic_axis(
// CHECK:         prim.gather %x
// CHECK:         prim.concat (%x, 
func.func @negative_dynamic_axis(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = nn.pad %x, before = [0], after = [3], mode = wrap : tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @shape(
// CHECK-NEXT:    %[[T:.*]] = prim.dim %x, axis = 0
// CHECK-NEXT:    prim.sizes values = [%[[T]], 5]
func.func @shape(%x: tensor<?x5xf32>) -> tensor<2xi64> {
  %y = nn.shape %x : tensor<2xi64>
  return %y : tensor<2xi64>
}
