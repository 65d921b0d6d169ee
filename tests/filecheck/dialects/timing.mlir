// RUN: rnnc-opt %s --split-input-file --verify-diagnostics | rnnc-opt --split-input-file | filecheck %s

// CHECK: rnnc.timing = {inputs = [{name = "x", axis = 0 : i64, frames = 4 : i64}], outputs = [{name = "y", axis = 0 : i64, frames = 4 : i64, delay = 1 : i64}]}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C1) expected the lists}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C1) an entry has}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0}], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C2) no input}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C2) 'x' is unknown, repeated or state}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}, {name = "x", axis = 0, frames = 4}], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C2) output 'y' has no time axis}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}], outputs = []}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C3) axis 1 of 'x' does not have 4 frames}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 1, frames = 4}], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C3) axis 0 of 'y' cannot have that delay}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}], outputs = [{name = "y", axis = 0, frames = 4, delay = -1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<1xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<1xi64>
  }
}

// -----
// expected-error @below {{(C4) expected the state 'stream.totals'}}
builtin.module attributes {
  rnnc.input_names = ["x", "stream.lengths", "stream.totals"], rnnc.output_names = ["y", "l", "t"],
  rnnc.state = [{input = "stream.lengths", output = "l"}, {input = "stream.totals", output = "t"}],
  rnnc.timing = {inputs = [{name = "x", axis = 0, frames = 4}], outputs = [{name = "y", axis = 0, frames = 4, delay = 1}]}
} {
  func.func @main(%x: tensor<4xf32>, %l: tensor<1xi64>, %t: tensor<2xi64>) -> (tensor<4xf32>, tensor<1xi64>, tensor<2xi64>) {
    return %x, %l, %t : tensor<4xf32>, tensor<1xi64>, tensor<2xi64>
  }
}
