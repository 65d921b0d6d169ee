// RUN: rnnc-opt %s -p raise-cells | filecheck %s

// The gates lie in the order i, g, f, o, and the layer wants i, f, o, g.
// CHECK-LABEL: func.func @lstm
// CHECK:         %[[I:\w+]] = prim.slice %r, starts = [0, 0]
// CHECK-NEXT:    %[[F:\w+]] = prim.slice %r, starts = [4, 0]
// CHECK-NEXT:    %[[O:\w+]] = prim.slice %r, starts = [6, 0]
// CHECK-NEXT:    %[[G:\w+]] = prim.slice %r, starts = [2, 0]
// CHECK-NEXT:    %[[R:\w+]] = prim.concat (%[[I]], %[[F]], %[[O]], %[[G]]), axis = 0
// CHECK-NEXT:    %h_next, %c_next = rnn.lstm %{{\w+}}, %h, %c, %{{\w+}}, %[[R]], %{{\w+}}, output_sequence = false
// CHECK-NEXT:    return %h_next, %c_next
func.func @lstm(%x: tensor<1x3xf32>, %h: tensor<1x2xf32>, %c: tensor<1x2xf32>, %w: tensor<3x8xf32>, %r: tensor<8x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x8xf32>
  %hr = prim.contract %h, %r, equation = "mk,nk->mn" : tensor<1x8xf32>
  %z = prim.add %xw, %hr : tensor<1x8xf32>
  %zi = prim.slice %z, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %i = prim.sigmoid %zi : tensor<1x2xf32>
  %zg = prim.slice %z, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %g = prim.tanh %zg : tensor<1x2xf32>
  %zf = prim.slice %z, starts = [0, 4], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %f = prim.sigmoid %zf : tensor<1x2xf32>
  %zo = prim.slice %z, starts = [0, 6], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %o = prim.sigmoid %zo : tensor<1x2xf32>
  %kept = prim.mul %f, %c : tensor<1x2xf32>
  %added = prim.mul %i, %g : tensor<1x2xf32>
  %c_next = prim.add %kept, %added : tensor<1x2xf32>
  %squashed = prim.tanh %c_next : tensor<1x2xf32>
  %h_next = prim.mul %o, %squashed : tensor<1x2xf32>
  return %h_next, %c_next : tensor<1x2xf32>, tensor<1x2xf32>
}

// CHECK-LABEL: func.func @gru
// CHECK-NOT:     prim.contract
// CHECK:         %h_next = rnn.gru %{{\w+}}, %h, {{.*}} reset_after = false
// CHECK-NEXT:    return %h_next
func.func @gru(%x: tensor<1x2xf32>, %h: tensor<1x2xf32>, %w: tensor<4x4xf32>, %u: tensor<4x2xf32>) -> tensor<1x2xf32> {
  %xh = prim.concat (%x, %h), axis = 1 : tensor<1x4xf32>
  %sum = prim.contract %xh, %w, equation = "mk,kn->mn" : tensor<1x4xf32>
  %gates = prim.sigmoid %sum : tensor<1x4xf32>
  %z = prim.slice %gates, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %r = prim.slice %gates, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %rh = prim.mul %r, %h : tensor<1x2xf32>
  %xrh = prim.concat (%x, %rh), axis = 1 : tensor<1x4xf32>
  %total = prim.contract %xrh, %u, equation = "mk,kn->mn" : tensor<1x2xf32>
  %n = prim.tanh %total : tensor<1x2xf32>
  %gap = prim.sub %h, %n : tensor<1x2xf32>
  %kept = prim.mul %z, %gap : tensor<1x2xf32>
  %h_next = prim.add %n, %kept : tensor<1x2xf32>
  return %h_next : tensor<1x2xf32>
}

// CHECK-LABEL: func.func @loop
// CHECK-NOT:     prim.scan
// CHECK:         %ys, %h_n, %c_n = rnn.lstm %{{\w+}}, %h0, %c0, {{.*}} direction = reverse : tensor<?x1x2xf32>
// CHECK-NEXT:    return %ys
func.func @loop(%xs: tensor<?x1x3xf32>, %h0: tensor<1x2xf32>, %c0: tensor<1x2xf32>, %w: tensor<3x8xf32>, %r: tensor<8x2xf32>) -> tensor<?x1x2xf32> {
  %T = prim.dim %xs, axis = 0 : index
  %c_n, %h_n, %ys = prim.scan (%c0, %h0), inputs = (%xs), steps = [%T], reverse = true {
  ^bb0(%c: tensor<1x2xf32>, %h: tensor<1x2xf32>, %x: tensor<1x3xf32>):
    %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x8xf32>
    %hr = prim.contract %h, %r, equation = "mk,nk->mn" : tensor<1x8xf32>
    %z = prim.add %xw, %hr : tensor<1x8xf32>
    %zi = prim.slice %z, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
    %i = prim.sigmoid %zi : tensor<1x2xf32>
    %zg = prim.slice %z, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
    %g = prim.tanh %zg : tensor<1x2xf32>
    %zf = prim.slice %z, starts = [0, 4], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
    %f = prim.sigmoid %zf : tensor<1x2xf32>
    %zo = prim.slice %z, starts = [0, 6], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
    %o = prim.sigmoid %zo : tensor<1x2xf32>
    %kept = prim.mul %f, %c : tensor<1x2xf32>
    %added = prim.mul %i, %g : tensor<1x2xf32>
    %c_next = prim.add %kept, %added : tensor<1x2xf32>
    %squashed = prim.tanh %c_next : tensor<1x2xf32>
    %h_next = prim.mul %o, %squashed : tensor<1x2xf32>
    prim.yield %c_next, %h_next, %h_next : tensor<1x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>
  } : tensor<1x2xf32>, tensor<1x2xf32>, tensor<?x1x2xf32>
  return %ys : tensor<?x1x2xf32>
}

