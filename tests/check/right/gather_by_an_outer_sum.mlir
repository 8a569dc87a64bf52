// The indices are summed outside the function of the thread.
module {
  func.func @f(%arg0: memref<1000xf32>, %arg1: i32, %arg2: memref<4x16xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c7 = arith.constant 7 : index
    %cst = arith.constant dense<true> : vector<16xi1>
    %cst_0 = arith.constant dense<0.0> : vector<16xf32>
    %c63_i32 = arith.constant 63 : i32
    %cst_1 = arith.constant dense<3> : vector<16xi32>
    %cst_2 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]> : vector<16xi32>
    %0 = arith.andi %arg1, %c63_i32 : i32
    %1 = vector.broadcast %0 : i32 to vector<16xi32>
    %2 = arith.addi %1, %cst_2 : vector<16xi32>
    %3 = arith.divui %2, %cst_1 : vector<16xi32>
    %4 = arith.addi %1, %3 : vector<16xi32>
    scf.parallel (%arg3) = (%c0) to (%c4) step (%c1) {
      %5 = arith.remui %arg3, %c7 : index
      %6 = vector.gather %arg0[%5] [%4], %cst, %cst_0 : memref<1000xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
      vector.store %6, %arg2[%arg3, %c0] : memref<4x16xf32>, vector<16xf32>
    }
    return
  }
}
