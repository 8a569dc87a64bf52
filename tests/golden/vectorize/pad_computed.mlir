func.func @f(%x: tensor<?xf32>, %p: f32) -> tensor<?xf32> {
  %r = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %v = arith.sitofp %n : i32 to f32
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
