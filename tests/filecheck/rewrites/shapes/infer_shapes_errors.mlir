// RUN: rnnc-opt %s -p infer-shapes --split-input-file --verify-diagnostics

func.func @symbolic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %padded = nn.pad %x, before = [2], after = [3] : tensor<?xf32>
  // expected-error @below {{prim.add: (C1) operands must have one shape, but axis 0 has sizes x.dim0 and x.dim0 + 5}}
  %y = prim.add %x, %padded : tensor<?xf32>
  return %y : tensor<?xf32>
}
// -----
func.func @type(%x: tensor<3xf32>) -> tensor<4xf32> {
  %loose = prim.cast %x : tensor<?xf32>
  // expected-error @below {{prim.neg: axis 0 has size 3, but its type says 4}}
  %y = prim.neg %loose : tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
func.func @check(%x: tensor<3xf32>) {
  %n = prim.dim %x, axis = 0 : index
  // expected-error @below {{3 rows are too few}}
  prim.check margins = [%n - 4], message = "{} rows are too few", details = [%n]
  return
}
// -----
func.func @both_branches(%x: tensor<3xf32>, %c: i1) {
  scf.if %c {
    // expected-error @below {{first}}
    prim.check margins = [-1], message = "first"
  } else {
    prim.check margins = [-1], message = "second"
  }
  return
}
// -----
func.func @parts_with_a_state(%h0: tensor<2xf32>) {
  // expected-error @below {{(C5) parts must have one size, and the scan no state}}
  %last = prim.scan (%h0), steps = [3], parts = [2] {
  ^bb0(%h: tensor<2xf32>):
    prim.yield %h : tensor<2xf32>
  } : tensor<2xf32>
  return
}
// -----
func.func @output_depends_on_the_step(%counts: tensor<?xi64>) {
  %T = prim.dim %counts, axis = 0 : index
  // expected-error @below {{(C4) the shape of an output must not depend on the step}}
  %y = prim.scan (), inputs = (%counts), steps = [%T] {
  ^bb0(%count: tensor<i64>):
    %n = prim.item %count : index
    %row = prim.iota shape = [%n] : tensor<?xi64>
    prim.yield %row : tensor<?xi64>
  } : tensor<?x?xi64>
  return
}
// -----
func.func @too_large(%x: tensor<2x2xf32>) {
  // expected-error @below {{nn.pad: a tensor of shape [4294967298, 4294967298] is too large}}
  %y = nn.pad %x, before = [4294967296, 4294967296], after = [0, 0] : tensor<?x?xf32>
  return
}
