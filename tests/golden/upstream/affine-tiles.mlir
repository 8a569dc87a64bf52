func.func @f(%x: memref<6x8xi32> {llvm.noalias}, %y: memref<6x8xi32> {llvm.noalias}, %z: memref<6x8xi32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %v = affine.load %x[%i, %j] : memref<6x8xi32>
      affine.store %v, %y[%i, %j] : memref<6x8xi32>
    }
  }
  affine.for %i = 0 to 6 {
    affine.for %j = 1 to 8 {
      %v = affine.load %y[%i, %j] : memref<6x8xi32>
      %left = affine.load %z[%i, %j - 1] : memref<6x8xi32>
      %sum = arith.addi %v, %left : i32
      affine.store %sum, %z[%i, %j] : memref<6x8xi32>
    }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %f1 = transform.apply_registered_pass "affine-loop-tile" with options = {"tile-size" = 4} to %f0 : (!transform.any_op) -> !transform.any_op
    %f2 = transform.apply_registered_pass "affine-parallelize" to %f1 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
