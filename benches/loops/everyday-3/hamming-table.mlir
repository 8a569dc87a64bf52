// Distances between 256-bit descriptors.
func.func @kernel(%arg_a: tensor<60x4xi64>, %arg_b: tensor<500x4xi64>, %arg_o: tensor<60x500xi32>) -> tensor<60x500xi32> {
  %c0 = arith.constant 0 : i32
  %v1 = linalg.fill ins(%c0 : i32) outs(%arg_o : tensor<60x500xi32>) -> tensor<60x500xi32>
  %v2 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg_a, %arg_b : tensor<60x4xi64>, tensor<500x4xi64>) outs(%v1 : tensor<60x500xi32>) {
  ^bb0(%v3: i64, %v4: i64, %v5: i32):
    %v6 = arith.xori %v3, %v4 : i64
    %v7 = math.ctpop %v6 : i64
    %v8 = arith.trunci %v7 : i64 to i32
    %v9 = arith.addi %v5, %v8 : i32
    linalg.yield %v9 : i32
  } -> (tensor<60x500xi32>)
  return %v2 : tensor<60x500xi32>
}
