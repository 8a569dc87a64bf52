func.func @f(%x: tensor<8xf32>, %o: tensor<8xf32>, %outer: vector<8xi1>, %own: vector<8xi1>, %keep: vector<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %v = vector.mask %outer, %keep { vector.transfer_read %x[%c0], %pad, %own : tensor<8xf32>, vector<8xf32> } : vector<8xi1> -> vector<8xf32>
  %r = vector.mask %own { vector.transfer_write %v, %o[%c0] : vector<8xf32>, tensor<8xf32> } : vector<8xi1> -> tensor<8xf32>
  return %r : tensor<8xf32>
}
