// RUN: rnnc-opt %s --split-input-file --verify-diagnostics -p 'set-target{cpu=haswell threads=2},choose-schedules' | filecheck %s

// Choosing changes no layout. 60 rows of 512 floats fill half of the second-level cache.
// CHECK-LABEL: func.func @chosen
// CHECK:         layout.access %y, layout = (600,1024):(1024,1)
// CHECK-NEXT:    schedule = #schedule.kernel<order = [0, 1, 0], blocks = [60, 0], tile = [6, 16], lanes = 8, vector_axis = 1,
// CHECK-SAME:    sweep = forward, threads = 2, split_loop = 0, grain = 0> {
func.func @chosen(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("proj")
  return
}

// -----

// A later request wins, and the open fields are chosen to suit: two sums are split four ways.
// CHECK-NOT:   schedule.kernel "
// CHECK-LABEL: func.func @named
// CHECK:         label = "cell/input", schedule = {{.*}} tile = [64], {{.*}} splits = [1], {{.*}} unroll = 1,
// CHECK:         label = "cell/step", schedule = {{.*}} tile = [16], {{.*}} splits = [4], {{.*}} unroll = 2, {{.*}} sweep = backward
// CHECK:         label = "cell/step.1", schedule = {{.*}} tile = [32], {{.*}} unroll = 2,
schedule.kernel "*/step*" <tile = [32], unroll = 2>
schedule.kernel "cell/step" <tile = [16], sweep = backward>
func.func @named(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %lhs = layout.access %x, layout = (128,64):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (128,64):(1,128) : !layout.access<f32>
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  } loc("cell")
  scf.for %time = %n to %n step %n {
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    } loc("cell")
    kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
    ^bb0(%dot: tensor<f32>):
      prim.yield %dot : tensor<f32>
    } loc("cell")
  }
  kernel.launch (%out), outputs = (%out), terms = [element] {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}

// -----

// expected-error @below {{no kernel is named 'hh/cpy'; the nearest names are 'h/copy'}}
schedule.kernel "hh/cpy" <lanes = 4>
func.func @negative_unknown_name(%y: memref<?xf32>) {
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  kernel.launch (%out), outputs = (%out), terms = [element] {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}

// -----

func.func @negative_illegal(%y: memref<?xf32>) {
  %out = layout.access %y, layout = (128):(1) : !layout.access<f32>
  // expected-error @below {{cannot schedule the kernel 'h': tile = [12] must be a multiple of lanes = 8}}
  kernel.launch (%out), outputs = (%out), terms = [element], label = h, schedule = #schedule.kernel<tile = [12]> {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}

// -----

// The inner loop uses up the cache lines that a vector's lanes have touched.
// CHECK-LABEL: func.func @large_transpose
// CHECK:         order = [1, 0], {{.*}} vector_axis = 1,
func.func @large_transpose(%x: memref<?xf32>, %y: memref<?xf32>) {
  %in = layout.access %x, layout = (1024,1024):(1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (1024,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%in), outputs = (%out), terms = [element] {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}

// -----

// A few rows wait for weights from beyond the caches. Negative: 600 rows do not.
// CHECK-LABEL: func.func @far_weights
// CHECK:         schedule = {{.*}} prefetch = 24,
// CHECK:         schedule = {{.*}} prefetch = 0,
func.func @far_weights(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (24,1024,512):(512,0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (24,1024,512):(0,1,1024) : !layout.access<f32>
  %out = layout.access %y, layout = (24,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  %rows = layout.access %x, layout = (600,1024,512):(512,0,1) : !layout.access<f32>
  %same = layout.access %w, layout = (600,1024,512):(0,1,1024) : !layout.access<f32>
  %all = layout.access %y, layout = (600,1024):(1024,1) : !layout.access<f32>
  kernel.launch (%rows, %same), outputs = (%all), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
