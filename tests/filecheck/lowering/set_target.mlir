// RUN: rnnc-opt %s -p 'set-target{cpu=cortex-a72}' | filecheck %s
// RUN: rnnc-opt %s -p set-target | filecheck %s --check-prefix=KEPT
// RUN: not rnnc-opt %s -p 'set-target{cpu=haswel}' 2>&1 | filecheck %s --check-prefix=UNKNOWN

// Negative: without options, the pass keeps the target that the module has.
// CHECK:   builtin.module attributes {rnnc.cpu = "cortex-a72"} {
// KEPT:    builtin.module attributes {rnnc.cpu = "znver3", rnnc.triple = "x86_64-linux-musl"} {
// UNKNOWN: unknown CPU 'haswel'; did you mean 'haswell'?
builtin.module attributes {rnnc.cpu = "znver3", rnnc.triple = "x86_64-linux-musl"} {
}
