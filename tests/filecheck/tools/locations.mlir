// RUN: rnnc-opt %s --print-debuginfo | filecheck %s
// RUN: not rnnc-opt %s -p csee 2>&1 | filecheck %s --check-prefix=TYPO

// CHECK:      arith.constant 1 : i32 loc("{{.*}}locations.mlir":7:1)
// CHECK-NEXT: arith.constant 2 : i32 loc("/enc/LSTM:0"("{{.*}}locations.mlir":8:3))
// CHECK-NEXT: arith.constant 3 : i32 loc("model.py":4:2)
%a = arith.constant 1 : i32
  %b = arith.constant 2 : i32 loc("/enc/LSTM:0")
%c = arith.constant 3 : i32 loc("model.py":4:2)

// TYPO: unknown pass 'csee'; did you mean 'cse'?
