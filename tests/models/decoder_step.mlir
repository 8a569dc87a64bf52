#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3, d4)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x1x64xf32>, %arg1: tensor<1x16xf32>, %arg2: tensor<1x16xf32>, %arg3: tensor<1x21xf32>, %arg4: tensor<1x2x20x16xf32>, %arg5: tensor<1x2x20x16xf32>) -> tensor<1x1x64xf32> {
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant dense_resource<w0> : tensor<64x88xf32>
    %cst_3 = arith.constant dense_resource<w1> : tensor<88x64xf32>
    %cst_4 = arith.constant dense_resource<w2> : tensor<88x64xf32>
    %cst_5 = arith.constant dense_resource<w3> : tensor<64xf32>
    %cst_6 = arith.constant dense_resource<w4> : tensor<64x64xf32>
    %cst_7 = arith.constant dense_resource<w5> : tensor<32x64xf32>
    %cst_8 = arith.constant dense_resource<w6> : tensor<32x64xf32>
    %cst_9 = arith.constant dense_resource<w7> : tensor<64x64xf32>
    %cst_10 = arith.constant dense_resource<w8> : tensor<64xf32>
    %cst_11 = arith.constant 1.000000e-05 : f64
    %cst_12 = arith.constant 6.400000e+01 : f32
    %cst_13 = arith.constant 2.500000e-01 : f32
    %0 = tensor.empty() : tensor<1x1x64xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %2 = tensor.empty() : tensor<1x1x1xf32>
    %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<1x1x1xf32>) -> tensor<1x1x1xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%1 : tensor<1x1x64xf32>) outs(%3 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.addf %in, %out : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.divf %in, %cst_12 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.truncf %cst_11 : f64 to f32
      %87 = arith.addf %in, %86 : f32
      linalg.yield %87 : f32
    } -> tensor<1x1x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = math.rsqrt %in : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %7 : tensor<1x1x64xf32>, tensor<1x1x1xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %9 = linalg.generic {indexing_maps = [#map2, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_10, %8 : tensor<64xf32>, tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %10 = tensor.empty() : tensor<64x64xf32>
    %transposed = linalg.transpose ins(%cst_9 : tensor<64x64xf32>) outs(%10 : tensor<64x64xf32>) permutation = [1, 0] 
    %11 = tensor.empty() : tensor<1x64x64xf32>
    %12 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<64x64xf32>) outs(%11 : tensor<1x64x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x64xf32>
    %13 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1x1x64xf32>) -> tensor<1x1x64xf32>
    %14 = linalg.batch_matmul ins(%9, %12 : tensor<1x1x64xf32>, tensor<1x64x64xf32>) outs(%13 : tensor<1x1x64xf32>) -> tensor<1x1x64xf32>
    %expanded = tensor.expand_shape %14 [[0], [1], [2, 3]] output_shape [1, 1, 4, 16] : tensor<1x1x64xf32> into tensor<1x1x4x16xf32>
    %15 = tensor.empty() : tensor<1x4x1x16xf32>
    %transposed_14 = linalg.transpose ins(%expanded : tensor<1x1x4x16xf32>) outs(%15 : tensor<1x4x1x16xf32>) permutation = [0, 2, 1, 3] 
    %16 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_14, %arg1 : tensor<1x4x1x16xf32>, tensor<1x16xf32>) outs(%15 : tensor<1x4x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x16xf32>
    %extracted_slice = tensor.extract_slice %transposed_14[0, 0, 0, 8] [1, 4, 1, 8] [1, 1, 1, 1] : tensor<1x4x1x16xf32> to tensor<1x4x1x8xf32>
    %17 = tensor.empty() : tensor<1x4x1x8xf32>
    %18 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<1x4x1x8xf32>) outs(%17 : tensor<1x4x1x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.negf %in : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x8xf32>
    %extracted_slice_15 = tensor.extract_slice %transposed_14[0, 0, 0, 0] [1, 4, 1, 8] [1, 1, 1, 1] : tensor<1x4x1x16xf32> to tensor<1x4x1x8xf32>
    %concat = tensor.concat dim(3) %18, %extracted_slice_15 : (tensor<1x4x1x8xf32>, tensor<1x4x1x8xf32>) -> tensor<1x4x1x16xf32>
    %19 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat, %arg2 : tensor<1x4x1x16xf32>, tensor<1x16xf32>) outs(%15 : tensor<1x4x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x16xf32>
    %20 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16, %19 : tensor<1x4x1x16xf32>, tensor<1x4x1x16xf32>) outs(%15 : tensor<1x4x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.addf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x16xf32>
    %21 = tensor.empty() : tensor<64x32xf32>
    %transposed_16 = linalg.transpose ins(%cst_8 : tensor<32x64xf32>) outs(%21 : tensor<64x32xf32>) permutation = [1, 0] 
    %22 = tensor.empty() : tensor<1x64x32xf32>
    %23 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_16 : tensor<64x32xf32>) outs(%22 : tensor<1x64x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x32xf32>
    %24 = tensor.empty() : tensor<1x1x32xf32>
    %25 = linalg.fill ins(%cst : f32) outs(%24 : tensor<1x1x32xf32>) -> tensor<1x1x32xf32>
    %26 = linalg.batch_matmul ins(%9, %23 : tensor<1x1x64xf32>, tensor<1x64x32xf32>) outs(%25 : tensor<1x1x32xf32>) -> tensor<1x1x32xf32>
    %expanded_17 = tensor.expand_shape %26 [[0], [1], [2, 3]] output_shape [1, 1, 2, 16] : tensor<1x1x32xf32> into tensor<1x1x2x16xf32>
    %27 = tensor.empty() : tensor<1x2x1x16xf32>
    %transposed_18 = linalg.transpose ins(%expanded_17 : tensor<1x1x2x16xf32>) outs(%27 : tensor<1x2x1x16xf32>) permutation = [0, 2, 1, 3] 
    %28 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_18, %arg1 : tensor<1x2x1x16xf32>, tensor<1x16xf32>) outs(%27 : tensor<1x2x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x2x1x16xf32>
    %extracted_slice_19 = tensor.extract_slice %transposed_18[0, 0, 0, 8] [1, 2, 1, 8] [1, 1, 1, 1] : tensor<1x2x1x16xf32> to tensor<1x2x1x8xf32>
    %29 = tensor.empty() : tensor<1x2x1x8xf32>
    %30 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_19 : tensor<1x2x1x8xf32>) outs(%29 : tensor<1x2x1x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.negf %in : f32
      linalg.yield %86 : f32
    } -> tensor<1x2x1x8xf32>
    %extracted_slice_20 = tensor.extract_slice %transposed_18[0, 0, 0, 0] [1, 2, 1, 8] [1, 1, 1, 1] : tensor<1x2x1x16xf32> to tensor<1x2x1x8xf32>
    %concat_21 = tensor.concat dim(3) %30, %extracted_slice_20 : (tensor<1x2x1x8xf32>, tensor<1x2x1x8xf32>) -> tensor<1x2x1x16xf32>
    %31 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_21, %arg2 : tensor<1x2x1x16xf32>, tensor<1x16xf32>) outs(%27 : tensor<1x2x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x2x1x16xf32>
    %32 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28, %31 : tensor<1x2x1x16xf32>, tensor<1x2x1x16xf32>) outs(%27 : tensor<1x2x1x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.addf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x2x1x16xf32>
    %transposed_22 = linalg.transpose ins(%cst_7 : tensor<32x64xf32>) outs(%21 : tensor<64x32xf32>) permutation = [1, 0] 
    %33 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_22 : tensor<64x32xf32>) outs(%22 : tensor<1x64x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x32xf32>
    %34 = linalg.batch_matmul ins(%9, %33 : tensor<1x1x64xf32>, tensor<1x64x32xf32>) outs(%25 : tensor<1x1x32xf32>) -> tensor<1x1x32xf32>
    %expanded_23 = tensor.expand_shape %34 [[0], [1], [2, 3]] output_shape [1, 1, 2, 16] : tensor<1x1x32xf32> into tensor<1x1x2x16xf32>
    %transposed_24 = linalg.transpose ins(%expanded_23 : tensor<1x1x2x16xf32>) outs(%27 : tensor<1x2x1x16xf32>) permutation = [0, 2, 1, 3] 
    %concat_25 = tensor.concat dim(2) %arg4, %32 : (tensor<1x2x20x16xf32>, tensor<1x2x1x16xf32>) -> tensor<1x2x21x16xf32>
    %concat_26 = tensor.concat dim(2) %arg5, %transposed_24 : (tensor<1x2x20x16xf32>, tensor<1x2x1x16xf32>) -> tensor<1x2x21x16xf32>
    %35 = tensor.empty() : tensor<1x2x2x21x16xf32>
    %36 = linalg.generic {indexing_maps = [#map6, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%concat_25 : tensor<1x2x21x16xf32>) outs(%35 : tensor<1x2x2x21x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x2x21x16xf32>
    %collapsed = tensor.collapse_shape %36 [[0], [1, 2], [3], [4]] : tensor<1x2x2x21x16xf32> into tensor<1x4x21x16xf32>
    %37 = tensor.empty() : tensor<1x4x16x21xf32>
    %transposed_27 = linalg.transpose ins(%collapsed : tensor<1x4x21x16xf32>) outs(%37 : tensor<1x4x16x21xf32>) permutation = [0, 1, 3, 2] 
    %collapsed_28 = tensor.collapse_shape %20 [[0, 1], [2], [3]] : tensor<1x4x1x16xf32> into tensor<4x1x16xf32>
    %collapsed_29 = tensor.collapse_shape %transposed_27 [[0, 1], [2], [3]] : tensor<1x4x16x21xf32> into tensor<4x16x21xf32>
    %38 = tensor.empty() : tensor<4x1x21xf32>
    %39 = linalg.fill ins(%cst : f32) outs(%38 : tensor<4x1x21xf32>) -> tensor<4x1x21xf32>
    %40 = linalg.batch_matmul ins(%collapsed_28, %collapsed_29 : tensor<4x1x16xf32>, tensor<4x16x21xf32>) outs(%39 : tensor<4x1x21xf32>) -> tensor<4x1x21xf32>
    %expanded_30 = tensor.expand_shape %40 [[0, 1], [2], [3]] output_shape [1, 4, 1, 21] : tensor<4x1x21xf32> into tensor<1x4x1x21xf32>
    %41 = tensor.empty() : tensor<1x4x1x21xf32>
    %42 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_30 : tensor<1x4x1x21xf32>) outs(%41 : tensor<1x4x1x21xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.mulf %in, %cst_13 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x21xf32>
    %43 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%42, %arg3 : tensor<1x4x1x21xf32>, tensor<1x21xf32>) outs(%41 : tensor<1x4x1x21xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.addf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x21xf32>
    %44 = tensor.empty() : tensor<1x4x1xi64>
    %45 = linalg.fill ins(%c0_i64 : i64) outs(%44 : tensor<1x4x1xi64>) -> tensor<1x4x1xi64>
    %46 = tensor.empty() : tensor<1x4x1xf32>
    %47 = linalg.fill ins(%cst_0 : f32) outs(%46 : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
    %48:2 = linalg.generic {indexing_maps = [#map4, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%43 : tensor<1x4x1x21xf32>) outs(%47, %45 : tensor<1x4x1xf32>, tensor<1x4x1xi64>) {
    ^bb0(%in: f32, %out: f32, %out_41: i64):
      %86 = linalg.index 3 : index
      %87 = arith.index_cast %86 : index to i64
      %88 = arith.maximumf %in, %out : f32
      %89 = arith.cmpf ogt, %in, %out : f32
      %90 = arith.select %89, %87, %out_41 : i64
      linalg.yield %88, %90 : f32, i64
    } -> (tensor<1x4x1xf32>, tensor<1x4x1xi64>)
    %expanded_31 = tensor.expand_shape %48#0 [[0], [1], [2, 3]] output_shape [1, 4, 1, 1] : tensor<1x4x1xf32> into tensor<1x4x1x1xf32>
    %49 = linalg.generic {indexing_maps = [#map4, #map9, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%43, %expanded_31 : tensor<1x4x1x21xf32>, tensor<1x4x1x1xf32>) outs(%41 : tensor<1x4x1x21xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.subf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x21xf32>
    %50 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%49 : tensor<1x4x1x21xf32>) outs(%41 : tensor<1x4x1x21xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = math.exp %in : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x21xf32>
    %51 = tensor.empty() : tensor<1x4x1x1xf32>
    %52 = linalg.fill ins(%cst : f32) outs(%51 : tensor<1x4x1x1xf32>) -> tensor<1x4x1x1xf32>
    %53 = linalg.generic {indexing_maps = [#map4, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%50 : tensor<1x4x1x21xf32>) outs(%52 : tensor<1x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.addf %in, %out : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x1xf32>
    %54 = linalg.generic {indexing_maps = [#map4, #map9, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%50, %53 : tensor<1x4x1x21xf32>, tensor<1x4x1x1xf32>) outs(%41 : tensor<1x4x1x21xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.divf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x4x1x21xf32>
    %55 = linalg.generic {indexing_maps = [#map6, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%concat_26 : tensor<1x2x21x16xf32>) outs(%35 : tensor<1x2x2x21x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x2x21x16xf32>
    %collapsed_32 = tensor.collapse_shape %54 [[0, 1], [2], [3]] : tensor<1x4x1x21xf32> into tensor<4x1x21xf32>
    %collapsed_33 = tensor.collapse_shape %55 [[0, 1, 2], [3], [4]] : tensor<1x2x2x21x16xf32> into tensor<4x21x16xf32>
    %56 = tensor.empty() : tensor<4x1x16xf32>
    %57 = linalg.fill ins(%cst : f32) outs(%56 : tensor<4x1x16xf32>) -> tensor<4x1x16xf32>
    %58 = linalg.batch_matmul ins(%collapsed_32, %collapsed_33 : tensor<4x1x21xf32>, tensor<4x21x16xf32>) outs(%57 : tensor<4x1x16xf32>) -> tensor<4x1x16xf32>
    %expanded_34 = tensor.expand_shape %58 [[0, 1], [2], [3]] output_shape [1, 4, 1, 16] : tensor<4x1x16xf32> into tensor<1x4x1x16xf32>
    %59 = tensor.empty() : tensor<1x1x4x16xf32>
    %transposed_35 = linalg.transpose ins(%expanded_34 : tensor<1x4x1x16xf32>) outs(%59 : tensor<1x1x4x16xf32>) permutation = [0, 2, 1, 3] 
    %collapsed_36 = tensor.collapse_shape %transposed_35 [[0], [1], [2, 3]] : tensor<1x1x4x16xf32> into tensor<1x1x64xf32>
    %transposed_37 = linalg.transpose ins(%cst_6 : tensor<64x64xf32>) outs(%10 : tensor<64x64xf32>) permutation = [1, 0] 
    %60 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_37 : tensor<64x64xf32>) outs(%11 : tensor<1x64x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x64xf32>
    %61 = linalg.batch_matmul ins(%collapsed_36, %60 : tensor<1x1x64xf32>, tensor<1x64x64xf32>) outs(%13 : tensor<1x1x64xf32>) -> tensor<1x1x64xf32>
    %62 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %61 : tensor<1x1x64xf32>, tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.addf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %63 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62 : tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %64 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%63 : tensor<1x1x64xf32>) outs(%3 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.addf %in, %out : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %65 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%64 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.divf %in, %cst_12 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %66 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%65 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.truncf %cst_11 : f64 to f32
      %87 = arith.addf %in, %86 : f32
      linalg.yield %87 : f32
    } -> tensor<1x1x1xf32>
    %67 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%66 : tensor<1x1x1xf32>) outs(%2 : tensor<1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = math.rsqrt %in : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x1xf32>
    %68 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62, %67 : tensor<1x1x64xf32>, tensor<1x1x1xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %69 = linalg.generic {indexing_maps = [#map2, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_5, %68 : tensor<64xf32>, tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    %70 = tensor.empty() : tensor<64x88xf32>
    %transposed_38 = linalg.transpose ins(%cst_4 : tensor<88x64xf32>) outs(%70 : tensor<64x88xf32>) permutation = [1, 0] 
    %71 = tensor.empty() : tensor<1x64x88xf32>
    %72 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_38 : tensor<64x88xf32>) outs(%71 : tensor<1x64x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x88xf32>
    %73 = tensor.empty() : tensor<1x1x88xf32>
    %74 = linalg.fill ins(%cst : f32) outs(%73 : tensor<1x1x88xf32>) -> tensor<1x1x88xf32>
    %75 = linalg.batch_matmul ins(%69, %72 : tensor<1x1x64xf32>, tensor<1x64x88xf32>) outs(%74 : tensor<1x1x88xf32>) -> tensor<1x1x88xf32>
    %76 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%75 : tensor<1x1x88xf32>) outs(%73 : tensor<1x1x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      %86 = arith.negf %in : f32
      %87 = math.exp %86 : f32
      %88 = arith.addf %87, %cst_1 : f32
      %89 = arith.divf %cst_1, %88 : f32
      linalg.yield %89 : f32
    } -> tensor<1x1x88xf32>
    %77 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%76, %75 : tensor<1x1x88xf32>, tensor<1x1x88xf32>) outs(%73 : tensor<1x1x88xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x88xf32>
    %transposed_39 = linalg.transpose ins(%cst_3 : tensor<88x64xf32>) outs(%70 : tensor<64x88xf32>) permutation = [1, 0] 
    %78 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_39 : tensor<64x88xf32>) outs(%71 : tensor<1x64x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x64x88xf32>
    %79 = linalg.batch_matmul ins(%69, %78 : tensor<1x1x64xf32>, tensor<1x64x88xf32>) outs(%74 : tensor<1x1x88xf32>) -> tensor<1x1x88xf32>
    %80 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%77, %79 : tensor<1x1x88xf32>, tensor<1x1x88xf32>) outs(%73 : tensor<1x1x88xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.mulf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x88xf32>
    %81 = tensor.empty() : tensor<88x64xf32>
    %transposed_40 = linalg.transpose ins(%cst_2 : tensor<64x88xf32>) outs(%81 : tensor<88x64xf32>) permutation = [1, 0] 
    %82 = tensor.empty() : tensor<1x88x64xf32>
    %83 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_40 : tensor<88x64xf32>) outs(%82 : tensor<1x88x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x88x64xf32>
    %84 = linalg.batch_matmul ins(%80, %83 : tensor<1x1x88xf32>, tensor<1x88x64xf32>) outs(%13 : tensor<1x1x64xf32>) -> tensor<1x1x64xf32>
    %85 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62, %84 : tensor<1x1x64xf32>, tensor<1x1x64xf32>) outs(%0 : tensor<1x1x64xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %86 = arith.addf %in, %in_41 : f32
      linalg.yield %86 : f32
    } -> tensor<1x1x64xf32>
    return %85 : tensor<1x1x64xf32>
  }
}
