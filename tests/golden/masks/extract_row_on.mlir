func.func @below(%n: index) -> vector<4xi1> {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2, %n : vector<3x4xi1>
  %r = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
func.func @covered(%n: index, %any: index) -> vector<4xi1> {
  %rows = arith.constant 3 : index
  %p = arith.remui %any, %rows : index
  %c3 = arith.constant 3 : index
  %m = vector.create_mask %c3, %n : vector<3x4xi1>
  %r = vector.extract %m[%p] : vector<4xi1> from vector<3x4xi1>
  return %r : vector<4xi1>
}
func.func @scalable(%n: index) -> vector<[4]xi1> {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2, %n : vector<3x[4]xi1>
  %r = vector.extract %m[0] : vector<[4]xi1> from vector<3x[4]xi1>
  return %r : vector<[4]xi1>
}
