// He's guided filter with separable 5x5 means. The inputs are 8 larger each way.
func.func @kernel(%arg_g: tensor<?x?xf32>, %arg_x: tensor<?x?xf32>, %arg_o: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 4 : index
  %c3 = arith.constant 8 : index
  %c4 = arith.constant 0.000000000e+00 : f32
  %c5 = arith.constant 4.000000000e-02 : f32
  %c6 = arith.constant 1.000000000e-02 : f32
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?xf32>
  %v2 = tensor.dim %arg_o, %c1 : tensor<?x?xf32>
  %v3 = arith.addi %v1, %c2 : index
  %v4 = arith.addi %v2, %c2 : index
  %v5 = arith.addi %v1, %c3 : index
  %v6 = arith.addi %v2, %c3 : index
  %v7 = tensor.empty(%v5, %v6) : tensor<?x?xf32>
  %v8 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%arg_g, %arg_g : tensor<?x?xf32>, tensor<?x?xf32>) outs(%v7 : tensor<?x?xf32>) {
  ^bb0(%v9: f32, %v10: f32, %v11: f32):
    %v12 = arith.mulf %v9, %v10 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v12 : f32
  } -> (tensor<?x?xf32>)
  %v13 = tensor.empty(%v5, %v6) : tensor<?x?xf32>
  %v14 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%arg_g, %arg_x : tensor<?x?xf32>, tensor<?x?xf32>) outs(%v13 : tensor<?x?xf32>) {
  ^bb0(%v15: f32, %v16: f32, %v17: f32):
    %v18 = arith.mulf %v15, %v16 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v18 : f32
  } -> (tensor<?x?xf32>)
  %v19 = tensor.empty() : tensor<5xf32>
  %v20 = tensor.empty(%v3, %v6) : tensor<?x?xf32>
  %v21 = linalg.fill ins(%c4 : f32) outs(%v20 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v22 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg_g, %v19 : tensor<?x?xf32>, tensor<5xf32>) outs(%v21 : tensor<?x?xf32>) {
  ^bb0(%v23: f32, %v24: f32, %v25: f32):
    %v26 = arith.addf %v25, %v23 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v26 : f32
  } -> (tensor<?x?xf32>)
  %v27 = tensor.empty() : tensor<5xf32>
  %v28 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v29 = linalg.fill ins(%c4 : f32) outs(%v28 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v30 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v22, %v27 : tensor<?x?xf32>, tensor<5xf32>) outs(%v29 : tensor<?x?xf32>) {
  ^bb0(%v31: f32, %v32: f32, %v33: f32):
    %v34 = arith.addf %v33, %v31 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v34 : f32
  } -> (tensor<?x?xf32>)
  %v35 = tensor.empty() : tensor<5xf32>
  %v36 = tensor.empty(%v3, %v6) : tensor<?x?xf32>
  %v37 = linalg.fill ins(%c4 : f32) outs(%v36 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v38 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg_x, %v35 : tensor<?x?xf32>, tensor<5xf32>) outs(%v37 : tensor<?x?xf32>) {
  ^bb0(%v39: f32, %v40: f32, %v41: f32):
    %v42 = arith.addf %v41, %v39 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v42 : f32
  } -> (tensor<?x?xf32>)
  %v43 = tensor.empty() : tensor<5xf32>
  %v44 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v45 = linalg.fill ins(%c4 : f32) outs(%v44 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v46 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v38, %v43 : tensor<?x?xf32>, tensor<5xf32>) outs(%v45 : tensor<?x?xf32>) {
  ^bb0(%v47: f32, %v48: f32, %v49: f32):
    %v50 = arith.addf %v49, %v47 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v50 : f32
  } -> (tensor<?x?xf32>)
  %v51 = tensor.empty() : tensor<5xf32>
  %v52 = tensor.empty(%v3, %v6) : tensor<?x?xf32>
  %v53 = linalg.fill ins(%c4 : f32) outs(%v52 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v54 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v8, %v51 : tensor<?x?xf32>, tensor<5xf32>) outs(%v53 : tensor<?x?xf32>) {
  ^bb0(%v55: f32, %v56: f32, %v57: f32):
    %v58 = arith.addf %v57, %v55 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v58 : f32
  } -> (tensor<?x?xf32>)
  %v59 = tensor.empty() : tensor<5xf32>
  %v60 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v61 = linalg.fill ins(%c4 : f32) outs(%v60 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v62 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v54, %v59 : tensor<?x?xf32>, tensor<5xf32>) outs(%v61 : tensor<?x?xf32>) {
  ^bb0(%v63: f32, %v64: f32, %v65: f32):
    %v66 = arith.addf %v65, %v63 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v66 : f32
  } -> (tensor<?x?xf32>)
  %v67 = tensor.empty() : tensor<5xf32>
  %v68 = tensor.empty(%v3, %v6) : tensor<?x?xf32>
  %v69 = linalg.fill ins(%c4 : f32) outs(%v68 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v70 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v14, %v67 : tensor<?x?xf32>, tensor<5xf32>) outs(%v69 : tensor<?x?xf32>) {
  ^bb0(%v71: f32, %v72: f32, %v73: f32):
    %v74 = arith.addf %v73, %v71 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v74 : f32
  } -> (tensor<?x?xf32>)
  %v75 = tensor.empty() : tensor<5xf32>
  %v76 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v77 = linalg.fill ins(%c4 : f32) outs(%v76 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v78 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v70, %v75 : tensor<?x?xf32>, tensor<5xf32>) outs(%v77 : tensor<?x?xf32>) {
  ^bb0(%v79: f32, %v80: f32, %v81: f32):
    %v82 = arith.addf %v81, %v79 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v82 : f32
  } -> (tensor<?x?xf32>)
  %v83 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v84 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v85, %v86 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v30, %v46, %v62, %v78 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v83, %v84 : tensor<?x?xf32>, tensor<?x?xf32>) {
  ^bb0(%v87: f32, %v88: f32, %v89: f32, %v90: f32, %v91: f32, %v92: f32):
    %v93 = arith.mulf %v87, %c5 fastmath<reassoc,nsz,contract> : f32
    %v94 = arith.mulf %v88, %c5 fastmath<reassoc,nsz,contract> : f32
    %v95 = arith.mulf %v89, %c5 fastmath<reassoc,nsz,contract> : f32
    %v96 = arith.mulf %v90, %c5 fastmath<reassoc,nsz,contract> : f32
    %v97 = arith.mulf %v93, %v94 fastmath<reassoc,nsz,contract> : f32
    %v98 = arith.subf %v96, %v97 fastmath<reassoc,nsz,contract> : f32
    %v99 = arith.mulf %v93, %v93 fastmath<reassoc,nsz,contract> : f32
    %v100 = arith.subf %v95, %v99 fastmath<reassoc,nsz,contract> : f32
    %v101 = arith.addf %v100, %c6 fastmath<reassoc,nsz,contract> : f32
    %v102 = arith.divf %v98, %v101 fastmath<reassoc,nsz,contract> : f32
    %v103 = arith.mulf %v102, %v93 fastmath<reassoc,nsz,contract> : f32
    %v104 = arith.subf %v94, %v103 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v102, %v104 : f32, f32
  } -> (tensor<?x?xf32>, tensor<?x?xf32>)
  %v105 = tensor.empty() : tensor<5xf32>
  %v106 = tensor.empty(%v1, %v4) : tensor<?x?xf32>
  %v107 = linalg.fill ins(%c4 : f32) outs(%v106 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v108 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v85, %v105 : tensor<?x?xf32>, tensor<5xf32>) outs(%v107 : tensor<?x?xf32>) {
  ^bb0(%v109: f32, %v110: f32, %v111: f32):
    %v112 = arith.addf %v111, %v109 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v112 : f32
  } -> (tensor<?x?xf32>)
  %v113 = tensor.empty() : tensor<5xf32>
  %v114 = tensor.empty(%v1, %v2) : tensor<?x?xf32>
  %v115 = linalg.fill ins(%c4 : f32) outs(%v114 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v116 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v108, %v113 : tensor<?x?xf32>, tensor<5xf32>) outs(%v115 : tensor<?x?xf32>) {
  ^bb0(%v117: f32, %v118: f32, %v119: f32):
    %v120 = arith.addf %v119, %v117 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v120 : f32
  } -> (tensor<?x?xf32>)
  %v121 = tensor.empty() : tensor<5xf32>
  %v122 = tensor.empty(%v1, %v4) : tensor<?x?xf32>
  %v123 = linalg.fill ins(%c4 : f32) outs(%v122 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v124 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v86, %v121 : tensor<?x?xf32>, tensor<5xf32>) outs(%v123 : tensor<?x?xf32>) {
  ^bb0(%v125: f32, %v126: f32, %v127: f32):
    %v128 = arith.addf %v127, %v125 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v128 : f32
  } -> (tensor<?x?xf32>)
  %v129 = tensor.empty() : tensor<5xf32>
  %v130 = tensor.empty(%v1, %v2) : tensor<?x?xf32>
  %v131 = linalg.fill ins(%c4 : f32) outs(%v130 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %v132 = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%v124, %v129 : tensor<?x?xf32>, tensor<5xf32>) outs(%v131 : tensor<?x?xf32>) {
  ^bb0(%v133: f32, %v134: f32, %v135: f32):
    %v136 = arith.addf %v135, %v133 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v136 : f32
  } -> (tensor<?x?xf32>)
  %v137 = tensor.extract_slice %arg_g[4, 4] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v138 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v116, %v132, %v137 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%arg_o : tensor<?x?xf32>) {
  ^bb0(%v139: f32, %v140: f32, %v141: f32, %v142: f32):
    %v143 = arith.mulf %v139, %v141 fastmath<reassoc,nsz,contract> : f32
    %v144 = arith.addf %v143, %v140 fastmath<reassoc,nsz,contract> : f32
    %v145 = arith.mulf %v144, %c5 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v145 : f32
  } -> (tensor<?x?xf32>)
  return %v138 : tensor<?x?xf32>
}
