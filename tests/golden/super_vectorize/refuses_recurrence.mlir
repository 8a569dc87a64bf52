func.func @horner(%x: memref<8xi32>, %base: i32) -> i32 {
  %r = affine.for %i = 0 to 8 iter_args(%acc = %base) -> i32 {
    %v = affine.load %x[%i] : memref<8xi32>
    %scaled = arith.muli %acc, %base : i32
    %next = arith.addi %scaled, %v : i32
    affine.yield %next : i32
  }
  return %r : i32
}