// CHECK-LABEL: func.func @negative_swapped_gates
// CHECK-NOT:     rnn.
// CHECK:         return
func.func @negative_swapped_gates(%x: tensor<1x3xf32>, %h: tensor<1x2xf32>, %c: tensor<1x2xf32>, %w: tensor<3x8xf32>, %r: tensor<8x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x8xf32>
  %hr = prim.contract %h, %r, equation = "mk,nk->mn" : tensor<1x8xf32>
  %z = prim.add %xw, %hr : tensor<1x8xf32>
  %zi = prim.slice %z, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %i = prim.sigmoid %zi : tensor<1x2xf32>
  %zg = prim.slice %z, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %g = prim.tanh %zg : tensor<1x2xf32>
  %zf = prim.slice %z, starts = [0, 4], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %f = prim.sigmoid %zf : tensor<1x2xf32>
  %zo = prim.slice %z, starts = [0, 6], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %o = prim.sigmoid %zo : tensor<1x2xf32>
  %kept = prim.mul %g, %c : tensor<1x2xf32>
  %added = prim.mul %i, %f : tensor<1x2xf32>
  %c_next = prim.add %kept, %added : tensor<1x2xf32>
  %squashed = prim.tanh %c_next : tensor<1x2xf32>
  %h_next = prim.mul %o, %squashed : tensor<1x2xf32>
  return %h_next, %c_next : tensor<1x2xf32>, tensor<1x2xf32>
}

// CHECK-LABEL: func.func @negative_gate_used_elsewhere
// CHECK-NOT:     rnn.
// CHECK:         return
func.func @negative_gate_used_elsewhere(%x: tensor<1x3xf32>, %h: tensor<1x2xf32>, %c: tensor<1x2xf32>, %w: tensor<3x8xf32>, %r: tensor<8x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x8xf32>
  %hr = prim.contract %h, %r, equation = "mk,nk->mn" : tensor<1x8xf32>
  %z = prim.add %xw, %hr : tensor<1x8xf32>
  %zi = prim.slice %z, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %i = prim.sigmoid %zi : tensor<1x2xf32>
  %zg = prim.slice %z, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %g = prim.tanh %zg : tensor<1x2xf32>
  %zf = prim.slice %z, starts = [0, 4], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %f = prim.sigmoid %zf : tensor<1x2xf32>
  %zo = prim.slice %z, starts = [0, 6], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %o = prim.sigmoid %zo : tensor<1x2xf32>
  %kept = prim.mul %f, %c : tensor<1x2xf32>
  %added = prim.mul %i, %g : tensor<1x2xf32>
  %c_next = prim.add %kept, %added : tensor<1x2xf32>
  %squashed = prim.tanh %c_next : tensor<1x2xf32>
  %h_next = prim.mul %o, %squashed : tensor<1x2xf32>
  return %h_next, %f : tensor<1x2xf32>, tensor<1x2xf32>
}

// CHECK-LABEL: func.func @negative_masked_state
// CHECK-NOT:     rnn.
// CHECK:         return
func.func @negative_masked_state(%x: tensor<1x3xf32>, %h: tensor<1x2xf32>, %c: tensor<1x2xf32>, %w: tensor<3x8xf32>, %r: tensor<8x2xf32>, %mask: tensor<1x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %xw = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<1x8xf32>
  %hr = prim.contract %h, %r, equation = "mk,nk->mn" : tensor<1x8xf32>
  %z = prim.add %xw, %hr : tensor<1x8xf32>
  %zi = prim.slice %z, starts = [0, 0], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %i = prim.sigmoid %zi : tensor<1x2xf32>
  %zg = prim.slice %z, starts = [0, 2], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %g = prim.tanh %zg : tensor<1x2xf32>
  %zf = prim.slice %z, starts = [0, 4], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %f = prim.sigmoid %zf : tensor<1x2xf32>
  %zo = prim.slice %z, starts = [0, 6], shape = [1, 2], steps = [1, 1] : tensor<1x2xf32>
  %o = prim.sigmoid %zo : tensor<1x2xf32>
  %kept = prim.mul %f, %c : tensor<1x2xf32>
  %added = prim.mul %i, %g : tensor<1x2xf32>
  %new = prim.add %kept, %added : tensor<1x2xf32>
  %c_next = prim.mul %new, %mask : tensor<1x2xf32>
  %squashed = prim.tanh %c_next : tensor<1x2xf32>
  %h_next = prim.mul %o, %squashed : tensor<1x2xf32>
  return %h_next, %c_next : tensor<1x2xf32>, tensor<1x2xf32>
}
