// RUN: xdsl-opt %s -p 'to-graph,to-loops{cpu=haswell}' | filecheck %s
// RUN: xdsl-opt %s -p to-llvm-dialect -t rnnc-llvm | filecheck %s --check-prefix=LLVM

// CHECK: math.tanh %{{\w+}} : vector<8xf32>
// LLVM:  define i32 @main(
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = prim.tanh %x : tensor<8xf32>
  return %y : tensor<8xf32>
}
