func.func @f(%t: memref<4xf32>, %outer: vector<4xi1>, %own: vector<4xi1>, %missing: vector<4xf32>, %keep: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[3, 1, 0, 2]> : vector<4xi32>
  %r = vector.mask %outer, %keep {
    vector.gather %t[%c0][%at], %own, %missing : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  vector.mask %outer {
    vector.scatter %t[%c0][%at], %own, %keep : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  } : vector<4xi1>
  return %r : vector<4xf32>
}
