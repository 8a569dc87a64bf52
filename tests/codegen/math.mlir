// Sums the bit patterns of each inline math function over a range. The sums do not depend on vscale.

func.func private @hash_f32(%x: vector<[4]xf32>, %sum: i32) -> i32 attributes {no_inline} {
  %zero = arith.constant dense<0.0> : vector<[4]xf32>
  %nan = arith.cmpf uno, %x, %x : vector<[4]xf32>
  %known = arith.select %nan, %zero, %x : vector<[4]xi1>, vector<[4]xf32>
  %bits = arith.bitcast %known : vector<[4]xf32> to vector<[4]xi32>
  %next = vector.reduction <add>, %bits, %sum : vector<[4]xi32> into i32
  return %next : i32
}

func.func private @sweep_f32() {
  %c0 = arith.constant 0 : index
  %count = arith.constant 1024 : index
  %per_unit = arith.constant 4 : index
  %vscale = vector.vscale
  %step = arith.muli %vscale, %per_unit : index
  %none = arith.constant 0 : i32
  %scale = arith.constant dense<0.0371> : vector<[4]xf32>
  %shift = arith.constant dense<-19.0> : vector<[4]xf32>
  %hash = scf.for %i = %c0 to %count step %step iter_args(%h0 = %none) -> i32 {
    %lanes = vector.step : vector<[4]xindex>
    %first = vector.broadcast %i : index to vector<[4]xindex>
    %at = arith.addi %first, %lanes : vector<[4]xindex>
    %whole = arith.index_cast %at : vector<[4]xindex> to vector<[4]xi32>
    %real = arith.sitofp %whole : vector<[4]xi32> to vector<[4]xf32>
    %x = vector.fma %real, %scale, %shift : vector<[4]xf32>
    %exp = math.exp %x : vector<[4]xf32>
    %h1 = func.call @hash_f32(%exp, %h0) : (vector<[4]xf32>, i32) -> i32
    %exp2 = math.exp2 %x : vector<[4]xf32>
    %h2 = func.call @hash_f32(%exp2, %h1) : (vector<[4]xf32>, i32) -> i32
    %expm1 = math.expm1 %x : vector<[4]xf32>
    %h3 = func.call @hash_f32(%expm1, %h2) : (vector<[4]xf32>, i32) -> i32
    %log = math.log %x : vector<[4]xf32>
    %h4 = func.call @hash_f32(%log, %h3) : (vector<[4]xf32>, i32) -> i32
    %log2 = math.log2 %x : vector<[4]xf32>
    %h5 = func.call @hash_f32(%log2, %h4) : (vector<[4]xf32>, i32) -> i32
    %log10 = math.log10 %x : vector<[4]xf32>
    %h6 = func.call @hash_f32(%log10, %h5) : (vector<[4]xf32>, i32) -> i32
    %log1p = math.log1p %x : vector<[4]xf32>
    %h7 = func.call @hash_f32(%log1p, %h6) : (vector<[4]xf32>, i32) -> i32
    %tanh = math.tanh %x : vector<[4]xf32>
    %h8 = func.call @hash_f32(%tanh, %h7) : (vector<[4]xf32>, i32) -> i32
    %erf = math.erf %x : vector<[4]xf32>
    %h9 = func.call @hash_f32(%erf, %h8) : (vector<[4]xf32>, i32) -> i32
    %rsqrt = math.rsqrt %x : vector<[4]xf32>
    %h10 = func.call @hash_f32(%rsqrt, %h9) : (vector<[4]xf32>, i32) -> i32
    %sin = math.sin %x : vector<[4]xf32>
    %h11 = func.call @hash_f32(%sin, %h10) : (vector<[4]xf32>, i32) -> i32
    %cos = math.cos %x : vector<[4]xf32>
    %h12 = func.call @hash_f32(%cos, %h11) : (vector<[4]xf32>, i32) -> i32
    %pow = math.powf %real, %x : vector<[4]xf32>
    %h13 = func.call @hash_f32(%pow, %h12) : (vector<[4]xf32>, i32) -> i32
    scf.yield %h13 : i32
  }
  vector.print %hash : i32
  return
}

