func.func @ping_pong(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %spare = tensor.empty(%n) : tensor<?xf32>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%from = %x, %to = %spare) -> (tensor<?xf32>, tensor<?xf32>) {
    %next = linalg.square ins(%from : tensor<?xf32>) outs(%to : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next, %from : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0 : tensor<?xf32>
}

func.func @grow(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c20 = arith.constant 20 : index
  %one = arith.constant dense<1> : tensor<3xi32>
  cf.br ^head(%x : tensor<?xi32>)
^head(%t: tensor<?xi32>):
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %short = arith.cmpi ult, %n, %c20 : index
  cf.cond_br %short, ^body, ^end
^body:
  %longer = tensor.concat dim(0) %t, %one : (tensor<?xi32>, tensor<3xi32>) -> tensor<?xi32>
  cf.br ^head(%longer : tensor<?xi32>)
^end:
  return %t : tensor<?xi32>
}
