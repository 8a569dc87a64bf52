func.func @total(%x: memref<5x6xi32>, %start: i32) -> i32 {
  %total = affine.for %i = 0 to 5 iter_args(%outer = %start) -> i32 {
    %row = affine.for %j = 0 to 6 iter_args(%inner = %outer) -> i32 {
      %v = affine.load %x[%i, %j] : memref<5x6xi32>
      %next = arith.addi %inner, %v : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  return %total : i32
}
