// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p convert-to-linalg | filecheck %s

// A recurrence stays a loop, of a dynamic number of steps.
// CHECK-LABEL: func.func @main(%input0: tensor<?x4xf32>, %input1: tensor<4x4xf32>)
// CHECK:         %[[STEPS:[\w.]+]] = tensor.dim %input0
// CHECK:         %[[ROOM:\w+]] = tensor.empty(%[[STEPS]]) : tensor<?x4xf32>
// CHECK:         scf.for %[[TIME:\w+]] = %c0 to %[[STEPS]] step %c1 iter_args(%[[H:\w+]] = %{{\w+}}, %[[ROWS:\w+]] = %[[ROOM]])
// CHECK-NEXT:      tensor.extract_slice %input0[%[[TIME]], 0] [1, 4] [1, 1]
// CHECK:           linalg.fill
// CHECK-NEXT:      iterator_types = ["parallel", "reduction"]} ins(%[[H]], %input1
// CHECK:             arith.addf
// CHECK:             math.exp
// CHECK:           tensor.insert_slice %{{\w+}} into %[[ROWS]][%[[TIME]], 0] [1, 4] [1, 1]
func.func @main(%xs: tensor<?x4xf32>, %r: tensor<4x4xf32>) -> tensor<?x4xf32> {
  %steps = prim.dim %xs, axis = 0 : index
  %zeros = prim.constant dense<0.0> : tensor<4xf32>
  %last, %hs = prim.scan (%zeros), inputs = (%xs), steps = [%steps] {
  ^step(%h: tensor<4xf32>, %x: tensor<4xf32>):
    %product = prim.contract %h, %r, equation = "k,kn->n" : tensor<4xf32>
    %sum = prim.add %x, %product : tensor<4xf32>
    %next = prim.sigmoid %sum : tensor<4xf32>
    prim.yield %next, %next : tensor<4xf32>, tensor<4xf32>
  } : tensor<4xf32>, tensor<?x4xf32>
  return %hs : tensor<?x4xf32>
}

// -----

// A check is an assertion, a window an affine map, and signedness lies in the ops.
// CHECK-LABEL: func.func @main(%input0: tensor<?xi8>) -> tensor<3xi8>
// CHECK:         cf.assert %{{\w+}}, "{{.*}}node 'frames': only ? samples"
// CHECK:         affine_map<(d0, d1) -> (((d0 * 2) + d1))>
// CHECK:           arith.maxui
func.func @main(%x: tensor<?xui8>) -> tensor<3xui8> {
  %n = prim.dim %x, axis = 0 : index
  prim.check margins = [%n - 7], message = "only {} samples", details = [%n] loc("frames")
  %frames = prim.window %x, axis = 0, shape = [3, 3], steps = [2, 1] : tensor<3x3xui8>
  %y = prim.reduce %frames, kind = "max", axes = [1] : tensor<3xui8>
  return %y : tensor<3xui8>
}

// -----

func.func @negative_layer(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{nn.softmax cannot be converted to linalg}}
  %y = nn.softmax %x, axes = [0] : tensor<4xf32>
  return %y : tensor<4xf32>
}
