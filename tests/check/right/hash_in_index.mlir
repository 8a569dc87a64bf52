func.func @kernel(%x: index, %signs: memref<40xi32>, %table: memref<7xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c40 = arith.constant 40 : index
  %factor = arith.constant 6364136223846793005 : index
  %most = arith.constant 9223372036854775800 : index
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%count = %x) -> index {
    %hash = arith.muli %i, %factor : index
    %near = index.add %i, %most
    %is_negative = arith.cmpi slt, %hash, %c0 : index
    %has_wrapped = arith.cmpi slt, %near, %c0 : index
    %either = arith.xori %is_negative, %has_wrapped : i1
    %slot = arith.remui %hash, %c7 : index
    %found = memref.load %table[%slot] : memref<7xi32>
    %bit = arith.extui %either : i1 to i32
    %sign = arith.addi %found, %bit : i32
    memref.store %sign, %signs[%i] : memref<40xi32>
    %positive = arith.maxsi %hash, %c0 : index
    %next = arith.addi %count, %positive : index
    scf.yield %next : index
  }
  return %r : index
}
