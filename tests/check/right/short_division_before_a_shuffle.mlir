// The four bytes are padded to a register before they are divided.
func.func @f(%a: memref<4xi8>, %b: memref<8xi8>) {
  %c0 = arith.constant 0 : index
  %three = arith.constant dense<3> : vector<4xi8>
  %x = vector.load %a[%c0] : memref<4xi8>, vector<4xi8>
  %y = vector.load %b[%c0] : memref<8xi8>, vector<8xi8>
  %third = arith.divui %x, %three : vector<4xi8>
  %twice = vector.shuffle %third, %third [0, 0, 1, 1, 2, 2, 3, 3] : vector<4xi8>, vector<4xi8>
  %product = arith.muli %y, %twice : vector<8xi8>
  vector.store %product, %b[%c0] : memref<8xi8>, vector<8xi8>
  return
}
