func.func @extracted(%n: index, %any: index) -> vector<4xi1> {
  %rows = arith.constant 3 : index
  %p = arith.remui %any, %rows : index
  %c0 = arith.constant 0 : index
  %m = vector.create_mask %c0, %n : vector<3x4xi1>
  %r = vector.extract %m[%p] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
func.func @remaining(%n: index) -> vector<4xi1> {
  %cm1 = arith.constant -1 : index
  %m = vector.create_mask %n, %cm1 : vector<3x4xi1>
  %r = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
