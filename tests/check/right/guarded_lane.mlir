func.func @f(%arg0: memref<4xf32>, %arg1: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = arith.muli %arg1, %c4 : index
  %cst = arith.constant 0.0 : f32
  %1 = vector.load %arg0[%c0] : memref<4xf32>, vector<4xf32>
  %2 = arith.cmpi ult, %0, %c4 : index
  %3 = scf.if %2 -> (f32) {
    %4 = vector.extract %1[%0] : f32 from vector<4xf32>
    scf.yield %4 : f32
  } else {
    scf.yield %cst : f32
  }
  return %3 : f32
}
