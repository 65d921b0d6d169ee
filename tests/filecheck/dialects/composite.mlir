// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// The call may know more sizes than the decomposition does.
// CHECK-LABEL: func.func @valid
// CHECK-NEXT:    %y = composite.call "my.negate" version 3 ("the input" = %x) -> (result)
// CHECK-SAME:      {mode = "exact"} decomposition @negate attributes {note} : tensor<2xf32>
func.func @valid(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = composite.call "my.negate" version 3 ("the input" = %x) -> (result) {mode = "exact"}
      decomposition @negate attributes {note} : tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = prim.neg %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func @c1_version(%x: tensor<2xf32>) {
  // expected-error @below {{(C1) a composite must have a name, and a version of at least 1}}
  %y = composite.call "negate" version 0 (input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c1_name(%x: tensor<2xf32>) {
  // expected-error @below {{(C1) a composite must have a name}}
  %y = composite.call "" version 1 (input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c2_inputs(%x: tensor<2xf32>) {
  // expected-error @below {{(C2) expected 2 distinct names, got ['input', 'input']}}
  %y = composite.call "negate" version 1 (input = %x, input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c2_outputs(%x: tensor<2xf32>) {
  // expected-error @below {{(C2) expected 1 distinct names, got []}}
  %y = composite.call "negate" version 1 (input = %x) -> () decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c3_missing(%x: tensor<2xf32>) {
  // expected-error @below {{(C3) @absent must be a func.func of one block}}
  %y = composite.call "negate" version 1 (input = %x) -> (result) decomposition @absent : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c3_no_body(%x: tensor<2xf32>) {
  // expected-error @below {{(C3) @negate must be a func.func of one block}}
  %y = composite.call "negate" version 1 (input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(tensor<2xf32>) -> tensor<2xf32>

// -----

func.func @c4_count(%x: tensor<2xf32>) {
  // expected-error @below {{(C4) @negate has 1 inputs, but the call has 2}}
  %y = composite.call "negate" version 1 (a = %x, b = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c4_size(%x: tensor<3xf32>) {
  // expected-error @below {{(C4) input input is tensor<3xf32>, but tensor<2xf32> in @negate}}
  %y = composite.call "negate" version 1 (input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c4_element(%x: tensor<2xf64>) {
  // expected-error @below {{(C4) input input is tensor<2xf64>, but tensor<2xf32> in @negate}}
  %y = composite.call "negate" version 1 (input = %x) -> (result) decomposition @negate : tensor<2xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @c5(%x: tensor<2xf32>) {
  // expected-error @below {{(C5) output result is tensor<2x1xf32>, but tensor<2xf32> in @negate}}
  %y = composite.call "negate" version 1 (input = %x) -> (result) decomposition @negate : tensor<2x1xf32>
  return
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = prim.neg %x : tensor<2xf32>
  return %y : tensor<2xf32>
}
