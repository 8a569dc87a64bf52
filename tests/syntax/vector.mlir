// Each op of vector that MLIR has too.

!row = vector<4xf32>
!grid = vector<4x4xf32>
func.func @shapes(%r: !row, %g: !grid, %x: f32, %i: index) {
  %0 = vector.broadcast %x : f32 to vector<f32>
  %1 = vector.extract %g[%i, 1] : f32 from !grid
  %2 = vector.insert %r, %g[2] : !row into !grid
  %3 = vector.from_elements %x, %x : vector<2xf32>
  %lanes:4 = vector.to_elements %r : !row
  %4 = vector.shuffle %r, %r [7, -1, 0] : !row, !row
  %5 = vector.extract_strided_slice %g {offsets = [1], sizes = [2], strides = [1]} : !grid to vector<2x4xf32>
  %6 = vector.insert_strided_slice %r, %g {offsets = [1, 0], strides = [1]} : !row into !grid
  %7 = vector.shape_cast %g : !grid to vector<16xf32>
  %8 = vector.bitcast %r : !row to vector<8xi16>
  %9 = vector.transpose %g, [1, 0] : !grid to !grid
  %10 = vector.interleave %r, %r : !row -> vector<8xf32>
  %halves:2 = vector.deinterleave %r : !row -> vector<2xf32>
  return
}

// -----

!row = vector<4xf32>
!grid = vector<4x4xf32>
func.func @arithmetic(%r: !row, %g: !grid, %x: f32, %s: vector<[4]xf32>) {
  %0 = vector.fma %r, %r, %r : !row
  %1 = vector.reduction <maxnumf>, %r, %x fastmath<reassoc> : !row into f32
  %2 = vector.multi_reduction <mul>, %g, %r [0] : !grid to !row
  %3 = vector.outerproduct %r, %r, %g {kind = #vector.kind<minimumf>} : !row, !row
  %4 = vector.outerproduct %r, %x : !row, f32
  %5 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %r, %r, %x : !row, !row into f32
  %sums:2 = vector.scan <add>, %g, %r {inclusive = true, reduction_dim = 1} : !grid, !row
  %6 = vector.step : vector<[4]xindex>
  %7 = vector.vscale
  %8 = vector.scalable.extract %s[0] : !row from vector<[4]xf32>
  %9 = vector.scalable.insert %r, %s[0] : !row into vector<[4]xf32>
  vector.print %r : !row punctuation <comma>
  vector.print punctuation <open>
  vector.print str "done\n"
  return
}

// -----

!row = vector<4xf32>
!mask = vector<4xi1>
!data = memref<8x4xf32>
func.func @transfers(%m: !data, %t: tensor<?xf32>, %i: index, %x: f32) {
  %on = vector.create_mask %i : !mask
  %0 = vector.constant_mask [2] : !mask
  %r = vector.transfer_read %m[%i, %i], %x, %on {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : !data, !row
  %1 = vector.transfer_write %r, %t[%i] : !row, tensor<?xf32>
  %2 = vector.mask %on, %r { vector.transfer_read %t[%i], %x : tensor<?xf32>, !row } : !mask -> !row
  vector.mask %on { vector.transfer_write %r, %m[%i, %i] : !row, !data } : !mask
  %3 = vector.type_cast %m : !data to memref<vector<8x4xf32>>
  return
}

// -----

!row = vector<4xf32>
!mask = vector<4xi1>
!data = memref<8xf32>
func.func @accesses(%m: !data, %i: index, %on: !mask, %at: vector<4xi32>) {
  %r = vector.load %m[%i] {alignment = 16} : !data, !row
  vector.store %r, %m[%i] {nontemporal = true} : !data, !row
  %0 = vector.maskedload %m[%i], %on, %r : !data, !mask, !row into !row
  vector.maskedstore %m[%i], %on, %r : !data, !mask, !row
  %1 = vector.gather %m[%i] [%at], %on, %r : !data, vector<4xi32>, !mask, !row into !row
  vector.scatter %m[%i] [%at], %on, %r : !data, vector<4xi32>, !mask, !row
  %2 = vector.expandload %m[%i], %on, %r : !data, !mask, !row into !row
  vector.compressstore %m[%i], %on, %r : !data, !mask, !row
  return
}
