func.func @unknown_bound(%n: index) -> vector<4xi1> {
  %m = vector.create_mask %n, %n : vector<3x4xi1>
  %r = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
func.func @unknown_row(%n: index, %any: index) -> vector<4xi1> {
  %rows = arith.constant 3 : index
  %p = arith.remui %any, %rows : index
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2, %n : vector<3x4xi1>
  %r = vector.extract %m[%p] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
func.func @scalable(%n: index, %any: index) -> vector<4xi1> {
  %rows = arith.constant 3 : index
  %p = arith.remui %any, %rows : index
  %c4 = arith.constant 4 : index
  %m = vector.create_mask %c4, %n : vector<[4]x4xi1>
  %r = vector.extract %m[%p] : vector<4xi1> from vector<[4]x4xi1>
  return %r : vector<4xi1>
}
