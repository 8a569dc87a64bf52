// Reshapes of scalable vectors that move other lanes for each length.

memref.global "private" @numbers : memref<8xf32> = dense<[1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %numbers = memref.get_global @numbers : memref<8xf32>
  %x = vector.load %numbers[%c0] : memref<8xf32>, vector<[1]xf32>
  %rows = vector.broadcast %x : vector<[1]xf32> to vector<2x[1]xf32>
  %pairs = vector.shape_cast %rows : vector<2x[1]xf32> to vector<[1]x2xf32>
  %columns = vector.transpose %pairs, [1, 0] : vector<[1]x2xf32> to vector<2x[1]xf32>
  %even = vector.extract %columns[0] : vector<[1]xf32> from vector<2x[1]xf32>
  vector.print %even : vector<[1]xf32>
  %pair = arith.constant dense<[1, 2]> : vector<2xi32>
  %repeated = vector.broadcast %pair : vector<2xi32> to vector<[2]x2xi32>
  %flat = vector.shape_cast %repeated : vector<[2]x2xi32> to vector<[4]xi32>
  vector.print %flat : vector<[4]xi32>
  return
}
