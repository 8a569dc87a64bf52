func.func @kernel(%a: memref<f32>) -> f32 {
  %v = vector.load %a[] : memref<f32>, vector<f32>
  %x = vector.extract %v[] : f32 from vector<f32>
  return %x : f32
}
