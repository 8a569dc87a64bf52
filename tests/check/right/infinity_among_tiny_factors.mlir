// In some order the finite factors underflow to zero before they meet an infinite one.
func.func @f(%a0: memref<4x1xf16> {llvm.noalias}, %a1: memref<f16> {llvm.noalias}, %a2: memref<3xf16> {llvm.noalias}) {
  %v1 = arith.constant 0 : index
  %v2 = vector.load %a0[%v1,%v1] : memref<4x1xf16>, vector<4x1xf16>
  %v3 = vector.broadcast %v2 : vector<4x1xf16> to vector<3x4x8xf16>
  %v4 = vector.transpose %v3, [0, 1, 2] : vector<3x4x8xf16> to vector<3x4x8xf16>
  %v5 = arith.constant 0 : index
  %v6 = vector.load %a1[] : memref<f16>, vector<f16>
  %v7 = vector.broadcast %v6 : vector<f16> to vector<3xf16>
  %v8 = vector.multi_reduction <mul>, %v4, %v7 [1, 2] : vector<3x4x8xf16> to vector<3xf16>
  %v9 = arith.constant 0 : index
  vector.store %v8, %a2[%v9] : memref<3xf16>, vector<3xf16>
  return
}
