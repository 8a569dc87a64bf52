// Flips interleaved RGB from left to right.
func.func @kernel(%arg_x: tensor<240x320x3xi8>, %arg_o: tensor<240x320x3xi8>) -> tensor<240x320x3xi8> {
  %c0 = arith.constant 319 : index
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j, c) -> (i, j, c)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%arg_o : tensor<240x320x3xi8>) {
  ^bb0(%v2: i8):
    %v3 = linalg.index 0 : index
    %v4 = linalg.index 1 : index
    %v5 = arith.subi %c0, %v4 : index
    %v6 = linalg.index 2 : index
    %v7 = tensor.extract %arg_x[%v3, %v5, %v6] : tensor<240x320x3xi8>
    linalg.yield %v7 : i8
  } -> (tensor<240x320x3xi8>)
  return %v1 : tensor<240x320x3xi8>
}
