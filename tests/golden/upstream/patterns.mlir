func.func @tensors(%x: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %zero = arith.constant 0 : i32
  %small = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %wide = tensor.pad %small low[1, 0] high[0, 1] {
  ^border(%i: index, %j: index):
    tensor.yield %zero : i32
  } : tensor<1x2xi32> to tensor<2x3xi32>
  %both = tensor.concat dim(0) %x, %wide : (tensor<?x3xi32>, tensor<2x3xi32>) -> tensor<?x3xi32>
  return %both : tensor<?x3xi32>
}

func.func @vectors(%x: memref<?x?xi32>, %out: memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 7 : i32
  %v = vector.transfer_read %x[%c0, %c0], %pad : memref<?x?xi32>, vector<2x3xi32>
  %scratch = memref.alloc() : memref<2x3xi32>
  vector.transfer_write %v, %scratch[%c0, %c0] {in_bounds = [true, true]} : vector<2x3xi32>, memref<2x3xi32>
  %again = vector.transfer_read %scratch[%c0, %c0], %pad {in_bounds = [true, true]} : memref<2x3xi32>, vector<2x3xi32>
  memref.dealloc %scratch : memref<2x3xi32>
  %turned = vector.transpose %again, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %twice = vector.interleave %turned, %turned : vector<3x2xi32> -> vector<3x4xi32>
  vector.transfer_write %twice, %out[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi32>, memref<3x4xi32>
  return
}
