func.func @f(%id: index, %a: memref<32xf32>, %b: memref<32xf32>, %c: memref<32xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0], %pad : memref<32xf32>, vector<32xf32>
  %y = vector.transfer_read %b[%c0], %pad : memref<32xf32>, vector<32xf32>
  %e = math.exp %x : vector<32xf32>
  %sum = arith.addf %e, %y : vector<32xf32>
  vector.transfer_write %sum, %c[%c0] : vector<32xf32>, memref<32xf32>
  return
}
