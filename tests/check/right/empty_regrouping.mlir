func.func @f(%arg0: index, %arg1: index) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %cst = arith.constant 1.0 : f32
  %0 = arith.andi %arg1, %c3 : index
  %1 = arith.addi %0, %c3 : index
  %2 = tensor.splat %cst[%c0, %0] : tensor<?x?xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %4 = tensor.expand_shape %3 [[0, 1]] output_shape[%c0, %1] : tensor<?xf32> into tensor<?x?xf32>
  return %4 : tensor<?x?xf32>
}
