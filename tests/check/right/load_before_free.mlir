func.func @k(%a0: tensor<?x?xi64>) -> (tensor<?xi32>, tensor<i64>) {
  %v1 = arith.constant -128 : i64
  %v2 = arith.constant 0 : index
  %v3 = tensor.dim %a0, %v2 : tensor<?x?xi64>
  %v4 = tensor.empty(%v3) : tensor<?xi64>
  %v5 = linalg.fill ins(%v1 : i64) outs(%v4 : tensor<?xi64>) -> tensor<?xi64>
  %v6 = arith.constant 0 : i32
  %v7 = arith.constant 0 : index
  %v8 = tensor.dim %a0, %v7 : tensor<?x?xi64>
  %v9 = tensor.empty(%v8) : tensor<?xi32>
  %v10 = linalg.fill ins(%v6 : i32) outs(%v9 : tensor<?xi32>) -> tensor<?xi32>
  %v11:2 = linalg.generic {indexing_maps=[affine_map<(d0,d1)->(d0,d1)>,affine_map<(d0,d1)->(d0)>,affine_map<(d0,d1)->(d0)>], iterator_types=["parallel","reduction"]} ins(%a0 : tensor<?x?xi64>) outs(%v5, %v10 : tensor<?xi64>, tensor<?xi32>) {
 ^bb0(%x: i64, %m: i64, %p: i32):
 %i = linalg.index 1 : index
 %j = arith.index_cast %i : index to i32
 %c = arith.cmpi sgt, %x, %m : i64
 %y = arith.select %c, %x, %m : i64
 %z = arith.select %c, %j, %p : i32
 linalg.yield %y, %z : i64, i32
 } -> (tensor<?xi64>, tensor<?xi32>)
  %v12 = arith.constant 0 : i64
  %v13 = tensor.empty() : tensor<i64>
  %v14 = linalg.fill ins(%v12 : i64) outs(%v13 : tensor<i64>) -> tensor<i64>
  %v15 = linalg.generic {indexing_maps=[affine_map<(d0)->(d0)>, affine_map<(d0)->()>], iterator_types=["reduction"]} ins(%v11#0 : tensor<?xi64>) outs(%v14 : tensor<i64>) {
  ^bb0(%x0: i64, %o: i64):
    %y = arith.maxsi %o, %x0 : i64
    linalg.yield %y : i64
  } -> tensor<i64>
  return %v11#1, %v15 : tensor<?xi32>, tensor<i64>
}
