func.func @count_and_clear(%x: memref<10xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = affine.for %i = 0 to 10 iter_args(%acc = %zero) -> i32 {
    %v = affine.load %x[%i] : memref<10xi32>
    %negative = arith.cmpi slt, %v, %zero : i32
    %next = scf.if %negative -> i32 {
      affine.store %zero, %x[%i] : memref<10xi32>
      %more = arith.addi %acc, %one : i32
      scf.yield %more : i32
    } else {
      scf.yield %acc : i32
    }
    affine.yield %next : i32
  }
  return %count : i32
}
