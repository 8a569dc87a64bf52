// A 3x3 median of bytes with repeated edges: sort the columns, then take the middle of three.
func.func @kernel(%arg_x: tensor<?x?xi8>, %arg_o: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %v1 = tensor.dim %arg_x, %c0 : tensor<?x?xi8>
  %v2 = tensor.dim %arg_x, %c1 : tensor<?x?xi8>
  %v3 = arith.subi %v1, %c1 : index
  %v4 = arith.subi %v2, %c1 : index
  %v5 = arith.addi %v1, %c2 : index
  %v6 = arith.addi %v2, %c2 : index
  %v7 = tensor.empty(%v5, %v6) : tensor<?x?xi8>
  %v8 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} outs(%v7 : tensor<?x?xi8>) {
  ^bb0(%v9: i8):
    %v10 = linalg.index 0 : index
    %v11 = arith.subi %v10, %c1 : index
    %v12 = arith.maxsi %v11, %c0 : index
    %v13 = arith.minsi %v12, %v3 : index
    %v14 = linalg.index 1 : index
    %v15 = arith.subi %v14, %c1 : index
    %v16 = arith.maxsi %v15, %c0 : index
    %v17 = arith.minsi %v16, %v4 : index
    %v18 = tensor.extract %arg_x[%v13, %v17] : tensor<?x?xi8>
    linalg.yield %v18 : i8
  } -> (tensor<?x?xi8>)
  %v19 = arith.addi %v2, %c2 : index
  %v20 = tensor.extract_slice %v8[0, 0] [%v1, %v19] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v21 = tensor.extract_slice %v8[1, 0] [%v1, %v19] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v22 = tensor.extract_slice %v8[2, 0] [%v1, %v19] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v23 = tensor.empty(%v1, %v19) : tensor<?x?xi8>
  %v24 = tensor.empty(%v1, %v19) : tensor<?x?xi8>
  %v25 = tensor.empty(%v1, %v19) : tensor<?x?xi8>
  %v26, %v27, %v28 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v20, %v21, %v22 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%v23, %v24, %v25 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) {
  ^bb0(%v29: i8, %v30: i8, %v31: i8, %v32: i8, %v33: i8, %v34: i8):
    %v35 = arith.minui %v29, %v30 : i8
    %v36 = arith.minui %v35, %v31 : i8
    %v37 = arith.minui %v29, %v30 : i8
    %v38 = arith.maxui %v29, %v30 : i8
    %v39 = arith.minui %v38, %v31 : i8
    %v40 = arith.maxui %v37, %v39 : i8
    %v41 = arith.maxui %v29, %v30 : i8
    %v42 = arith.maxui %v41, %v31 : i8
    linalg.yield %v36, %v40, %v42 : i8, i8, i8
  } -> (tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>)
  %v43 = tensor.extract_slice %v26[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v44 = tensor.extract_slice %v26[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v45 = tensor.extract_slice %v26[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v46 = tensor.extract_slice %v27[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v47 = tensor.extract_slice %v27[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v48 = tensor.extract_slice %v27[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v49 = tensor.extract_slice %v28[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v50 = tensor.extract_slice %v28[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v51 = tensor.extract_slice %v28[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v52 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v43, %v44, %v45, %v46, %v47, %v48, %v49, %v50, %v51 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%arg_o : tensor<?x?xi8>) {
  ^bb0(%v53: i8, %v54: i8, %v55: i8, %v56: i8, %v57: i8, %v58: i8, %v59: i8, %v60: i8, %v61: i8, %v62: i8):
    %v63 = arith.maxui %v53, %v54 : i8
    %v64 = arith.maxui %v63, %v55 : i8
    %v65 = arith.minui %v56, %v57 : i8
    %v66 = arith.maxui %v56, %v57 : i8
    %v67 = arith.minui %v66, %v58 : i8
    %v68 = arith.maxui %v65, %v67 : i8
    %v69 = arith.minui %v59, %v60 : i8
    %v70 = arith.minui %v69, %v61 : i8
    %v71 = arith.minui %v64, %v68 : i8
    %v72 = arith.maxui %v64, %v68 : i8
    %v73 = arith.minui %v72, %v70 : i8
    %v74 = arith.maxui %v71, %v73 : i8
    linalg.yield %v74 : i8
  } -> (tensor<?x?xi8>)
  return %v52 : tensor<?x?xi8>
}
