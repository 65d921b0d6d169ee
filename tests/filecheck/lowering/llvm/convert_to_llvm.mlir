// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},convert-to-llvm' --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK: builtin.module attributes {{.*}}rnnc.workspace_bytes = 64
builtin.module attributes {rnnc.workspace_bytes = 64 : i64} {
  // CHECK: llvm.mlir.global internal constant @bias({{.*}}alignment = 64{{.*}} !llvm.array<2 x f32>
  "memref.global"() <{sym_name = "bias", type = memref<2xf32>, initial_value = dense<[1.0, 2.0]> : tensor<2xf32>, sym_visibility = "private", constant}> : () -> ()

  // CHECK-LABEL: llvm.func internal @sum(%x: !llvm.ptr {llvm.noalias}, %n: i64) -> f32
  // CHECK-SAME:    rnnc.no_inline
  // CHECK:       ^i.header(%i: i64, %total: f32):
  // CHECK-NEXT:    %i.continues = llvm.icmp "slt" %i, %n
  // CHECK-NEXT:    llvm.cond_br %i.continues, ^i.body, ^i.end
  // CHECK:         %x.address = llvm.getelementptr %x[%i] {{.*}} f32
  // CHECK-NEXT:    %term = llvm.load %x.address {alignment = 4
  // CHECK:         llvm.br ^i.header(%i.next, %more : i64, f32)
  // CHECK-NEXT:  ^i.end:
  // CHECK-NEXT:    llvm.return %total
  func.func private @sum(%x: memref<?xf32> {llvm.noalias}, %n: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%total = %zero) -> (f32) {
      %term = memref.load %x[%i] : memref<?xf32>
      %more = arith.addf %total, %term : f32
      scf.yield %more : f32
    }
    return %sum : f32
  }

  // CHECK-LABEL: llvm.func @exit_from_a_branch
  // CHECK:       ^bad.then:
  // CHECK-NEXT:    llvm.return
  // CHECK-NEXT:  ^bad.end:
  func.func @exit_from_a_branch(%bad: i1, %status: i32) -> i32 {
    scf.if %bad {
      buffer.exit 2
    }
    return %status : i32
  }

  // CHECK-LABEL: llvm.func @constant_tail_is_a_narrow_store
  // CHECK:         llvm.store {{.*}} : vector<3xf32>, !llvm.ptr
  func.func @constant_tail_is_a_narrow_store(%x: vector<8xf32>, %y: memref<?xf32>, %i: index) {
    %c3 = arith.constant 3 : index
    %mask = vector.create_mask %c3 : vector<8xi1>
    vector.maskedstore %y[%i], %mask, %x : memref<?xf32>, vector<8xi1>, vector<8xf32>
    return
  }

  // CHECK-LABEL: llvm.func @tail_of_one_is_a_scalar_store
  // CHECK-NOT:     llvm.shufflevector
  // CHECK:         llvm.store {{.*}} : f32, !llvm.ptr
  func.func @tail_of_one_is_a_scalar_store(%x: vector<8xf32>, %y: memref<?xf32>, %i: index) {
    %c1 = arith.constant 1 : index
    %mask = vector.create_mask %c1 : vector<8xi1>
    vector.maskedstore %y[%i], %mask, %x : memref<?xf32>, vector<8xi1>, vector<8xf32>
    return
  }

  // CHECK-LABEL: llvm.func @shuffle_to_one_lane_is_an_extraction
  // CHECK-SAME:    , %[[Y:\w+]]:
  // CHECK-NOT:     llvm.shufflevector
  // CHECK:         llvm_extra.extractelement %[[Y]][2] : vector<4xf32>
  // CHECK-NOT:     llvm.shufflevector
  func.func @shuffle_to_one_lane_is_an_extraction(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<1xf32> {
    %lane = vector.shuffle %x, %y [6] : vector<4xf32>, vector<4xf32>
    return %lane : vector<1xf32>
  }

  // CHECK-LABEL: llvm.func @negative_dynamic_tail
  // CHECK:         "llvm.masked.store.v8f32.p0"
  // CHECK:         llvm_extra.lane_addresses
  // CHECK:         "llvm.masked.scatter.v8f32.v8p0"
  func.func @negative_dynamic_tail(%x: vector<8xf32>, %y: memref<?xf32>, %i: index) {
    %mask = vector.create_mask %i : vector<8xi1>
    vector.maskedstore %y[%i], %mask, %x : memref<?xf32>, vector<8xi1>, vector<8xf32>
    vec.store_strided %x, %y[%i] stride %i count %i : memref<?xf32>, vector<8xf32>
    return
  }

  // CHECK-LABEL: llvm.func internal @maximum
  // CHECK-SAME:    (%[[X:\w+]]: vector<8xf32>, %[[Y:\w+]]: vector<8xf32>) -> i32 {
  // CHECK:         llvm_extra.fcmp "ogt", %zero{{\w*}}, %[[X]]
  // CHECK-NEXT:    %relu = llvm_extra.select
  // CHECK-NEXT:    llvm_extra.fcmp "ogt", %[[Y]], %relu
  // CHECK:         llvm_extra.fcmp "uno", %[[Y]], %[[Y]]
  // CHECK:         llvm_extra.extractelement %most[1]
  // CHECK:         llvm_extra.fptosi
  func.func private @maximum(%x: vector<8xf32>, %y: vector<8xf32>) -> i32 {
    %zero = arith.constant dense<0.0> : vector<8xf32>
    %relu = arith.maximumf %zero, %x : vector<8xf32>
    %most = arith.maximumf %relu, %y : vector<8xf32>
    %second = vector.extract %most[1] : f32 from vector<8xf32>
    %integer = arith.fptosi %second : f32 to i32
    return %integer : i32
  }
}
// -----
func.func @not_expanded(%x: f32) -> f32 {
  // expected-error @below {{cannot convert math.tanh to LLVM}}
  %y = math.tanh %x : f32
  return %y : f32
}
// -----
// expected-error @below {{cannot convert func.func to LLVM: the loops level has no type memref<2x2xf32>}}
func.func @matrix(%x: memref<2x2xf32>) {
  return
}
// -----
func.func @half_arithmetic(%x: f16) -> f16 {
  // expected-error @below {{cannot convert arith.addf to LLVM: f16 is only stored}}
  %y = arith.addf %x, %x : f16
  return %y : f16
}
// -----
func.func @exit_without_a_status() {
  // expected-error @below {{its function does not return an i32}}
  buffer.exit 2
  return
}
// -----
// expected-error @below {{it is not a constant, and compiled code keeps no state}}
"memref.global"() <{sym_name = "state", type = memref<2xf32>, initial_value, sym_visibility = "private"}> : () -> ()
