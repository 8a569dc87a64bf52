func.func @on() -> i1 {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2 : vector<4xi1>
  %r = vector.extract %m[1] : i1 from vector<4xi1>
  return %r : i1
}
func.func @off() -> i1 {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2 : vector<4xi1>
  %r = vector.extract %m[2] : i1 from vector<4xi1>
  return %r : i1
}
func.func @unknown(%n: index) -> i1 {
  %m = vector.create_mask %n : vector<4xi1>
  %r = vector.extract %m[2] : i1 from vector<4xi1>
  return %r : i1
}
