// RUN: rnnc-opt %s -p lower-layouts | filecheck %s

// CHECK-LABEL: func.func @loops_follow_the_modes
// CHECK-NOT:     div
// CHECK-DAG:     %[[I:\w+]] = arith.muli %i, %c2
// CHECK-DAG:     %[[K:\w+]] = arith.muli %k, %c8
// CHECK-NOT:     div
// CHECK:         return
func.func @loops_follow_the_modes(%i: index, %j: index, %k: index) -> index {
  %offset = layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = (%i,(%j,%k)) : index
  return %offset : index
}

// CHECK-LABEL: func.func @constant
// CHECK-NEXT:    %[[ELEVEN:\w+]] = arith.constant 11 : index
// CHECK-NEXT:    return %[[ELEVEN]]
func.func @constant() -> index {
  %offset = layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = 13 : index
  return %offset : index
}

// CHECK-LABEL: func.func @negative_one_index_for_two_leaves
// CHECK:         arith.floordivsi %j, %c2
func.func @negative_one_index_for_two_leaves(%i: index, %j: index) -> index {
  %offset = layout.index layout = (4,(2,4)):(2,(1,8)), coordinate = (%i,%j) : index
  return %offset : index
}
