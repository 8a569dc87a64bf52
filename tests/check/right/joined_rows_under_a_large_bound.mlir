// Rows that follow each other are stored as one, which multiplies the bound of the mask.
func.func @f(%a: memref<4x2xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c62 = arith.constant 62 : index
  %large = arith.shli %n, %c62 : index
  %v = arith.constant dense<7> : vector<4x2xi32>
  %m = vector.create_mask %large, %c2 : vector<4x2xi1>
  vector.transfer_write %v, %a[%c0, %c0], %m {in_bounds = [true, true]} : vector<4x2xi32>, memref<4x2xi32>
  return
}
