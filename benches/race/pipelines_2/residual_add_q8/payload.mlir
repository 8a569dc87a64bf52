// A quantized residual add with ReLU: three zero points, and two multipliers with 14 fractional bits.
func.func @kernel(%arg_a: tensor<?xi8>, %arg_b: tensor<?xi8>, %arg_zero: tensor<3xi8>, %arg_scale: tensor<2xi16>, %arg_o: tensor<?xi8>) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 8192 : i32
  %c4 = arith.constant 14 : i32
  %c5 = arith.constant 255 : i32
  %v1 = tensor.extract %arg_zero[%c0] : tensor<3xi8>
  %v2 = arith.extui %v1 : i8 to i32
  %v3 = tensor.extract %arg_zero[%c1] : tensor<3xi8>
  %v4 = arith.extui %v3 : i8 to i32
  %v5 = tensor.extract %arg_zero[%c2] : tensor<3xi8>
  %v6 = arith.extui %v5 : i8 to i32
  %v7 = tensor.extract %arg_scale[%c0] : tensor<2xi16>
  %v8 = arith.extsi %v7 : i16 to i32
  %v9 = tensor.extract %arg_scale[%c1] : tensor<2xi16>
  %v10 = arith.extsi %v9 : i16 to i32
  %v11 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%arg_a, %arg_b : tensor<?xi8>, tensor<?xi8>) outs(%arg_o : tensor<?xi8>) {
  ^bb0(%v12: i8, %v13: i8, %v14: i8):
    %v15 = arith.extui %v12 : i8 to i32
    %v16 = arith.subi %v15, %v2 : i32
    %v17 = arith.muli %v16, %v8 : i32
    %v18 = arith.extui %v13 : i8 to i32
    %v19 = arith.subi %v18, %v4 : i32
    %v20 = arith.muli %v19, %v10 : i32
    %v21 = arith.addi %v17, %v20 : i32
    %v22 = arith.addi %v21, %c3 : i32
    %v23 = arith.shrsi %v22, %c4 : i32
    %v24 = arith.addi %v23, %v6 : i32
    %v25 = arith.maxsi %v24, %v6 : i32
    %v26 = arith.minsi %v25, %c5 : i32
    %v27 = arith.trunci %v26 : i32 to i8
    linalg.yield %v27 : i8
  } -> (tensor<?xi8>)
  return %v11 : tensor<?xi8>
}
