// The first match of each key in an unsorted list, or its length.
func.func @kernel(%arg_ids: memref<900xi16> {llvm.noalias}, %arg_keys: memref<200xi16> {llvm.noalias}, %arg_o: memref<200xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 200 : index
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 0 : i32
  %c4 = arith.constant 900 : i32
  %c5 = arith.constant 0 : i1
  %c6 = arith.constant 1 : i32
  scf.for %v1 = %c0 to %c1 step %c2 {
    %v2 = memref.load %arg_keys[%v1] : memref<200xi16>
    %v5 = scf.while (%v3 = %c3) : (i32) -> (i32) {
      %v6 = arith.cmpi slt, %v3, %c4 : i32
      %v7 = scf.if %v6 -> (i1) {
        %v8 = arith.index_cast %v3 : i32 to index
        %v9 = memref.load %arg_ids[%v8] : memref<900xi16>
        %v10 = arith.cmpi ne, %v9, %v2 : i16
        scf.yield %v10 : i1
      } else {
        scf.yield %c5 : i1
      }
      scf.condition(%v7) %v3 : i32
    } do {
    ^bb0(%v4: i32):
      %v11 = arith.addi %v4, %c6 : i32
      scf.yield %v11 : i32
    }
    memref.store %v5, %arg_o[%v1] : memref<200xi32>
  }
  return
}
