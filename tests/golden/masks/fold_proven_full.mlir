func.func @f(%x: memref<32xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c32 step %c8 {
    %left = arith.subi %c32, %i : index
    %m = vector.create_mask %left : vector<8xi1>
    %v = vector.transfer_read %x[%i], %pad, %m : memref<32xf32>, vector<8xf32>
    %twice = arith.addf %v, %v : vector<8xf32>
    vector.transfer_write %twice, %x[%i], %m : vector<8xf32>, memref<32xf32>
  }
  return
}
