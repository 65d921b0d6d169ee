// RUN: rnnc-opt %s -p 'random-schedules{seed=1}' | filecheck %s

// CHECK-LABEL: func.func @drawn
// CHECK:         schedule = #schedule.kernel<order = {{.*}}, grain = {{[0-9]+}}> {
func.func @drawn(%y: memref<?xf32>) {
  %out = layout.access %y, layout = (12,20):(20,1) : !layout.access<f32>
  kernel.launch (%out), outputs = (%out), terms = [element] {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}

// CHECK-LABEL: func.func @negative_has_fields
// CHECK:         schedule = #schedule.kernel<lanes = 4> {
func.func @negative_has_fields(%y: memref<?xf32>) {
  %out = layout.access %y, layout = (12,20):(20,1) : !layout.access<f32>
  kernel.launch (%out), outputs = (%out), terms = [element], schedule = #schedule.kernel<lanes = 4> {
  ^bb0(%h: tensor<f32>):
    prim.yield %h : tensor<f32>
  }
  return
}
