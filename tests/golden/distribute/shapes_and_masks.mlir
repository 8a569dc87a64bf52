func.func @f(%a: tensor<4x8xf32>, %scale: tensor<8xf32>, %o: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0, %c0], %pad : tensor<4x8xf32>, vector<4x8xf32>
  %s = vector.transfer_read %scale[%c0], %pad : tensor<8xf32>, vector<8xf32>
  %acc = vector.transfer_read %o[%c0], %pad : tensor<8xf32>, vector<8xf32>
  %rows = vector.broadcast %s : vector<8xf32> to vector<4x8xf32>
  %scaled = arith.mulf %x, %rows : vector<4x8xf32>
  %turned = vector.transpose %scaled, [1, 0] : vector<4x8xf32> to vector<8x4xf32>
  %m = vector.create_mask %n, %n : vector<8x4xi1>
  %sum = vector.mask %m { vector.multi_reduction <add>, %turned, %acc [1] : vector<8x4xf32> to vector<8xf32> } : vector<8x4xi1> -> vector<8xf32>
  %r = vector.transfer_write %sum, %o[%c0] : vector<8xf32>, tensor<8xf32>
  return %r : tensor<8xf32>
}
