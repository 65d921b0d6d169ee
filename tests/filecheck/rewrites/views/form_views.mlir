// RUN: rnnc-opt %s -p form-views | filecheck %s

// CHECK-LABEL: func.func @chain_is_one_layout
// CHECK-NEXT:    %[[VIEW:\w+]] = layout.view %x, layout = (3,(4,2)):(1,(6,48)), offset = [26] : tensor<3x8xf32>
// CHECK-NEXT:    return %[[VIEW]]
func.func @chain_is_one_layout(%x: tensor<4x4x6xf32>) -> tensor<3x8xf32> {
  %columns = prim.transpose %x, axes = [2, 0, 1] : tensor<6x4x4xf32>
  %some = prim.slice %columns, starts = [2, 1, 0], shape = [3, 2, 4], steps = [1, 2, 1] : tensor<3x2x4xf32>
  %matrix = prim.reshape %some, shape = [3, 8] : tensor<3x8xf32>
  return %matrix : tensor<3x8xf32>
}

// CHECK-LABEL: func.func @windows_overlap
// CHECK:         layout.view %x, layout = (%n,3,8):(16,8,1) : tensor<?x3x8xf32>
func.func @windows_overlap(%x: tensor<?x8xf32>, %n: index) -> tensor<?x3x8xf32> {
  %windows = prim.window %x, axis = 0, shape = [%n, 3], steps = [2, 1] : tensor<?x3x8xf32>
  return %windows : tensor<?x3x8xf32>
}

// The stride is 0 if the size turns out to be 1.
// CHECK-LABEL: func.func @broadcast_decided_at_run_time
// CHECK:         layout.view %x, layout = (%n):(min(max(%{{.*}} - 1, 0), 1)) : tensor<?xf32>
func.func @broadcast_decided_at_run_time(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %wide = prim.broadcast %x, shape = [%n] : tensor<?xf32>
  return %wide : tensor<?xf32>
}

// Rows of 4 cut across the columns of 6 at no fixed stride.
// CHECK-LABEL: func.func @negative_no_layout
// CHECK-NEXT:    %[[COLUMNS:\w+]] = layout.view %x, layout = (4,6):(1,4)
// CHECK-NEXT:    layout.view %[[COLUMNS]], layout = (6,4):(4,1)
func.func @negative_no_layout(%x: tensor<6x4xf32>) -> tensor<6x4xf32> {
  %columns = prim.transpose %x, axes = [1, 0] : tensor<4x6xf32>
  %rows = prim.reshape %columns, shape = [6, 4] : tensor<6x4xf32>
  return %rows : tensor<6x4xf32>
}
