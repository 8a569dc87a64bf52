func.func @f(%x: tensor<?xf32>, %p: f32) -> tensor<?xf32> {
  %r = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %p : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
