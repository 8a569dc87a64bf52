// The step is positive only where some lane takes the branch.
module {
  func.func @f(%arg0: memref<13xi32>, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c13 = arith.constant 13 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = arith.cmpi sgt, %arg1, %c0 : index
    scf.for %arg2 = %c0 to %c13 step %c1 {
      %1 = memref.load %arg0[%arg2] : memref<13xi32>
      %2 = arith.cmpi sgt, %1, %c0_i32 : i32
      %3 = arith.andi %2, %0 : i1
      scf.if %3 {
        %4 = scf.for %arg3 = %c0 to %c13 step %arg1 iter_args(%arg4 = %1) -> (i32) {
          %5 = arith.muli %arg4, %1 : i32
          scf.yield %5 : i32
        }
        memref.store %4, %arg0[%arg2] : memref<13xi32>
      }
    }
    return
  }
}
