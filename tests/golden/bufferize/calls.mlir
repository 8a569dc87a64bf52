func.func private @set(%t: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %r = tensor.insert %x into %t[%c0] : tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func private @doubled(%t: tensor<2xi32>, %again: i1) -> tensor<2xi32> {
  %twice = arith.addi %t, %t : tensor<2xi32>
  %r = scf.if %again -> tensor<2xi32> {
    %no = arith.constant false
    %more = func.call @doubled(%twice, %no) : (tensor<2xi32>, i1) -> tensor<2xi32>
    scf.yield %more : tensor<2xi32>
  } else {
    scf.yield %twice : tensor<2xi32>
  }
  return %r : tensor<2xi32>
}

func.func @caller(%x: i32, %again: i1) -> (tensor<2xi32>, tensor<2xi32>) {
  %start = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = call @set(%start, %x) : (tensor<2xi32>, i32) -> tensor<2xi32>
  %b = call @doubled(%a, %again) : (tensor<2xi32>, i1) -> tensor<2xi32>
  %c = call @set(%b, %x) : (tensor<2xi32>, i32) -> tensor<2xi32>
  return %a, %c : tensor<2xi32>, tensor<2xi32>
}
