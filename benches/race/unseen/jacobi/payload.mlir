// out[i, j] = mean of x[i + 1, j + 1] and its four neighbours
func.func @kernel(%x: memref<?x?xf32>, %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %fifth = arith.constant 0.2 : f32
  %m = memref.dim %out, %c0 : memref<?x?xf32>
  %n = memref.dim %out, %c1 : memref<?x?xf32>
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %up = affine.load %x[%i, %j + 1] : memref<?x?xf32>
      %left = affine.load %x[%i + 1, %j] : memref<?x?xf32>
      %here = affine.load %x[%i + 1, %j + 1] : memref<?x?xf32>
      %right = affine.load %x[%i + 1, %j + 2] : memref<?x?xf32>
      %down = affine.load %x[%i + 2, %j + 1] : memref<?x?xf32>
      %a = arith.addf %up, %down : f32
      %b = arith.addf %left, %right : f32
      %c = arith.addf %a, %b : f32
      %sum = arith.addf %c, %here : f32
      %mean = arith.mulf %sum, %fifth : f32
      affine.store %mean, %out[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
