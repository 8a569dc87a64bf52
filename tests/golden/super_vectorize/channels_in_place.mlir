func.func @other(%x: memref<8x2xi32>) {
  affine.for %i = 0 to 8 {
    %left = affine.load %x[%i, 0] : memref<8x2xi32>
    %twice = arith.addi %left, %left : i32
    affine.store %twice, %x[%i, 0] : memref<8x2xi32>
    %next = affine.load %x[%i, 1] : memref<8x2xi32>
    %square = arith.muli %next, %next : i32
    affine.store %square, %x[%i, 1] : memref<8x2xi32>
  }
  return
}

func.func @same(%x: memref<8x2xi32>) {
  affine.for %i = 0 to 8 {
    %left = affine.load %x[%i, 0] : memref<8x2xi32>
    %twice = arith.addi %left, %left : i32
    affine.store %twice, %x[%i, 0] : memref<8x2xi32>
    %next = affine.load %x[%i, 0] : memref<8x2xi32>
    %square = arith.muli %next, %next : i32
    affine.store %square, %x[%i, 1] : memref<8x2xi32>
  }
  return
}
