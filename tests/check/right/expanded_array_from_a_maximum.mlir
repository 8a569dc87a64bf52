// The steps fall where the larger of two starts puts them.
func.func @f(%lo: index) -> i32 {
  %t = memref.alloc() : memref<1xi32>
  %z = arith.constant 0 : i32
  affine.store %z, %t[0] : memref<1xi32>
  affine.for %i = max affine_map<()[s] -> (0, s)>()[%lo] to 5 step 2 {
    %v = arith.index_cast %i : index to i32
    affine.store %v, %t[0] : memref<1xi32>
  }
  %r = affine.load %t[0] : memref<1xi32>
  return %r : i32
}
