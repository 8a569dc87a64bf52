!bytes = tensor<3x3xi8>
!sums = tensor<3x3xi32>

func.func @known(%a: !bytes, %b: !bytes, %c: !sums) -> !sums {
  %left = arith.constant -5 : i32
  %right = arith.constant 7 : i32
  %r = linalg.quantized_matmul ins(%a, %b, %left, %right : !bytes, !bytes, i32, i32) outs(%c : !sums) -> !sums
  return %r : !sums
}

func.func @given(%a: !bytes, %b: !bytes, %left: i32, %right: i32, %c: !sums) -> !sums {
  %r = linalg.quantized_matmul ins(%a, %b, %left, %right : !bytes, !bytes, i32, i32) outs(%c : !sums) -> !sums
  return %r : !sums
}
