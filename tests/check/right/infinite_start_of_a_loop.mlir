func.func @f(%arg0: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant 0x7F800000 : f32
  %0 = memref.dim %arg0, %c0 : memref<?xf32>
  %1 = scf.for %arg1 = %c0 to %0 step %c1 iter_args(%arg2 = %cst) -> (f32) {
    %2 = memref.load %arg0[%arg1] : memref<?xf32>
    %3 = vector.broadcast %2 : f32 to vector<8xf32>
    %4 = vector.reduction<add>, %3, %arg2 fastmath<reassoc, ninf> : vector<8xf32> into f32
    scf.yield %4 : f32
  }
  return %1 : f32
}
