// Bilinear demosaicing of RGGB bytes to packed RGBA. The input holds a border of one.
func.func @kernel(%arg_x: tensor<?x?xi8>, %arg_o: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 1 : i16
  %c3 = arith.constant 2 : i16
  %c4 = arith.constant 8 : i32
  %c5 = arith.constant 16 : i32
  %c6 = arith.constant -16777216 : i32
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?xi32>
  %v2 = tensor.dim %arg_o, %c1 : tensor<?x?xi32>
  %v3 = tensor.extract_slice %arg_x[1, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v4 = tensor.extract_slice %arg_x[1, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v5 = tensor.empty(%v1, %v2) : tensor<?x?xi8>
  %v6 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v3, %v4 : tensor<?x?xi8>, tensor<?x?xi8>) outs(%v5 : tensor<?x?xi8>) {
  ^bb0(%v7: i8, %v8: i8, %v9: i8):
    %v10 = arith.extui %v7 : i8 to i16
    %v11 = arith.extui %v8 : i8 to i16
    %v12 = arith.addi %v10, %v11 : i16
    %v13 = arith.addi %v12, %c2 : i16
    %v14 = arith.shrui %v13, %c2 : i16
    %v15 = arith.trunci %v14 : i16 to i8
    linalg.yield %v15 : i8
  } -> (tensor<?x?xi8>)
  %v16 = tensor.extract_slice %arg_x[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v17 = tensor.extract_slice %arg_x[2, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v18 = tensor.empty(%v1, %v2) : tensor<?x?xi8>
  %v19 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v16, %v17 : tensor<?x?xi8>, tensor<?x?xi8>) outs(%v18 : tensor<?x?xi8>) {
  ^bb0(%v20: i8, %v21: i8, %v22: i8):
    %v23 = arith.extui %v20 : i8 to i16
    %v24 = arith.extui %v21 : i8 to i16
    %v25 = arith.addi %v23, %v24 : i16
    %v26 = arith.addi %v25, %c2 : i16
    %v27 = arith.shrui %v26, %c2 : i16
    %v28 = arith.trunci %v27 : i16 to i8
    linalg.yield %v28 : i8
  } -> (tensor<?x?xi8>)
  %v29 = tensor.extract_slice %arg_x[1, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v30 = tensor.extract_slice %arg_x[1, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v31 = tensor.extract_slice %arg_x[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v32 = tensor.extract_slice %arg_x[2, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v33 = tensor.empty(%v1, %v2) : tensor<?x?xi8>
  %v34 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v29, %v30, %v31, %v32 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%v33 : tensor<?x?xi8>) {
  ^bb0(%v35: i8, %v36: i8, %v37: i8, %v38: i8, %v39: i8):
    %v40 = arith.extui %v35 : i8 to i16
    %v41 = arith.extui %v36 : i8 to i16
    %v42 = arith.addi %v40, %v41 : i16
    %v43 = arith.extui %v37 : i8 to i16
    %v44 = arith.addi %v42, %v43 : i16
    %v45 = arith.extui %v38 : i8 to i16
    %v46 = arith.addi %v44, %v45 : i16
    %v47 = arith.addi %v46, %c3 : i16
    %v48 = arith.shrui %v47, %c3 : i16
    %v49 = arith.trunci %v48 : i16 to i8
    linalg.yield %v49 : i8
  } -> (tensor<?x?xi8>)
  %v50 = tensor.extract_slice %arg_x[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v51 = tensor.extract_slice %arg_x[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v52 = tensor.extract_slice %arg_x[2, 0] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v53 = tensor.extract_slice %arg_x[2, 2] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v54 = tensor.empty(%v1, %v2) : tensor<?x?xi8>
  %v55 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v50, %v51, %v52, %v53 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%v54 : tensor<?x?xi8>) {
  ^bb0(%v56: i8, %v57: i8, %v58: i8, %v59: i8, %v60: i8):
    %v61 = arith.extui %v56 : i8 to i16
    %v62 = arith.extui %v57 : i8 to i16
    %v63 = arith.addi %v61, %v62 : i16
    %v64 = arith.extui %v58 : i8 to i16
    %v65 = arith.addi %v63, %v64 : i16
    %v66 = arith.extui %v59 : i8 to i16
    %v67 = arith.addi %v65, %v66 : i16
    %v68 = arith.addi %v67, %c3 : i16
    %v69 = arith.shrui %v68, %c3 : i16
    %v70 = arith.trunci %v69 : i16 to i8
    linalg.yield %v70 : i8
  } -> (tensor<?x?xi8>)
  %v71 = tensor.extract_slice %arg_x[1, 1] [%v1, %v2] [1, 1] : tensor<?x?xi8> to tensor<?x?xi8>
  %v72 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v71, %v6, %v19, %v34, %v55 : tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi8>) outs(%arg_o : tensor<?x?xi32>) {
  ^bb0(%v73: i8, %v74: i8, %v75: i8, %v76: i8, %v77: i8, %v78: i32):
    %v79 = linalg.index 0 : index
    %v80 = arith.andi %v79, %c1 : index
    %v81 = arith.cmpi eq, %v80, %c0 : index
    %v82 = linalg.index 1 : index
    %v83 = arith.andi %v82, %c1 : index
    %v84 = arith.cmpi eq, %v83, %c0 : index
    %v85 = arith.select %v84, %v73, %v74 : i8
    %v86 = arith.select %v84, %v75, %v77 : i8
    %v87 = arith.select %v81, %v85, %v86 : i8
    %v88 = arith.extui %v87 : i8 to i32
    %v89 = arith.select %v84, %v76, %v73 : i8
    %v90 = arith.select %v84, %v73, %v76 : i8
    %v91 = arith.select %v81, %v89, %v90 : i8
    %v92 = arith.extui %v91 : i8 to i32
    %v93 = arith.shli %v92, %c4 : i32
    %v94 = arith.ori %v88, %v93 : i32
    %v95 = arith.select %v84, %v77, %v75 : i8
    %v96 = arith.select %v84, %v74, %v73 : i8
    %v97 = arith.select %v81, %v95, %v96 : i8
    %v98 = arith.extui %v97 : i8 to i32
    %v99 = arith.shli %v98, %c5 : i32
    %v100 = arith.ori %v94, %v99 : i32
    %v101 = arith.ori %v100, %c6 : i32
    linalg.yield %v101 : i32
  } -> (tensor<?x?xi32>)
  return %v72 : tensor<?x?xi32>
}
