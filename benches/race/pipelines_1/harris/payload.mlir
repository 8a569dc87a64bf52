// Harris corner response: Sobel gradients, their products, 3x3 sums. The input is 4 larger each way.
func.func @kernel(%arg_x: tensor<?x?xf32>, %arg_o: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 2.000000000e+00 : f32
  %c4 = arith.constant 8.333333333e-02 : f32
  %c5 = arith.constant 4.000000000e-02 : f32
  %v1 = tensor.dim %arg_o, %c0 : tensor<?x?xf32>
  %v2 = tensor.dim %arg_o, %c1 : tensor<?x?xf32>
  %v3 = arith.addi %v1, %c2 : index
  %v4 = arith.addi %v2, %c2 : index
  %v5 = tensor.extract_slice %arg_x[0, 2] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v6 = tensor.extract_slice %arg_x[0, 0] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v7 = tensor.extract_slice %arg_x[1, 2] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v8 = tensor.extract_slice %arg_x[1, 0] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v9 = tensor.extract_slice %arg_x[2, 2] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v10 = tensor.extract_slice %arg_x[2, 0] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v11 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v12 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v5, %v6, %v7, %v8, %v9, %v10 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v11 : tensor<?x?xf32>) {
  ^bb0(%v13: f32, %v14: f32, %v15: f32, %v16: f32, %v17: f32, %v18: f32, %v19: f32):
    %v20 = arith.subf %v13, %v14 fastmath<reassoc,nsz,contract> : f32
    %v21 = arith.subf %v15, %v16 fastmath<reassoc,nsz,contract> : f32
    %v22 = arith.mulf %v21, %c3 fastmath<reassoc,nsz,contract> : f32
    %v23 = arith.addf %v20, %v22 fastmath<reassoc,nsz,contract> : f32
    %v24 = arith.subf %v17, %v18 fastmath<reassoc,nsz,contract> : f32
    %v25 = arith.addf %v23, %v24 fastmath<reassoc,nsz,contract> : f32
    %v26 = arith.mulf %v25, %c4 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v26 : f32
  } -> (tensor<?x?xf32>)
  %v27 = tensor.extract_slice %arg_x[2, 0] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v28 = tensor.extract_slice %arg_x[0, 0] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v29 = tensor.extract_slice %arg_x[2, 1] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v30 = tensor.extract_slice %arg_x[0, 1] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v31 = tensor.extract_slice %arg_x[2, 2] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v32 = tensor.extract_slice %arg_x[0, 2] [%v3, %v4] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v33 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v34 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v27, %v28, %v29, %v30, %v31, %v32 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v33 : tensor<?x?xf32>) {
  ^bb0(%v35: f32, %v36: f32, %v37: f32, %v38: f32, %v39: f32, %v40: f32, %v41: f32):
    %v42 = arith.subf %v35, %v36 fastmath<reassoc,nsz,contract> : f32
    %v43 = arith.subf %v37, %v38 fastmath<reassoc,nsz,contract> : f32
    %v44 = arith.mulf %v43, %c3 fastmath<reassoc,nsz,contract> : f32
    %v45 = arith.addf %v42, %v44 fastmath<reassoc,nsz,contract> : f32
    %v46 = arith.subf %v39, %v40 fastmath<reassoc,nsz,contract> : f32
    %v47 = arith.addf %v45, %v46 fastmath<reassoc,nsz,contract> : f32
    %v48 = arith.mulf %v47, %c4 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v48 : f32
  } -> (tensor<?x?xf32>)
  %v49 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v50 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v12, %v12 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%v49 : tensor<?x?xf32>) {
  ^bb0(%v51: f32, %v52: f32, %v53: f32):
    %v54 = arith.mulf %v51, %v52 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v54 : f32
  } -> (tensor<?x?xf32>)
  %v55 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v56 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v34, %v34 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%v55 : tensor<?x?xf32>) {
  ^bb0(%v57: f32, %v58: f32, %v59: f32):
    %v60 = arith.mulf %v57, %v58 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v60 : f32
  } -> (tensor<?x?xf32>)
  %v61 = tensor.empty(%v3, %v4) : tensor<?x?xf32>
  %v62 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v12, %v34 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%v61 : tensor<?x?xf32>) {
  ^bb0(%v63: f32, %v64: f32, %v65: f32):
    %v66 = arith.mulf %v63, %v64 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v66 : f32
  } -> (tensor<?x?xf32>)
  %v67 = tensor.extract_slice %v50[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v68 = tensor.extract_slice %v50[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v69 = tensor.extract_slice %v50[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v70 = tensor.extract_slice %v50[1, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v71 = tensor.extract_slice %v50[1, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v72 = tensor.extract_slice %v50[1, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v73 = tensor.extract_slice %v50[2, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v74 = tensor.extract_slice %v50[2, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v75 = tensor.extract_slice %v50[2, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v76 = tensor.empty(%v1, %v2) : tensor<?x?xf32>
  %v77 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v67, %v68, %v69, %v70, %v71, %v72, %v73, %v74, %v75 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v76 : tensor<?x?xf32>) {
  ^bb0(%v78: f32, %v79: f32, %v80: f32, %v81: f32, %v82: f32, %v83: f32, %v84: f32, %v85: f32, %v86: f32, %v87: f32):
    %v88 = arith.addf %v78, %v79 fastmath<reassoc,nsz,contract> : f32
    %v89 = arith.addf %v88, %v80 fastmath<reassoc,nsz,contract> : f32
    %v90 = arith.addf %v89, %v81 fastmath<reassoc,nsz,contract> : f32
    %v91 = arith.addf %v90, %v82 fastmath<reassoc,nsz,contract> : f32
    %v92 = arith.addf %v91, %v83 fastmath<reassoc,nsz,contract> : f32
    %v93 = arith.addf %v92, %v84 fastmath<reassoc,nsz,contract> : f32
    %v94 = arith.addf %v93, %v85 fastmath<reassoc,nsz,contract> : f32
    %v95 = arith.addf %v94, %v86 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v95 : f32
  } -> (tensor<?x?xf32>)
  %v96 = tensor.extract_slice %v56[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v97 = tensor.extract_slice %v56[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v98 = tensor.extract_slice %v56[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v99 = tensor.extract_slice %v56[1, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v100 = tensor.extract_slice %v56[1, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v101 = tensor.extract_slice %v56[1, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v102 = tensor.extract_slice %v56[2, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v103 = tensor.extract_slice %v56[2, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v104 = tensor.extract_slice %v56[2, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v105 = tensor.empty(%v1, %v2) : tensor<?x?xf32>
  %v106 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v96, %v97, %v98, %v99, %v100, %v101, %v102, %v103, %v104 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v105 : tensor<?x?xf32>) {
  ^bb0(%v107: f32, %v108: f32, %v109: f32, %v110: f32, %v111: f32, %v112: f32, %v113: f32, %v114: f32, %v115: f32, %v116: f32):
    %v117 = arith.addf %v107, %v108 fastmath<reassoc,nsz,contract> : f32
    %v118 = arith.addf %v117, %v109 fastmath<reassoc,nsz,contract> : f32
    %v119 = arith.addf %v118, %v110 fastmath<reassoc,nsz,contract> : f32
    %v120 = arith.addf %v119, %v111 fastmath<reassoc,nsz,contract> : f32
    %v121 = arith.addf %v120, %v112 fastmath<reassoc,nsz,contract> : f32
    %v122 = arith.addf %v121, %v113 fastmath<reassoc,nsz,contract> : f32
    %v123 = arith.addf %v122, %v114 fastmath<reassoc,nsz,contract> : f32
    %v124 = arith.addf %v123, %v115 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v124 : f32
  } -> (tensor<?x?xf32>)
  %v125 = tensor.extract_slice %v62[0, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v126 = tensor.extract_slice %v62[0, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v127 = tensor.extract_slice %v62[0, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v128 = tensor.extract_slice %v62[1, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v129 = tensor.extract_slice %v62[1, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v130 = tensor.extract_slice %v62[1, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v131 = tensor.extract_slice %v62[2, 0] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v132 = tensor.extract_slice %v62[2, 1] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v133 = tensor.extract_slice %v62[2, 2] [%v1, %v2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %v134 = tensor.empty(%v1, %v2) : tensor<?x?xf32>
  %v135 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v125, %v126, %v127, %v128, %v129, %v130, %v131, %v132, %v133 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%v134 : tensor<?x?xf32>) {
  ^bb0(%v136: f32, %v137: f32, %v138: f32, %v139: f32, %v140: f32, %v141: f32, %v142: f32, %v143: f32, %v144: f32, %v145: f32):
    %v146 = arith.addf %v136, %v137 fastmath<reassoc,nsz,contract> : f32
    %v147 = arith.addf %v146, %v138 fastmath<reassoc,nsz,contract> : f32
    %v148 = arith.addf %v147, %v139 fastmath<reassoc,nsz,contract> : f32
    %v149 = arith.addf %v148, %v140 fastmath<reassoc,nsz,contract> : f32
    %v150 = arith.addf %v149, %v141 fastmath<reassoc,nsz,contract> : f32
    %v151 = arith.addf %v150, %v142 fastmath<reassoc,nsz,contract> : f32
    %v152 = arith.addf %v151, %v143 fastmath<reassoc,nsz,contract> : f32
    %v153 = arith.addf %v152, %v144 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v153 : f32
  } -> (tensor<?x?xf32>)
  %v154 = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>, affine_map<(y, x) -> (y, x)>], iterator_types = ["parallel", "parallel"]} ins(%v77, %v106, %v135 : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) outs(%arg_o : tensor<?x?xf32>) {
  ^bb0(%v155: f32, %v156: f32, %v157: f32, %v158: f32):
    %v159 = arith.addf %v155, %v156 fastmath<reassoc,nsz,contract> : f32
    %v160 = arith.mulf %v155, %v156 fastmath<reassoc,nsz,contract> : f32
    %v161 = arith.mulf %v157, %v157 fastmath<reassoc,nsz,contract> : f32
    %v162 = arith.subf %v160, %v161 fastmath<reassoc,nsz,contract> : f32
    %v163 = arith.mulf %v159, %v159 fastmath<reassoc,nsz,contract> : f32
    %v164 = arith.mulf %v163, %c5 fastmath<reassoc,nsz,contract> : f32
    %v165 = arith.subf %v162, %v164 fastmath<reassoc,nsz,contract> : f32
    linalg.yield %v165 : f32
  } -> (tensor<?x?xf32>)
  return %v154 : tensor<?x?xf32>
}
