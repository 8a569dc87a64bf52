// The buffer that a trip picks may be the one that the inner loop writes.
func.func @f(%c: i1, %a: memref<8xi32>, %b: memref<8xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 2 {
    %p = arith.select %c, %a, %b : memref<8xi32>
    %x = affine.load %p[4 * %i] : memref<8xi32>
    affine.for %j = affine_map<(i) -> (4 * i)>(%i) to affine_map<(i) -> (4 * i + 4)>(%i) {
      %y = arith.addi %x, %one : i32
      affine.store %y, %a[%j] : memref<8xi32>
    }
  }
  return
}
