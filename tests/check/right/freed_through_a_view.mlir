func.func @f(%arg0: i1, %arg1: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %0 = memref.alloc() : memref<4xf32>
  memref.store %arg1, %0[%c0] : memref<4xf32>
  %1 = memref.cast %0 : memref<4xf32> to memref<?xf32>
  scf.if %arg0 {
  } else {
    memref.dealloc %1 : memref<?xf32>
  }
  %2 = scf.if %arg0 -> (f32) {
    %3 = memref.load %0[%c0] : memref<4xf32>
    scf.yield %3 : f32
  } else {
    scf.yield %arg1 : f32
  }
  scf.if %arg0 {
    memref.dealloc %0 : memref<4xf32>
  }
  return %2 : f32
}
