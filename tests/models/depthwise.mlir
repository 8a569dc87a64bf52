#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> ()>
module {
  func.func @main(%arg0: tensor<1x16x9x9xf32>) -> tensor<1x16x5x5xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<6.000000e+00> : tensor<f32>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_2 = arith.constant dense_resource<w0> : tensor<16xf32>
    %cst_3 = arith.constant dense_resource<w1> : tensor<16x1x3x3xf32>
    %cst_4 = arith.constant dense_resource<w2> : tensor<16xf32>
    %cst_5 = arith.constant dense_resource<w3> : tensor<16x40x1x1xf32>
    %cst_6 = arith.constant dense_resource<w4> : tensor<40xf32>
    %cst_7 = arith.constant dense_resource<w5> : tensor<40x1x3x3xf32>
    %cst_8 = arith.constant dense_resource<w6> : tensor<40x16x1x1xf32>
    %cst_9 = arith.constant dense_resource<w7> : tensor<40xf32>
    %0 = tensor.empty() : tensor<1x40x9x9xf32>
    %broadcasted = linalg.broadcast ins(%cst_9 : tensor<40xf32>) outs(%0 : tensor<1x40x9x9xf32>) dimensions = [0, 2, 3] 
    %1 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%arg0, %cst_8 : tensor<1x16x9x9xf32>, tensor<40x16x1x1xf32>) outs(%broadcasted : tensor<1x40x9x9xf32>) -> tensor<1x40x9x9xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %cst_1 : tensor<1x40x9x9xf32>, tensor<f32>) outs(%0 : tensor<1x40x9x9xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %10 = arith.cmpf ogt, %in, %in_15 : f32
      %11 = arith.select %10, %in, %in_15 : f32
      linalg.yield %11 : f32
    } -> tensor<1x40x9x9xf32>
    %3 = linalg.generic {indexing_maps = [#map1, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_0, %2 : tensor<f32>, tensor<1x40x9x9xf32>) outs(%0 : tensor<1x40x9x9xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %10 = arith.cmpf olt, %in, %in_15 : f32
      %11 = arith.select %10, %in, %in_15 : f32
      linalg.yield %11 : f32
    } -> tensor<1x40x9x9xf32>
    %padded = tensor.pad %3 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x40x9x9xf32> to tensor<1x40x11x11xf32>
    %broadcasted_10 = linalg.broadcast ins(%cst_6 : tensor<40xf32>) outs(%0 : tensor<1x40x9x9xf32>) dimensions = [0, 2, 3] 
    %collapsed = tensor.collapse_shape %cst_7 [[0, 1], [2], [3]] : tensor<40x1x3x3xf32> into tensor<40x3x3xf32>
    %4 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded, %collapsed : tensor<1x40x11x11xf32>, tensor<40x3x3xf32>) outs(%broadcasted_10 : tensor<1x40x9x9xf32>) -> tensor<1x40x9x9xf32>
    %5 = tensor.empty() : tensor<1x16x9x9xf32>
    %broadcasted_11 = linalg.broadcast ins(%cst_4 : tensor<16xf32>) outs(%5 : tensor<1x16x9x9xf32>) dimensions = [0, 2, 3] 
    %6 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%4, %cst_5 : tensor<1x40x9x9xf32>, tensor<16x40x1x1xf32>) outs(%broadcasted_11 : tensor<1x16x9x9xf32>) -> tensor<1x16x9x9xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %6 : tensor<1x16x9x9xf32>, tensor<1x16x9x9xf32>) outs(%5 : tensor<1x16x9x9xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %10 = arith.addf %in, %in_15 : f32
      linalg.yield %10 : f32
    } -> tensor<1x16x9x9xf32>
    %padded_12 = tensor.pad %7 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x16x9x9xf32> to tensor<1x16x11x11xf32>
    %8 = tensor.empty() : tensor<1x16x5x5xf32>
    %broadcasted_13 = linalg.broadcast ins(%cst_2 : tensor<16xf32>) outs(%8 : tensor<1x16x5x5xf32>) dimensions = [0, 2, 3] 
    %collapsed_14 = tensor.collapse_shape %cst_3 [[0, 1], [2], [3]] : tensor<16x1x3x3xf32> into tensor<16x3x3xf32>
    %9 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded_12, %collapsed_14 : tensor<1x16x11x11xf32>, tensor<16x3x3xf32>) outs(%broadcasted_13 : tensor<1x16x5x5xf32>) -> tensor<1x16x5x5xf32>
    return %9 : tensor<1x16x5x5xf32>
  }
}
