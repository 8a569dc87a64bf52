func.func @f(%arg0: vector<4x2xi32>, %arg1: vector<2xi32>, %arg2: i1) -> vector<2xi32> {
  %0 = vector.constant_mask [2, 2] : vector<4x2xi1>
  %1 = vector.mask %0 {
    %2 = scf.if %arg2 -> (vector<2xi32>) {
      %3 = vector.multi_reduction<add>, %arg0, %arg1[0] : vector<4x2xi32> to vector<2xi32>
      scf.yield %3 : vector<2xi32>
    } else {
      scf.yield %arg1 : vector<2xi32>
    }
    vector.yield %2 : vector<2xi32>
  } : vector<4x2xi1> -> vector<2xi32>
  return %1 : vector<2xi32>
}