func.func private @hash_f64(%x: vector<[2]xf64>, %sum: i64) -> i64 attributes {no_inline} {
  %zero = arith.constant dense<0.0> : vector<[2]xf64>
  %nan = arith.cmpf uno, %x, %x : vector<[2]xf64>
  %known = arith.select %nan, %zero, %x : vector<[2]xi1>, vector<[2]xf64>
  %bits = arith.bitcast %known : vector<[2]xf64> to vector<[2]xi64>
  %next = vector.reduction <add>, %bits, %sum : vector<[2]xi64> into i64
  return %next : i64
}

func.func private @sweep_f64() {
  %c0 = arith.constant 0 : index
  %count = arith.constant 1024 : index
  %per_unit = arith.constant 2 : index
  %vscale = vector.vscale
  %step = arith.muli %vscale, %per_unit : index
  %none = arith.constant 0 : i64
  %scale = arith.constant dense<0.0371> : vector<[2]xf64>
  %shift = arith.constant dense<-19.0> : vector<[2]xf64>
  %hash = scf.for %i = %c0 to %count step %step iter_args(%h0 = %none) -> i64 {
    %lanes = vector.step : vector<[2]xindex>
    %first = vector.broadcast %i : index to vector<[2]xindex>
    %at = arith.addi %first, %lanes : vector<[2]xindex>
    %whole = arith.index_cast %at : vector<[2]xindex> to vector<[2]xi64>
    %real = arith.sitofp %whole : vector<[2]xi64> to vector<[2]xf64>
    %x = vector.fma %real, %scale, %shift : vector<[2]xf64>
    %exp = math.exp %x : vector<[2]xf64>
    %h1 = func.call @hash_f64(%exp, %h0) : (vector<[2]xf64>, i64) -> i64
    %exp2 = math.exp2 %x : vector<[2]xf64>
    %h2 = func.call @hash_f64(%exp2, %h1) : (vector<[2]xf64>, i64) -> i64
    %expm1 = math.expm1 %x : vector<[2]xf64>
    %h3 = func.call @hash_f64(%expm1, %h2) : (vector<[2]xf64>, i64) -> i64
    %log = math.log %x : vector<[2]xf64>
    %h4 = func.call @hash_f64(%log, %h3) : (vector<[2]xf64>, i64) -> i64
    %log2 = math.log2 %x : vector<[2]xf64>
    %h5 = func.call @hash_f64(%log2, %h4) : (vector<[2]xf64>, i64) -> i64
    %log10 = math.log10 %x : vector<[2]xf64>
    %h6 = func.call @hash_f64(%log10, %h5) : (vector<[2]xf64>, i64) -> i64
    %log1p = math.log1p %x : vector<[2]xf64>
    %h7 = func.call @hash_f64(%log1p, %h6) : (vector<[2]xf64>, i64) -> i64
    %tanh = math.tanh %x : vector<[2]xf64>
    %h8 = func.call @hash_f64(%tanh, %h7) : (vector<[2]xf64>, i64) -> i64
    %erf = math.erf %x : vector<[2]xf64>
    %h9 = func.call @hash_f64(%erf, %h8) : (vector<[2]xf64>, i64) -> i64
    %rsqrt = math.rsqrt %x : vector<[2]xf64>
    %h10 = func.call @hash_f64(%rsqrt, %h9) : (vector<[2]xf64>, i64) -> i64
    %sin = math.sin %x : vector<[2]xf64>
    %h11 = func.call @hash_f64(%sin, %h10) : (vector<[2]xf64>, i64) -> i64
    %cos = math.cos %x : vector<[2]xf64>
    %h12 = func.call @hash_f64(%cos, %h11) : (vector<[2]xf64>, i64) -> i64
    %pow = math.powf %real, %x : vector<[2]xf64>
    %h13 = func.call @hash_f64(%pow, %h12) : (vector<[2]xf64>, i64) -> i64
    scf.yield %h13 : i64
  }
  vector.print %hash : i64
  return
}

func.func @main() {
  call @sweep_f32() : () -> ()
  call @sweep_f64() : () -> ()
  return
}
