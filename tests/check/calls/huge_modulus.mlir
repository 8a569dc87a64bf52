// A large operand of a modulus is no overflow.
// CALL: 4xf32 2000000000000
#map = affine_map<(d0) -> (d0 mod 4)>
module {
  func.func @f(%arg0: tensor<4xf32>, %arg1: index) -> f32 {
    %0 = affine.apply #map(%arg1)
    %1 = tensor.extract %arg0[%0] : tensor<4xf32>
    return %1 : f32
  }
}
