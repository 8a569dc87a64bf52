func.func @kernel(%x: memref<8xi32>, %value: i32) {
  %c1 = arith.constant 1 : index
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %lanes = vector.broadcast %value : i32 to vector<4xi32>
  vector.maskedstore %x[%c1], %mask, %lanes : memref<8xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %x[%c1], %mask, %lanes : memref<8xi32>, vector<4xi1>, vector<4xi32>
  return
}
