// A 1-4-6-4-1 blur of bytes that keeps every other row and column. The input holds the border.
func.func @kernel(%arg_x: tensor<?x?xi8>, %arg_o: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 4 : i16
  %c3 = arith.constant 6 : i16
  %c4 = arith.constant 128 : i16
  %c5 = arith.constant 8 : i16
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?xi8>
  %v2 = tensor.dim %arg_x, %c1 : tensor<?x?xi8>
  %v3 = tensor.extract_slice %arg_x[0, 0] [%v1, %v2] [2, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v4 = tensor.extract_slice %arg_x[1, 0] [%v1, %v2] [2, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v5 = tensor.extract_slice %arg_x[2, 0] [%v1, %v2] [2, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v6 = tensor.extract_slice %arg_x[3, 0] [%v1, %v2] [2, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v7 = tensor.extract_slice %arg_x[4, 0] [%v1, %v2] [2, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v8 = tensor.empty(%v1, %v2) : tensor<?x?xi16>
  %v9 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v3, %v4, %v5, %v6, %v7 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%v8 : tensor<?x?xi16>) {
  ^bb0(%v10: i8, %v11: i8, %v12: i8, %v13: i8, %v14: i8, %v15: i16):
    %v16 = arith.extui %v10 : i8 to i16
    %v17 = arith.extui %v11 : i8 to i16
    %v18 = arith.extui %v12 : i8 to i16
    %v19 = arith.extui %v13 : i8 to i16
    %v20 = arith.extui %v14 : i8 to i16
    %v21 = arith.addi %v16, %v20 : i16
    %v22 = arith.addi %v17, %v19 : i16
    %v23 = arith.muli %v22, %c2 : i16
    %v24 = arith.addi %v21, %v23 : i16
    %v25 = arith.muli %v18, %c3 : i16
    %v26 = arith.addi %v24, %v25 : i16
    linalg.yield %v26 : i16
  } -> (tensor<?x?xi16>)
  %v27 = tensor.dim %arg_o, %c1 : tensor<?x?xi8>
  %v28 = tensor.extract_slice %v9[0, 0] [%v1, %v27] [1, 2] : tensor<?x?xi16> to tensor<?x?xi16>
  %v29 = tensor.extract_slice %v9[0, 1] [%v1, %v27] [1, 2] : tensor<?x?xi16> to tensor<?x?xi16>
  %v30 = tensor.extract_slice %v9[0, 2] [%v1, %v27] [1, 2] : tensor<?x?xi16> to tensor<?x?xi16>
  %v31 = tensor.extract_slice %v9[0, 3] [%v1, %v27] [1, 2] : tensor<?x?xi16> to tensor<?x?xi16>
  %v32 = tensor.extract_slice %v9[0, 4] [%v1, %v27] [1, 2] : tensor<?x?xi16> to tensor<?x?xi16>
  %v33 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v28, %v29, %v30, %v31, %v32 : tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>) outs(%arg_o : tensor<?x?xi8>) {
  ^bb0(%v34: i16, %v35: i16, %v36: i16, %v37: i16, %v38: i16, %v39: i8):
    %v40 = arith.addi %v34, %v38 : i16
    %v41 = arith.addi %v35, %v37 : i16
    %v42 = arith.muli %v41, %c2 : i16
    %v43 = arith.addi %v40, %v42 : i16
    %v44 = arith.muli %v36, %c3 : i16
    %v45 = arith.addi %v43, %v44 : i16
    %v46 = arith.addi %v45, %c4 : i16
    %v47 = arith.shrui %v46, %c5 : i16
    %v48 = arith.trunci %v47 : i16 to i8
    linalg.yield %v48 : i8
  } -> (tensor<?x?xi8>)
  return %v33 : tensor<?x?xi8>
}
