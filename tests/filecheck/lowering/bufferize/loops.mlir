// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p insert-checks,fuse-kernels,form-views,bufferize | filecheck %s

// Each element of the state is read only where it is written.
// CHECK-LABEL: func.func @main
// CHECK:         scf.for %time
// CHECK-NEXT:      %[[STATE:\w+]] = layout.access %output0, layout = (4):(1)
// CHECK-NEXT:      %[[ROW:\w+]] = layout.access %input1, layout = (4):(1), offset = [4*%time]
// CHECK-NEXT:      kernel.launch (%[[STATE]], %[[ROW]]), outputs = (%[[STATE]])
// CHECK-NOT:       kernel.launch
// CHECK:         return
func.func @main(%start: tensor<4xf32>, %x: tensor<9x4xf32>) -> tensor<4xf32> {
  %total = prim.scan (%start), inputs = (%x), steps = [9] {
  ^bb0(%sum: tensor<4xf32>, %row: tensor<4xf32>):
    %next = prim.add %sum, %row : tensor<4xf32>
    prim.yield %next : tensor<4xf32>
  } : tensor<4xf32>
  return %total : tensor<4xf32>
}

// -----

// Negative: a product reads the whole state for each element. It writes the output's row instead.
// CHECK-LABEL: func.func @main
// CHECK:         scf.for %time
// CHECK:           %[[ROW:\w+]] = layout.access %output1, layout = (4):(1), offset = [4*%time]
// CHECK-NEXT:      outputs = (%[[ROW]]), terms = [dot]
// CHECK:           %[[STATE:\w+]] = layout.access %output0, layout = (4):(1)
// CHECK-NEXT:      outputs = (%[[STATE]]), terms = [element]
func.func @main(%start: tensor<4xf32>, %w: tensor<4x4xf32>) -> (tensor<4xf32>, tensor<9x4xf32>) {
  %last, %all = prim.scan (%start), steps = [9] {
  ^bb0(%h: tensor<4xf32>):
    %next = prim.contract %h, %w, equation = "k,kn->n" : tensor<4xf32>
    prim.yield %next, %next : tensor<4xf32>, tensor<4xf32>
  } : tensor<4xf32>, tensor<9x4xf32>
  return %last, %all : tensor<4xf32>, tensor<9x4xf32>
}

// -----

// CHECK-LABEL: func.func @main
// CHECK:         %[[ROOM:\w+]] = buffer.alloc shape = [0]
// CHECK:         scf.while
// CHECK:           buffer.resize %[[ROOM]], shape = [%{{\w+}} + 1, 2], keep = true
func.func @main(%again: tensor<i1>, %row: tensor<2xf32>) -> tensor<?x2xf32> {
  %rows = prim.while %again {
    %stop = prim.constant dense<false> : tensor<i1>
    prim.yield %stop, %row : tensor<i1>, tensor<2xf32>
  } : tensor<?x2xf32>
  return %rows : tensor<?x2xf32>
}

// -----

// A carried tensor is copied once before the loop, and a step writes one row of it.
// CHECK-LABEL: func.func @main
// CHECK:         %[[STORE:\w+]] = buffer.alloc shape = [9, 4]
// CHECK:         scf.for %time
// CHECK-NOT:       kernel.launch
// CHECK:           prim.check
// CHECK:           %[[ROW:\w+]] = layout.access %[[STORE]], layout = (4):(1), offset = [4*%{{\w+}}]
// CHECK-NEXT:      outputs = (%[[ROW]])
// CHECK-NOT:       kernel.launch
// CHECK:         layout.access %[[STORE]], layout = (9,4):(4,1)
func.func @main(%start: tensor<9x4xf32>, %at: tensor<9x1xi64>, %x: tensor<9x1x4xf32>) -> tensor<9x4xf32> {
  %last = prim.scan (%start), inputs = (%at, %x), steps = [9] {
  ^bb0(%out: tensor<9x4xf32>, %i: tensor<1xi64>, %h: tensor<1x4xf32>):
    %next = prim.scatter %out, %i, %h : tensor<9x4xf32>
    prim.yield %next : tensor<9x4xf32>
  } : tensor<9x4xf32>
  return %last : tensor<9x4xf32>
}

// -----

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{test.op cannot be lowered to loops}}
  %y = "test.op"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xi64> {
  %condition = prim.item %flag : i1
  %two = prim.dim %x, axis = 0 : index
  // expected-error @below {{scf.if: only tensors can be its results}}
  %n = scf.if %condition -> (index) {
    scf.yield %two : index
  } else {
    scf.yield %two : index
  }
  %y = prim.iota shape = [%n] : tensor<?xi64>
  return %y : tensor<?xi64>
}

// -----

// The body reads its row of flags only after a kernel of small integers, which is read again later.
// CHECK-LABEL: func.func @main
// CHECK:         scf.for %time
// CHECK:           terms = [max]
// CHECK:           prim.select
func.func @main(%start: tensor<4xf32>, %flags: tensor<9xi1>) -> tensor<4xf32> {
  %last = prim.scan (%start), inputs = (%flags), steps = [9] {
  ^bb0(%h: tensor<4xf32>, %flag: tensor<i1>):
    %top = prim.reduce %h, kind = max, axes = [0] : tensor<f32>
    %whole = prim.convert %top, to = i32 : tensor<i32>
    %flag1 = prim.reshape %flag, shape = [1] : tensor<1xi1>
    %keeps = prim.broadcast %flag1, shape = [4] : tensor<4xi1>
    %whole1 = prim.reshape %whole, shape = [1] : tensor<1xi32>
    %wholes = prim.broadcast %whole1, shape = [4] : tensor<4xi32>
    %new = prim.convert %wholes, to = f32 : tensor<4xf32>
    %next = prim.select %keeps, %h, %new : tensor<4xf32>
    prim.yield %next : tensor<4xf32>
  } : tensor<4xf32>
  return %last : tensor<4xf32>
}
