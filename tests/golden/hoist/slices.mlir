func.func @tiles(%t: tensor<?xi32>, %u: tensor<4xi32>, %n: index) -> (tensor<?xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%fixed = %t, %moving = %u) -> (tensor<?xi32>, tensor<4xi32>) {
    %tile = tensor.extract_slice %fixed[1] [2] [1] : tensor<?xi32> to tensor<2xi32>
    %at = arith.andi %i, %c1 : index
    %other = tensor.extract_slice %moving[%at] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %sum = arith.addi %tile, %other : tensor<2xi32>
    %next = tensor.insert_slice %sum into %fixed[1] [2] [1] : tensor<2xi32> into tensor<?xi32>
    %moved = tensor.insert_slice %tile into %moving[%at] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %next, %moved : tensor<?xi32>, tensor<4xi32>
  }
  return %r#0, %r#1 : tensor<?xi32>, tensor<4xi32>
}
