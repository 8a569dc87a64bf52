func.func @first(%t: tensor<4xi32>, %x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %x) -> i32 {
    %a = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
    %b = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
    memref.store %sum, %a[%c0] : memref<4xi32>
    %old = memref.load %b[%c0] : memref<4xi32>
    memref.store %sum, %b[%c0] : memref<4xi32>
    %next = arith.addi %sum, %old : i32
    scf.yield %next : i32
  }
  return %total : i32
}
