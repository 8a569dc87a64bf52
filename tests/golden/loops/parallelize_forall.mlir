func.func @spread(%part: tensor<4xf32>, %out: tensor<16xf32>) -> tensor<16xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%all = %out) -> tensor<16xf32> {
    %at = affine.apply affine_map<(i) -> (4 * i)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %all[%at] [4] [1] : tensor<4xf32> into tensor<16xf32>
    }
  }
  return %r : tensor<16xf32>
}
