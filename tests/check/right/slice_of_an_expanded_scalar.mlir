// The reshape has no groups.
module {
  func.func @f(%arg0: tensor<f32>) -> tensor<0xf32> {
    %0 = tensor.expand_shape %arg0 [] output_shape[1] : tensor<f32> into tensor<1xf32>
    %1 = tensor.extract_slice %0[0] [0] [1] : tensor<1xf32> to tensor<0xf32>
    return %1 : tensor<0xf32>
  }
}
