func.func @later(%old: tensor<4xi32>, %v: vector<4xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [2] : vector<4xi1>
  %new = vector.mask %mask {
    vector.transfer_write %v, %old[%c0] : vector<4xi32>, tensor<4xi32>
  } : vector<4xi1> -> tensor<4xi32>
  %first = tensor.extract %old[%c0] : tensor<4xi32>
  return %new, %first : tensor<4xi32>, i32
}

func.func @next_iteration(%t: tensor<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%acc = %x) -> i32 {
    %changed = tensor.insert %acc into %t[%i] : tensor<4xi32>
    %first = tensor.extract %changed[%c0] : tensor<4xi32>
    %sum = arith.addi %acc, %first : i32
    scf.yield %sum : i32
  }
  return %total : i32
}

func.func @transposed(%m: tensor<3x3xi32>) -> tensor<3x3xi32> {
  %r = linalg.transpose ins(%m : tensor<3x3xi32>) outs(%m : tensor<3x3xi32>) permutation = [1, 0]
  return %r : tensor<3x3xi32>
}
