// Three bytes into 5, 6 and 5 bits.
func.func @kernel(%arg_x: tensor<240x320x3xi8>, %arg_o: tensor<240x320xi16>) -> tensor<240x320xi16> {
  %c0 = arith.constant 3 : i8
  %c1 = arith.constant 11 : i16
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 5 : i16
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j, 0)>, affine_map<(i, j) -> (i, j, 1)>, affine_map<(i, j) -> (i, j, 2)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x, %arg_x, %arg_x : tensor<240x320x3xi8>, tensor<240x320x3xi8>, tensor<240x320x3xi8>) outs(%arg_o : tensor<240x320xi16>) {
  ^bb0(%v2: i8, %v3: i8, %v4: i8, %v5: i16):
    %v6 = arith.shrui %v2, %c0 : i8
    %v7 = arith.extui %v6 : i8 to i16
    %v8 = arith.shli %v7, %c1 : i16
    %v9 = arith.shrui %v3, %c2 : i8
    %v10 = arith.extui %v9 : i8 to i16
    %v11 = arith.shli %v10, %c3 : i16
    %v12 = arith.ori %v8, %v11 : i16
    %v13 = arith.shrui %v4, %c0 : i8
    %v14 = arith.extui %v13 : i8 to i16
    %v15 = arith.ori %v12, %v14 : i16
    linalg.yield %v15 : i16
  } -> (tensor<240x320xi16>)
  return %v1 : tensor<240x320xi16>
}
