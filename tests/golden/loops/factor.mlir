// The rows of an LU factorization, in integers and with a variable, as a C front end writes it.
func.func @factor(%a: memref<10x10xi32>) {
  %w = memref.alloca() : memref<i32>
  affine.for %i = 0 to 10 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %start = affine.load %a[%i, %j] : memref<10x10xi32>
      affine.store %start, %w[] : memref<i32>
      affine.for %k = 0 to affine_map<(j) -> (j)>(%j) {
        %left = affine.load %a[%i, %k] : memref<10x10xi32>
        %above = affine.load %a[%k, %j] : memref<10x10xi32>
        %term = arith.muli %left, %above : i32
        %old = affine.load %w[] : memref<i32>
        %new = arith.subi %old, %term : i32
        affine.store %new, %w[] : memref<i32>
      }
      %sum = affine.load %w[] : memref<i32>
      %pivot = affine.load %a[%j, %j] : memref<10x10xi32>
      %scaled = arith.xori %sum, %pivot : i32
      affine.store %scaled, %a[%i, %j] : memref<10x10xi32>
    }
  }
  return
}
