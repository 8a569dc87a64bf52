// Counting in `index` must not erase the inner loop, though nothing uses it.
func.func @f(%a: memref<16xi32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  scf.for %i = %c0 to %c8 step %c1 : i32 {
    %k = arith.index_cast %i : i32 to index
    %r = scf.for %j = %c0 to %c8 step %c1 iter_args(%s = %c0) -> i32 : i32 {
      %t = arith.addi %s, %j : i32
      scf.yield %t : i32
    }
    memref.store %c1, %a[%k] : memref<16xi32>
  }
  return
}
