func.func @f(%any: index, %x: vector<8xf32>, %n: vector<8xi16>, %flag: i1) -> vector<8xi32> {
  %c4 = arith.constant 4 : index
  %id = arith.remui %any, %c4 : index
  %half = arith.constant dense<0.5> : vector<8xf32>
  %big = arith.cmpf ogt, %x, %half : vector<8xf32>
  %wide = arith.extsi %n : vector<8xi16> to vector<8xi32>
  %bits = arith.bitcast %x : vector<8xf32> to vector<8xi32>
  %either = arith.select %flag, %wide, %bits : vector<8xi32>
  %r = arith.select %big, %either, %wide : vector<8xi1>, vector<8xi32>
  return %r : vector<8xi32>
}
