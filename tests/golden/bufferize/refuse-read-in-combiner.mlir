func.func @f(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%n) step (%c1) init(%x) -> f32 {
    %table = tensor.splat %x[%n] : tensor<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %first = tensor.extract %table[%c0] : tensor<?xf32>
      scf.reduce.return %first : f32
    }
  }
  return %r : f32
}
