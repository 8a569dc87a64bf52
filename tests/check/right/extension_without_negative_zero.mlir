func.func @f(%arg0: memref<64xi4>) {
  affine.for %arg1 = 0 to 64 {
    %0 = affine.load %arg0[%arg1] : memref<64xi4>
    %1 = arith.bitcast %0 : i4 to f4E2M1FN
    %2 = arith.extf %1 : f4E2M1FN to f8E4M3FNUZ
    %3 = arith.truncf %2 : f8E4M3FNUZ to f4E2M1FN
    %4 = arith.bitcast %3 : f4E2M1FN to i4
    affine.store %4, %arg0[%arg1] : memref<64xi4>
  }
  return
}
