// RUN: rnnc-opt %s | rnnc-opt | filecheck %s
// RUN: rnnc-opt %s --print-op-generic | rnnc-opt | filecheck %s

// CHECK-LABEL: func.func @every_op
func.func @every_op(%x: tensor<?x3xf32>, %i: tensor<2xi64>, %go: tensor<i1>) {
  // CHECK-NEXT: %w = prim.constant dense<[1, -2]> : tensor<2xi8>
  %w = prim.constant dense<[1, -2]> : tensor<2xi8>
  // CHECK-NEXT: %T = prim.dim %x, axis = 0 : index
  %T = prim.dim %x, axis = 0 : index
  // CHECK-NEXT: %k = prim.item %i, position = 1 : index
  %k = prim.item %i, position = 1 : index
  // CHECK-NEXT: %flag = prim.item %go : i1
  %flag = prim.item %go : i1
  // CHECK-NEXT: %steps = prim.iota shape = [%T] : tensor<?xi64>
  %steps = prim.iota shape = [%T] : tensor<?xi64>
  // CHECK-NEXT: %sizes = prim.sizes values = [2*%T*%k - 1, floordiv(%T + 1, 2), min(%T, %k), max(%k, 0), broadcast(%T, %k)] : tensor<5xi64>
  %sizes = prim.sizes values = [2*%T*%k - 1, floordiv(%T + 1, 2), min(%T, %k), max(%k, 0), broadcast(%T, %k)] : tensor<5xi64>
  // CHECK-NEXT: prim.check margins = [%T - 1], message = "{} is too few", details = [%T]
  prim.check margins = [%T - 1], message = "{} is too few", details = [%T]
  // CHECK-NEXT: %neg = prim.neg %x : tensor<?x3xf32>
  %neg = prim.neg %x : tensor<?x3xf32>
  // CHECK-NEXT: %abs = prim.abs %x : tensor<?x3xf32>
  %abs = prim.abs %x : tensor<?x3xf32>
  // CHECK-NEXT: %floor = prim.floor %x : tensor<?x3xf32>
  %floor = prim.floor %x : tensor<?x3xf32>
  // CHECK-NEXT: %ceil = prim.ceil %x : tensor<?x3xf32>
  %ceil = prim.ceil %x : tensor<?x3xf32>
  // CHECK-NEXT: %sqrt = prim.sqrt %x : tensor<?x3xf32>
  %sqrt = prim.sqrt %x : tensor<?x3xf32>
  // CHECK-NEXT: %exp = prim.exp %x : tensor<?x3xf32>
  %exp = prim.exp %x : tensor<?x3xf32>
  // CHECK-NEXT: %expm1 = prim.expm1 %x : tensor<?x3xf32>
  %expm1 = prim.expm1 %x : tensor<?x3xf32>
  // CHECK-NEXT: %log = prim.log %x : tensor<?x3xf32>
  %log = prim.log %x : tensor<?x3xf32>
  // CHECK-NEXT: %log1p = prim.log1p %x : tensor<?x3xf32>
  %log1p = prim.log1p %x : tensor<?x3xf32>
  // CHECK-NEXT: %tanh = prim.tanh %x : tensor<?x3xf32>
  %tanh = prim.tanh %x : tensor<?x3xf32>
  // CHECK-NEXT: %sigmoid = prim.sigmoid %x : tensor<?x3xf32>
  %sigmoid = prim.sigmoid %x : tensor<?x3xf32>
  // CHECK-NEXT: %erf = prim.erf %x : tensor<?x3xf32>
  %erf = prim.erf %x : tensor<?x3xf32>
  // CHECK-NEXT: %sin = prim.sin %x : tensor<?x3xf32>
  %sin = prim.sin %x : tensor<?x3xf32>
  // CHECK-NEXT: %cos = prim.cos %x : tensor<?x3xf32>
  %cos = prim.cos %x : tensor<?x3xf32>
  // CHECK-NEXT: %add = prim.add %x, %neg : tensor<?x3xf32>
  %add = prim.add %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %sub = prim.sub %x, %neg : tensor<?x3xf32>
  %sub = prim.sub %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %mul = prim.mul %x, %neg : tensor<?x3xf32>
  %mul = prim.mul %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %div = prim.div %x, %neg : tensor<?x3xf32>
  %div = prim.div %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %rem = prim.rem %x, %neg : tensor<?x3xf32>
  %rem = prim.rem %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %pow = prim.pow %x, %neg : tensor<?x3xf32>
  %pow = prim.pow %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %max = prim.max %x, %neg : tensor<?x3xf32>
  %max = prim.max %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %min = prim.min %x, %neg : tensor<?x3xf32>
  %min = prim.min %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %not = prim.not %go : tensor<i1>
  %not = prim.not %go : tensor<i1>
  // CHECK-NEXT: %and = prim.and %go, %not : tensor<i1>
  %and = prim.and %go, %not : tensor<i1>
  // CHECK-NEXT: %or = prim.or %go, %not : tensor<i1>
  %or = prim.or %go, %not : tensor<i1>
  // CHECK-NEXT: %xor = prim.xor %go, %not : tensor<i1>
  %xor = prim.xor %go, %not : tensor<i1>
  // CHECK-NEXT: %less = prim.compare %x, %neg, predicate = lt : tensor<?x3xi1>
  %less = prim.compare %x, %neg, predicate = lt : tensor<?x3xi1>
  // CHECK-NEXT: %select = prim.select %less, %x, %neg : tensor<?x3xf32>
  %select = prim.select %less, %x, %neg : tensor<?x3xf32>
  // CHECK-NEXT: %fma = prim.fma %x, %neg, %x : tensor<?x3xf32>
  %fma = prim.fma %x, %neg, %x : tensor<?x3xf32>
  // CHECK-NEXT: %convert = prim.convert %x, to = ui8 : tensor<?x3xui8>
  %convert = prim.convert %x, to = ui8 : tensor<?x3xui8>
  // CHECK-NEXT: %reduce = prim.reduce %x, kind = max, axes = [0] : tensor<3xf32>
  %reduce = prim.reduce %x, kind = max, axes = [0] : tensor<3xf32>
  // CHECK-NEXT: %contract = prim.contract %x, %x, equation = "tm,tn->mn" : tensor<3x3xf32>
  %contract = prim.contract %x, %x, equation = "tm,tn->mn" : tensor<3x3xf32>
  // CHECK-NEXT: %transpose = prim.transpose %x, axes = [1, -1, 0] : tensor<3x1x?xf32>
  %transpose = prim.transpose %x, axes = [1, -1, 0] : tensor<3x1x?xf32>
  // CHECK-NEXT: %slice = prim.slice %x, starts = [%k, 2], shape = [%k + %T, 2], steps = [1, -1] : tensor<?x2xf32>
  %slice = prim.slice %x, starts = [%k, 2], shape = [%k + %T, 2], steps = [1, -1] : tensor<?x2xf32>
  // CHECK-NEXT: %broadcast = prim.broadcast %transpose, shape = [3, %k, %T] : tensor<3x?x?xf32>
  %broadcast = prim.broadcast %transpose, shape = [3, %k, %T] : tensor<3x?x?xf32>
  // CHECK-NEXT: %reshape = prim.reshape %x, shape = [3*%T] : tensor<?xf32>
  %reshape = prim.reshape %x, shape = [3*%T] : tensor<?xf32>
  // CHECK-NEXT: %window = prim.window %x, axis = 0, shape = [%T - 4, 3], steps = [1, 2] : tensor<?x3x3xf32>
  %window = prim.window %x, axis = 0, shape = [%T - 4, 3], steps = [1, 2] : tensor<?x3x3xf32>
  // CHECK-NEXT: %cast = prim.cast %x : tensor<2x3xf32>
  %cast = prim.cast %x : tensor<2x3xf32>
  // CHECK-NEXT: %concat = prim.concat (%x, %neg), axis = 1 : tensor<?x6xf32>
  %concat = prim.concat (%x, %neg), axis = 1 : tensor<?x6xf32>
  // CHECK-NEXT: %gather = prim.gather %x, %i, axis = 0 : tensor<2x3xf32>
  %gather = prim.gather %x, %i, axis = 0 : tensor<2x3xf32>
  // CHECK-NEXT: %scatter = prim.scatter %x, %i, %gather, kind = sum : tensor<?x3xf32>
  %scatter = prim.scatter %x, %i, %gather, kind = sum : tensor<?x3xf32>
  // CHECK-NEXT: %argsort = prim.argsort %x, descending = true : tensor<?x3xi64>
  %argsort = prim.argsort %x, descending = true : tensor<?x3xi64>
  // CHECK-NEXT: %last, %rows = prim.scan (%reduce), inputs = (%x), steps = [%T], reverse = true {
  %last, %rows = prim.scan (%reduce), inputs = (%x), steps = [%T], reverse = true {
  // CHECK-NEXT: ^bb0(%state: tensor<3xf32>, %row: tensor<3xf32>):
  ^bb0(%state: tensor<3xf32>, %row: tensor<3xf32>):
    // CHECK-NEXT: prim.yield %row, %state : tensor<3xf32>, tensor<3xf32>
    prim.yield %row, %state : tensor<3xf32>, tensor<3xf32>
  // CHECK-NEXT: } : tensor<3xf32>, tensor<?x3xf32>
  } : tensor<3xf32>, tensor<?x3xf32>
  // CHECK-NEXT: %final, %trace = prim.while %go, states = (%i) {
  %final, %trace = prim.while %go, states = (%i) {
  // CHECK-NEXT: ^bb0(%counts: tensor<2xi64>):
  ^bb0(%counts: tensor<2xi64>):
    // CHECK-NEXT: prim.yield %not, %counts, %counts : tensor<i1>, tensor<2xi64>, tensor<2xi64>
    prim.yield %not, %counts, %counts : tensor<i1>, tensor<2xi64>, tensor<2xi64>
  // CHECK-NEXT: } : tensor<2xi64>, tensor<?x2xi64>
  } : tensor<2xi64>, tensor<?x2xi64>
  return
}
