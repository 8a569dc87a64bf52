// All branches yield one value, which is defined in the only one.
module {
  func.func @main(%arg0: index, %arg1: f32) -> f32 {
    %0 = scf.index_switch %arg0 -> f32
    default {
      %1 = arith.mulf %arg1, %arg1 : f32
      scf.yield %1 : f32
    }
    return %0 : f32
  }
}
