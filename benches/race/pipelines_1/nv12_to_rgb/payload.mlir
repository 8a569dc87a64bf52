// Full-range NV12 to interleaved RGB bytes, in 6-bit fixed point. `h` and `w` are the chroma's.
func.func @kernel(%arg_y: tensor<?x?xi8>, %arg_uv: tensor<?x?x2xi8>, %arg_o: tensor<?x?x3xi8>) -> tensor<?x?x3xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 128 : i16
  %c3 = arith.constant 64 : i16
  %c4 = arith.constant 32 : i16
  %c5 = arith.constant 90 : i16
  %c6 = arith.constant 22 : i16
  %c7 = arith.constant 46 : i16
  %c8 = arith.constant 113 : i16
  %c9 = arith.constant 6 : i16
  %c10 = arith.constant 0 : i16
  %c11 = arith.constant 255 : i16
  %v1 = tensor.dim %arg_y, %c0 : tensor<?x?xi8>
  %v2 = tensor.dim %arg_y, %c1 : tensor<?x?xi8>
  %v3 = tensor.empty(%v1, %v2) : tensor<?x?xi16>
  %v4 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} outs(%v3 : tensor<?x?xi16>) {
  ^bb0(%v5: i16):
    %v6 = linalg.index 0 : index
    %v7 = arith.shrsi %v6, %c1 : index
    %v8 = linalg.index 1 : index
    %v9 = arith.shrsi %v8, %c1 : index
    %v10 = tensor.extract %arg_uv[%v7, %v9, %c0] : tensor<?x?x2xi8>
    %v11 = arith.extui %v10 : i8 to i16
    %v12 = arith.subi %v11, %c2 : i16
    linalg.yield %v12 : i16
  } -> (tensor<?x?xi16>)
  %v13 = tensor.empty(%v1, %v2) : tensor<?x?xi16>
  %v14 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} outs(%v13 : tensor<?x?xi16>) {
  ^bb0(%v15: i16):
    %v16 = linalg.index 0 : index
    %v17 = arith.shrsi %v16, %c1 : index
    %v18 = linalg.index 1 : index
    %v19 = arith.shrsi %v18, %c1 : index
    %v20 = tensor.extract %arg_uv[%v17, %v19, %c1] : tensor<?x?x2xi8>
    %v21 = arith.extui %v20 : i8 to i16
    %v22 = arith.subi %v21, %c2 : i16
    linalg.yield %v22 : i16
  } -> (tensor<?x?xi16>)
  %v23 = linalg.generic {indexing_maps = [affine_map<(y, x, c) -> (y, x)>, affine_map<(y, x, c) -> (y, x)>, affine_map<(y, x, c) -> (y, x)>, affine_map<(y, x, c) -> (y, x, c)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg_y, %v4, %v14 : tensor<?x?xi8>, tensor<?x?xi16>, tensor<?x?xi16>) outs(%arg_o : tensor<?x?x3xi8>) {
  ^bb0(%v24: i8, %v25: i16, %v26: i16, %v27: i8):
    %v28 = arith.extui %v24 : i8 to i16
    %v29 = arith.muli %v28, %c3 : i16
    %v30 = arith.addi %v29, %c4 : i16
    %v31 = linalg.index 2 : index
    %v32 = arith.cmpi eq, %v31, %c0 : index
    %v33 = arith.muli %c5, %v26 : i16
    %v34 = arith.addi %v30, %v33 : i16
    %v35 = arith.cmpi eq, %v31, %c1 : index
    %v36 = arith.muli %c6, %v25 : i16
    %v37 = arith.subi %v30, %v36 : i16
    %v38 = arith.muli %c7, %v26 : i16
    %v39 = arith.subi %v37, %v38 : i16
    %v40 = arith.muli %c8, %v25 : i16
    %v41 = arith.addi %v30, %v40 : i16
    %v42 = arith.select %v35, %v39, %v41 : i16
    %v43 = arith.select %v32, %v34, %v42 : i16
    %v44 = arith.shrsi %v43, %c9 : i16
    %v45 = arith.maxsi %v44, %c10 : i16
    %v46 = arith.minsi %v45, %c11 : i16
    %v47 = arith.trunci %v46 : i16 to i8
    linalg.yield %v47 : i8
  } -> (tensor<?x?x3xi8>)
  return %v23 : tensor<?x?x3xi8>
}
