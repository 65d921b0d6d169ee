// x + -y -> x - y
pdl.pattern @add_of_negation : benefit(1) {
  %type = pdl.type
  %x = pdl.operand
  %y = pdl.operand
  %neg = pdl.operation "prim.neg"(%y : !pdl.value) -> (%type : !pdl.type)
  %negated = pdl.result 0 of %neg
  %add = pdl.operation "prim.add"(%x, %negated : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  pdl.rewrite %add {
    %sub = pdl.operation "prim.sub"(%x, %y : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    pdl.replace %add with %sub
  }
}
