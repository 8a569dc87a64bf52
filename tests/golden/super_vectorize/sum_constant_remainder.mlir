func.func @sum(%x: memref<10xf32>, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to 10 iter_args(%acc = %start) -> f32 {
    %v = affine.load %x[%i] : memref<10xf32>
    %next = arith.addf %acc, %v : f32
    affine.yield %next : f32
  }
  return %sum : f32
}
