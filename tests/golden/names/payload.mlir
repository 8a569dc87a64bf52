#map = affine_map<(y, x) -> (y, x)>
func.func @f(%in: tensor<?x?xf32>, %out: tensor<?x?xf32>, %m: memref<6x8xf32>) -> tensor<?x?xf32> {
  %0 = linalg.square ins(%in : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32> loc(#loc2)
  %blur_y = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %negated = arith.negf %v : f32
    linalg.yield %negated : f32
  } -> tensor<?x?xf32>
  %one = arith.constant 1.0 : f32
  affine.for %row = 0 to 6 {
    affine.for %column = 0 to 8 {
      affine.store %one, %m[%row, %column] : memref<6x8xf32> loc("model.py":9:1)
    }
  } loc(fused<"meta">["model.py":7:1, "clear \22all\22"])
  return %blur_y : tensor<?x?xf32>
}
#loc1 = loc("model.py":3:5)
#loc2 = loc("blur_x"(#loc1))
