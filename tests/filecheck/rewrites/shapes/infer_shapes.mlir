// RUN: rnnc-opt %s -p infer-shapes | filecheck %s
// RUN: rnnc-opt %s -p infer-shapes,infer-shapes | filecheck %s

// CHECK-LABEL: func.func @types
// CHECK-SAME:    -> tensor<12x40xf32>
// CHECK-NEXT:    %padded = nn.pad %x, {{.*}} : tensor<12x40xf32>
// CHECK-NEXT:    %y = prim.tanh %padded attributes {note} : tensor<12x40xf32>
func.func @types(%x: tensor<7x40xf32>) -> tensor<?x?xf32> {
  %loose = prim.cast %x : tensor<?x?xf32>
  %padded = nn.pad %loose, before = [2, 0], after = [3, 0] : tensor<?x?xf32>
  %y = prim.tanh %padded attributes {note} : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @sizes_over_roots
// CHECK-NEXT:    %[[T:.*]] = prim.dim %x, axis = 0
// CHECK-NEXT:    prim.iota shape = [%[[T]] + 5]
// CHECK-NEXT:    prim.sizes values = [%[[T]] + 5, 40]
// CHECK-NEXT:    prim.constant dense<40>
// CHECK-NEXT:    return
func.func @sizes_over_roots(%x: tensor<?x40xf32>) -> (tensor<?xi64>, tensor<2xi64>, tensor<1xi64>) {
  %padded = nn.pad %x, before = [2, 0], after = [3, 0] : tensor<?x?xf32>
  %n = prim.dim %padded, axis = 0 : index
  prim.check margins = [%n - 5], message = "proved"
  %steps = prim.iota shape = [%n] : tensor<?xi64>
  %shape = nn.shape %padded : tensor<2xi64>
  %width = nn.shape %padded, start = -1 : tensor<1xi64>
  return %steps, %shape, %width : tensor<?xi64>, tensor<2xi64>, tensor<1xi64>
}

// CHECK-LABEL: func.func @negative_shape_at_run_time
// CHECK-NEXT:    nn.shape %x
func.func @negative_shape_at_run_time(%x: tensor<?x40xf32>) -> tensor<2xi64> {
  %shape = nn.shape %x : tensor<2xi64>
  return %shape : tensor<2xi64>
}

// CHECK-LABEL: func.func @dropped_op_leaves_its_check
// CHECK:         prim.check margins = [%[[T:.*]] - 2], message = "nn.pad: (C7)
// CHECK-NEXT:    prim.sizes values = [%[[T]] - 2]
func.func @dropped_op_leaves_its_check(%x: tensor<?xf32>) -> tensor<1xi64> {
  %cropped = nn.pad %x, before = [-2], after = [0] : tensor<?xf32>
  %shape = nn.shape %cropped : tensor<1xi64>
  return %shape : tensor<1xi64>
}

// CHECK-LABEL: func.func @size_from_floats
// CHECK-SAME:    -> tensor<8xf32>
func.func @size_from_floats(%x: tensor<4xf32>) -> tensor<?xf32> {
  %squares = prim.constant dense<[1.0, 9.0]> : tensor<2xf32>
  %roots = prim.sqrt %squares : tensor<2xf32>
  %pads = prim.convert %roots, to = i64 : tensor<2xi64>
  %y = nn.pad %x, pads = %pads : tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_needed_cast
// CHECK:         prim.check {{.*}} "prim.cast: axis 0 has size {}, but its type says {}"
// CHECK-NEXT:    prim.cast %x : tensor<3xf32>
func.func @negative_needed_cast(%x: tensor<?xf32>) -> tensor<3xf32> {
  %y = prim.cast %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: func.func @known_branch
// CHECK-NEXT:    prim.neg %x
// CHECK-NEXT:    return
func.func @known_branch(%x: tensor<?xf32>) -> tensor<?xf32> {
  %size = nn.shape %x : tensor<1xi64>
  %zero = prim.constant dense<0> : tensor<1xi64>
  %natural = prim.compare %size, %zero, predicate = ge : tensor<1xi1>
  %c = prim.item %natural : i1
  %y = scf.if %c -> (tensor<?xf32>) {
    %neg = prim.neg %x : tensor<?xf32>
    scf.yield %neg : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @contradiction_in_a_branch
// CHECK-NEXT:    scf.if %c -> (tensor<6xf32>) {
// CHECK-NEXT:      prim.check margins = [-1], message = "prim.reshape: (C2) cannot reshape 6 elements to 5"
// CHECK:         } else {
// CHECK-NEXT:      scf.yield %x
func.func @contradiction_in_a_branch(%x: tensor<6xf32>, %c: i1) -> tensor<?xf32> {
  %loose = prim.cast %x : tensor<?xf32>
  %y = scf.if %c -> (tensor<?xf32>) {
    %five = prim.reshape %loose, shape = [5] : tensor<?xf32>
    scf.yield %five : tensor<?xf32>
  } else {
    scf.yield %loose : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @scan
// CHECK:         prim.scan (%h), inputs = (%x), steps = [7]
// CHECK-NEXT:    ^bb0(%state: tensor<3xf32>, %row: tensor<3xf32>)
// CHECK:         } : tensor<3xf32>, tensor<7x3xf32>
func.func @scan(%x: tensor<7x3xf32>, %h: tensor<3xf32>) -> tensor<?x?xf32> {
  %loose = prim.cast %x : tensor<?x?xf32>
  %T = prim.dim %loose, axis = 0 : index
  %last, %sums = prim.scan (%h), inputs = (%loose), steps = [%T] {
  ^bb0(%state: tensor<?xf32>, %row: tensor<?xf32>):
    %sum = prim.add %state, %row : tensor<?xf32>
    prim.yield %sum, %sum : tensor<?xf32>, tensor<?xf32>
  } : tensor<?xf32>, tensor<?x?xf32>
  return %sums : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @while
// CHECK:         ^bb0(%a: tensor<3xf32>, %b: tensor<?xf32>, %{{.*}}: tensor<2xi64>)
// CHECK:           nn.pad {{.*}} : tensor<5xf32>
// CHECK:         } : tensor<3xf32>, tensor<?xf32>, tensor<2xi64>, tensor<?x5xf32>
func.func @while(%x: tensor<3xf32>, %go: tensor<i1>) -> (tensor<?xf32>, tensor<?x?xf32>) {
  %ones = prim.constant dense<1> : tensor<2xi64>
  %kept, %grown, %same, %rows = prim.while %go, states = (%x, %x, %ones) {
  ^bb0(%a: tensor<?xf32>, %b: tensor<?xf32>, %pads: tensor<2xi64>):
    %next = prim.neg %a : tensor<?xf32>
    %longer = prim.concat (%b, %a), axis = 0 : tensor<?xf32>
    %row = nn.pad %a, pads = %pads : tensor<?xf32>
    prim.yield %go, %next, %longer, %pads, %row : tensor<i1>, tensor<?xf32>, tensor<?xf32>, tensor<2xi64>, tensor<?xf32>
  } : tensor<?xf32>, tensor<?xf32>, tensor<2xi64>, tensor<?x?xf32>
  return %grown, %rows : tensor<?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: func.func @call
// CHECK-SAME:    -> tensor<6xf32>
// CHECK:       func.func private @double(%half: tensor<?xf32>) -> tensor<?xf32>
func.func @call(%x: tensor<3xf32>) -> tensor<?xf32> {
  %loose = prim.cast %x : tensor<?xf32>
  %y = func.call @double(%loose) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @double(%half: tensor<?xf32>) -> tensor<?xf32> {
  %whole = prim.concat (%half, %half), axis = 0 : tensor<?xf32>
  return %whole : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_op_without_a_rule
// CHECK-NEXT:    %[[OLD:.*]] = prim.cast %x : tensor<?xf32>
// CHECK-NEXT:    "test.op"(%[[OLD]]) : (tensor<?xf32>) -> tensor<?xf32>
func.func @negative_op_without_a_rule(%x: tensor<3xf32>) -> tensor<?xf32> {
  %loose = prim.cast %x : tensor<?xf32>
  %y = "test.op"(%loose) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func.func @negative_ops_of_lower_levels
// CHECK:         layout.index
// CHECK:         buffer.alloc
func.func @negative_ops_of_lower_levels(%x: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %n = prim.dim %x, axis = 0 : index
  %offset = layout.index layout = (2,4):(4,1), coordinate = %n : index
  %room = buffer.alloc shape = [3] : memref<?xf32>
  "test.op"(%room) : (memref<?xf32>) -> ()
  return %x, %offset : tensor<?xf32>, index
}

// CHECK-LABEL: func.func @a_tiled_scan_stays_so
// CHECK:         prim.scan {{.*}}prefetch = 4, parts = [2]
func.func @a_tiled_scan_stays_so(%x: tensor<?x8xf32>) -> tensor<?x?xf32> {
  %n = prim.dim %x, axis = 0 : index
  %y = prim.scan (), inputs = (%x), steps = [%n], prefetch = 4, parts = [2] {
  ^step(%row: tensor<8xf32>):
    %squashed = prim.tanh %row : tensor<8xf32>
    prim.yield %squashed : tensor<8xf32>
  } : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
