// The divisor is positive only if the outer loop runs.
func.func @f(%n: index, %a: memref<8x8xi32>) {
  %z = arith.constant 0 : i32
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<()[s] -> (8 floordiv s)>()[%n] {
      affine.store %z, %a[%i, %j] : memref<8x8xi32>
    }
  }
  return
}
