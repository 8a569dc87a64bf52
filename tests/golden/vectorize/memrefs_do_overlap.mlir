#id = affine_map<(i) -> (i)>
func.func private @f(%x: memref<5xi32, strided<[1], offset: ?>>, %o: memref<5xi32, strided<[1], offset: ?>>) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : memref<5xi32, strided<[1], offset: ?>>) outs(%o : memref<5xi32, strided<[1], offset: ?>>) {
  ^bb0(%e: i32, %old: i32):
    %v = arith.addi %e, %old : i32
    linalg.yield %v : i32
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : vector<6xi32>
  %all = memref.alloca() : memref<6xi32>
  vector.store %ones, %all[%c0] : memref<6xi32>, vector<6xi32>
  %x = memref.subview %all[%c0] [5] [1] : memref<6xi32> to memref<5xi32, strided<[1], offset: ?>>
  %o = memref.subview %all[%c1] [5] [1] : memref<6xi32> to memref<5xi32, strided<[1], offset: ?>>
  call @f(%x, %o) : (memref<5xi32, strided<[1], offset: ?>>, memref<5xi32, strided<[1], offset: ?>>) -> ()
  %r = vector.load %all[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %r : vector<6xi32>
  return
}
