func.func @f(%arg0: memref<2x4xf32>, %arg1: f32) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %0 = vector.broadcast %arg1 : f32 to vector<1xf32>
  vector.store %0, %arg0[%c0, %c5] : memref<2x4xf32>, vector<1xf32>
  return
}
