// Layer normalization from signed bytes to signed bytes, with integer moments. The output scale is in the gain.
func.func @kernel(%arg_x: tensor<?x?xi8>, %arg_gain: tensor<?xf32>, %arg_bias: tensor<?xf32>, %arg_o: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 0 : i32
  %c3 = arith.constant 1 : i64
  %c4 = arith.constant -128 : i32
  %c5 = arith.constant 127 : i32
  %v1 = tensor.dim %arg_x, %c0 : tensor<?x?xi8>
  %v2 = tensor.dim %arg_x, %c1 : tensor<?x?xi8>
  %v3 = arith.index_cast %v2 : index to i64
  %v4 = arith.sitofp %v3 : i64 to f32
  %v5 = tensor.empty(%v1) : tensor<?xi32>
  %v6 = linalg.fill ins(%c2 : i32) outs(%v5 : tensor<?xi32>) -> tensor<?xi32>
  %v7 = tensor.empty(%v1) : tensor<?xi32>
  %v8 = linalg.fill ins(%c2 : i32) outs(%v7 : tensor<?xi32>) -> tensor<?xi32>
  %v9, %v10 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y)>, affine_map<(y, x) -> (y)>], iterator_types = ["parallel", "reduction"]} ins(%arg_x : tensor<?x?xi8>) outs(%v6, %v8 : tensor<?xi32>, tensor<?xi32>) {
  ^bb0(%v11: i8, %v12: i32, %v13: i32):
    %v14 = arith.extsi %v11 : i8 to i32
    %v15 = arith.addi %v12, %v14 : i32
    %v16 = arith.muli %v14, %v14 : i32
    %v17 = arith.addi %v13, %v16 : i32
    linalg.yield %v15, %v17 : i32, i32
  } -> (tensor<?xi32>, tensor<?xi32>)
  %v18 = tensor.empty(%v1) : tensor<?xf32>
  %v19 = tensor.empty(%v1) : tensor<?xf32>
  %v20, %v21 = linalg.generic {indexing_maps = [affine_map<(y) -> (y)>, affine_map<(y) -> (y)>, affine_map<(y) -> (y)>, affine_map<(y) -> (y)>], iterator_types = ["parallel"]} ins(%v9, %v10 : tensor<?xi32>, tensor<?xi32>) outs(%v18, %v19 : tensor<?xf32>, tensor<?xf32>) {
  ^bb0(%v22: i32, %v23: i32, %v24: f32, %v25: f32):
    %v26 = arith.extsi %v22 : i32 to i64
    %v27 = arith.sitofp %v22 : i32 to f32
    %v28 = arith.divf %v27, %v4 : f32
    %v29 = arith.extsi %v23 : i32 to i64
    %v30 = arith.muli %v3, %v29 : i64
    %v31 = arith.muli %v26, %v26 : i64
    %v32 = arith.subi %v30, %v31 : i64
    %v33 = arith.addi %v32, %c3 : i64
    %v34 = arith.sitofp %v33 : i64 to f32
    %v35 = math.sqrt %v34 : f32
    %v36 = arith.divf %v4, %v35 : f32
    linalg.yield %v28, %v36 : f32, f32
  } -> (tensor<?xf32>, tensor<?xf32>)
  %v37 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y)>, affine_map<(y, x) -> (y)>, affine_map<(y, x) -> (x)>, affine_map<(y, x) -> (x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%arg_x, %v20, %v21, %arg_gain, %arg_bias : tensor<?x?xi8>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) outs(%arg_o : tensor<?x?xi8>) {
  ^bb0(%v38: i8, %v39: f32, %v40: f32, %v41: f32, %v42: f32, %v43: i8):
    %v44 = arith.sitofp %v38 : i8 to f32
    %v45 = arith.subf %v44, %v39 : f32
    %v46 = arith.mulf %v45, %v40 : f32
    %v47 = math.fma %v46, %v41, %v42 : f32
    %v48 = math.roundeven %v47 : f32
    %v49 = arith.fptosi %v48 : f32 to i32
    %v50 = arith.maxsi %v49, %c4 : i32
    %v51 = arith.minsi %v50, %c5 : i32
    %v52 = arith.trunci %v51 : i32 to i8
    linalg.yield %v52 : i8
  } -> (tensor<?x?xi8>)
  return %v37 : tensor<?x?xi8>
}
