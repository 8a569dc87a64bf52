// The cast that widening reuses stands for another narrow value too.
func.func @f(%b: i8, %a: memref<300xi32>) {
  %n32 = arith.extui %b : i8 to i32
  %n = arith.index_cast %n32 : i32 to index
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %ok = arith.cmpi slt, %n, %c8 : index
  %ok2 = arith.cmpi sge, %n, %c0 : index
  %both = arith.andi %ok, %ok2 : i1
  scf.if %both {
    %m = arith.index_cast %n : index to i32
    %s = arith.addi %m, %n32 overflow<nsw> : i32
    %l = arith.index_cast %s : i32 to index
    memref.store %s, %a[%l] : memref<300xi32>
  }
  return
}
