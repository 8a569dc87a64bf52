func.func @parts(%x: memref<4xi32>, %mask: vector<4xi1>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  vector.mask %mask { vector.transfer_write %v, %x[%c0] : vector<4xi32>, memref<4xi32> } : vector<4xi1>
  %stack = memref.alloca() : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%stack : memref<4xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %new = arith.index_cast %i : index to i32
    linalg.yield %new : i32
  }
  linalg.add ins(%x, %stack : memref<4xi32>, memref<4xi32>) outs(%x : memref<4xi32>)
  affine.for %i = 0 to 3 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %e = affine.load %x[%next] : memref<4xi32>
    affine.store %e, %x[%i] : memref<4xi32>
  }
  return
}
