func.func @f(%x: tensor<?x8xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<?x8xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  return %sum : tensor<?xf32>
}
