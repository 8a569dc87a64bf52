#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
module {
  func.func @main(%arg0: tensor<1x256xf32>) -> tensor<1x72xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense_resource<w0> : tensor<72x2x1xf32>
    %c15_i8 = arith.constant 15 : i8
    %c4_i8 = arith.constant 4 : i8
    %cst_1 = arith.constant 8.000000e+00 : f32
    %cst_2 = arith.constant dense_resource<w1> : tensor<72x2x64xi8>
    %0 = tensor.empty() : tensor<72x2x64xi8>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<72x2x64xi8>) outs(%0 : tensor<72x2x64xi8>) {
    ^bb0(%in: i8, %out: i8):
      %11 = arith.andi %in, %c15_i8 : i8
      linalg.yield %11 : i8
    } -> tensor<72x2x64xi8>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<72x2x64xi8>) outs(%0 : tensor<72x2x64xi8>) {
    ^bb0(%in: i8, %out: i8):
      %11 = arith.shrui %in, %c4_i8 : i8
      linalg.yield %11 : i8
    } -> tensor<72x2x64xi8>
    %expanded = tensor.expand_shape %1 [[0], [1], [2, 3]] output_shape [72, 2, 64, 1] : tensor<72x2x64xi8> into tensor<72x2x64x1xi8>
    %expanded_3 = tensor.expand_shape %2 [[0], [1], [2, 3]] output_shape [72, 2, 64, 1] : tensor<72x2x64xi8> into tensor<72x2x64x1xi8>
    %concat = tensor.concat dim(3) %expanded, %expanded_3 : (tensor<72x2x64x1xi8>, tensor<72x2x64x1xi8>) -> tensor<72x2x64x2xi8>
    %collapsed = tensor.collapse_shape %concat [[0], [1], [2, 3]] : tensor<72x2x64x2xi8> into tensor<72x2x128xi8>
    %3 = tensor.empty() : tensor<72x2x128xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed : tensor<72x2x128xi8>) outs(%3 : tensor<72x2x128xf32>) {
    ^bb0(%in: i8, %out: f32):
      %11 = arith.uitofp %in : i8 to f32
      linalg.yield %11 : f32
    } -> tensor<72x2x128xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4 : tensor<72x2x128xf32>) outs(%3 : tensor<72x2x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.subf %in, %cst_1 : f32
      linalg.yield %11 : f32
    } -> tensor<72x2x128xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5, %cst_0 : tensor<72x2x128xf32>, tensor<72x2x1xf32>) outs(%3 : tensor<72x2x128xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %11 = arith.mulf %in, %in_5 : f32
      linalg.yield %11 : f32
    } -> tensor<72x2x128xf32>
    %collapsed_4 = tensor.collapse_shape %6 [[0], [1, 2]] : tensor<72x2x128xf32> into tensor<72x256xf32>
    %7 = tensor.empty() : tensor<256x72xf32>
    %transposed = linalg.transpose ins(%collapsed_4 : tensor<72x256xf32>) outs(%7 : tensor<256x72xf32>) permutation = [1, 0] 
    %8 = tensor.empty() : tensor<1x72xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<1x72xf32>) -> tensor<1x72xf32>
    %10 = linalg.matmul ins(%arg0, %transposed : tensor<1x256xf32>, tensor<256x72xf32>) outs(%9 : tensor<1x72xf32>) -> tensor<1x72xf32>
    return %10 : tensor<1x72xf32>
  }
}
