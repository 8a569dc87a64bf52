#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}
func.func @dot(%a: vector<4xf32>, %b: vector<4xf32>, %n: index) -> f32 {
  %start = arith.constant -0.0 : f32
  %m = vector.create_mask %n : vector<4xi1>
  %r = vector.mask %m { vector.contract #dot %a, %b, %start : vector<4xf32>, vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
}
func.func @main() {
  %a = arith.constant dense<[-0.0, 3.0, 0x7F800000, 1.0]> : vector<4xf32>
  %b = arith.constant dense<[1.0, 2.0, -1.0, 0x7FC00000]> : vector<4xf32>
  affine.for %n = 0 to 3 {
    %r = func.call @dot(%a, %b, %n) : (vector<4xf32>, vector<4xf32>, index) -> f32
    vector.print %r : f32
  }
  return
}
