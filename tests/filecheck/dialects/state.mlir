// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK: rnnc.state = [{input = "input1", output = "output0", initial = dense<2> : tensor<i32>, shape = "[arg0.dim0]", steps = "[1]"}]
builtin.module attributes {rnnc.state = [{input = "input1", output = "output0", initial = dense<2> : tensor<i32>, shape = "[arg0.dim0]", steps = "[1]"}]} {
  func.func @main(%x: tensor<?xi32>, %h: tensor<?xi32>) -> tensor<?xi32> {
    return %x : tensor<?xi32>
  }
}

// -----
// expected-error @below {{(C1) expected a list of dictionaries}}
builtin.module attributes {rnnc.state = ["input0"]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C1) an entry has}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output0", start = 1}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C2) state maps an output}}
builtin.module attributes {rnnc.state = [{input = "h", output = "output0"}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C2) a scalar cannot feed}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output1"}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C3) the initial value does not fit}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output0", initial = dense<1> : tensor<3xi32>}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C3) the initial value does not fit}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output0", initial = dense<1> : tensor<i64>}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C4) shape does not fit}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output0", shape = "[3]"}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}

// -----
// expected-error @below {{(C4) arg1.dim0 is no size of an input}}
builtin.module attributes {rnnc.state = [{input = "input0", output = "output0", steps = "[arg1.dim0]"}]} {
  func.func @main(%h: tensor<2xi32>, %s: tensor<i32>) -> (tensor<2xi32>, tensor<i32>) {
    return %h, %s : tensor<2xi32>, tensor<i32>
  }
}
