#map = affine_map<()[s0] -> (s0, 1)>
module {
  func.func @f(%arg0: f32, %arg1: i8) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c9 = arith.constant 9 : index
    %0 = arith.index_castui %arg1 : i8 to index
    %1 = arith.cmpi ult, %0, %c9 : index
    %c1000000000000000 = arith.constant 1000000000000000 : index
    %2 = arith.select %1, %0, %c1000000000000000 : index
    %3 = affine.max #map()[%2]
    %4 = arith.select %1, %c1, %c0 : index
    %5 = scf.for %arg2 = %c0 to %4 step %c1 iter_args(%arg3 = %arg0) -> (f32) {
      %6 = tensor.empty(%3) : tensor<?xf32>
      %7 = linalg.fill ins(%arg3 : f32) outs(%6 : tensor<?xf32>) -> tensor<?xf32>
      %8 = tensor.extract %7[%c0] : tensor<?xf32>
      scf.yield %8 : f32
    }
    return %5 : f32
  }
}
