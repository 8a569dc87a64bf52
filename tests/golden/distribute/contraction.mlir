#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
func.func @f(%i: index, %j: index, %a: memref<64x4xf32>, %b: memref<64x4xf32>, %c: memref<64x64xf32> {llvm.noalias}, %d: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0, %c0], %pad : memref<64x4xf32>, vector<64x4xf32>
  %y = vector.transfer_read %b[%c0, %c0], %pad : memref<64x4xf32>, vector<64x4xf32>
  %z = vector.transfer_read %c[%c0, %c0], %pad : memref<64x64xf32>, vector<64x64xf32>
  %w = vector.transfer_read %d[%c0, %c0], %pad : memref<64x64xf32>, vector<64x64xf32>
  %p = vector.contract #product %x, %y, %z : vector<64x4xf32>, vector<64x4xf32> into vector<64x64xf32>
  %sum = arith.addf %p, %w : vector<64x64xf32>
  vector.transfer_write %sum, %c[%c0, %c0] : vector<64x64xf32>, memref<64x64xf32>
  return
}
