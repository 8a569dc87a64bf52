// The indices are widened outside the function of the thread.
module {
  func.func @f(%arg0: memref<100xf32>, %arg1: memref<8xi32>, %arg2: memref<4x8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c7 = arith.constant 7 : index
    %cst = arith.constant dense<true> : vector<8xi1>
    %cst_0 = arith.constant dense<0.0> : vector<8xf32>
    %cst_1 = arith.constant dense<63> : vector<8xi32>
    %0 = vector.load %arg1[%c0] : memref<8xi32>, vector<8xi32>
    %1 = arith.andi %0, %cst_1 : vector<8xi32>
    %2 = arith.index_cast %1 : vector<8xi32> to vector<8xindex>
    scf.parallel (%arg3) = (%c0) to (%c4) step (%c1) {
      %3 = arith.remui %arg3, %c7 : index
      %4 = vector.gather %arg0[%3] [%2], %cst, %cst_0 : memref<100xf32>, vector<8xindex>, vector<8xi1>, vector<8xf32> into vector<8xf32>
      vector.store %4, %arg2[%arg3, %c0] : memref<4x8xf32>, vector<8xf32>
    }
    return
  }
}
