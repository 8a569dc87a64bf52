func.func @kernel(%x: index, %flag: i1) -> (i1, index) {
  %c1 = arith.constant 1 : index
  %most = arith.constant 9223372036854775807 : index
  %a = arith.select %flag, %most, %x : index
  %next = arith.addi %a, %c1 : index
  %fits = arith.cmpi sgt, %next, %a : index
  %saturated = arith.maxsi %next, %a : index
  return %fits, %saturated : i1, index
}
