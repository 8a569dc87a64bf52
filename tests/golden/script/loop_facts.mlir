func.func @sums(%x: memref<8x12xf32>, %at: memref<8xindex>, %sum: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 6 {
      %row = affine.load %at[%i] : memref<8xindex>
      %v = affine.load %x[%i, %j * 2] : memref<8x12xf32>
      %old = affine.load %sum[%i] : memref<8xf32>
      %new = arith.addf %old, %v : f32
      affine.store %new, %sum[%i] : memref<8xf32>
    }
  }
  return
}
