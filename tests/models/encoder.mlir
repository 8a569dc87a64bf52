#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> ()>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map10 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map11 = affine_map<(d0, d1, d2) -> ()>
module {
  func.func @main(%arg0: tensor<1x?xi64>, %arg1: tensor<1x?xf32>) -> tensor<1x?x72xf32> {
    %true = arith.constant true
    %c50_i64 = arith.constant 50 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<5.000000e-01> : tensor<f32>
    %cst_2 = arith.constant dense<1.000000e+00> : tensor<f32>
    %cst_3 = arith.constant dense<1.41421354> : tensor<f32>
    %cst_4 = arith.constant dense<4.000000e+00> : tensor<f32>
    %cst_5 = arith.constant dense_resource<w0> : tensor<50x48xf32>
    %cst_6 = arith.constant dense<1.000000e+00> : tensor<48xf32>
    %cst_7 = arith.constant dense<0.000000e+00> : tensor<48xf32>
    %cst_8 = arith.constant dense_resource<w1> : tensor<48xf32>
    %cst_9 = arith.constant dense_resource<w2> : tensor<48xf32>
    %cst_10 = arith.constant dense_resource<w3> : tensor<48xf32>
    %cst_11 = arith.constant dense_resource<w4> : tensor<72xf32>
    %cst_12 = arith.constant dense_resource<w5> : tensor<48x48xf32>
    %cst_13 = arith.constant dense_resource<w6> : tensor<48x48xf32>
    %cst_14 = arith.constant dense_resource<w7> : tensor<48x48xf32>
    %cst_15 = arith.constant dense_resource<w8> : tensor<48x72xf32>
    %cst_16 = arith.constant 4.800000e+01 : f32
    %cst_17 = arith.constant 9.99999974E-6 : f32
    %dim = tensor.dim %arg0, %c1 : tensor<1x?xi64>
    %0 = tensor.empty(%dim) : tensor<1x?xi1>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x?xi64>) outs(%0 : tensor<1x?xi1>) {
    ^bb0(%in: i64, %out: i1):
      %73 = arith.cmpi slt, %in, %c0_i64 : i64
      linalg.yield %73 : i1
    } -> tensor<1x?xi1>
    %2 = tensor.empty(%dim) : tensor<1x?xi64>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x?xi64>) outs(%2 : tensor<1x?xi64>) {
    ^bb0(%in: i64, %out: i64):
      %73 = arith.addi %in, %c50_i64 : i64
      linalg.yield %73 : i64
    } -> tensor<1x?xi64>
    %4 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%1, %3, %arg0 : tensor<1x?xi1>, tensor<1x?xi64>, tensor<1x?xi64>) outs(%2 : tensor<1x?xi64>) {
    ^bb0(%in: i1, %in_34: i64, %in_35: i64, %out: i64):
      %73 = arith.select %in, %in_34, %in_35 : i64
      linalg.yield %73 : i64
    } -> tensor<1x?xi64>
    %5 = arith.index_cast %dim : index to i64
    %collapsed = tensor.collapse_shape %4 [[0, 1]] : tensor<1x?xi64> into tensor<?xi64>
    %6 = tensor.empty(%dim) : tensor<?x48xf32>
    %7 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<?xi64>) outs(%6 : tensor<?x48xf32>) {
    ^bb0(%in: i64, %out: f32):
      %73 = arith.index_cast %in : i64 to index
      %74 = linalg.index 1 : index
      %extracted = tensor.extract %cst_5[%73, %74] : tensor<50x48xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x48xf32>
    %expanded = tensor.expand_shape %7 [[0, 1], [2]] output_shape [1, %dim, 48] : tensor<?x48xf32> into tensor<1x?x48xf32>
    %8 = tensor.empty() : tensor<1x48x48xf32>
    %9 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_12 : tensor<48x48xf32>) outs(%8 : tensor<1x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x48x48xf32>
    %10 = tensor.empty(%dim) : tensor<1x?x48xf32>
    %11 = linalg.fill ins(%cst : f32) outs(%10 : tensor<1x?x48xf32>) -> tensor<1x?x48xf32>
    %12 = linalg.batch_matmul ins(%expanded, %9 : tensor<1x?x48xf32>, tensor<1x48x48xf32>) outs(%11 : tensor<1x?x48xf32>) -> tensor<1x?x48xf32>
    %13 = linalg.generic {indexing_maps = [#map4, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_8, %12 : tensor<48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %expanded_18 = tensor.expand_shape %13 [[0], [1], [2, 3]] output_shape [1, %dim, 3, 16] : tensor<1x?x48xf32> into tensor<1x?x3x16xf32>
    %14 = tensor.empty(%dim) : tensor<1x3x?x16xf32>
    %transposed = linalg.transpose ins(%expanded_18 : tensor<1x?x3x16xf32>) outs(%14 : tensor<1x3x?x16xf32>) permutation = [0, 2, 1, 3] 
    %15 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_13 : tensor<48x48xf32>) outs(%8 : tensor<1x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x48x48xf32>
    %16 = linalg.batch_matmul ins(%expanded, %15 : tensor<1x?x48xf32>, tensor<1x48x48xf32>) outs(%11 : tensor<1x?x48xf32>) -> tensor<1x?x48xf32>
    %17 = linalg.generic {indexing_maps = [#map4, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_9, %16 : tensor<48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %expanded_19 = tensor.expand_shape %17 [[0], [1], [2, 3]] output_shape [1, %dim, 3, 16] : tensor<1x?x48xf32> into tensor<1x?x3x16xf32>
    %18 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_14 : tensor<48x48xf32>) outs(%8 : tensor<1x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x48x48xf32>
    %19 = linalg.batch_matmul ins(%expanded, %18 : tensor<1x?x48xf32>, tensor<1x48x48xf32>) outs(%11 : tensor<1x?x48xf32>) -> tensor<1x?x48xf32>
    %20 = linalg.generic {indexing_maps = [#map4, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_10, %19 : tensor<48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %expanded_20 = tensor.expand_shape %20 [[0], [1], [2, 3]] output_shape [1, %dim, 3, 16] : tensor<1x?x48xf32> into tensor<1x?x3x16xf32>
    %transposed_21 = linalg.transpose ins(%expanded_20 : tensor<1x?x3x16xf32>) outs(%14 : tensor<1x3x?x16xf32>) permutation = [0, 2, 1, 3] 
    %21 = tensor.empty(%dim) : tensor<1x3x16x?xf32>
    %transposed_22 = linalg.transpose ins(%expanded_19 : tensor<1x?x3x16xf32>) outs(%21 : tensor<1x3x16x?xf32>) permutation = [0, 2, 3, 1] 
    %collapsed_23 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<1x3x?x16xf32> into tensor<3x?x16xf32>
    %collapsed_24 = tensor.collapse_shape %transposed_22 [[0, 1], [2], [3]] : tensor<1x3x16x?xf32> into tensor<3x16x?xf32>
    %22 = tensor.empty(%dim, %dim) : tensor<3x?x?xf32>
    %23 = linalg.fill ins(%cst : f32) outs(%22 : tensor<3x?x?xf32>) -> tensor<3x?x?xf32>
    %24 = linalg.batch_matmul ins(%collapsed_23, %collapsed_24 : tensor<3x?x16xf32>, tensor<3x16x?xf32>) outs(%23 : tensor<3x?x?xf32>) -> tensor<3x?x?xf32>
    %expanded_25 = tensor.expand_shape %24 [[0, 1], [2], [3]] output_shape [1, 3, %dim, %dim] : tensor<3x?x?xf32> into tensor<1x3x?x?xf32>
    %25 = tensor.empty(%dim, %dim) : tensor<1x3x?x?xf32>
    %26 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_25, %cst_4 : tensor<1x3x?x?xf32>, tensor<f32>) outs(%25 : tensor<1x3x?x?xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.divf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x?xf32>
    %dim_26 = tensor.dim %arg1, %c1 : tensor<1x?xf32>
    %expanded_27 = tensor.expand_shape %arg1 [[0], [1, 2, 3]] output_shape [1, 1, 1, %dim_26] : tensor<1x?xf32> into tensor<1x1x1x?xf32>
    %27 = arith.cmpi eq, %dim, %dim_26 : index
    cf.assert %27, "mismatched size for broadcast"
    %28 = linalg.generic {indexing_maps = [#map5, #map7, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%26, %expanded_27 : tensor<1x3x?x?xf32>, tensor<1x1x1x?xf32>) outs(%25 : tensor<1x3x?x?xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x?xf32>
    %29 = tensor.empty(%dim) : tensor<1x3x?xi64>
    %30 = linalg.fill ins(%c0_i64 : i64) outs(%29 : tensor<1x3x?xi64>) -> tensor<1x3x?xi64>
    %31 = tensor.empty(%dim) : tensor<1x3x?xf32>
    %32 = linalg.fill ins(%cst_0 : f32) outs(%31 : tensor<1x3x?xf32>) -> tensor<1x3x?xf32>
    %33:2 = linalg.generic {indexing_maps = [#map5, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%28 : tensor<1x3x?x?xf32>) outs(%32, %30 : tensor<1x3x?xf32>, tensor<1x3x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_34: i64):
      %73 = linalg.index 3 : index
      %74 = arith.index_cast %73 : index to i64
      %75 = arith.maximumf %in, %out : f32
      %76 = arith.cmpf ogt, %in, %out : f32
      %77 = arith.select %76, %74, %out_34 : i64
      linalg.yield %75, %77 : f32, i64
    } -> (tensor<1x3x?xf32>, tensor<1x3x?xi64>)
    %expanded_28 = tensor.expand_shape %33#0 [[0], [1], [2, 3]] output_shape [1, 3, %dim, 1] : tensor<1x3x?xf32> into tensor<1x3x?x1xf32>
    %34 = linalg.generic {indexing_maps = [#map5, #map9, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28, %expanded_28 : tensor<1x3x?x?xf32>, tensor<1x3x?x1xf32>) outs(%25 : tensor<1x3x?x?xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.subf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x?xf32>
    %35 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%34 : tensor<1x3x?x?xf32>) outs(%25 : tensor<1x3x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = math.exp %in : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x?xf32>
    %36 = tensor.empty(%dim) : tensor<1x3x?x1xf32>
    %37 = linalg.fill ins(%cst : f32) outs(%36 : tensor<1x3x?x1xf32>) -> tensor<1x3x?x1xf32>
    %38 = linalg.generic {indexing_maps = [#map5, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%35 : tensor<1x3x?x?xf32>) outs(%37 : tensor<1x3x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.addf %in, %out : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x1xf32>
    %39 = linalg.generic {indexing_maps = [#map5, #map9, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%35, %38 : tensor<1x3x?x?xf32>, tensor<1x3x?x1xf32>) outs(%25 : tensor<1x3x?x?xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.divf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x3x?x?xf32>
    %collapsed_29 = tensor.collapse_shape %39 [[0, 1], [2], [3]] : tensor<1x3x?x?xf32> into tensor<3x?x?xf32>
    %collapsed_30 = tensor.collapse_shape %transposed_21 [[0, 1], [2], [3]] : tensor<1x3x?x16xf32> into tensor<3x?x16xf32>
    %40 = tensor.empty(%dim) : tensor<3x?x16xf32>
    %41 = linalg.fill ins(%cst : f32) outs(%40 : tensor<3x?x16xf32>) -> tensor<3x?x16xf32>
    %42 = linalg.batch_matmul ins(%collapsed_29, %collapsed_30 : tensor<3x?x?xf32>, tensor<3x?x16xf32>) outs(%41 : tensor<3x?x16xf32>) -> tensor<3x?x16xf32>
    %expanded_31 = tensor.expand_shape %42 [[0, 1], [2], [3]] output_shape [1, 3, %dim, 16] : tensor<3x?x16xf32> into tensor<1x3x?x16xf32>
    %43 = tensor.empty(%dim) : tensor<1x?x3x16xf32>
    %transposed_32 = linalg.transpose ins(%expanded_31 : tensor<1x3x?x16xf32>) outs(%43 : tensor<1x?x3x16xf32>) permutation = [0, 2, 1, 3] 
    %collapsed_33 = tensor.collapse_shape %transposed_32 [[0], [1], [2, 3]] : tensor<1x?x3x16xf32> into tensor<1x?x48xf32>
    %44 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %collapsed_33 : tensor<1x?x48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %45 = tensor.empty(%dim) : tensor<1x?x1xf32>
    %46 = linalg.fill ins(%cst : f32) outs(%45 : tensor<1x?x1xf32>) -> tensor<1x?x1xf32>
    %47 = linalg.generic {indexing_maps = [#map3, #map10], iterator_types = ["parallel", "parallel", "reduction"]} ins(%44 : tensor<1x?x48xf32>) outs(%46 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.addf %in, %out : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    %48 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%47 : tensor<1x?x1xf32>) outs(%45 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.divf %in, %cst_16 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    %49 = arith.cmpi sge, %5, %c0_i64 : i64
    cf.assert %49, "unimplemented: dynamic negative broadcast sizes"
    %50 = tensor.empty(%dim) : tensor<1x?x48xf32>
    %51 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel", "parallel", "parallel"]} outs(%50 : tensor<1x?x48xf32>) {
    ^bb0(%out: f32):
      %73 = linalg.index 1 : index
      %74 = arith.cmpi eq, %dim, %c1 : index
      %75 = arith.select %74, %c0, %73 : index
      %extracted = tensor.extract %48[%c0, %75, %c0] : tensor<1x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<1x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    %52 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%44, %51 : tensor<1x?x48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.subf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %53 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%52, %52 : tensor<1x?x48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.mulf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %54 = linalg.generic {indexing_maps = [#map3, #map10], iterator_types = ["parallel", "parallel", "reduction"]} ins(%53 : tensor<1x?x48xf32>) outs(%46 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.addf %in, %out : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    %55 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%54 : tensor<1x?x1xf32>) outs(%45 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.divf %in, %cst_16 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    %56 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%55 : tensor<1x?x1xf32>) outs(%45 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = arith.addf %in, %cst_17 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    %57 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%56 : tensor<1x?x1xf32>) outs(%45 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = math.rsqrt %in : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x1xf32>
    cf.assert %49, "unimplemented: dynamic negative broadcast sizes"
    %58 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel", "parallel", "parallel"]} outs(%50 : tensor<1x?x48xf32>) {
    ^bb0(%out: f32):
      %73 = linalg.index 1 : index
      %74 = arith.cmpi eq, %dim, %c1 : index
      %75 = arith.select %74, %c0, %73 : index
      %extracted = tensor.extract %57[%c0, %75, %c0] : tensor<1x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<1x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    %59 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%52, %58 : tensor<1x?x48xf32>, tensor<1x?x48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.mulf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %60 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%59, %cst_6 : tensor<1x?x48xf32>, tensor<48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.mulf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %61 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%60, %cst_7 : tensor<1x?x48xf32>, tensor<48xf32>) outs(%10 : tensor<1x?x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x48xf32>
    %62 = tensor.empty() : tensor<1x48x72xf32>
    %63 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_15 : tensor<48x72xf32>) outs(%62 : tensor<1x48x72xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x48x72xf32>
    %64 = tensor.empty(%dim) : tensor<1x?x72xf32>
    %65 = linalg.fill ins(%cst : f32) outs(%64 : tensor<1x?x72xf32>) -> tensor<1x?x72xf32>
    %66 = linalg.batch_matmul ins(%61, %63 : tensor<1x?x48xf32>, tensor<1x48x72xf32>) outs(%65 : tensor<1x?x72xf32>) -> tensor<1x?x72xf32>
    %67 = linalg.generic {indexing_maps = [#map4, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_11, %66 : tensor<72xf32>, tensor<1x?x72xf32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    %68 = linalg.generic {indexing_maps = [#map3, #map11, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%67, %cst_3 : tensor<1x?x72xf32>, tensor<f32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.divf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    %69 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%68 : tensor<1x?x72xf32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %out: f32):
      %73 = math.erf %in : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    %70 = linalg.generic {indexing_maps = [#map3, #map11, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%69, %cst_2 : tensor<1x?x72xf32>, tensor<f32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.addf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    %71 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%67, %70 : tensor<1x?x72xf32>, tensor<1x?x72xf32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.mulf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    %72 = linalg.generic {indexing_maps = [#map3, #map11, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%71, %cst_1 : tensor<1x?x72xf32>, tensor<f32>) outs(%64 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %73 = arith.mulf %in, %in_34 : f32
      linalg.yield %73 : f32
    } -> tensor<1x?x72xf32>
    return %72 : tensor<1x?x72xf32>
  }
}
