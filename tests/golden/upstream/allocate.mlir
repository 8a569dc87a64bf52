func.func @padded(%x: tensor<?xf32>, %v: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %wide = tensor.pad %x low[2] high[1] {
  ^border(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %wide : tensor<?xf32>
}

func.func @inside(%x: tensor<4xf32>, %v: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %new = tensor.insert %v into %x[%c1] : tensor<4xf32>
  %after = tensor.extract %new[%c1] : tensor<4xf32>
  %before = tensor.extract %x[%c1] : tensor<4xf32>
  return %before, %after : f32, f32
}
