func.func @forwards(%x: memref<40xi32>, %delay: i32) {
  affine.for %i = 10 to 29 {
    %place = affine.apply affine_map<(i) -> (i)>(%i)
    %now = arith.index_cast %place : index to i32
    %then = arith.subi %now, %delay overflow<nsw> : i32
    %at = arith.index_cast %then : i32 to index
    %heard = memref.load %x[%at] : memref<40xi32>
    %louder = arith.addi %heard, %now : i32
    memref.store %louder, %x[%place] : memref<40xi32>
  }
  return
}

func.func @backwards(%x: memref<40xi32>, %delay: i32) {
  affine.for %i = 10 to 29 {
    %place = affine.apply affine_map<(i) -> (38 - i)>(%i)
    %now = arith.index_cast %place : index to i32
    %then = arith.subi %now, %delay overflow<nsw> : i32
    %at = arith.index_cast %then : i32 to index
    %heard = memref.load %x[%at] : memref<40xi32>
    %louder = arith.addi %heard, %now : i32
    memref.store %louder, %x[%place] : memref<40xi32>
  }
  return
}
