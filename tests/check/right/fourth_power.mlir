func.func @kernel(%x: vector<64xf32>) -> vector<64xf32> {
  %square = arith.mulf %x, %x : vector<64xf32>
  %cube = arith.mulf %square, %x : vector<64xf32>
  %r = arith.mulf %cube, %x fastmath<reassoc> : vector<64xf32>
  return %r : vector<64xf32>
}
