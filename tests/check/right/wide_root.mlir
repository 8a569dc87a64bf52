func.func @f(%arg0: f80) -> f80 {
  %0 = math.sqrt %arg0 : f80
  return %0 : f80
}
