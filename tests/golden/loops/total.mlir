func.func @total(%x: memref<4x6xf32>, %start: f32) -> f32 {
  %total = affine.for %i = 0 to 4 iter_args(%outer = %start) -> f32 {
    %row = affine.for %j = 0 to 6 iter_args(%inner = %outer) -> f32 {
      %v = affine.load %x[%i, %j] : memref<4x6xf32>
      %next = arith.addf %inner, %v : f32
      affine.yield %next : f32
    }
    affine.yield %row : f32
  }
  return %total : f32
}
