func.func @carried(%x: memref<20xi32>, %sums: memref<60xi32>) -> (i32, i32, i32, index, i32, index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %r:6 = affine.for %i = 2 to 19 step 2
      iter_args(%most = %zero, %even = %zero, %sum = %zero, %at = %c1, %least = %zero, %where = %c1)
      -> (i32, i32, i32, index, i32, index) {
    %v = affine.load %x[%i] : memref<20xi32>
    %old = affine.load %x[%i - 2] : memref<20xi32>
    %is_less = arith.cmpi ult, %most, %v : i32
    %most1 = arith.select %is_less, %v, %most : i32
    %is_same = arith.cmpi sle, %v, %old : i32
    %more = arith.addi %even, %v : i32
    %even1 = arith.select %is_same, %even, %more : i32
    %less = arith.subi %sum, %old : i32
    %sum1 = arith.addi %less, %v : i32
    memref.store %sum1, %sums[%at] : memref<60xi32>
    %at1 = arith.addi %at, %c3 : index
    %is_least = arith.cmpi slt, %v, %least : i32
    %least1 = arith.select %is_least, %v, %least : i32
    %where1 = arith.select %is_least, %i, %where : index
    affine.yield %most1, %even1, %sum1, %at1, %least1, %where1 : i32, i32, i32, index, i32, index
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : i32, i32, i32, index, i32, index
}
