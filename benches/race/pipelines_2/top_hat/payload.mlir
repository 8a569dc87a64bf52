// A white top-hat of bytes: the image less its opening by a 7x7 square. The input is 12 larger each way.
func.func @kernel(%arg_x: tensor<?x?xi8>, %arg_o: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 6 : index
  %c3 = arith.constant 12 : index
  %c4 = arith.constant -1 : i8
  %c5 = arith.constant 0 : i8
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?xi8>
  %v2 = tensor.dim %arg_o, %c1 : tensor<?x?xi8>
  %v3 = arith.addi %v1, %c2 : index
  %v4 = arith.addi %v2, %c2 : index
  %v5 = arith.addi %v2, %c3 : index
  %v6 = tensor.empty() : tensor<7xi8>
  %v7 = tensor.empty(%v3, %v5) : tensor<?x?xi8>
  %v8 = linalg.fill ins(%c4 : i8) outs(%v7 : tensor<?x?xi8>) -> tensor<?x?xi8>
  %v9 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg_x, %v6 : tensor<?x?xi8>, tensor<7xi8>) outs(%v8 : tensor<?x?xi8>) {
  ^bb0(%v10: i8, %v11: i8, %v12: i8):
    %v13 = arith.minui %v12, %v10 : i8
    linalg.yield %v13 : i8
  } -> (tensor<?x?xi8>)
  %v14 = tensor.empty() : tensor<7xi8>
  %v15 = tensor.empty(%v3, %v4) : tensor<?x?xi8>
  %v16 = linalg.fill ins(%c4 : i8) outs(%v15 : tensor<?x?xi8>) -> tensor<?x?xi8>
  %v17 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v9, %v14 : tensor<?x?xi8>, tensor<7xi8>) outs(%v16 : tensor<?x?xi8>) {
  ^bb0(%v18: i8, %v19: i8, %v20: i8):
    %v21 = arith.minui %v20, %v18 : i8
    linalg.yield %v21 : i8
  } -> (tensor<?x?xi8>)
  %v22 = tensor.empty() : tensor<7xi8>
  %v23 = tensor.empty(%v1, %v4) : tensor<?x?xi8>
  %v24 = linalg.fill ins(%c5 : i8) outs(%v23 : tensor<?x?xi8>) -> tensor<?x?xi8>
  %v25 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v17, %v22 : tensor<?x?xi8>, tensor<7xi8>) outs(%v24 : tensor<?x?xi8>) {
  ^bb0(%v26: i8, %v27: i8, %v28: i8):
    %v29 = arith.maxui %v28, %v26 : i8
    linalg.yield %v29 : i8
  } -> (tensor<?x?xi8>)
  %v30 = tensor.empty() : tensor<7xi8>
  %v31 = tensor.empty(%v1, %v2) : tensor<?x?xi8>
  %v32 = linalg.fill ins(%c5 : i8) outs(%v31 : tensor<?x?xi8>) -> tensor<?x?xi8>
  %v33 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v25, %v30 : tensor<?x?xi8>, tensor<7xi8>) outs(%v32 : tensor<?x?xi8>) {
  ^bb0(%v34: i8, %v35: i8, %v36: i8):
    %v37 = arith.maxui %v36, %v34 : i8
    linalg.yield %v37 : i8
  } -> (tensor<?x?xi8>)
  %v38 = tensor.extract_slice %arg_x[6, 6] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v39 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v38, %v33 : tensor<?x?xi8>, tensor<?x?xi8>) outs(%arg_o : tensor<?x?xi8>) {
  ^bb0(%v40: i8, %v41: i8, %v42: i8):
    %v43 = arith.subi %v40, %v41 : i8
    linalg.yield %v43 : i8
  } -> (tensor<?x?xi8>)
  return %v39 : tensor<?x?xi8>
}
