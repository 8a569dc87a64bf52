func.func @rows(%x: tensor<4x8xf32>, %out: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %scratch = tensor.empty() : tensor<8xf32>
  %all = scf.forall (%i) in (4) shared_outs(%shared = %out) -> tensor<4x8xf32> {
    %in = tensor.extract_slice %x[%i, 0] [1, 8] [1, 1] : tensor<4x8xf32> to tensor<8xf32>
    %squares = linalg.square ins(%in : tensor<8xf32>) outs(%scratch : tensor<8xf32>) -> tensor<8xf32>
    %sum = arith.addf %squares, %in : tensor<8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    }
  }
  return %all : tensor<4x8xf32>
}
