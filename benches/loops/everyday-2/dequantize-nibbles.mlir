// Adjacent 4-bit weights, with a scale and a zero point for each group of 64.
func.func @kernel(%arg_q: tensor<1024x32xi8>, %arg_s: tensor<1024xf32>, %arg_z: tensor<1024xi8>, %arg_o: tensor<1024x64xf32>) -> tensor<1024x64xf32> {
  %c0 = arith.constant 1 : i32
  %c1 = arith.constant 4 : i32
  %c2 = arith.constant 15 : i32
  %v1 = linalg.generic {indexing_maps = [affine_map<(g, j) -> (g, j floordiv 2)>, affine_map<(g, j) -> (g)>, affine_map<(g, j) -> (g)>, affine_map<(g, j) -> (g, j)>], iterator_types = ["parallel", "parallel"]} ins(%arg_q, %arg_s, %arg_z : tensor<1024x32xi8>, tensor<1024xf32>, tensor<1024xi8>) outs(%arg_o : tensor<1024x64xf32>) {
  ^bb0(%v2: i8, %v3: f32, %v4: i8, %v5: f32):
    %v6 = arith.extui %v2 : i8 to i32
    %v7 = linalg.index 1 : index
    %v8 = arith.index_cast %v7 : index to i32
    %v9 = arith.andi %v8, %c0 : i32
    %v10 = arith.muli %v9, %c1 : i32
    %v11 = arith.shrsi %v6, %v10 : i32
    %v12 = arith.andi %v11, %c2 : i32
    %v13 = arith.extui %v4 : i8 to i32
    %v14 = arith.andi %v13, %c2 : i32
    %v15 = arith.subi %v12, %v14 : i32
    %v16 = arith.sitofp %v15 : i32 to f32
    %v17 = arith.mulf %v16, %v3 : f32
    linalg.yield %v17 : f32
  } -> (tensor<1024x64xf32>)
  return %v1 : tensor<1024x64xf32>
}
