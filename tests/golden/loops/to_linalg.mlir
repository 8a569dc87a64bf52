func.func @convolution(%x: memref<3x12xf32> {llvm.noalias}, %w: memref<4x3x3xf32> {llvm.noalias}, %y: memref<4x6xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %f = 0 to 4 {
    affine.for %i = 1 to 5 {
      affine.store %zero, %y[%f, %i + 1] : memref<4x6xf32>
      affine.for %c = 0 to 3 {
        affine.for %k = 0 to 3 {
          %pixel = affine.load %x[%c, 2 * %i + %k] : memref<3x12xf32>
          %weight = affine.load %w[%f, %c, %k] : memref<4x3x3xf32>
          %sum = affine.load %y[%f, %i + 1] : memref<4x6xf32>
          %term = arith.mulf %pixel, %weight : f32
          %next = arith.addf %sum, %term : f32
          affine.store %next, %y[%f, %i + 1] : memref<4x6xf32>
        }
      }
    }
  }
  return
}

func.func @mirror(%x: memref<?xi32>, %y: memref<2x?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  affine.for %j = 1 to %n {
    %v = affine.load %x[symbol(%n) - %j] : memref<?xi32>
    affine.store %v, %y[1, %j] : memref<2x?xi32>
  }
  return
}
