// The rounded mean of four strided slices.
func.func @kernel(%arg_x: tensor<480x600xi8>, %arg_o: tensor<240x300xi8>) -> tensor<240x300xi8> {
  %c0 = arith.constant 2 : i32
  %v1 = tensor.extract_slice %arg_x[0, 0] [240, 300] [2, 2] : tensor<480x600xi8> to tensor<240x300xi8>
  %v2 = tensor.extract_slice %arg_x[0, 1] [240, 300] [2, 2] : tensor<480x600xi8> to tensor<240x300xi8>
  %v3 = tensor.extract_slice %arg_x[1, 0] [240, 300] [2, 2] : tensor<480x600xi8> to tensor<240x300xi8>
  %v4 = tensor.extract_slice %arg_x[1, 1] [240, 300] [2, 2] : tensor<480x600xi8> to tensor<240x300xi8>
  %v5 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%v1, %v2, %v3, %v4 : tensor<240x300xi8>, tensor<240x300xi8>, tensor<240x300xi8>, tensor<240x300xi8>) outs(%arg_o : tensor<240x300xi8>) {
  ^bb0(%v6: i8, %v7: i8, %v8: i8, %v9: i8, %v10: i8):
    %v11 = arith.extui %v6 : i8 to i32
    %v12 = arith.extui %v7 : i8 to i32
    %v13 = arith.addi %v11, %v12 : i32
    %v14 = arith.extui %v8 : i8 to i32
    %v15 = arith.addi %v13, %v14 : i32
    %v16 = arith.extui %v9 : i8 to i32
    %v17 = arith.addi %v15, %v16 : i32
    %v18 = arith.addi %v17, %c0 : i32
    %v19 = arith.shrsi %v18, %c0 : i32
    %v20 = arith.trunci %v19 : i32 to i8
    linalg.yield %v20 : i8
  } -> (tensor<240x300xi8>)
  return %v5 : tensor<240x300xi8>
}
