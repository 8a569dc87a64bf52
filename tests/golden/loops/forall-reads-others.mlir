func.func @add_first(%t: tensor<4x2xi32>) -> tensor<4x2xi32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4x2xi32> {
    %own = tensor.extract_slice %out[%i, 0] [1, 2] [1, 1] : tensor<4x2xi32> to tensor<2xi32>
    %first = tensor.extract_slice %out[0, 0] [1, 2] [1, 1] : tensor<4x2xi32> to tensor<2xi32>
    %sum = linalg.add ins(%own, %first : tensor<2xi32>, tensor<2xi32>) outs(%own : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %out[%i, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<4x2xi32>
    }
  }
  return %r : tensor<4x2xi32>
}
