func.func @f(%a: memref<8x8xi32>, %n: index) -> i32 {
  %row, %column = affine.delinearize_index %n into (8, 8) : index, index
  %x = affine.load %a[symbol(%row), symbol(%column)] : memref<8x8xi32>
  return %x : i32
}
