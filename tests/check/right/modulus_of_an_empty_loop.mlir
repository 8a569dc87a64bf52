func.func @f(%arg0: memref<?xf32>, %arg1: memref<?xf32>, %arg2: index) -> f32 {
  %c0 = arith.constant 0 : index
  %cst = arith.constant 0.0 : f32
  %0 = memref.dim %arg0, %c0 : memref<?xf32>
  %1 = affine.for %arg3 = 0 to %0 iter_args(%arg4 = %cst) -> (f32) {
    %2 = affine.load %arg0[symbol(%arg2) mod symbol(%0)] : memref<?xf32>
    %3 = arith.addf %arg4, %2 : f32
    affine.yield %3 : f32
  }
  return %1 : f32
}
