// The inner step is positive only if the outer loop runs.
func.func @f(%n: index, %a: memref<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %z = arith.constant 0 : i32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %c4 step %n {
      memref.store %z, %a[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
