func.func @of_i32(%x: memref<7xi32>, %s: i32) -> (i32, i32, i32, i32, i32, i32, i32, i32) {
  %r:8 = affine.for %i = 0 to 7
      iter_args(%a0 = %s, %a1 = %s, %a2 = %s, %a3 = %s, %a4 = %s, %a5 = %s, %a6 = %s, %a7 = %s)
      -> (i32, i32, i32, i32, i32, i32, i32, i32) {
    %v = affine.load %x[%i] : memref<7xi32>
    %n0 = arith.andi %v, %a0 : i32
    %n1 = arith.ori %a1, %v : i32
    %n2 = arith.xori %v, %a2 : i32
    %n3 = arith.minsi %a3, %v : i32
    %n4 = arith.maxsi %v, %a4 : i32
    %n5 = arith.minui %a5, %v : i32
    %n6 = arith.maxui %v, %a6 : i32
    %n7 = arith.subi %a7, %v : i32
    affine.yield %n0, %n1, %n2, %n3, %n4, %n5, %n6, %n7 : i32, i32, i32, i32, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7 : i32, i32, i32, i32, i32, i32, i32, i32
}

func.func @of_f32(%x: memref<7xf32>, %s: f32) -> (f32, f32, f32, f32, f32, f32) {
  %r:6 = affine.for %i = 0 to 7
      iter_args(%a0 = %s, %a1 = %s, %a2 = %s, %a3 = %s, %a4 = %s, %a5 = %s)
      -> (f32, f32, f32, f32, f32, f32) {
    %v = affine.load %x[%i] : memref<7xf32>
    %n0 = arith.mulf %v, %a0 : f32
    %n1 = arith.minimumf %a1, %v : f32
    %n2 = arith.maximumf %v, %a2 : f32
    %n3 = arith.minnumf %a3, %v : f32
    %n4 = arith.maxnumf %v, %a4 : f32
    %n5 = arith.subf %a5, %v : f32
    affine.yield %n0, %n1, %n2, %n3, %n4, %n5 : f32, f32, f32, f32, f32, f32
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : f32, f32, f32, f32, f32, f32
}
