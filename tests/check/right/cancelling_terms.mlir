func.func @kernel(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y fastmath<reassoc,nsz> : f32
  %rest = arith.subf %sum, %y fastmath<reassoc,nsz> : f32
  return %rest : f32
}
