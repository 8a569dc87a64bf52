func.func @f(%t: memref<4xf32>, %at: vector<4xi32>, %own: vector<4xi1>, %other: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.0 : f32
  %none = vector.constant_mask [0] : vector<4xi1>
  %all = vector.constant_mask [4] : vector<4xi1>
  %a = vector.gather %t[%c0][%at], %none, %other : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %b = vector.mask %none, %other {
    vector.gather %t[%c0][%at], %own, %other : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  %c = vector.mask %all { vector.transfer_read %t[%c0], %pad : memref<4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %d = vector.maskedload %t[%c0], %all, %other : memref<4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.transfer_write %other, %t[%c0], %none : vector<4xf32>, memref<4xf32>
  return %a, %b, %c, %d : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
}
