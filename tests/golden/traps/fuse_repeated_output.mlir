func.func @f(%x: f32, %out: memref<8xf32> {llvm.noalias}, %same: memref<8xf32, strided<[0]>>) {
  linalg.fill ins(%x : f32) outs(%same : memref<8xf32, strided<[0]>>)
  linalg.copy ins(%same : memref<8xf32, strided<[0]>>) outs(%out : memref<8xf32>)
  return
}
