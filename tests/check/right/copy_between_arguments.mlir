func.func @f(%from: memref<40xf32>, %to: memref<40xf32>) {
  memref.copy %from, %to : memref<40xf32> to memref<40xf32>
  return
}
