// The remainder is within the buffer only if that has elements.
func.func @f(%i: index, %a: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %z = arith.constant 7 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  %ok = arith.cmpi sgt, %n, %c0 : index
  %r = scf.if %ok -> i32 {
    %k = affine.apply affine_map<()[i, n] -> (i mod n)>()[%i, %n]
    %x = memref.load %a[%k] : memref<?xi32>
    scf.yield %x : i32
  } else { scf.yield %z : i32 }
  return %r : i32
}
