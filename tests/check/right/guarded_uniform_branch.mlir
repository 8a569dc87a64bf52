// The inner condition has a value only where some lane takes the outer branch.
module {
  func.func @f(%arg0: memref<13xi32>, %arg1: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c13 = arith.constant 13 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c32_i32 = arith.constant 32 : i32
    %0 = arith.cmpi eq, %arg1, %c0_i32 : i32
    scf.for %arg2 = %c0 to %c13 step %c1 {
      %1 = memref.load %arg0[%arg2] : memref<13xi32>
      %2 = arith.cmpi sgt, %1, %c0_i32 : i32
      %3 = arith.andi %2, %0 : i1
      scf.if %3 {
        %4 = arith.muli %arg1, %c32_i32 : i32
        %5 = arith.shli %c1_i32, %4 : i32
        %6 = arith.cmpi sgt, %5, %c32_i32 : i32
        scf.if %6 {
          memref.store %5, %arg0[%arg2] : memref<13xi32>
        }
      }
    }
    return
  }
}
