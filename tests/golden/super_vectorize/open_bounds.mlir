func.func @sum_and_product(%x: memref<16xi32>, %skipped: memref<?xi8>, %kept: memref<?xi8>) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %from = memref.dim %skipped, %c0 : memref<?xi8>
  %to = memref.dim %kept, %c0 : memref<?xi8>
  %thousand = arith.constant 1000 : i32
  %two = arith.constant 2 : i32
  %r:2 = affine.for %i = %from to min affine_map<()[n] -> (n, 16)>()[%to]
      iter_args(%sum = %thousand, %product = %two) -> (i32, i32) {
    %v = affine.load %x[%i] : memref<16xi32>
    %s = arith.addi %sum, %v : i32
    %p = arith.muli %v, %product : i32
    affine.yield %s, %p : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
