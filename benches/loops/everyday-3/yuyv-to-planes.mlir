// Splits packed 4:2:2 video.
func.func @kernel(%arg_x: memref<240x1200xi8> {llvm.noalias}, %arg_y: memref<240x600xi8> {llvm.noalias}, %arg_u: memref<240x300xi8> {llvm.noalias}, %arg_v: memref<240x300xi8> {llvm.noalias}) {
  affine.for %i = 0 to 240 {
    affine.for %j = 0 to 300 {
      %v1 = affine.load %arg_x[%i, 4 * %j] : memref<240x1200xi8>
      affine.store %v1, %arg_y[%i, 2 * %j] : memref<240x600xi8>
      %v2 = affine.load %arg_x[%i, 4 * %j + 1] : memref<240x1200xi8>
      affine.store %v2, %arg_u[%i, %j] : memref<240x300xi8>
      %v3 = affine.load %arg_x[%i, 4 * %j + 2] : memref<240x1200xi8>
      affine.store %v3, %arg_y[%i, 2 * %j + 1] : memref<240x600xi8>
      %v4 = affine.load %arg_x[%i, 4 * %j + 3] : memref<240x1200xi8>
      affine.store %v4, %arg_v[%i, %j] : memref<240x300xi8>
    }
  }
  return
}
