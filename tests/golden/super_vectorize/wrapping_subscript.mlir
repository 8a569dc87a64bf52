func.func @row(%x: memref<64xi32>, %row: i32, %out: memref<7xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %last = arith.constant 12 : i32
  %start = arith.muli %row, %row : i32
  %end = arith.addi %start, %last : i32
  scf.for %j = %c0 to %c7 step %c1 {
    %column = arith.index_cast %j : index to i32
    %flat = arith.subi %end, %column : i32
    %at = arith.index_cast %flat : i32 to index
    %found = memref.load %x[%at] : memref<64xi32>
    memref.store %found, %out[%j] : memref<7xi32>
  }
  return
}

func.func @count(%out: memref<7xindex>, %start: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  scf.for %j = %c0 to %c7 step %c1 {
    %column = arith.index_cast %j : index to i32
    %flat = arith.addi %start, %column : i32
    %wide = arith.index_cast %flat : i32 to index
    memref.store %wide, %out[%j] : memref<7xindex>
  }
  return
}
