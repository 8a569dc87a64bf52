// Premultiplied RGBA source over destination, saturating.
func.func @kernel(%arg_s: tensor<180x250x4xi8>, %arg_d: tensor<180x250x4xi8>, %arg_o: tensor<180x250x4xi8>) -> tensor<180x250x4xi8> {
  %c0 = arith.constant 255 : i32
  %c1 = arith.constant 127 : i32
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j, c) -> (i, j, c)>, affine_map<(i, j, c) -> (i, j, 3)>, affine_map<(i, j, c) -> (i, j, c)>, affine_map<(i, j, c) -> (i, j, c)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_s, %arg_s, %arg_d : tensor<180x250x4xi8>, tensor<180x250x4xi8>, tensor<180x250x4xi8>) outs(%arg_o : tensor<180x250x4xi8>) {
  ^bb0(%v2: i8, %v3: i8, %v4: i8, %v5: i8):
    %v6 = arith.extui %v2 : i8 to i32
    %v7 = arith.extui %v4 : i8 to i32
    %v8 = arith.extui %v3 : i8 to i32
    %v9 = arith.subi %c0, %v8 : i32
    %v10 = arith.muli %v7, %v9 : i32
    %v11 = arith.addi %v10, %c1 : i32
    %v12 = arith.divsi %v11, %c0 : i32
    %v13 = arith.addi %v6, %v12 : i32
    %v14 = arith.minsi %v13, %c0 : i32
    %v15 = arith.trunci %v14 : i32 to i8
    linalg.yield %v15 : i8
  } -> (tensor<180x250x4xi8>)
  return %v1 : tensor<180x250x4xi8>
}
