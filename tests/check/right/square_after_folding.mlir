func.func @kernel(%x: memref<?x?xf64> {llvm.noalias}, %sums: memref<?xf64>) {
  linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>, affine_map<(j, i) -> (j)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : memref<?x?xf64>) outs(%sums : memref<?xf64>) {
  ^bb0(%element: f64, %sum: f64):
    %most = arith.maximumf %element, %element : f64
    %is_less = arith.cmpf olt, %most, %most : f64
    %same = arith.select %is_less, %most, %element : f64
    %square = arith.mulf %same, %same : f64
    %next = arith.addf %sum, %square : f64
    linalg.yield %next : f64
  }
  return
}
