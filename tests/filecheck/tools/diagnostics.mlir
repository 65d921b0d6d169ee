// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: func.func @valid
func.func @valid(%x: i32) -> i32 {
  return %x : i32
}

// -----

func.func @use_before_definition() -> i32 {
  // expected-error @below {{arith.addi: operand 0 does not dominate this use}}
  %sum = arith.addi %one, %one : i32
  %one = arith.constant 1 : i32
  return %sum : i32
}

// -----

func.func @defined_in_one_branch(%c: i1) -> i32 {
  cf.cond_br %c, ^left, ^join
^left:
  %one = arith.constant 1 : i32
  cf.br ^join
^join:
  return %one : i32
  // expected-error @above {{does not dominate}}
}

// -----

// CHECK: func.func @defined_in_a_later_block
func.func @defined_in_a_later_block(%c: i1) -> i32 {
  cf.br ^head
^exit:
  return %one : i32
^head:
  %one = arith.constant 1 : i32
  cf.cond_br %c, ^head, ^exit
}

// -----

%outer = arith.constant 1 : i32
func.func @isolated() -> i32 {
  return %outer : i32 // expected-error {{does not dominate}}
}

// -----

func.func @own_verifier(%x: i32) -> f32 {
  // expected-error-re @+2 {{func.return: {{.*}} same types}}

  return %x : i32
}

// -----

func.func @no_terminator() {
  // expected-error @below {{ends a block, but is not a terminator}}
  %one = arith.constant 1 : i32
}

// -----

// expected-error @below {{Operation no.such is not registered}}
"no.such"() : () -> ()

// -----

func.func @branch_in_mid_block() {
  // expected-error @below {{an op with successors must end its block}}
  cf.br ^end
  return
^end:
  return
}

// -----

// expected-error @below {{a block is empty, but needs a terminator}}
func.func @empty_block() {
  cf.br ^end
^end:
}
