// With AVX-512, the mask goes to an integer register and is then narrowed in place.
func.func @f(%a: memref<8xi32>, %b: memref<8xf32>, %c: memref<8xf32>, %o: memref<i32>) {
  %c0 = arith.constant 0 : index
  %z = arith.constant dense<0> : vector<8xi32>
  %x = vector.load %a[%c0] : memref<8xi32>, vector<8xi32>
  %v = vector.load %b[%c0] : memref<8xf32>, vector<8xf32>
  %w = vector.load %c[%c0] : memref<8xf32>, vector<8xf32>
  %y = arith.constant dense<5> : vector<8xi32>
  %d = arith.subi %x, %y : vector<8xi32>
  %m = arith.cmpi slt, %d, %z : vector<8xi32>
  %e = vector.bitcast %m : vector<8xi1> to vector<1xi8>
  %bits = vector.extract %e[0] : i8 from vector<1xi8>
  %r = arith.extui %bits : i8 to i32
  %q = arith.cmpf olt, %v, %w : vector<8xf32>
  %n = arith.andi %m, %q : vector<8xi1>
  %s = arith.select %n, %v, %w : vector<8xi1>, vector<8xf32>
  vector.store %s, %c[%c0] : memref<8xf32>, vector<8xf32>
  %r2 = arith.muli %r, %r : i32
  memref.store %r2, %o[] : memref<i32>
  return
}
