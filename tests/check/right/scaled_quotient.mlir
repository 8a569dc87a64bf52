func.func @kernel(%x: f16, %y: f16) -> f16 {
  %tiny = arith.constant 1.0e-3 : f16
  %small = arith.mulf %x, %tiny : f16
  %other = arith.mulf %y, %tiny : f16
  %ratio = arith.divf %small, %other fastmath<reassoc> : f16
  %r = arith.mulf %ratio, %small fastmath<reassoc> : f16
  return %r : f16
}
