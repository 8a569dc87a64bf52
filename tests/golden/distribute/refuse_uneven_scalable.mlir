func.func @f(%x: vector<[4]xf32>) -> (vector<[4]xf32>, index) {
  %y = arith.negf %x : vector<[4]xf32>
  %z = arith.addf %y, %x : vector<[4]xf32>
  %id = vector.vscale
  return %z, %id : vector<[4]xf32>, index
}
