func.func @shift(%x: memref<5xi32>, %v: i32) {
  affine.for %i = 0 to 4 {
    affine.store %v, %x[%i] : memref<5xi32>
  }
  affine.for %i = 0 to 4 {
    %next = affine.load %x[%i + 1] : memref<5xi32>
    affine.store %next, %x[%i] : memref<5xi32>
  }
  affine.for %i = 0 to 3 {
  }
  return
}
