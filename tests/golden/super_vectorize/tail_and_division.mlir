func.func @divide(%x: memref<12xi32>) {
  %one = arith.constant 1 : i32
  %big = arith.constant 1000 : i32
  affine.for %i = 1 to 7 {
    %v = affine.load %x[%i] : memref<12xi32>
    %odd = arith.ori %v, %one : i32
    %q = arith.divsi %big, %odd : i32
    affine.store %q, %x[%i] : memref<12xi32>
  }
  return
}
