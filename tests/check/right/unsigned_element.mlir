func.func @f() -> ui8 {
  %c1 = arith.constant 1 : index
  %cst = arith.constant dense<[1, 200]> : tensor<2xui8>
  %0 = tensor.extract %cst[%c1] : tensor<2xui8>
  return %0 : ui8
}
