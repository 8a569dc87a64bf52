func.func @squares(%x: memref<6xi32> {llvm.noalias}, %scratch: memref<i32>) {
  affine.for %i = 0 to 6 {
    %v = affine.load %x[%i] : memref<6xi32>
    affine.store %v, %scratch[] : memref<i32>
    %again = affine.load %scratch[] : memref<i32>
    %square = arith.muli %again, %v : i32
    affine.store %square, %x[%i] : memref<6xi32>
  }
  return
}
