// RUN: rnnc-opt %s -p 'to-prim{cpu=haswell},bufferize,merge-axes,tile-kernels,pack-weights' --elide-constants | filecheck %s
// RUN: rnnc-opt %s -p 'to-prim{cpu=haswell},bufferize,merge-axes,tile-kernels,pack-weights{layout="((W,P),G,K):((1,W*K),W*K*P,W)"}' --elide-constants | filecheck %s --check-prefix BY-GATE
// RUN: not rnnc-opt %s -p 'to-prim{cpu=haswell},bufferize,merge-axes,tile-kernels,pack-weights{layout="((W,P),G,K):((1,W),W,W)"}' 2>&1 | filecheck %s --check-prefix COLLIDES

// Negative: the input weights come at run time, and stay as they are.
// CHECK:         layout.access %input3, layout =
// CHECK:         scf.for %time

// The four gates of 16 units lie side by side for each of the 32 steps of the product.
// CHECK:           %[[I:[\w.]+]] = layout.access %[[PACKED:[\w.]+]], layout = ((16,2),32):((1,2048),64) :
// CHECK:           %[[F:[\w.]+]] = layout.access %[[PACKED]], layout = ((16,2),32):((1,2048),64), offset = [16]
// CHECK:           %[[O:[\w.]+]] = layout.access %[[PACKED]], layout = ((16,2),32):((1,2048),64), offset = [32]
// CHECK:           %[[G:[\w.]+]] = layout.access %[[PACKED]], layout = ((16,2),32):((1,2048),64), offset = [48]
// CHECK:           kernel.launch (%[[H:\w+]], %[[I]], %[[H]], %[[F]], %[[H]], %[[O]], %[[H]], %[[G]],
// CHECK-SAME:        tile = [16], lanes = 8, vector_axis = 0

// BY-GATE:         layout = ((16,2),32):((1,512),16), offset = [1024]
// COLLIDES:        cannot pack weights as ((W,P),G,K):((1,W),W,W): {{.*}} share offsets
func.func @main(%x: tensor<5x1x8xf32>, %h0: tensor<1x32xf32>, %c0: tensor<1x32xf32>, %w: tensor<128x8xf32>) -> tensor<5x1x32xf32> {
  %positions = prim.iota shape = [4096] : tensor<4096xi64>
  %numbers = prim.convert %positions, to = f32 : tensor<4096xf32>
  %r = prim.reshape %numbers, shape = [128, 32] : tensor<128x32xf32>
  %b = prim.constant dense<0.1> : tensor<128xf32>
  %y, %h, %c = rnn.lstm %x, %h0, %c0, %w, %r, %b : tensor<5x1x32xf32>, tensor<1x32xf32>, tensor<1x32xf32>
  return %y : tensor<5x1x32xf32>
}
