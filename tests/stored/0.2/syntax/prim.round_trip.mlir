builtin.module {
  func.func @every_op(%x: tensor<?x3xf32>, %i: tensor<2xi64>, %go: tensor<i1>) {
    %w = prim.constant dense<[1, -2]> : tensor<2xi8>
    %T = prim.dim %x, axis = 0 : index
    %k = prim.item %i, position = 1 : index
    %flag = prim.item %go : i1
    %steps = prim.iota shape = [%T] : tensor<?xi64>
    %sizes = prim.sizes values = [2*%T*%k - 1, floordiv(%T + 1, 2), min(%T, %k), max(%k, 0), broadcast(%T, %k)] : tensor<5xi64>
    prim.check margins = [%T - 1], message = "{} is too few", details = [%T]
    %neg = prim.neg %x : tensor<?x3xf32>
    %abs = prim.abs %x : tensor<?x3xf32>
    %floor = prim.floor %x : tensor<?x3xf32>
    %ceil = prim.ceil %x : tensor<?x3xf32>
    %sqrt = prim.sqrt %x : tensor<?x3xf32>
    %exp = prim.exp %x : tensor<?x3xf32>
    %expm1 = prim.expm1 %x : tensor<?x3xf32>
    %log = prim.log %x : tensor<?x3xf32>
    %log1p = prim.log1p %x : tensor<?x3xf32>
    %tanh = prim.tanh %x : tensor<?x3xf32>
    %sigmoid = prim.sigmoid %x : tensor<?x3xf32>
    %erf = prim.erf %x : tensor<?x3xf32>
    %sin = prim.sin %x : tensor<?x3xf32>
    %cos = prim.cos %x : tensor<?x3xf32>
    %add = prim.add %x, %neg : tensor<?x3xf32>
    %sub = prim.sub %x, %neg : tensor<?x3xf32>
    %mul = prim.mul %x, %neg : tensor<?x3xf32>
    %div = prim.div %x, %neg : tensor<?x3xf32>
    %rem = prim.rem %x, %neg : tensor<?x3xf32>
    %pow = prim.pow %x, %neg : tensor<?x3xf32>
    %max = prim.max %x, %neg : tensor<?x3xf32>
    %min = prim.min %x, %neg : tensor<?x3xf32>
    %not = prim.not %go : tensor<i1>
    %and = prim.and %go, %not : tensor<i1>
    %or = prim.or %go, %not : tensor<i1>
    %xor = prim.xor %go, %not : tensor<i1>
    %less = prim.compare %x, %neg, predicate = lt : tensor<?x3xi1>
    %select = prim.select %less, %x, %neg : tensor<?x3xf32>
    %fma = prim.fma %x, %neg, %x : tensor<?x3xf32>
    %convert = prim.convert %x, to = ui8 : tensor<?x3xui8>
    %reduce = prim.reduce %x, kind = max, axes = [0] : tensor<3xf32>
    %contract = prim.contract %x, %x, equation = "tm,tn->mn" : tensor<3x3xf32>
    %transpose = prim.transpose %x, axes = [1, -1, 0] : tensor<3x1x?xf32>
    %slice = prim.slice %x, starts = [%k, 2], shape = [%k + %T, 2], steps = [1, -1] : tensor<?x2xf32>
    %broadcast = prim.broadcast %transpose, shape = [3, %k, %T] : tensor<3x?x?xf32>
    %reshape = prim.reshape %x, shape = [3*%T] : tensor<?xf32>
    %window = prim.window %x, axis = 0, shape = [%T - 4, 3], steps = [1, 2] : tensor<?x3x3xf32>
    %cast = prim.cast %x : tensor<2x3xf32>
    %concat = prim.concat (%x, %neg), axis = 1 : tensor<?x6xf32>
    %gather = prim.gather %x, %i, axis = 0 : tensor<2x3xf32>
    %scatter = prim.scatter %x, %i, %gather, kind = sum : tensor<?x3xf32>
    %argsort = prim.argsort %x, descending = true : tensor<?x3xi64>
    %last, %rows = prim.scan (%reduce), inputs = (%x), steps = [%T], reverse = true {
    ^bb0(%state: tensor<3xf32>, %row: tensor<3xf32>):
      prim.yield %row, %state : tensor<3xf32>, tensor<3xf32>
    } : tensor<3xf32>, tensor<?x3xf32>
    %final, %trace = prim.while %go, states = (%i) {
    ^bb0(%counts: tensor<2xi64>):
      prim.yield %not, %counts, %counts : tensor<i1>, tensor<2xi64>, tensor<2xi64>
    } : tensor<2xi64>, tensor<?x2xi64>
    func.return
  }
}
