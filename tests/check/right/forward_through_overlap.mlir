func.func @f(%arg0: memref<8xf32>, %arg1: vector<2x4xf32>, %arg2: f32) -> vector<2x4xf32> {
  %c0 = arith.constant 0 : index
  %0 = memref.reinterpret_cast %arg0 to offset : [0], sizes : [2, 4], strides : [2, 1] : memref<8xf32> to memref<2x4xf32, strided<[2, 1]>>
  vector.transfer_write %arg1, %0[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xf32>, memref<2x4xf32, strided<[2, 1]>>
  %1 = vector.transfer_read %0[%c0, %c0], %arg2 {in_bounds = [true, true]} : memref<2x4xf32, strided<[2, 1]>>, vector<2x4xf32>
  return %1 : vector<2x4xf32>
}
