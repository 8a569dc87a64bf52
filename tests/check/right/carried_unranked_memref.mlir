// Each trip needs a descriptor of its own.
module {
  func.func @f(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %0 = memref.cast %arg0 : memref<8xf32> to memref<*xf32>
    %1 = scf.for %arg2 = %c0 to %c8 step %c1 iter_args(%arg3 = %0) -> (memref<*xf32>) {
      %2 = memref.subview %arg0[%arg2] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: ?>>
      %3 = memref.cast %2 : memref<1xf32, strided<[1], offset: ?>> to memref<*xf32>
      %4 = memref.cast %arg3 : memref<*xf32> to memref<?xf32, strided<[1], offset: ?>>
      %5 = memref.load %4[%c0] : memref<?xf32, strided<[1], offset: ?>>
      memref.store %5, %arg1[%arg2] : memref<8xf32>
      scf.yield %3 : memref<*xf32>
    }
    return
  }
}
