// Each op of linalg.

!m1 = memref<?xf32>
func.func @pointwise(%m1: !m1) {
  linalg.copy ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.exp ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.log ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.abs ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.ceil ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.floor ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.negf ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.reciprocal ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.round ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.sqrt ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.rsqrt ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.square ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.tanh ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.erf ins(%m1 : !m1) outs(%m1 : !m1)
  linalg.add ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.sub ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.mul ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.div ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.max ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.min ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.powf ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  return
}

// -----

!m0 = memref<f32>
!m1 = memref<?xf32>
!m2 = memref<?x?xf32>
!m3 = memref<?x?x?xf32>
!m4 = memref<?x?x?x?xf32>
!m5 = memref<?x?x?x?x?xf32>
func.func @products(%m0: !m0, %m1: !m1, %m2: !m2, %m3: !m3, %m4: !m4, %m5: !m5) {
  linalg.dot ins(%m1, %m1 : !m1, !m1) outs(%m0 : !m0)
  linalg.matvec ins(%m2, %m1 : !m2, !m1) outs(%m1 : !m1)
  linalg.vecmat ins(%m1, %m2 : !m1, !m2) outs(%m1 : !m1)
  linalg.matmul ins(%m2, %m2 : !m2, !m2) outs(%m2 : !m2)
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m2, %m2 : !m2, !m2) outs(%m2 : !m2)
  linalg.contract indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>] ins(%m1, %m1 : !m1, !m1) outs(%m0 : !m0)
  linalg.batch_matvec ins(%m3, %m2 : !m3, !m2) outs(%m2 : !m2)
  linalg.batch_vecmat ins(%m2, %m3 : !m2, !m3) outs(%m2 : !m2)
  linalg.batch_matmul ins(%m3, %m3 : !m3, !m3) outs(%m3 : !m3)
  linalg.batch_reduce_matmul ins(%m3, %m3 : !m3, !m3) outs(%m2 : !m2)
  linalg.mmt4d ins(%m4, %m4 : !m4, !m4) outs(%m4 : !m4)
  linalg.batch_mmt4d ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  return
}

// -----

!m1 = memref<?xf32>
!m2 = memref<?x?xf32>
!m3 = memref<?x?x?xf32>
!m4 = memref<?x?x?x?xf32>
!m5 = memref<?x?x?x?x?xf32>
!m6 = memref<?x?x?x?x?x?xf32>
func.func @convolutions(%m1: !m1, %m2: !m2, %m3: !m3, %m4: !m4, %m5: !m5, %m6: !m6) {
  linalg.conv_1d ins(%m1, %m1 : !m1, !m1) outs(%m1 : !m1)
  linalg.conv_2d ins(%m2, %m2 : !m2, !m2) outs(%m2 : !m2)
  linalg.conv_3d ins(%m3, %m3 : !m3, !m3) outs(%m3 : !m3)
  linalg.conv_1d_ncw_fcw ins(%m3, %m3 : !m3, !m3) outs(%m3 : !m3)
  linalg.conv_1d_nwc_wcf ins(%m3, %m3 : !m3, !m3) outs(%m3 : !m3)
  linalg.conv_2d_nchw_fchw ins(%m4, %m4 : !m4, !m4) outs(%m4 : !m4)
  linalg.conv_2d_nhwc_fhwc ins(%m4, %m4 : !m4, !m4) outs(%m4 : !m4)
  linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>} ins(%m4, %m4 : !m4, !m4) outs(%m4 : !m4)
  linalg.conv_2d_ngchw_fgchw ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  linalg.conv_2d_ngchw_gfchw ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  linalg.conv_2d_nhwgc_gfhwc ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  linalg.conv_3d_ncdhw_fcdhw ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  linalg.conv_3d_ndhwc_dhwcf ins(%m5, %m5 : !m5, !m5) outs(%m5 : !m5)
  linalg.depthwise_conv_1d_ncw_cw ins(%m3, %m2 : !m3, !m2) outs(%m3 : !m3)
  linalg.depthwise_conv_1d_nwc_wc ins(%m3, %m2 : !m3, !m2) outs(%m3 : !m3)
  linalg.depthwise_conv_1d_nwc_wcm ins(%m3, %m3 : !m3, !m3) outs(%m4 : !m4)
  linalg.depthwise_conv_2d_nchw_chw ins(%m4, %m3 : !m4, !m3) outs(%m4 : !m4)
  linalg.depthwise_conv_2d_nhwc_hwc ins(%m4, %m3 : !m4, !m3) outs(%m4 : !m4)
  linalg.depthwise_conv_2d_nhwc_hwcm ins(%m4, %m4 : !m4, !m4) outs(%m5 : !m5)
  linalg.depthwise_conv_3d_ncdhw_cdhw ins(%m5, %m4 : !m5, !m4) outs(%m5 : !m5)
  linalg.depthwise_conv_3d_ndhwc_dhwc ins(%m5, %m4 : !m5, !m4) outs(%m5 : !m5)
  linalg.depthwise_conv_3d_ndhwc_dhwcm ins(%m5, %m5 : !m5, !m5) outs(%m6 : !m6)
  return
}

// -----

