#all = affine_map<(n, k) -> (n, k)>
func.func @f(%rows: index, %a: tensor<?x4096xf16>, %codes: tensor<128x4096xi8>) -> tensor<?x128xf16> {
  %zero = arith.constant 0.0 : f16
  %blank = tensor.empty() : tensor<128x4096xf16>
  %b = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%codes : tensor<128x4096xi8>) outs(%blank : tensor<128x4096xf16>) {
  ^bb0(%code: i8, %old: f16):
    %weight = arith.sitofp %code : i8 to f16
    linalg.yield %weight : f16
  } -> tensor<128x4096xf16>
  %empty = tensor.empty(%rows) : tensor<?x128xf16>
  %init = linalg.fill ins(%zero : f16) outs(%empty : tensor<?x128xf16>) -> tensor<?x128xf16>
  %c = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<?x4096xf16>, tensor<128x4096xf16>) outs(%init : tensor<?x128xf16>) {
  ^bb0(%x: f16, %y: f16, %sum: f16):
    %product = arith.mulf %x, %y : f16
    %next = arith.addf %sum, %product : f16
    linalg.yield %next : f16
  } -> tensor<?x128xf16>
  return %c : tensor<?x128xf16>
}
