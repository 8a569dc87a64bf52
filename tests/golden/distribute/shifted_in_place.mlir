func.func @f(%id: index, %a: memref<9xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %c1 = arith.constant 1 : index
  %x = vector.transfer_read %a[%c0], %pad : memref<9xf32>, vector<8xf32>
  %y = arith.negf %x : vector<8xf32>
  vector.transfer_write %y, %a[%c1] : vector<8xf32>, memref<9xf32>
  return
}
