// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK-LABEL: func.func @valid
// CHECK:         kernel.fused (%x, %x, %half), shape = [%n], terms = [dot, max] {
// CHECK:         kernel.call (%x), like = (%y), callee = @own_loops, arguments = [%n + 1] : tensor<?xf32>
func.func @valid(%x: tensor<?x3xf32>, %half: tensor<?x5xf16>) {
  %n = prim.dim %x, axis = 0 : index
  %y = kernel.fused (%x, %x, %half), shape = [%n], terms = [dot, max] {
  ^bb0(%squares: tensor<f32>, %most: tensor<f32>):
    %sum = prim.add %squares, %most : tensor<f32>
    prim.yield %sum : tensor<f32>
  } : tensor<?xf32>
  %z = kernel.call (%x), like = (%y), callee = @own_loops, arguments = [%n + 1] : tensor<?xf32>
  return
}
func.func private @own_loops(memref<?xf32>, memref<?xf32>, index)

// -----
%x = "test.op"() : () -> tensor<2x3xf32>
// expected-error @below {{(C1) 1 operands do not make the terms [dot]}}
%fused_c1 = kernel.fused (%x), shape = [2], terms = [dot] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
} : tensor<2xf32>

// -----
%x = "test.op"() : () -> tensor<2x3xf32>
// expected-error @below {{(C2) the body must take each term}}
%fused_c2 = kernel.fused (%x), shape = [2], terms = [sum] {
^bb0(%a: tensor<f32>):
  %b = prim.reduce %a, kind = sum, axes = [] : tensor<f32>
  prim.yield %b : tensor<f32>
} : tensor<2xf32>

// -----
%x = "test.op"() : () -> tensor<2x3xf64>
// expected-error @below {{(C3) tensor<2x3xf64> cannot be read as f32}}
%fused_c3 = kernel.fused (%x), shape = [2], terms = [sum] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
} : tensor<2xf32>

// -----
%x = "test.op"() : () -> tensor<2x3xf32>
// expected-error @below {{(C4) operand and term must have one shape, but axis 1 has sizes 3 and 4}}
%fused_c4 = kernel.fused (%x), shape = [2, 4], terms = [element] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
} : tensor<2x4xf32>

// -----
%buffer = "test.op"() : () -> memref<?xf32>
%vector = layout.access %buffer, layout = (8):(1) : !layout.access<f32>
%matrix = layout.access %buffer, layout = (8,2):(2,1) : !layout.access<f32>
// expected-error @below {{(C1) 1 operands do not make the terms [mean]}}
kernel.launch (%matrix), outputs = (%vector), terms = [mean] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
%buffer = "test.op"() : () -> memref<?xf32>
%vector = layout.access %buffer, layout = (8):(1) : !layout.access<f32>
%matrix = layout.access %buffer, layout = (8,2):(2,1) : !layout.access<f32>
// expected-error @below {{(C2) the body must yield each output}}
kernel.launch (%matrix), outputs = (%vector, %vector), terms = [sum] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
%buffer = "test.op"() : () -> memref<?xf32>
%vector = layout.access %buffer, layout = (8):(1) : !layout.access<f32>
%matrix = layout.access %buffer, layout = (8,2):(2,1) : !layout.access<f32>
// expected-error @below {{(C3) an operand of element does not fit 1 axes of f32}}
kernel.launch (%matrix), outputs = (%vector), terms = [element] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
%buffer = "test.op"() : () -> memref<?xf32>
%vector = layout.access %buffer, layout = (8):(1) : !layout.access<f32>
%matrix = layout.access %buffer, layout = (8,2):(2,1) : !layout.access<f32>
// expected-error @below {{(C4) tile [12] does not fit 1 axes and vectors of 8}}
kernel.launch (%matrix), outputs = (%vector), terms = [sum], tile = [12], lanes = 8, vector_axis = 0 {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
func.func @call_c1(%x: tensor<2xf32>) {
  // expected-error @below {{(C1) @own_loops must be a function of type (memref<?xf32>, memref<?xf32>) -> ()}}
  %y = kernel.call (%x), like = (%x), callee = @own_loops : tensor<2xf32>
  return
}
func.func private @own_loops(memref<?xf32>)

// -----
%buffer = "test.op"() : () -> memref<?xf32>
%vector = layout.access %buffer, layout = (8):(1) : !layout.access<f32>
// expected-error @below {{(C5) turn and parts must have one size each, and split_axis must be below 1}}
kernel.launch (%vector), outputs = (%vector), terms = [element], split_axis = 1 {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
%x = "test.op"() : () -> tensor<?xf32>
// expected-error @below {{(C4) the size -1 is negative}}
%fused_c4_negative = kernel.fused (%x), shape = [-1], terms = [element] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
} : tensor<?xf32>

// -----
%opaque = "test.op"() : () -> !layout.access<f32>
// expected-error @below {{(C3) expected layout.access operands}}
kernel.launch (%opaque), outputs = (%opaque), terms = [element] {
^bb0(%a: tensor<f32>):
  prim.yield %a : tensor<f32>
}

// -----
%x = "test.op"() : () -> tensor<2x3xf32>
// expected-error @below {{(C1) 'dot.i8' is no product of such operands}}
%product_c1 = kernel.product (%x, %x), kind = "dot.i8", rank = 1 : tensor<2xi32>

// -----
%x = "test.op"() : () -> tensor<2x3xi32>
// expected-error @below {{(C2) rank must be in [0, 2]}}
%product_c2 = kernel.product (%x, %x), kind = "dot.i8", rank = 3 : tensor<2x3xi32>

// -----
%x, %y = "test.op"() : () -> (tensor<2x3xi32>, tensor<2x4xi32>)
// expected-error @below {{(C2) operands must have one shape}}
%product_c2 = kernel.product (%x, %y), kind = "dot.i8", rank = 1 : tensor<2xi32>

// -----
%x = "test.op"() : () -> tensor<3xui8>
// expected-error @below {{(C3) tensor<3xui8> cannot be read as i32}}
%fused_c3_unsigned = kernel.fused (%x), shape = [3], terms = [element] {
^bb0(%a: tensor<i32>):
  prim.yield %a : tensor<i32>
} : tensor<3xi32>
