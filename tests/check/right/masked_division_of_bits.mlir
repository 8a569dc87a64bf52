func.func @f(%arg0: vector<4xi1>, %arg1: vector<4xi1>) -> vector<4xi1> {
  %0 = vector.constant_mask [0] : vector<4xi1>
  %1 = vector.mask %0, %arg1 { arith.divsi %arg0, %arg1 : vector<4xi1> } : vector<4xi1> -> vector<4xi1>
  return %1 : vector<4xi1>
}
