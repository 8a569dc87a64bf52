func.func @f(%arg0: f32, %arg1: f32, %arg2: index, %arg3: i1) -> (f32, f32) {
  %false = arith.constant false
  %0 = memref.alloc() : memref<8192xf32>
  linalg.fill ins(%arg0 : f32) outs(%0 : memref<8192xf32>)
  scf.if %arg3 {
    memref.dealloc %0 : memref<8192xf32>
    cf.assert %false, "bad input"
  }
  %1 = memref.alloc() : memref<8192xf32>
  linalg.fill ins(%arg1 : f32) outs(%1 : memref<8192xf32>)
  %2 = memref.load %0[%arg2] : memref<8192xf32>
  %3 = memref.load %1[%arg2] : memref<8192xf32>
  memref.dealloc %1 : memref<8192xf32>
  memref.dealloc %0 : memref<8192xf32>
  return %2, %3 : f32, f32
}
