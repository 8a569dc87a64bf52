func.func @f(%x: tensor<2x3xf32>, %m: vector<2x3xi1>, %keep: vector<3x4x2xf32>) -> vector<3x4x2xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %r = vector.mask %m, %keep {
    vector.transfer_read %x[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, 0, i)>} : tensor<2x3xf32>, vector<3x4x2xf32>
  } : vector<2x3xi1> -> vector<3x4x2xf32>
  return %r : vector<3x4x2xf32>
}