!m1 = memref<?xf32>
!m2 = memref<?x?xf32>
!m3 = memref<?x?x?xf32>
!m4 = memref<?x?x?x?xf32>
!m5 = memref<?x?x?x?x?xf32>
func.func @poolings(%m1: !m1, %m2: !m2, %m3: !m3, %m4: !m4, %m5: !m5) {
  linalg.pooling_ncw_max ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_ncw_sum ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nwc_max ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nwc_min ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nwc_sum ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nchw_max ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_nchw_sum ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_nhwc_max ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_nhwc_min ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_nhwc_sum ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_ndhwc_max ins(%m5, %m3 : !m5, !m3) outs(%m5 : !m5)
  linalg.pooling_ndhwc_min ins(%m5, %m3 : !m5, !m3) outs(%m5 : !m5)
  linalg.pooling_ndhwc_sum ins(%m5, %m3 : !m5, !m3) outs(%m5 : !m5)
  return
}

// -----

!m1 = memref<?xi32>
!m2 = memref<?x?xi32>
!m3 = memref<?x?x?xi32>
!m4 = memref<?x?x?x?xi32>
!m5 = memref<?x?x?x?x?xi32>
func.func @integers(%m1: !m1, %m2: !m2, %m3: !m3, %m4: !m4, %m5: !m5, %z: i32) {
  linalg.div_unsigned ins(%m2, %m2 : !m2, !m2) outs(%m2 : !m2)
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%m2, %m2 : !m2, !m2) outs(%m2 : !m2)
  linalg.pooling_nwc_max_unsigned ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nwc_min_unsigned ins(%m3, %m1 : !m3, !m1) outs(%m3 : !m3)
  linalg.pooling_nhwc_max_unsigned ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.pooling_nhwc_min_unsigned ins(%m4, %m2 : !m4, !m2) outs(%m4 : !m4)
  linalg.quantized_matmul ins(%m2, %m2, %z, %z : !m2, !m2, i32, i32) outs(%m2 : !m2)
  linalg.quantized_batch_matmul ins(%m3, %m3, %z, %z : !m3, !m3, i32, i32) outs(%m3 : !m3)
  linalg.conv_2d_nchw_fchw_q ins(%m4, %m4, %z, %z : !m4, !m4, i32, i32) outs(%m4 : !m4)
  linalg.conv_2d_nhwc_fhwc_q ins(%m4, %m4, %z, %z : !m4, !m4, i32, i32) outs(%m4 : !m4)
  linalg.conv_2d_nhwc_hwcf_q ins(%m4, %m4, %z, %z : !m4, !m4, i32, i32) outs(%m4 : !m4)
  linalg.conv_2d_ngchw_gfchw_q ins(%m5, %m5, %z, %z : !m5, !m5, i32, i32) outs(%m5 : !m5)
  linalg.conv_2d_nhwgc_gfhwc_q ins(%m5, %m5, %z, %z : !m5, !m5, i32, i32) outs(%m5 : !m5)
  linalg.conv_3d_ndhwc_dhwcf_q ins(%m5, %m5, %z, %z : !m5, !m5, i32, i32) outs(%m5 : !m5)
  linalg.depthwise_conv_2d_nhwc_hwc_q ins(%m4, %m3, %z, %z : !m4, !m3, i32, i32) outs(%m4 : !m4)
  linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%m4, %m4, %z, %z : !m4, !m4, i32, i32) outs(%m5 : !m5)
  return
}

// -----

!row = tensor<4xf32>
!grid = tensor<4x4xf32>
func.func @bodies(%r: !row, %g: !grid, %x: f32) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], doc = "iota"} outs(%r : !row) attrs = {note} {
  ^point(%old: f32):
    %i = linalg.index 0 : index
    linalg.yield %old : f32
  } -> !row
  %1 = linalg.map { arith.addf {note} } ins(%r, %r : !row, !row) outs(%r : !row)
  %2 = linalg.reduce { arith.addf } ins(%g : !grid) outs(%r : !row) dimensions = [1]
  %3 = linalg.reduce ins(%g : !grid) outs(%r : !row) dimensions = [0] (%new: f32, %old: f32) {
    linalg.yield %new : f32
  }
  return
}

// -----

!row = tensor<4xf32>
!grid = tensor<4x4xf32>
func.func @others(%r: !row, %g: !grid, %x: f32, %c: tensor<4xi1>, %d: f64, %seed: i32, %p: tensor<2x3xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%r : !row) -> !row
  %1 = linalg.fill_rng_2d ins(%d, %d, %seed : f64, f64, i32) outs(%g : !grid) -> !grid
  %2 = linalg.select ins(%c, %r, %r : tensor<4xi1>, !row, !row) outs(%r : !row) -> !row
  %3 = linalg.transpose ins(%g : !grid) outs(%g : !grid) permutation = [1, 0]
  %4 = linalg.broadcast ins(%r : !row) outs(%g : !grid) dimensions = [0]
  %5 = linalg.softmax dimension(1) ins(%g : !grid) outs(%g : !grid) -> !grid
  %6 = linalg.pack %r padding_value(%x : f32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [3] into %p : !row -> tensor<2x3xf32>
  %7 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [3] into %r : tensor<2x3xf32> -> !row
  return
}

// -----

!filter = tensor<1x3x3x1xf32>
!spread = tensor<4x4x1x1xf32>
!image = tensor<1x4x4x1xf32>
!tiles = tensor<4x4x1x1x1x1xf32>
!output = tensor<1x2x2x1xf32>
func.func @winograd(%f: !filter, %s: !spread, %i: !image, %t: !tiles, %o: !output) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : !filter) outs(%s : !spread) -> !spread
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%i : !image) outs(%t : !tiles) -> !tiles
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%t : !tiles) outs(%o : !output) -> !output
  return
}
