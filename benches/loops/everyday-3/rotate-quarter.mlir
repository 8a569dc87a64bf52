// Turns a grey image clockwise.
func.func @kernel(%arg_x: tensor<270x480xi8>, %arg_o: tensor<480x270xi8>) -> tensor<480x270xi8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (269 - j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x : tensor<270x480xi8>) outs(%arg_o : tensor<480x270xi8>) {
  ^bb0(%v2: i8, %v3: i8):
    linalg.yield %v2 : i8
  } -> (tensor<480x270xi8>)
  return %v1 : tensor<480x270xi8>
}
