// An `scf.parallel` needs an induction variable.
func.func @f(%a: memref<4xi32>) {
  %z = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  scf.forall () in () {
    memref.store %z, %a[%c0] : memref<4xi32>
  }
  return
}
