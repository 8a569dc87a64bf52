func.func @storage(%x: tensor<3xi32>, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %outside = tensor.empty() : tensor<3xi32>
  %total = scf.for %i = %c1 to %c4 step %c1 iter_args(%sum = %v) -> i32 {
    %padded = tensor.pad %x low[%i] high[1] {
    ^bb0(%j: index):
      tensor.yield %v : i32
    } : tensor<3xi32> to tensor<?xi32>
    %a = tensor.extract %padded[%c1] : tensor<?xi32>
    %rows = memref.alloca(%i, %i) : memref<?x?xi32>
    %cell = memref.alloc() : memref<i32>
    linalg.fill ins(%a : i32) outs(%rows : memref<?x?xi32>)
    %b = memref.load %rows[%c0, %c0] : memref<?x?xi32>
    memref.store %b, %cell[] : memref<i32>
    %c = memref.load %cell[] : memref<i32>
    memref.dealloc %cell : memref<i32>
    %spread = linalg.fill ins(%c : i32) outs(%outside : tensor<3xi32>) -> tensor<3xi32>
    %d = tensor.extract %spread[%c0] : tensor<3xi32>
    %next = arith.addi %sum, %d : i32
    scf.yield %next : i32
  }
  return %total : i32
}
