// ReflectionPad2d(3), as PyTorch decomposes it.
func.func @kernel(%arg_x: tensor<24x56x56xf32>, %arg_o: tensor<24x62x62xf32>) -> tensor<24x62x62xf32> {
  %c0 = arith.constant 3 : i64
  %c1 = arith.constant 55 : i64
  %v1 = linalg.generic {indexing_maps = [affine_map<(c, i, j) -> (c, i, j)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%arg_o : tensor<24x62x62xf32>) {
  ^bb0(%v2: f32):
    %v3 = linalg.index 0 : index
    %v4 = linalg.index 1 : index
    %v5 = arith.index_cast %v4 : index to i64
    %v6 = arith.subi %v5, %c0 : i64
    %v7 = math.absi %v6 : i64
    %v8 = arith.subi %c1, %v7 : i64
    %v9 = math.absi %v8 : i64
    %v10 = arith.subi %c1, %v9 : i64
    %v11 = linalg.index 2 : index
    %v12 = arith.index_cast %v11 : index to i64
    %v13 = arith.subi %v12, %c0 : i64
    %v14 = math.absi %v13 : i64
    %v15 = arith.subi %c1, %v14 : i64
    %v16 = math.absi %v15 : i64
    %v17 = arith.subi %c1, %v16 : i64
    %v18 = arith.index_cast %v10 : i64 to index
    %v19 = arith.index_cast %v17 : i64 to index
    %v20 = tensor.extract %arg_x[%v3, %v18, %v19] : tensor<24x56x56xf32>
    linalg.yield %v20 : f32
  } -> (tensor<24x62x62xf32>)
  return %v1 : tensor<24x62x62xf32>
}
