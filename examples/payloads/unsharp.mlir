// An unsharp mask on RGB bytes: luma, a separable blur with repeated edges, and a saturating add.
#yx = affine_map<(y, x) -> (y, x)>
#yxc = affine_map<(y, x, c) -> (y, x, c)>
func.func @unsharp(%in: tensor<?x?x3xi8>, %out: tensor<?x?x3xi8>) -> tensor<?x?x3xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k0 = arith.constant 0 : i16
  %k4 = arith.constant 4 : i16
  %k6 = arith.constant 6 : i16
  %k8 = arith.constant 8 : i16
  %k29 = arith.constant 29 : i16
  %k77 = arith.constant 77 : i16
  %k150 = arith.constant 150 : i16
  %k255 = arith.constant 255 : i16
  %h = tensor.dim %in, %c0 : tensor<?x?x3xi8>
  %w = tensor.dim %in, %c1 : tensor<?x?x3xi8>
  %h1 = arith.subi %h, %c1 : index
  %w1 = arith.subi %w, %c1 : index
  %h4 = arith.addi %h, %c4 : index
  %w4 = arith.addi %w, %c4 : index
  %e0 = tensor.empty(%h, %w) : tensor<?x?xi16>
  %e1 = tensor.empty(%h4, %w4) : tensor<?x?xi16>
  %e2 = tensor.empty(%h, %w4) : tensor<?x?xi16>
  %gray = linalg.generic {indexing_maps = [affine_map<(y, x) -> (y, x, 0)>, affine_map<(y, x) -> (y, x, 1)>, affine_map<(y, x) -> (y, x, 2)>, #yx], iterator_types = ["parallel", "parallel"]}
      ins(%in, %in, %in : tensor<?x?x3xi8>, tensor<?x?x3xi8>, tensor<?x?x3xi8>) outs(%e0 : tensor<?x?xi16>) {
  ^bb0(%r: i8, %g: i8, %b: i8, %o: i16):
    %r1 = arith.extui %r : i8 to i16
    %g1 = arith.extui %g : i8 to i16
    %b1 = arith.extui %b : i8 to i16
    %r2 = arith.muli %r1, %k77 : i16
    %g2 = arith.muli %g1, %k150 : i16
    %b2 = arith.muli %b1, %k29 : i16
    %s = arith.addi %r2, %g2 : i16
    %t = arith.addi %s, %b2 : i16
    %v = arith.shrui %t, %k8 : i16
    linalg.yield %v : i16
  } -> tensor<?x?xi16>
  // Repeats the edges.
  %edged = linalg.generic {indexing_maps = [#yx], iterator_types = ["parallel", "parallel"]} outs(%e1 : tensor<?x?xi16>) {
  ^bb0(%o: i16):
    %y = linalg.index 0 : index
    %x = linalg.index 1 : index
    %y0 = arith.subi %y, %c2 : index
    %x0 = arith.subi %x, %c2 : index
    %y1 = arith.maxsi %y0, %c0 : index
    %x1 = arith.maxsi %x0, %c0 : index
    %y2 = arith.minsi %y1, %h1 : index
    %x2 = arith.minsi %x1, %w1 : index
    %v = tensor.extract %gray[%y2, %x2] : tensor<?x?xi16>
    linalg.yield %v : i16
  } -> tensor<?x?xi16>
  %edged0 = tensor.extract_slice %edged[0, 0] [%h, %w4] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %edged1 = tensor.extract_slice %edged[1, 0] [%h, %w4] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %edged2 = tensor.extract_slice %edged[2, 0] [%h, %w4] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %edged3 = tensor.extract_slice %edged[3, 0] [%h, %w4] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %edged4 = tensor.extract_slice %edged[4, 0] [%h, %w4] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %down = linalg.generic {indexing_maps = [#yx, #yx, #yx, #yx, #yx, #yx], iterator_types = ["parallel", "parallel"]}
      ins(%edged0, %edged1, %edged2, %edged3, %edged4 : tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>) outs(%e2 : tensor<?x?xi16>) {
  ^bb0(%v0: i16, %v1: i16, %v2: i16, %v3: i16, %v4: i16, %o: i16):
    %s0 = arith.addi %v0, %v4 : i16
    %s1 = arith.addi %v1, %v3 : i16
    %s2 = arith.muli %s1, %k4 : i16
    %s3 = arith.muli %v2, %k6 : i16
    %s4 = arith.addi %s0, %s2 : i16
    %s5 = arith.addi %s4, %s3 : i16
    linalg.yield %s5 : i16
  } -> tensor<?x?xi16>
  %down0 = tensor.extract_slice %down[0, 0] [%h, %w] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %down1 = tensor.extract_slice %down[0, 1] [%h, %w] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %down2 = tensor.extract_slice %down[0, 2] [%h, %w] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %down3 = tensor.extract_slice %down[0, 3] [%h, %w] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %down4 = tensor.extract_slice %down[0, 4] [%h, %w] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
  %across = linalg.generic {indexing_maps = [#yx, #yx, #yx, #yx, #yx, #yx], iterator_types = ["parallel", "parallel"]}
      ins(%down0, %down1, %down2, %down3, %down4 : tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>, tensor<?x?xi16>) outs(%e0 : tensor<?x?xi16>) {
  ^bb0(%v0: i16, %v1: i16, %v2: i16, %v3: i16, %v4: i16, %o: i16):
    %s0 = arith.addi %v0, %v4 : i16
    %s1 = arith.addi %v1, %v3 : i16
    %s2 = arith.muli %s1, %k4 : i16
    %s3 = arith.muli %v2, %k6 : i16
    %s4 = arith.addi %s0, %s2 : i16
    %s5 = arith.addi %s4, %s3 : i16
    %s6 = arith.shrui %s5, %k8 : i16
    linalg.yield %s6 : i16
  } -> tensor<?x?xi16>
  %sharp = linalg.generic {indexing_maps = [#yxc, affine_map<(y, x, c) -> (y, x)>, affine_map<(y, x, c) -> (y, x)>, #yxc], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%in, %gray, %across : tensor<?x?x3xi8>, tensor<?x?xi16>, tensor<?x?xi16>) outs(%out : tensor<?x?x3xi8>) {
  ^bb0(%p: i8, %g: i16, %b: i16, %o: i8):
    %p1 = arith.extui %p : i8 to i16
    %d = arith.subi %g, %b : i16
    %s = arith.addi %p1, %d : i16
    %lo = arith.maxsi %s, %k0 : i16
    %hi = arith.minsi %lo, %k255 : i16
    %v = arith.trunci %hi : i16 to i8
    linalg.yield %v : i8
  } -> tensor<?x?x3xi8>
  return %sharp : tensor<?x?x3xi8>
}
