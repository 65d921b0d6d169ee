// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK-LABEL: func.func @valid
// CHECK-SAME:    attributes {tile = #layout.map<(4,(2,4)):(2,(1,8))>}
// CHECK-NEXT:    layout.view %x, layout = (4,(2,4)):(2,(1,8)) : tensor<4x8xf32>
// CHECK-NEXT:    layout.view %x, layout = (%n,2):(-2,1), offset = [2*%n - 2] : tensor<?x2xf32>
// CHECK-NEXT:    layout.access %buffer, layout = (%n,3):(3,1), offset = [6] : !layout.access<f32>
// CHECK-NEXT:    layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = (%n,(1,2)) : index
func.func @valid(%x: tensor<32xf32>, %buffer: memref<?xf32>, %n: index)
    attributes {tile = #layout.map<(4,(2,4)):(2,(1,8))>} {
  %nested = layout.view %x, layout = (4,(2,4)):(2,(1,8)) : tensor<4x8xf32>
  %reversed = layout.view %x, layout = (%n,2):(-2,1), offset = [2 * %n - 2] : tensor<?x2xf32>
  %rows = layout.access %buffer, layout = (%n,3):(3,1), offset = [6] : !layout.access<f32>
  %offset = layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = (%n,(1,2)) : index
  return
}

// -----
%x = "test.op"() : () -> tensor<6xf32>
// expected-error @below {{(C1) offset must have one size, got 2}}
%view_c1 = layout.view %x, layout = 2:1, offset = [0, 1] : tensor<2xf32>

// -----
%x = "test.op"() : () -> tensor<6xf32>
%count = "test.op"() : () -> index
// expected-error @below {{(C2) the extent}}
%view_c2 = layout.view %x, layout = (min(%count, -1)):(1) : tensor<?xf32>

// -----
%x = "test.op"() : () -> tensor<6xf32>
// expected-error @below {{(C3) a view of elements 1 to 6 leaves a tensor of 6}}
%view_c3 = layout.view %x, layout = (2,3):(3,1), offset = [1] : tensor<2x3xf32>

// -----
%x = "test.op"() : () -> tensor<6xf32>
// expected-error @below {{(C3) a view of elements -1 to 1 leaves a tensor of 6}}
%view_c3_backwards = layout.view %x, layout = 3:-1, offset = [1] : tensor<3xf32>

// -----
%buffer = "test.op"() : () -> memref<?xf32>
// expected-error @below {{(C1) offset must have one size, got 0}}
%access_c1 = layout.access %buffer, layout = 2:1, offset = [] : !layout.access<f32>

// -----
// expected-error @below {{(C1) coordinate 4 is outside}}
%index_c1 = layout.index layout = (4,3):(1,4), coordinate = (4,0) : index
