func.func @f(%m: memref<4xf32>) -> index {
  %r = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %r : index
}
