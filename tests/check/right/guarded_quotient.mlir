// The quotient has a value only under its guard.
func.func @f(%n: index, %a: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %z = arith.constant 0 : i32
  %nine = arith.constant 9 : i32
  %ok = arith.cmpi sgt, %n, %c0 : index
  scf.for %i = %c0 to %c8 step %c1 {
    memref.store %nine, %a[%i] : memref<8xi32>
    scf.if %ok {
      %q = affine.apply affine_map<()[s] -> (8 floordiv s)>()[%n]
      %in = arith.cmpi slt, %i, %q : index
      scf.if %in {
        memref.store %z, %a[%i] : memref<8xi32>
      }
    }
  }
  return
}
