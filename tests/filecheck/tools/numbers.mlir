// RUN: rnnc check %s --split-input-file | filecheck %s
// RUN: not rnnc check %s --split-input-file --load %S/../../tools/plugins/faulty.py -p swap-sub 2>&1 | filecheck %s --check-prefix TENSORS
// RUN: not rnnc check %s --split-input-file --load %S/../../tools/plugins/faulty.py -p to-loops,swap-scalar-sub 2>&1 | filecheck %s --check-prefix LOOPS

// CHECK: 4 cases passed.
// TENSORS: numbers.mlir:9:1: in the interpreter after the passes, output 'gap' at [0, 0] is -0.5, expected 0.5
// LOOPS: numbers.mlir:9:1: in compiled code, output 'gap' at [0, 0] is -0.5, expected 0.5

// INPUT: x = [[1, NaN], [-Infinity, 4]]
// INPUT: y = 0.5 : 2x2
// EXPECT: gap = [[0.5, NaN], [-Infinity, 3.5]]

// INPUT: x = 0 : 0x2
// INPUT: y = 0 : 0x2
// EXPECT: gap = 0 : 0x2

// INPUT: x = 0 : 1x2
// INPUT: y = 0 : 3x2
// EXPECT-ERROR: (C1)
builtin.module attributes {rnnc.input_names = ["x", "y"], rnnc.output_names = ["gap"]} {
  func.func @main(%x: tensor<?x2xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
    %gap = prim.sub %x, %y : tensor<?x2xf32>
    return %gap : tensor<?x2xf32>
  }
}

// -----
// INPUT: input0 = [9007199254740993, -3]
// EXPECT: output0 = [-9007199254740993, 3]
func.func @main(%x: tensor<2xi64>) -> tensor<2xi64> {
  %y = prim.neg %x : tensor<2xi64>
  return %y : tensor<2xi64>
}
