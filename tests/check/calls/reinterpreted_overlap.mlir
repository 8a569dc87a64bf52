// A reinterpreted view may reach outside its source.
// CALL: 9xf32
module {
  func.func private @g(%arg0: memref<9xf32>, %arg1: memref<7xf32, strided<[1], offset: 2>>) {
    %0:4 = memref.extract_strided_metadata %arg0 : memref<9xf32> -> memref<f32>, index, index, index
    affine.for %arg2 = 0 to 7 {
      %1 = memref.reinterpret_cast %0#0 to offset : [1], sizes : [8], strides : [1] : memref<f32> to memref<8xf32, strided<[1], offset: 1>>
      %2 = affine.load %1[%arg2] : memref<8xf32, strided<[1], offset: 1>>
      affine.store %2, %arg1[%arg2] : memref<7xf32, strided<[1], offset: 2>>
    }
    return
  }
  func.func @f(%arg0: memref<9xf32>) {
    %0 = memref.subview %arg0[2] [7] [1] : memref<9xf32> to memref<7xf32, strided<[1], offset: 2>>
    call @g(%arg0, %0) : (memref<9xf32>, memref<7xf32, strided<[1], offset: 2>>) -> ()
    return
  }
}
