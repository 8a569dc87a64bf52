// A 3x3 depthwise convolution of unsigned by signed bytes in HWC, requantized for each channel.
func.func @kernel(%arg_x: tensor<?x?x?xi8>, %arg_w: tensor<3x3x?xi8>, %arg_bias: tensor<?xi32>, %arg_scale: tensor<?xf32>, %arg_o: tensor<?x?x?xi8>) -> tensor<?x?x?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 128 : i32
  %c4 = arith.constant 0 : i32
  %c5 = arith.constant 255 : i32
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?x?xi8>
  %v2 = tensor.dim %arg_o, %c1 : tensor<?x?x?xi8>
  %v3 = tensor.dim %arg_o, %c2 : tensor<?x?x?xi8>
  %v4 = tensor.empty(%v1, %v2, %v3) : tensor<?x?x?xi32>
  %v5 = linalg.generic {indexing_maps = [affine_map<(y, x, c) -> (c)>, affine_map<(y, x, c) -> (y, x, c)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_bias : tensor<?xi32>) outs(%v4 : tensor<?x?x?xi32>) {
  ^bb0(%v6: i32, %v7: i32):
    linalg.yield %v6 : i32
  } -> (tensor<?x?x?xi32>)
  %v8 = linalg.generic {indexing_maps = [affine_map<(y, x, c, i, j) -> (y + i, x + j, c)>, affine_map<(y, x, c, i, j) -> (i, j, c)>, affine_map<(y, x, c, i, j) -> (y, x, c)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg_x, %arg_w : tensor<?x?x?xi8>, tensor<3x3x?xi8>) outs(%v5 : tensor<?x?x?xi32>) {
  ^bb0(%v9: i8, %v10: i8, %v11: i32):
    %v12 = arith.extui %v9 : i8 to i32
    %v13 = arith.extsi %v10 : i8 to i32
    %v14 = arith.muli %v12, %v13 : i32
    %v15 = arith.addi %v11, %v14 : i32
    linalg.yield %v15 : i32
  } -> (tensor<?x?x?xi32>)
  %v16 = linalg.generic {indexing_maps = [affine_map<(y, x, c) -> (y, x, c)>, affine_map<(y, x, c) -> (c)>, affine_map<(y, x, c) -> (y, x, c)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%v8, %arg_scale : tensor<?x?x?xi32>, tensor<?xf32>) outs(%arg_o : tensor<?x?x?xi8>) {
  ^bb0(%v17: i32, %v18: f32, %v19: i8):
    %v20 = arith.sitofp %v17 : i32 to f32
    %v21 = arith.mulf %v20, %v18 : f32
    %v22 = math.roundeven %v21 : f32
    %v23 = arith.fptosi %v22 : f32 to i32
    %v24 = arith.addi %v23, %c3 : i32
    %v25 = arith.maxsi %v24, %c4 : i32
    %v26 = arith.minsi %v25, %c5 : i32
    %v27 = arith.trunci %v26 : i32 to i8
    linalg.yield %v27 : i8
  } -> (tensor<?x?x?xi8>)
  return %v16 : tensor<?x?x?xi8>
}
