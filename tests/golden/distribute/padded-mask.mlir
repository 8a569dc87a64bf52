func.func @pick(%tests: memref<6xi32>, %from: memref<6xi32>, %to: memref<6xi32> {llvm.noalias}, %else: vector<6xi32>) {
  %c0 = arith.constant 0 : index
  %any = ub.poison : i32
  %t = vector.transfer_read %tests[%c0], %any {in_bounds = [true]} : memref<6xi32>, vector<6xi32>
  %on = arith.cmpi slt, %t, %else : vector<6xi32>
  %v = vector.mask %on, %else {
    vector.transfer_read %from[%c0], %any {in_bounds = [true]} : memref<6xi32>, vector<6xi32>
  } : vector<6xi1> -> vector<6xi32>
  vector.transfer_write %v, %to[%c0] {in_bounds = [true]} : vector<6xi32>, memref<6xi32>
  return
}
