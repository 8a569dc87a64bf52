// `ninf` says nothing of a bin that no trip updates.
module {
  func.func @f(%arg0: memref<8xi8> {llvm.noalias}, %arg1: memref<8xf32> {llvm.noalias}) -> memref<256xf32> {
    %0 = memref.alloc() : memref<256xf32>
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant 1.0 : f32
    affine.for %arg2 = 0 to 256 {
      affine.store %cst, %0[%arg2] : memref<256xf32>
    }
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    memref.store %cst_0, %0[%c0] : memref<256xf32>
    memref.store %cst_0, %0[%c1] : memref<256xf32>
    %c1_i8 = arith.constant 1 : i8
    scf.for %arg2 = %c0 to %c8 step %c1 {
      %1 = memref.load %arg0[%arg2] : memref<8xi8>
      %2 = arith.andi %1, %c1_i8 : i8
      %3 = arith.index_castui %2 : i8 to index
      %4 = memref.load %0[%3] : memref<256xf32>
      %5 = arith.maximumf %4, %cst_0 fastmath<fast> : f32
      memref.store %5, %0[%3] : memref<256xf32>
    }
    return %0 : memref<256xf32>
  }
}
