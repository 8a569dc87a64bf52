// Two-bit weights by signed bytes. A group is 256 weights in 64 bytes: low fields first, each less 1.
func.func @kernel(%arg_w: tensor<?x?x64xi8>, %arg_scale: tensor<?xf32>, %arg_x: tensor<?x4x64xi8>, %arg_o: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  %c4 = arith.constant 1 : i8
  %c5 = arith.constant 0 : i32
  %v1 = tensor.dim %arg_w, %c0 : tensor<?x?x64xi8>
  %v2 = tensor.dim %arg_w, %c1 : tensor<?x?x64xi8>
  %v3 = tensor.empty(%v1, %v2) : tensor<?x?x4x64xi8>
  %v4 = linalg.generic {indexing_maps = [affine_map<(m, g, f, l) -> (m, g, l)>, affine_map<(m, g, f, l) -> (m, g, f, l)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg_w : tensor<?x?x64xi8>) outs(%v3 : tensor<?x?x4x64xi8>) {
  ^bb0(%v5: i8, %v6: i8):
    %v7 = linalg.index 2 : index
    %v8 = arith.index_cast %v7 : index to i8
    %v9 = arith.muli %v8, %c2 : i8
    %v10 = arith.shrui %v5, %v9 : i8
    %v11 = arith.andi %v10, %c3 : i8
    %v12 = arith.subi %v11, %c4 : i8
    linalg.yield %v12 : i8
  } -> (tensor<?x?x4x64xi8>)
  %v13 = tensor.empty(%v1) : tensor<?xi32>
  %v14 = linalg.fill ins(%c5 : i32) outs(%v13 : tensor<?xi32>) -> tensor<?xi32>
  %v15 = linalg.generic {indexing_maps = [affine_map<(m, g, f, l) -> (m, g, f, l)>, affine_map<(m, g, f, l) -> (g, f, l)>, affine_map<(m, g, f, l) -> (m)>], iterator_types = ["parallel", "reduction", "reduction", "reduction"]} ins(%v4, %arg_x : tensor<?x?x4x64xi8>, tensor<?x4x64xi8>) outs(%v14 : tensor<?xi32>) {
  ^bb0(%v16: i8, %v17: i8, %v18: i32):
    %v19 = arith.extsi %v16 : i8 to i32
    %v20 = arith.extsi %v17 : i8 to i32
    %v21 = arith.muli %v19, %v20 : i32
    %v22 = arith.addi %v18, %v21 : i32
    linalg.yield %v22 : i32
  } -> (tensor<?xi32>)
  %v23 = linalg.generic {indexing_maps = [affine_map<(m) -> (m)>, affine_map<(m) -> (m)>, affine_map<(m) -> (m)>], iterator_types = ["parallel"]} ins(%v15, %arg_scale : tensor<?xi32>, tensor<?xf32>) outs(%arg_o : tensor<?xf32>) {
  ^bb0(%v24: i32, %v25: f32, %v26: f32):
    %v27 = arith.sitofp %v24 : i32 to f32
    %v28 = arith.mulf %v27, %v25 : f32
    linalg.yield %v28 : f32
  } -> (tensor<?xf32>)
  return %v23 : tensor<?xf32>
}
