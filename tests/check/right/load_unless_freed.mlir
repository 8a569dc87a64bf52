// The load must not run once the buffer is freed.
func.func @f(%c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %z = arith.constant 7 : i32
  %t = memref.alloc() : memref<4xi32>
  memref.store %z, %t[%c0] : memref<4xi32>
  scf.if %c { memref.dealloc %t : memref<4xi32> }
  %r = scf.if %c -> i32 { scf.yield %z : i32 } else {
    %x = memref.load %t[%c0] : memref<4xi32>
    scf.yield %x : i32
  }
  return %r : i32
}
