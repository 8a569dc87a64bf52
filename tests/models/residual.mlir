#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, 0, 0)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @main(%arg0: tensor<1x3x27x27xf32>) -> tensor<1x10xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense_resource<w0> : tensor<10xf32>
    %cst_2 = arith.constant dense_resource<w1> : tensor<10x24xf32>
    %cst_3 = arith.constant dense_resource<w2> : tensor<24xf32>
    %cst_4 = arith.constant dense_resource<w3> : tensor<24xf32>
    %cst_5 = arith.constant 1.000000e-05 : f64
    %cst_6 = arith.constant dense_resource<w4> : tensor<24xf32>
    %cst_7 = arith.constant dense_resource<w5> : tensor<24xf32>
    %cst_8 = arith.constant dense_resource<w6> : tensor<24x24x3x3xf32>
    %cst_9 = arith.constant dense_resource<w7> : tensor<24x3x5x5xf32>
    %cst_10 = arith.constant dense_resource<w8> : tensor<24xf32>
    %cst_11 = arith.constant 4.900000e+01 : f32
    %padded = tensor.pad %arg0 low[0, 0, 2, 2] high[0, 0, 2, 2] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x3x27x27xf32> to tensor<1x3x31x31xf32>
    %0 = tensor.empty() : tensor<1x24x14x14xf32>
    %broadcasted = linalg.broadcast ins(%cst_10 : tensor<24xf32>) outs(%0 : tensor<1x24x14x14xf32>) dimensions = [0, 2, 3] 
    %1 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded, %cst_9 : tensor<1x3x31x31xf32>, tensor<24x3x5x5xf32>) outs(%broadcasted : tensor<1x24x14x14xf32>) -> tensor<1x24x14x14xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1 : tensor<1x24x14x14xf32>) outs(%0 : tensor<1x24x14x14xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = arith.cmpf ugt, %in, %cst : f32
      %28 = arith.select %27, %in, %cst : f32
      linalg.yield %28 : f32
    } -> tensor<1x24x14x14xf32>
    %padded_12 = tensor.pad %2 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst_0 : f32
    } : tensor<1x24x14x14xf32> to tensor<1x24x16x16xf32>
    %3 = tensor.empty() : tensor<1x24x7x7xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%3 : tensor<1x24x7x7xf32>) -> tensor<1x24x7x7xf32>
    %5 = tensor.empty() : tensor<3x3xf32>
    %6 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded_12, %5 : tensor<1x24x16x16xf32>, tensor<3x3xf32>) outs(%4 : tensor<1x24x7x7xf32>) -> tensor<1x24x7x7xf32>
    %padded_13 = tensor.pad %6 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x24x7x7xf32> to tensor<1x24x9x9xf32>
    %7 = linalg.fill ins(%cst : f32) outs(%3 : tensor<1x24x7x7xf32>) -> tensor<1x24x7x7xf32>
    %8 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded_13, %cst_8 : tensor<1x24x9x9xf32>, tensor<24x24x3x3xf32>) outs(%7 : tensor<1x24x7x7xf32>) -> tensor<1x24x7x7xf32>
    %9 = tensor.empty() : tensor<24xf32>
    %10 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%cst_6 : tensor<24xf32>) outs(%9 : tensor<24xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = arith.truncf %cst_5 : f64 to f32
      %28 = arith.addf %in, %27 : f32
      linalg.yield %28 : f32
    } -> tensor<24xf32>
    %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%10 : tensor<24xf32>) outs(%9 : tensor<24xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = math.rsqrt %in : f32
      linalg.yield %27 : f32
    } -> tensor<24xf32>
    %expanded = tensor.expand_shape %cst_7 [[0, 1, 2]] output_shape [24, 1, 1] : tensor<24xf32> into tensor<24x1x1xf32>
    %expanded_14 = tensor.expand_shape %11 [[0, 1, 2]] output_shape [24, 1, 1] : tensor<24xf32> into tensor<24x1x1xf32>
    %12 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%8, %expanded : tensor<1x24x7x7xf32>, tensor<24x1x1xf32>) outs(%3 : tensor<1x24x7x7xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.subf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x7x7xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%12, %expanded_14 : tensor<1x24x7x7xf32>, tensor<24x1x1xf32>) outs(%3 : tensor<1x24x7x7xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.mulf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x7x7xf32>
    %expanded_15 = tensor.expand_shape %cst_4 [[0, 1, 2]] output_shape [24, 1, 1] : tensor<24xf32> into tensor<24x1x1xf32>
    %14 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13, %expanded_15 : tensor<1x24x7x7xf32>, tensor<24x1x1xf32>) outs(%3 : tensor<1x24x7x7xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.mulf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x7x7xf32>
    %expanded_16 = tensor.expand_shape %cst_3 [[0, 1, 2]] output_shape [24, 1, 1] : tensor<24xf32> into tensor<24x1x1xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%14, %expanded_16 : tensor<1x24x7x7xf32>, tensor<24x1x1xf32>) outs(%3 : tensor<1x24x7x7xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.addf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x7x7xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6, %15 : tensor<1x24x7x7xf32>, tensor<1x24x7x7xf32>) outs(%3 : tensor<1x24x7x7xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.addf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x7x7xf32>
    %17 = tensor.empty() : tensor<1x24x1x1xf32>
    %18 = linalg.fill ins(%cst : f32) outs(%17 : tensor<1x24x1x1xf32>) -> tensor<1x24x1x1xf32>
    %19 = tensor.empty() : tensor<7x7xf32>
    %20 = linalg.pooling_nchw_sum {dilations = dense<1> : vector<2xi64>, strides = dense<7> : vector<2xi64>} ins(%16, %19 : tensor<1x24x7x7xf32>, tensor<7x7xf32>) outs(%18 : tensor<1x24x1x1xf32>) -> tensor<1x24x1x1xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20 : tensor<1x24x1x1xf32>) outs(%17 : tensor<1x24x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = arith.divf %in, %cst_11 : f32
      linalg.yield %27 : f32
    } -> tensor<1x24x1x1xf32>
    %collapsed = tensor.collapse_shape %21 [[0], [1, 2, 3]] : tensor<1x24x1x1xf32> into tensor<1x24xf32>
    %22 = tensor.empty() : tensor<24x10xf32>
    %transposed = linalg.transpose ins(%cst_2 : tensor<10x24xf32>) outs(%22 : tensor<24x10xf32>) permutation = [1, 0] 
    %23 = tensor.empty() : tensor<1x10xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<1x10xf32>) -> tensor<1x10xf32>
    %25 = linalg.matmul ins(%collapsed, %transposed : tensor<1x24xf32>, tensor<24x10xf32>) outs(%24 : tensor<1x10xf32>) -> tensor<1x10xf32>
    %26 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel"]} ins(%25, %cst_1 : tensor<1x10xf32>, tensor<10xf32>) outs(%23 : tensor<1x10xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %27 = arith.addf %in, %in_17 : f32
      linalg.yield %27 : f32
    } -> tensor<1x10xf32>
    return %26 : tensor<1x10xf32>
  }
}
