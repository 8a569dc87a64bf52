func.func @f(%a: tensor<?xi32>, %b: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%total = %a) -> tensor<?xi32> {
    %both = arith.muli %a, %b : tensor<?xi32>
    %next = arith.addi %total, %both : tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}
