// RUN: rnnc-opt %s -p 'set-target{cpu=haswell},expand-math' | filecheck %s --check-prefixes=CHECK,AVX2
// RUN: rnnc-opt %s -p 'set-target{cpu=x86-64},expand-math' | filecheck %s --check-prefixes=CHECK,SSE2

// CHECK-LABEL: func.func @one_formula_for_each_type
// CHECK-NEXT:    %gate = func.call @tanh.v8f32(%x)
// CHECK-NEXT:    %twice = func.call @tanh.v8f32(%gate)
// CHECK-NEXT:    %single = func.call @tanh.f32(%y)
func.func @one_formula_for_each_type(%x: vector<8xf32>, %y: f32) {
  %gate = math.tanh %x : vector<8xf32>
  %twice = math.tanh %gate : vector<8xf32>
  %single = math.tanh %y : f32
  return
}

// CHECK-LABEL: func.func @negative_the_cpu_has_an_instruction
// CHECK-NEXT:    math.sqrt
// AVX2-NEXT:     math.floor
// AVX2-NEXT:     arith.truncf
// SSE2-NEXT:     func.call @floor.f32
// SSE2-NEXT:     func.call @truncf.f32.f16
func.func @negative_the_cpu_has_an_instruction(%x: f32) {
  %root = math.sqrt %x : f32
  %floor = math.floor %x : f32
  %half = arith.truncf %x : f32 to f16
  return
}

// CHECK-LABEL: func.func @exp(
// CHECK-NEXT:    func.call @exp.v2f64(%x)
func.func @exp(%x: vector<2xf64>) {
  %y = math.exp %x : vector<2xf64>
  return
}

// CHECK-LABEL: func.func private @tanh.v8f32
// CHECK-SAME:    rnnc.always_inline
// CHECK:         %result = arith.divf %numerator, %denominator

// CHECK:       func.func private @libm.exp(f64) -> f64
// CHECK-LABEL: func.func private @exp.v2f64
// CHECK:         func.call @libm.exp
// CHECK:         func.call @libm.exp
