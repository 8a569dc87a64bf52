func.func @g(%arg0: memref<4xf32>, %arg1: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant 0.0 : f32
  %0 = arith.andi %arg1, %c1 : index
  %1 = scf.for %arg2 = %0 to %c1 step %c1 iter_args(%arg3 = %arg0) -> (memref<4xf32>) {
    %3 = memref.alloc() : memref<4xf32>
    memref.dealloc %arg3 : memref<4xf32>
    scf.yield %3 : memref<4xf32>
  }
  %2 = scf.for %arg2 = %c0 to %0 step %c1 iter_args(%arg3 = %cst) -> (f32) {
    %3 = memref.load %arg0[%c0] : memref<4xf32>
    %4 = arith.addf %arg3, %3 : f32
    scf.yield %4 : f32
  }
  return %2 : f32
}
func.func @f(%arg0: f32, %arg1: index) -> f32 {
  %c0 = arith.constant 0 : index
  %0 = memref.alloc() : memref<4xf32>
  memref.store %arg0, %0[%c0] : memref<4xf32>
  %1 = call @g(%0, %arg1) : (memref<4xf32>, index) -> f32
  return %1 : f32
}
