func.func @transform_rows(%x: memref<6x4xi32>, %w: memref<4x4xi32> {llvm.noalias}, %row: memref<5xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 6 step 2 {
    affine.for %j = 0 to 4 {
      affine.store %zero, %row[%j + 1] : memref<5xi32>
      affine.for %k = 0 to 4 {
        %a = affine.load %x[%i, %k] : memref<6x4xi32>
        %b = affine.load %w[%k, %j] : memref<4x4xi32>
        %sum = affine.load %row[%j + 1] : memref<5xi32>
        %term = arith.muli %a, %b : i32
        %next = arith.addi %sum, %term : i32
        affine.store %next, %row[%j + 1] : memref<5xi32>
      }
    }
    affine.for %back = 0 to 4 {
      %v = affine.load %row[4 - %back] : memref<5xi32>
      affine.store %v, %x[%i, %back] : memref<6x4xi32>
    }
  }
  return
}
