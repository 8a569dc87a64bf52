func.func @f(%t: tensor<8xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> (vector<4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %w = vector.transfer_write %v, %t[%c0], %m : vector<4xf32>, tensor<8xf32>
  %a = vector.transfer_read %w[%c0], %pad, %m : tensor<8xf32>, vector<4xf32>
  %short = tensor.extract_slice %t[1] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %b = vector.transfer_read %short[%c0], %pad : tensor<3xf32>, vector<4xf32>
  return %a, %b : vector<4xf32>, vector<4xf32>
}
