func.func @kernel(%a: memref<10x10xi32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 1 to 9 {
      affine.for %k = 1 to affine_map<(i) -> (i)>(%i) {
        %x = affine.load %a[%j, %k] : memref<10x10xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%j, %k] : memref<10x10xi32>
      }
    }
  }
  return
}
