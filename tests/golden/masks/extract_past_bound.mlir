func.func @f(%n: index) -> vector<4xi1> {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %n, %c2, %n : vector<3x3x4xi1>
  %r = vector.extract %m[0, 2] : vector<4xi1> from vector<3x3x4xi1>
  return %r : vector<4xi1>
}
