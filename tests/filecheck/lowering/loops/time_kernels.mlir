// RUN: rnnc-opt %s --split-input-file -p fuse-kernels,bufferize,time-kernels | filecheck %s
// RUN: not rnnc-opt %s --split-input-file -p time-kernels 2>&1 | filecheck %s --check-prefix TOO-EARLY
// RUN: rnnc-opt %s --split-input-file -p 'set-target{cpu=apple-m1 triple=arm64-apple-macos14},fuse-kernels,bufferize,time-kernels' | filecheck %s --check-prefix MAC
// RUN: not rnnc-opt %s --split-input-file -p 'set-target{cpu=cortex-m4},fuse-kernels,bufferize,time-kernels' 2>&1 | filecheck %s --check-prefix NO-CLOCK

// MAC:         %[[UPTIME_RAW:\w+]] = arith.constant 8 : i32
// MAC:         func.call @clock_gettime(%[[UPTIME_RAW]],
// NO-CLOCK:    kernels cannot be timed on thumbv7em

// CHECK:       rnnc.tensor_types = (tensor<4xf32>) -> (tensor<4xf32>, tensor<2x2xi64>)
// CHECK-SAME:  rnnc.timed_ops = ["squash"]
// CHECK:       func.func @main({{.*}}%times: memref<?xi64>, %workspace
// CHECK:         kernel.launch
// CHECK:         func.call @profile.charge(%times, %c0,
// TOO-EARLY:   time-kernels works on the buffers level
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = prim.tanh %x : tensor<4xf32> loc("squash")
  return %y : tensor<4xf32>
}

// -----

// Negative: a check is no kernel. Only the row of the clock itself is charged.
// CHECK:       rnnc.timed_ops = []
// CHECK:         func.call @profile.charge(
// CHECK:         prim.check
// CHECK-NOT:     func.call
// CHECK:         return
func.func @main(%x: tensor<?xf32>) {
  %n = prim.dim %x, axis = 0 : index
  prim.check margins = [%n - 1], message = "empty" loc("not empty")
  return
}
