module {
  func.func @f(%arg0: memref<4xvector<4xi32>>, %arg1: vector<4xi32>) {
    %c0 = arith.constant 0 : index
    %0 = vector.constant_mask [2] : vector<4xi1>
    vector.mask %0 { vector.store %arg1, %arg0[%c0] : memref<4xvector<4xi32>>, vector<4xi32> } : vector<4xi1>
    return
  }
}
