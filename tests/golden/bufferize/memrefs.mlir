func.func @snapshot(%m: memref<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  memref.store %x, %m[%c0] : memref<4xi32>
  %old = tensor.extract %t[%c0] : tensor<4xi32>
  return %old : i32
}

func.func @into_memref(%x: tensor<4xi32>, %m: memref<4xi32>) {
  %twice = arith.addi %x, %x : tensor<4xi32>
  bufferization.materialize_in_destination %twice in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}

func.func @lent(%t: tensor<4xi32>, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  memref.store %x, %m[%c0] : memref<4xi32>
  %new = memref.load %m[%c0] : memref<4xi32>
  %old = tensor.extract %t[%c0] : tensor<4xi32>
  return %new, %old : i32, i32
}

// Both memrefs are writable, but only the one that gets the result may change.
func.func @writable(%x: memref<4xf32>, %y: memref<4xf32>) {
  %a = bufferization.to_tensor %x restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_tensor %y restrict writable : memref<4xf32> to tensor<4xf32>
  %squares = linalg.square ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.negf ins(%squares : tensor<4xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %r in writable %y : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
