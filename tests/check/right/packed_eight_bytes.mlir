// Native code widens both accesses to 16 lanes, of which the last 8 must stay off.
func.func @f(%from: memref<8xi8>, %to: memref<8xi8>, %keys: vector<8xi8>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<8xi8>
  %mask = arith.cmpi sgt, %keys, %zeros : vector<8xi8>
  %others = arith.cmpi slt, %keys, %zeros : vector<8xi8>
  %spread = vector.expandload %from[%c0], %mask, %keys : memref<8xi8>, vector<8xi1>, vector<8xi8> into vector<8xi8>
  %mixed = arith.addi %spread, %keys : vector<8xi8>
  vector.compressstore %to[%c0], %mask, %mixed : memref<8xi8>, vector<8xi1>, vector<8xi8>
  vector.compressstore %from[%c0], %others, %mixed : memref<8xi8>, vector<8xi1>, vector<8xi8>
  return
}
