// Neither width divides the other.
func.func @f(%o: memref<2xi24>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<[1, 2, 3]> : vector<3xi16>
  %v = vector.bitcast %k : vector<3xi16> to vector<2xi24>
  vector.store %v, %o[%c0] : memref<2xi24>, vector<2xi24>
  return
}
