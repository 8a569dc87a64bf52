#set = affine_set<()[s0] : (100 floordiv s0 - 30 >= 0)>
module {
  func.func @f(%arg0: memref<16xi32>, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg2 = 0 to 16 {
      %0 = arith.cmpi slt, %arg2, %arg1 : index
      scf.if %0 {
        affine.if #set()[%arg1] {
          affine.store %c0_i32, %arg0[%arg2] : memref<16xi32>
        }
      }
    }
    return
  }
}
