// Most roundings of a sum near zero end at a bound of the clamp, and the bounds are neighbours
// once the byte is read as unsigned.
#same = affine_map<(i, j) -> (i, j)>
func.func @f(%a: tensor<128x256xbf16>, %b: tensor<256x48xbf16>, %c: tensor<128x48xbf16>) -> tensor<128x48xbf16> {
  %sum = linalg.matmul ins(%a, %b : tensor<128x256xbf16>, tensor<256x48xbf16>) outs(%c : tensor<128x48xbf16>) -> tensor<128x48xbf16>
  %gain = arith.constant 2048.0 : bf16
  %least = arith.constant -128.0 : bf16
  %most = arith.constant 127.0 : bf16
  %bytes = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%sum : tensor<128x48xbf16>) {
  ^bb0(%x: bf16):
    %scaled = arith.mulf %x, %gain : bf16
    %above = arith.maxnumf %scaled, %least : bf16
    %within = arith.minnumf %above, %most : bf16
    %byte = arith.fptosi %within : bf16 to i8
    %unsigned = arith.uitofp %byte : i8 to bf16
    linalg.yield %unsigned : bf16
  } -> tensor<128x48xbf16>
  return %bytes : tensor<128x48xbf16>
}
