func.func @f(%x: vector<4xi32>, %wide: vector<8xi32>, %m: vector<4xi1>) {
  vector.mask %m {
    %twice = arith.addi %x, %x : vector<4xi32>
    %q = arith.divsi %wide, %wide : vector<8xi32>
    vector.yield
  } : vector<4xi1>
  return
}
