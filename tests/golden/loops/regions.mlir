func.func @double(%x: tensor<4xi32>, %out: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.map ins(%x : tensor<4xi32>) outs(%out : tensor<4xi32>) (%v: i32, %old: i32) {
    %twice = arith.addi %v, %v : i32
    linalg.yield %twice : i32
  }
  return %r : tensor<4xi32>
}
