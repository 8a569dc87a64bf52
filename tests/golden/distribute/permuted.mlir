func.func @f(%i: index, %j: index, %a: memref<32x64x4xf32>, %b: memref<32x4x64xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0, %c0, %c0], %pad {permutation_map = affine_map<(d0, d1, d2) -> (d1, d2, d0)>} : memref<32x64x4xf32>, vector<64x4x32xf32>
  %y = arith.negf %x : vector<64x4x32xf32>
  vector.transfer_write %y, %b[%c0, %c0, %c0] {permutation_map = affine_map<(d0, d1, d2) -> (d2, d1, d0)>} : vector<64x4x32xf32>, memref<32x4x64xf32>
  return
}
