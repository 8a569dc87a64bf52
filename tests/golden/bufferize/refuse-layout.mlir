func.func @f(%t: tensor<4xf32>) -> memref<4xf32, strided<[2]>> {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[2]>>
  return %m : memref<4xf32, strided<[2]>>
}
