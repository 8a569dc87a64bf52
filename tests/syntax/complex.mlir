func.func @numbers(%x: f32, %n: i32) {
  %z = complex.create %x, %x : complex<f32>
  %w = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  %neg = complex.neg %z : complex<f32>
  %conj = complex.conj %z : complex<f32>
  %sign = complex.sign %z : complex<f32>
  %sqrt = complex.sqrt %z : complex<f32>
  %rsqrt = complex.rsqrt %z : complex<f32>
  %exp = complex.exp %z : complex<f32>
  %expm1 = complex.expm1 %z : complex<f32>
  %log = complex.log %z : complex<f32>
  %log1p = complex.log1p %z : complex<f32>
  %sin = complex.sin %z : complex<f32>
  %cos = complex.cos %z : complex<f32>
  %tan = complex.tan %z : complex<f32>
  %tanh = complex.tanh %z : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %add = complex.add %z, %w : complex<f32>
  %sub = complex.sub %z, %w : complex<f32>
  %mul = complex.mul %z, %w : complex<f32>
  %div = complex.div %z, %w : complex<f32>
  %pow = complex.pow %z, %w : complex<f32>
  %atan2 = complex.atan2 %z, %w : complex<f32>
  %eq = complex.eq %z, %w : complex<f32>
  %neq = complex.neq %z, %w : complex<f32>
  %powi = complex.powi %z, %n fastmath<afn> : complex<f32>, i32
  %undef = llvm.mlir.undef : f64
  %poison = llvm.mlir.poison : i32
  return
}

// -----

ml_program.global private @table(dense<4> : tensor<4xi32>) : tensor<?xi32>
ml_program.global public mutable @state : tensor<4xf32>
func.func @globals() {
  %table = ml_program.global_load_const @table : tensor<?xi32>
  %state = ml_program.global_load @state : tensor<4xf32>
  ml_program.global_store @state = %state : tensor<4xf32>
  return
}
