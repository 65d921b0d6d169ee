// RUN: rnnc-opt %s -p form-composites,inline-composites,simplify | filecheck %s

// CHECK-LABEL: func.func @a_length_is_factored
// CHECK:         prim.contract {{.*}} "ABj,jk->ABk" : tensor<3x16x20xf32>
// CHECK:         prim.mul
// CHECK:         prim.contract {{.*}} "Ajp,jk->Akp" : tensor<3x16x20xf32>
// CHECK-NOT:     prim.scan
func.func @a_length_is_factored(%x: tensor<3x320xf32>) -> (tensor<3x320xf32>, tensor<3x320xf32>) {
  %real, %imaginary = nn.dft %x, axis = 1, length = [320] : tensor<3x320xf32>, tensor<3x320xf32>
  return %real, %imaginary : tensor<3x320xf32>, tensor<3x320xf32>
}

// CHECK-LABEL: func.func @negative_a_short_one_is_not
// CHECK-COUNT-2: prim.contract %x, {{.*}} "Aj,jk->Ak" : tensor<3x9xf32>
// CHECK-NOT:     prim.contract
func.func @negative_a_short_one_is_not(%x: tensor<3x16xf32>) -> (tensor<3x9xf32>, tensor<3x9xf32>) {
  %real, %imaginary = nn.dft %x, axis = 1, length = [16], onesided = true : tensor<3x9xf32>, tensor<3x9xf32>
  return %real, %imaginary : tensor<3x9xf32>, tensor<3x9xf32>
}

// CHECK-LABEL: func.func @frames_are_a_view
// CHECK:         prim.window %x, axis = 0, shape = [{{.*}}, 128], steps = [32, 1]
// CHECK:         prim.contract {{.*}} "Apj,jk->Akp" : tensor<?x8x3xf32>
func.func @frames_are_a_view(%x: tensor<?xf32>, %w: tensor<128xf32>) -> tensor<?x65xf32> {
  %real, %imaginary = nn.stft %x, %w, stride = 32, onesided = true : tensor<?x65xf32>, tensor<?x65xf32>
  return %real : tensor<?x65xf32>
}

// CHECK-LABEL: func.func @overlap_add_is_one_reduction
// CHECK-NOT:     prim.scatter
// CHECK:         %[[MEETING:\w+]] = prim.window %{{\w+}}, axis = 0, shape = [7, 3], steps = [3, 2]
// CHECK-NEXT:    prim.reduce %[[MEETING]], kind = sum, axes = [1] : tensor<7x4xf32>
func.func @overlap_add_is_one_reduction(%x: tensor<5x12xf32>) -> tensor<28xf32> {
  %y = nn.overlap_add %x, axis = 0, stride = 4 : tensor<28xf32>
  return %y : tensor<28xf32>
}
