#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map3 = affine_map<(d0, d1, d2) -> (d2)>
#map4 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3, d4)>
#map8 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
module {
  func.func @main(%arg0: tensor<1x19x64xf32>, %arg1: tensor<19x16xf32>, %arg2: tensor<19x16xf32>, %arg3: tensor<19x19xf32>) -> tensor<1x19x64xf32> {
    %cst = arith.constant 0.000000e+00 : bf16
    %c2_i64 = arith.constant 2 : i64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 1.000000e+00 : bf16
    %cst_2 = arith.constant dense_resource<w0> : tensor<64x88xbf16>
    %cst_3 = arith.constant dense_resource<w1> : tensor<88x64xbf16>
    %cst_4 = arith.constant dense_resource<w2> : tensor<88x64xbf16>
    %cst_5 = arith.constant dense_resource<w3> : tensor<64xbf16>
    %cst_6 = arith.constant dense_resource<w4> : tensor<64x64xbf16>
    %cst_7 = arith.constant dense_resource<w5> : tensor<32x64xbf16>
    %cst_8 = arith.constant dense_resource<w6> : tensor<32x64xbf16>
    %cst_9 = arith.constant dense_resource<w7> : tensor<64x64xbf16>
    %cst_10 = arith.constant dense_resource<w8> : tensor<64xbf16>
    %cst_11 = arith.constant 1.000000e-05 : f64
    %cst_12 = arith.constant 6.400000e+01 : f32
    %0 = tensor.empty() : tensor<1x19x64xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %2 = tensor.empty() : tensor<19x16xbf16>
    %3 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<19x16xf32>) outs(%2 : tensor<19x16xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<19x16xbf16>
    %4 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<19x16xf32>) outs(%2 : tensor<19x16xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<19x16xbf16>
    %5 = tensor.empty() : tensor<19x19xbf16>
    %6 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg3 : tensor<19x19xf32>) outs(%5 : tensor<19x19xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<19x19xbf16>
    %7 = tensor.empty() : tensor<1x19x64xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<1x19x64xbf16>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %91 = arith.extf %in : bf16 to f32
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8 : tensor<1x19x64xf32>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %10 = tensor.empty() : tensor<1x19x1xf32>
    %11 = linalg.fill ins(%cst_0 : f32) outs(%10 : tensor<1x19x1xf32>) -> tensor<1x19x1xf32>
    %12 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%9 : tensor<1x19x64xf32>) outs(%11 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.addf %in, %out : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%12 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.divf %in, %cst_12 : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %14 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.truncf %cst_11 : f64 to f32
      %92 = arith.addf %in, %91 : f32
      linalg.yield %92 : f32
    } -> tensor<1x19x1xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = math.rsqrt %in : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %15 : tensor<1x19x64xf32>, tensor<1x19x1xf32>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: f32, %in_37: f32, %out: f32):
      %91 = arith.mulf %in, %in_37 : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %18 = linalg.generic {indexing_maps = [#map3, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_10, %17 : tensor<64xbf16>, tensor<1x19x64xbf16>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %19 = tensor.empty() : tensor<64x64xbf16>
    %transposed = linalg.transpose ins(%cst_9 : tensor<64x64xbf16>) outs(%19 : tensor<64x64xbf16>) permutation = [1, 0] 
    %20 = tensor.empty() : tensor<1x64x64xbf16>
    %21 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<64x64xbf16>) outs(%20 : tensor<1x64x64xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x64xbf16>
    %22 = linalg.fill ins(%cst_0 : f32) outs(%7 : tensor<1x19x64xf32>) -> tensor<1x19x64xf32>
    %23 = linalg.batch_matmul ins(%18, %21 : tensor<1x19x64xbf16>, tensor<1x64x64xbf16>) outs(%22 : tensor<1x19x64xf32>) -> tensor<1x19x64xf32>
    %24 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %expanded = tensor.expand_shape %24 [[0], [1], [2, 3]] output_shape [1, 19, 4, 16] : tensor<1x19x64xbf16> into tensor<1x19x4x16xbf16>
    %25 = tensor.empty() : tensor<1x4x19x16xbf16>
    %transposed_13 = linalg.transpose ins(%expanded : tensor<1x19x4x16xbf16>) outs(%25 : tensor<1x4x19x16xbf16>) permutation = [0, 2, 1, 3] 
    %26 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_13, %3 : tensor<1x4x19x16xbf16>, tensor<19x16xbf16>) outs(%25 : tensor<1x4x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x4x19x16xbf16>
    %extracted_slice = tensor.extract_slice %transposed_13[0, 0, 0, 8] [1, 4, 19, 8] [1, 1, 1, 1] : tensor<1x4x19x16xbf16> to tensor<1x4x19x8xbf16>
    %27 = tensor.empty() : tensor<1x4x19x8xbf16>
    %28 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<1x4x19x8xbf16>) outs(%27 : tensor<1x4x19x8xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %91 = arith.negf %in : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x4x19x8xbf16>
    %extracted_slice_14 = tensor.extract_slice %transposed_13[0, 0, 0, 0] [1, 4, 19, 8] [1, 1, 1, 1] : tensor<1x4x19x16xbf16> to tensor<1x4x19x8xbf16>
    %concat = tensor.concat dim(3) %28, %extracted_slice_14 : (tensor<1x4x19x8xbf16>, tensor<1x4x19x8xbf16>) -> tensor<1x4x19x16xbf16>
    %29 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat, %4 : tensor<1x4x19x16xbf16>, tensor<19x16xbf16>) outs(%25 : tensor<1x4x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x4x19x16xbf16>
    %30 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%26, %29 : tensor<1x4x19x16xbf16>, tensor<1x4x19x16xbf16>) outs(%25 : tensor<1x4x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.addf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x4x19x16xbf16>
    %31 = tensor.empty() : tensor<64x32xbf16>
    %transposed_15 = linalg.transpose ins(%cst_8 : tensor<32x64xbf16>) outs(%31 : tensor<64x32xbf16>) permutation = [1, 0] 
    %32 = tensor.empty() : tensor<1x64x32xbf16>
    %33 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_15 : tensor<64x32xbf16>) outs(%32 : tensor<1x64x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x32xbf16>
    %34 = tensor.empty() : tensor<1x19x32xf32>
    %35 = linalg.fill ins(%cst_0 : f32) outs(%34 : tensor<1x19x32xf32>) -> tensor<1x19x32xf32>
    %36 = linalg.batch_matmul ins(%18, %33 : tensor<1x19x64xbf16>, tensor<1x64x32xbf16>) outs(%35 : tensor<1x19x32xf32>) -> tensor<1x19x32xf32>
    %37 = tensor.empty() : tensor<1x19x32xbf16>
    %38 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%36 : tensor<1x19x32xf32>) outs(%37 : tensor<1x19x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x32xbf16>
    %expanded_16 = tensor.expand_shape %38 [[0], [1], [2, 3]] output_shape [1, 19, 2, 16] : tensor<1x19x32xbf16> into tensor<1x19x2x16xbf16>
    %39 = tensor.empty() : tensor<1x2x19x16xbf16>
    %transposed_17 = linalg.transpose ins(%expanded_16 : tensor<1x19x2x16xbf16>) outs(%39 : tensor<1x2x19x16xbf16>) permutation = [0, 2, 1, 3] 
    %40 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_17, %3 : tensor<1x2x19x16xbf16>, tensor<19x16xbf16>) outs(%39 : tensor<1x2x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x2x19x16xbf16>
    %extracted_slice_18 = tensor.extract_slice %transposed_17[0, 0, 0, 8] [1, 2, 19, 8] [1, 1, 1, 1] : tensor<1x2x19x16xbf16> to tensor<1x2x19x8xbf16>
    %41 = tensor.empty() : tensor<1x2x19x8xbf16>
    %42 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_18 : tensor<1x2x19x8xbf16>) outs(%41 : tensor<1x2x19x8xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %91 = arith.negf %in : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x2x19x8xbf16>
    %extracted_slice_19 = tensor.extract_slice %transposed_17[0, 0, 0, 0] [1, 2, 19, 8] [1, 1, 1, 1] : tensor<1x2x19x16xbf16> to tensor<1x2x19x8xbf16>
    %concat_20 = tensor.concat dim(3) %42, %extracted_slice_19 : (tensor<1x2x19x8xbf16>, tensor<1x2x19x8xbf16>) -> tensor<1x2x19x16xbf16>
    %43 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_20, %4 : tensor<1x2x19x16xbf16>, tensor<19x16xbf16>) outs(%39 : tensor<1x2x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x2x19x16xbf16>
    %44 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%40, %43 : tensor<1x2x19x16xbf16>, tensor<1x2x19x16xbf16>) outs(%39 : tensor<1x2x19x16xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.addf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x2x19x16xbf16>
    %transposed_21 = linalg.transpose ins(%cst_7 : tensor<32x64xbf16>) outs(%31 : tensor<64x32xbf16>) permutation = [1, 0] 
    %45 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_21 : tensor<64x32xbf16>) outs(%32 : tensor<1x64x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x32xbf16>
    %46 = linalg.batch_matmul ins(%18, %45 : tensor<1x19x64xbf16>, tensor<1x64x32xbf16>) outs(%35 : tensor<1x19x32xf32>) -> tensor<1x19x32xf32>
    %47 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%46 : tensor<1x19x32xf32>) outs(%37 : tensor<1x19x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x32xbf16>
    %expanded_22 = tensor.expand_shape %47 [[0], [1], [2, 3]] output_shape [1, 19, 2, 16] : tensor<1x19x32xbf16> into tensor<1x19x2x16xbf16>
    %transposed_23 = linalg.transpose ins(%expanded_22 : tensor<1x19x2x16xbf16>) outs(%39 : tensor<1x2x19x16xbf16>) permutation = [0, 2, 1, 3] 
    %48 = tensor.empty() : tensor<1x2x2x19x16xbf16>
    %49 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%44 : tensor<1x2x19x16xbf16>) outs(%48 : tensor<1x2x2x19x16xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x2x2x19x16xbf16>
    %collapsed = tensor.collapse_shape %49 [[0], [1, 2], [3], [4]] : tensor<1x2x2x19x16xbf16> into tensor<1x4x19x16xbf16>
    %50 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%transposed_23 : tensor<1x2x19x16xbf16>) outs(%48 : tensor<1x2x2x19x16xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x2x2x19x16xbf16>
    %collapsed_24 = tensor.collapse_shape %50 [[0], [1, 2], [3], [4]] : tensor<1x2x2x19x16xbf16> into tensor<1x4x19x16xbf16>
    %expanded_25 = tensor.expand_shape %6 [[0, 1, 2], [3]] output_shape [1, 1, 19, 19] : tensor<19x19xbf16> into tensor<1x1x19x19xbf16>
    %51 = tensor.empty() : tensor<1x4x19x19xbf16>
    %52 = linalg.generic {indexing_maps = [#map9, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_25 : tensor<1x1x19x19xbf16>) outs(%51 : tensor<1x4x19x19xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x4x19x19xbf16>
    %collapsed_26 = tensor.collapse_shape %30 [[0, 1], [2], [3]] : tensor<1x4x19x16xbf16> into tensor<4x19x16xbf16>
    %collapsed_27 = tensor.collapse_shape %collapsed [[0, 1], [2], [3]] : tensor<1x4x19x16xbf16> into tensor<4x19x16xbf16>
    %collapsed_28 = tensor.collapse_shape %collapsed_24 [[0, 1], [2], [3]] : tensor<1x4x19x16xbf16> into tensor<4x19x16xbf16>
    %collapsed_29 = tensor.collapse_shape %52 [[0, 1], [2], [3]] : tensor<1x4x19x19xbf16> into tensor<4x19x19xbf16>
    %53 = tensor.empty() : tensor<4x19x16xbf16>
    %54 = linalg.fill ins(%cst : bf16) outs(%53 : tensor<4x19x16xbf16>) -> tensor<4x19x16xbf16>
    %55 = tm_tensor.attention ins(%collapsed_26, %collapsed_27, %collapsed_28, %collapsed_29 : tensor<4x19x16xbf16>, tensor<4x19x16xbf16>, tensor<4x19x16xbf16>, tensor<4x19x19xbf16>) outs(%54 : tensor<4x19x16xbf16>) -> tensor<4x19x16xbf16>
    %expanded_30 = tensor.expand_shape %55 [[0, 1], [2], [3]] output_shape [1, 4, 19, 16] : tensor<4x19x16xbf16> into tensor<1x4x19x16xbf16>
    %56 = tensor.empty() : tensor<1x19x4x16xbf16>
    %transposed_31 = linalg.transpose ins(%expanded_30 : tensor<1x4x19x16xbf16>) outs(%56 : tensor<1x19x4x16xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_32 = tensor.collapse_shape %transposed_31 [[0], [1], [2, 3]] : tensor<1x19x4x16xbf16> into tensor<1x19x64xbf16>
    %transposed_33 = linalg.transpose ins(%cst_6 : tensor<64x64xbf16>) outs(%19 : tensor<64x64xbf16>) permutation = [1, 0] 
    %57 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_33 : tensor<64x64xbf16>) outs(%20 : tensor<1x64x64xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x64xbf16>
    %58 = linalg.batch_matmul ins(%collapsed_32, %57 : tensor<1x19x64xbf16>, tensor<1x64x64xbf16>) outs(%22 : tensor<1x19x64xf32>) -> tensor<1x19x64xf32>
    %59 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%58 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %60 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %59 : tensor<1x19x64xbf16>, tensor<1x19x64xbf16>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.addf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %61 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%60 : tensor<1x19x64xbf16>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %91 = arith.extf %in : bf16 to f32
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %62 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%61 : tensor<1x19x64xf32>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %63 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%62 : tensor<1x19x64xf32>) outs(%11 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.addf %in, %out : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %64 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%63 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.divf %in, %cst_12 : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %65 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%64 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = arith.truncf %cst_11 : f64 to f32
      %92 = arith.addf %in, %91 : f32
      linalg.yield %92 : f32
    } -> tensor<1x19x1xf32>
    %66 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%65 : tensor<1x19x1xf32>) outs(%10 : tensor<1x19x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %91 = math.rsqrt %in : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x1xf32>
    %67 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%61, %66 : tensor<1x19x64xf32>, tensor<1x19x1xf32>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: f32, %in_37: f32, %out: f32):
      %91 = arith.mulf %in, %in_37 : f32
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    %68 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%67 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %69 = linalg.generic {indexing_maps = [#map3, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_5, %68 : tensor<64xbf16>, tensor<1x19x64xbf16>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %70 = tensor.empty() : tensor<64x88xbf16>
    %transposed_34 = linalg.transpose ins(%cst_4 : tensor<88x64xbf16>) outs(%70 : tensor<64x88xbf16>) permutation = [1, 0] 
    %71 = tensor.empty() : tensor<1x64x88xbf16>
    %72 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_34 : tensor<64x88xbf16>) outs(%71 : tensor<1x64x88xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x88xbf16>
    %73 = tensor.empty() : tensor<1x19x88xf32>
    %74 = linalg.fill ins(%cst_0 : f32) outs(%73 : tensor<1x19x88xf32>) -> tensor<1x19x88xf32>
    %75 = linalg.batch_matmul ins(%69, %72 : tensor<1x19x64xbf16>, tensor<1x64x88xbf16>) outs(%74 : tensor<1x19x88xf32>) -> tensor<1x19x88xf32>
    %76 = tensor.empty() : tensor<1x19x88xbf16>
    %77 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%75 : tensor<1x19x88xf32>) outs(%76 : tensor<1x19x88xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x88xbf16>
    %78 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%77 : tensor<1x19x88xbf16>) outs(%76 : tensor<1x19x88xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %91 = arith.negf %in : bf16
      %92 = math.exp %91 : bf16
      %93 = arith.addf %92, %cst_1 : bf16
      %94 = arith.divf %cst_1, %93 : bf16
      linalg.yield %94 : bf16
    } -> tensor<1x19x88xbf16>
    %79 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%78, %77 : tensor<1x19x88xbf16>, tensor<1x19x88xbf16>) outs(%76 : tensor<1x19x88xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x88xbf16>
    %transposed_35 = linalg.transpose ins(%cst_3 : tensor<88x64xbf16>) outs(%70 : tensor<64x88xbf16>) permutation = [1, 0] 
    %80 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_35 : tensor<64x88xbf16>) outs(%71 : tensor<1x64x88xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x64x88xbf16>
    %81 = linalg.batch_matmul ins(%69, %80 : tensor<1x19x64xbf16>, tensor<1x64x88xbf16>) outs(%74 : tensor<1x19x88xf32>) -> tensor<1x19x88xf32>
    %82 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81 : tensor<1x19x88xf32>) outs(%76 : tensor<1x19x88xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x88xbf16>
    %83 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%79, %82 : tensor<1x19x88xbf16>, tensor<1x19x88xbf16>) outs(%76 : tensor<1x19x88xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.mulf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x88xbf16>
    %84 = tensor.empty() : tensor<88x64xbf16>
    %transposed_36 = linalg.transpose ins(%cst_2 : tensor<64x88xbf16>) outs(%84 : tensor<88x64xbf16>) permutation = [1, 0] 
    %85 = tensor.empty() : tensor<1x88x64xbf16>
    %86 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_36 : tensor<88x64xbf16>) outs(%85 : tensor<1x88x64xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x88x64xbf16>
    %87 = linalg.batch_matmul ins(%83, %86 : tensor<1x19x88xbf16>, tensor<1x88x64xbf16>) outs(%22 : tensor<1x19x64xf32>) -> tensor<1x19x64xf32>
    %88 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%87 : tensor<1x19x64xf32>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %91 = arith.truncf %in : f32 to bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %89 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%60, %88 : tensor<1x19x64xbf16>, tensor<1x19x64xbf16>) outs(%0 : tensor<1x19x64xbf16>) {
    ^bb0(%in: bf16, %in_37: bf16, %out: bf16):
      %91 = arith.addf %in, %in_37 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x19x64xbf16>
    %90 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%89 : tensor<1x19x64xbf16>) outs(%7 : tensor<1x19x64xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %91 = arith.extf %in : bf16 to f32
      linalg.yield %91 : f32
    } -> tensor<1x19x64xf32>
    return %90 : tensor<1x19x64xf32>
  }
}
