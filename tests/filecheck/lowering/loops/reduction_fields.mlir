// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},choose-schedules,apply-schedules,generate-loops' | filecheck %s

// Two partial sums take two steps each in a round. A row of weights is one cache line, and is asked
// for ten rows ahead.
// CHECK:       func.func private
// CHECK:         scf.for %k0 = %{{\w+}} to %c16 {{.*}} iter_args(%[[A:\w+]] = %{{\w+}}, %{{\w+}} = %{{\w+}}, %[[B:\w+]] = %{{\w+}}, %{{\w+}} = %{{\w+}})
// CHECK:           memref.prefetch %[[W:\w+]][%c160]
// CHECK:           %[[A1:\w+]] = vector.fma {{.*}}, %[[A]] :
// CHECK-NOT:       memref.prefetch %[[W]][%c168]
// CHECK:           memref.prefetch %[[W]][%c176]
// CHECK:           %[[B1:\w+]] = vector.fma {{.*}}, %[[B]] :
// CHECK:           vector.fma {{.*}}, %[[A1]] :
// CHECK:           vector.fma {{.*}}, %[[B1]] :
schedule.kernel "*" <tile = [16], splits = [2], unroll = 2, prefetch = 10>
func.func @product(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>) {
  %lhs = layout.access %x, layout = (16,64):(0,1) : !layout.access<f32>
  %rhs = layout.access %w, layout = (16,64):(1,16) : !layout.access<f32>
  %out = layout.access %y, layout = (16):(1) : !layout.access<f32>
  kernel.launch (%lhs, %rhs), outputs = (%out), terms = [dot] {
  ^bb0(%dot: tensor<f32>):
    prim.yield %dot : tensor<f32>
  }
  return
}
