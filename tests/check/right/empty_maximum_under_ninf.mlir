// With no trips, no op rules out the infinity.
module {
  func.func @f(%arg0: memref<13xf32>, %arg1: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0xFF800000 : f32
    %0 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %cst) -> (f32) {
      %1 = memref.load %arg0[%arg2] : memref<13xf32>
      %2 = arith.maximumf %arg3, %1 fastmath<ninf> : f32
      scf.yield %2 : f32
    }
    return %0 : f32
  }
}
