func.func @f(%v: vector<2x3xf32>, %s: f32) -> (vector<2x3xf32>, f32, vector<3xf32>, vector<3x2xf32>) {
  %t = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %back = vector.transpose %t, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
  %flat = vector.shape_cast %t : vector<3x2xf32> to vector<6xf32>
  %lane = vector.extract %flat[3] : f32 from vector<6xf32>
  %many = vector.broadcast %v : vector<2x3xf32> to vector<4x2x3xf32>
  %row = vector.extract %many[3, 1] : vector<3xf32> from vector<4x2x3xf32>
  %splat = vector.broadcast %s : f32 to vector<6xf32>
  %shaped = vector.shape_cast %splat : vector<6xf32> to vector<3x2xf32>
  return %back, %lane, %row, %shaped : vector<2x3xf32>, f32, vector<3xf32>, vector<3x2xf32>
}
