func.func @main(%arg0: memref<?x?x?x?x?x?xf32>, %arg1: memref<f32>, %arg2: index) {
  affine.for %arg3 = 0 to %arg2 {
    affine.for %arg4 = 0 to %arg2 {
      affine.for %arg5 = 0 to %arg2 {
        affine.for %arg6 = 0 to %arg2 {
          affine.for %arg7 = 0 to %arg2 {
            affine.for %arg8 = 0 to %arg2 {
              %0 = affine.load %arg0[%arg3, %arg4, %arg5, %arg6, %arg7, %arg8] : memref<?x?x?x?x?x?xf32>
              %1 = affine.load %arg1[] : memref<f32>
              %2 = arith.addf %0, %1 : f32
              affine.store %2, %arg1[] : memref<f32>
            }
          }
        }
      }
    }
  }
  return
}
