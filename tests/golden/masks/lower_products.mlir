#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @box(%a: vector<2x4xf32>, %b: vector<3x4xf32>, %c: vector<2x3xf32>, %k: index) -> vector<2x3xf32> {
  %c3 = arith.constant 3 : index
  %m = vector.create_mask %c3, %c3, %k : vector<2x3x4xi1>
  %r = vector.mask %m { vector.contract #product %a, %b, %c : vector<2x4xf32>, vector<3x4xf32> into vector<2x3xf32> } : vector<2x3x4xi1> -> vector<2x3xf32>
  return %r : vector<2x3xf32>
}
func.func @any(%a: vector<2x4xi8>, %b: vector<3x4xi8>, %c: vector<2x3xi32>, %m: vector<2x3x4xi1>) -> vector<2x3xi32> {
  %r = vector.mask %m { vector.contract #product %a, %b, %c : vector<2x4xi8>, vector<3x4xi8> into vector<2x3xi32> } : vector<2x3x4xi1> -> vector<2x3xi32>
  return %r : vector<2x3xi32>
}
func.func @outer(%a: vector<2xf32>, %b: vector<3xf32>, %c: vector<2x3xf32>, %m: vector<2x3xi1>) -> vector<2x3xf32> {
  %r = vector.mask %m { vector.outerproduct %a, %b, %c : vector<2xf32>, vector<3xf32> } : vector<2x3xi1> -> vector<2x3xf32>
  return %r : vector<2x3xf32>
}
