func.func @f(%x: memref<4xi32>, %y: memref<4xi32>, %m: vector<4xi1>, %keep: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %r = vector.mask %m, %keep {
    %v = vector.transfer_read %x[%c0], %pad : memref<4xi32>, vector<4xi32>
    %q = arith.divsi %keep, %v : vector<4xi32>
    vector.transfer_write %q, %y[%c0] : vector<4xi32>, memref<4xi32>
    %again = vector.transfer_read %y[%c0], %pad : memref<4xi32>, vector<4xi32>
    vector.yield %again : vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return %r : vector<4xi32>
}
