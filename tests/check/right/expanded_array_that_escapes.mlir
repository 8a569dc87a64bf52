// The array is read through the result of the loop.
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  %t = memref.alloc() : memref<1xi32>
  %u = memref.alloc() : memref<1xi32>
  memref.store %z, %u[%c0] : memref<1xi32>
  %p = scf.for %i = %c0 to %c4 step %c1 iter_args(%q = %u) -> memref<1xi32> {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %t[%c0] : memref<1xi32>
    scf.yield %t : memref<1xi32>
  }
  %r = memref.load %p[%c0] : memref<1xi32>
  return %r : i32
}
