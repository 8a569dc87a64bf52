func.func private @fill(%x: memref<8xindex>, %n: index) {
  affine.for %j = 0 to %n {
    affine.store %n, %x[%j] : memref<8xindex>
  }
  return
}

func.func @stairs(%x: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    func.call @fill(%x, %i) : (memref<8xindex>, index) -> ()
  }
  return
}
