// RUN: rnnc-opt %s -p print-shapes | filecheck %s

// CHECK-LABEL: // @static_pads
// CHECK-NEXT:  // %x: [x.dim0, 40]
// CHECK-NEXT:  // %padded: [x.dim0 + 5, 40]
// CHECK-NEXT:  // %shape: [2] = [x.dim0 + 5, 40]
// CHECK-NOT:   needs
func.func @static_pads(%x: tensor<?x40xf32>) {
  %padded = nn.pad %x, before = [2, 0], after = [3, 0] : tensor<?x?xf32>
  %shape = nn.shape %padded : tensor<2xi64>
  return
}

// CHECK-LABEL: // @partly_known_pads
// CHECK:       // %pads: [4] = [2, 1, ?, 1]
// CHECK-NEXT:  // %padded: [pads.at2 + 9, 42]
// CHECK:       //   nn.pad needs pads.at2 + 9 >= 0
func.func @partly_known_pads(%x: tensor<7x40xf32>, %n: tensor<1xi64>) {
  %before = prim.constant dense<[2, 1]> : tensor<2xi64>
  %one = prim.constant dense<1> : tensor<1xi64>
  %pads = prim.concat (%before, %n, %one), axis = 0 : tensor<4xi64>
  %padded = nn.pad %x, pads = %pads : tensor<?x?xf32>
  return
}

// CHECK-LABEL: // @unknown_pads_keep_the_rank
// CHECK:       // %padded: [pads.at0 + pads.at1 + 7, pads.at2 + pads.at3 + 40]
func.func @unknown_pads_keep_the_rank(%x: tensor<7x40xf32>, %pads: tensor<2x2xi32>) {
  %padded = nn.pad %x, pads = %pads : tensor<?x?xf32>
  return
}

// CHECK-LABEL: // @pads_from_a_shape
// CHECK:       // %pads: [2] = [x.dim0, 3*x.dim0]
// CHECK:       // %padded: [5*x.dim0, 40]
func.func @pads_from_a_shape(%x: tensor<?x40xf32>) {
  %shape = nn.shape %x : tensor<2xi64>
  %first = prim.constant dense<0> : tensor<2xi64>
  %twice = prim.gather %shape, %first, axis = 0 : tensor<2xi64>
  %factors = prim.constant dense<[1, 3]> : tensor<2xi64>
  %pads = prim.mul %twice, %factors : tensor<2xi64>
  %axes = prim.constant dense<-2> : tensor<1xi64>
  %padded = nn.pad %x, pads = %pads, axes = %axes : tensor<?x?xf32>
  return
}

// CHECK-LABEL: // @branches
// CHECK:       // %y: [x.dim0, y.dim1]
// CHECK-NEXT:  // %shape: [2] = [x.dim0, ?]
func.func @branches(%x: tensor<?x4xf32>, %c: i1) {
  %y, %shape = scf.if %c -> (tensor<?x?xf32>, tensor<2xi64>) {
    %wide = nn.pad %x, before = [0, 1], after = [0, 1] : tensor<?x?xf32>
    %wide_shape = nn.shape %wide : tensor<2xi64>
    scf.yield %wide, %wide_shape : tensor<?x?xf32>, tensor<2xi64>
  } else {
    %same = prim.cast %x : tensor<?x?xf32>
    %same_shape = nn.shape %x : tensor<2xi64>
    scf.yield %same, %same_shape : tensor<?x?xf32>, tensor<2xi64>
  }
  return
}

// CHECK-LABEL: // @loop
// CHECK:       // %kept: [x.dim0]
// CHECK-NEXT:  // %grown: [grown.dim0]
func.func @loop(%x: tensor<?xf32>, %go: tensor<i1>) {
  %kept, %grown = prim.while %go, states = (%x, %x) {
  ^bb0(%a: tensor<?xf32>, %b: tensor<?xf32>):
    %next = prim.neg %a : tensor<?xf32>
    %longer = prim.concat (%b, %a), axis = 0 : tensor<?xf32>
    prim.yield %go, %next, %longer : tensor<i1>, tensor<?xf32>, tensor<?xf32>
  } : tensor<?xf32>, tensor<?xf32>
  return
}

// CHECK-LABEL: // @call
// CHECK:       // %twice: [2*x.dim0]
// CHECK-NEXT:  // %size: [1] = [2*x.dim0]
func.func @call(%x: tensor<?xf32>) {
  %twice, %size = func.call @double(%x) : (tensor<?xf32>) -> (tensor<?xf32>, tensor<1xi64>)
  return
}
func.func private @double(%half: tensor<?xf32>) -> (tensor<?xf32>, tensor<1xi64>) {
  %whole = prim.concat (%half, %half), axis = 0 : tensor<?xf32>
  %length = nn.shape %whole : tensor<1xi64>
  return %whole, %length : tensor<?xf32>, tensor<1xi64>
}

// A size does not wrap, so it cannot stand for an element that may.
// CHECK-LABEL: // @negative_narrow_integers
// CHECK:       // %narrow: [3] = [?, 4, ?]
func.func @negative_narrow_integers(%x: tensor<?x4x300xf32>) {
  %shape = nn.shape %x : tensor<3xi64>
  %narrow = prim.convert %shape, to = i8 : tensor<3xi8>
  return
}
