// Each op of arith, math, index and ub.

func.func @integers(%a: i32, %v: vector<4xi7>, %c: i1, %m: vector<4xi1>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.andi %a, %a : i32
  %4 = arith.ori %a, %a : i32
  %5 = arith.xori %a, %a : i32
  %6 = arith.divsi %a, %a : i32
  %7 = arith.divui %a, %a : i32
  %8 = arith.ceildivsi %a, %a : i32
  %9 = arith.ceildivui %a, %a : i32
  %10 = arith.floordivsi %a, %a : i32
  %11 = arith.remsi %a, %a : i32
  %12 = arith.remui %a, %a : i32
  %13 = arith.maxsi %a, %a : i32
  %14 = arith.maxui %a, %a : i32
  %15 = arith.minsi %a, %a : i32
  %16 = arith.minui %a, %a : i32
  %17 = arith.shli %a, %a : i32
  %18 = arith.shrsi %a, %a : i32
  %19 = arith.shrui %a, %a : i32
  %20 = arith.addi %v, %v overflow<nsw, nuw> : vector<4xi7>
  %21 = arith.divsi %a, %a exact : i32
  %sum, %carry = arith.addui_extended %v, %v : vector<4xi7>, vector<4xi1>
  %signed:2 = arith.mulsi_extended %a, %a : i32
  %unsigned:2 = arith.mului_extended %a, %a : i32
  %22 = arith.cmpi ule, %signed#0, %unsigned#1 : i32
  %23 = arith.select %c, %v, %v : vector<4xi7>
  %24 = arith.select %m, %v, %sum : vector<4xi1>, vector<4xi7>
  %25 = math.absi %a : i32
  %26 = math.ctlz %a : i32
  %27 = math.cttz %a : i32
  %28 = math.ctpop %a : i32
  %29 = math.ipowi %a, %a : i32
  return
}

// -----

func.func @floats(%x: f32, %t: tensor<?xbf16>, %a: i32) {
  %0 = arith.addf %x, %x : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %x : f32
  %3 = arith.divf %x, %x : f32
  %4 = arith.remf %x, %x : f32
  %5 = arith.maximumf %x, %x : f32
  %6 = arith.minimumf %x, %x : f32
  %7 = arith.maxnumf %x, %x : f32
  %8 = arith.minnumf %x, %x : f32
  %9 = arith.negf %t fastmath<nnan,nsz> {note} : tensor<?xbf16>
  %10 = arith.cmpf une, %t, %t fastmath<fast> : tensor<?xbf16>
  %11 = math.absf %x : f32
  %12 = math.acos %x : f32
  %13 = math.acosh %x : f32
  %14 = math.asin %x : f32
  %15 = math.asinh %x : f32
  %16 = math.atan %x : f32
  %17 = math.atanh %x : f32
  %18 = math.cbrt %x : f32
  %19 = math.ceil %x : f32
  %20 = math.cos %x : f32
  %21 = math.cosh %x : f32
  %22 = math.erf %x : f32
  %23 = math.erfc %x : f32
  %24 = math.exp %x : f32
  %25 = math.exp2 %x : f32
  %26 = math.expm1 %x : f32
  %27 = math.floor %x : f32
  %28 = math.log %x : f32
  %29 = math.log10 %x : f32
  %30 = math.log1p %x : f32
  %31 = math.log2 %x : f32
  %32 = math.round %x : f32
  %33 = math.roundeven %x : f32
  %34 = math.rsqrt %x : f32
  %35 = math.sin %x : f32
  %36 = math.sinh %x : f32
  %37 = math.sqrt %x : f32
  %38 = math.tan %x : f32
  %39 = math.tanh %x : f32
  %40 = math.trunc %x : f32
  %41 = math.isfinite %x : f32
  %42 = math.isinf %x : f32
  %43 = math.isnan %x : f32
  %44 = math.isnormal %x : f32
  %45 = math.atan2 %x, %x : f32
  %46 = math.copysign %x, %x : f32
  %47 = math.powf %x, %x : f32
  %48 = math.fma %x, %x, %x fastmath<contract> : f32
  %49 = math.clampf %x to [%x, %x] : f32
  %50 = math.fpowi %x, %a : f32, i32
  %sin, %cos = math.sincos %x : f32
  return
}

// -----

func.func @casts(%x: f32, %a: i32, %i: index, %q: f4E2M1FN, %s: f8E8M0FNU) {
  %0 = arith.extsi %a : i32 to i64
  %1 = arith.extui %a : i32 to i64
  %2 = arith.sitofp %a : i32 to f32
  %3 = arith.uitofp %a : i32 to f32
  %4 = arith.bitcast %a : i32 to f32
  %5 = arith.fptosi %x : f32 to i8
  %6 = arith.fptoui %x : f32 to i8
  %7 = arith.index_cast %i : index to i32
  %8 = arith.index_castui %i : index to i32
  %9 = arith.trunci %a overflow<nsw> : i32 to i8
  %10 = arith.extf %x fastmath<contract> : f32 to f64
  %11 = arith.truncf %x toward_zero : f32 to f16
  %12 = arith.scaling_extf %q, %s : f4E2M1FN, f8E8M0FNU to f32
  %13 = arith.scaling_truncf %x, %s : f32, f8E8M0FNU to f4E2M1FN
  %14 = builtin.unrealized_conversion_cast %x, %a : f32, i32 to i64
  %15 = builtin.unrealized_conversion_cast to f32
  return
}

// -----

func.func @indices(%i: index) {
  %0 = index.add %i, %i
  %1 = index.sub %i, %i
  %2 = index.mul %i, %i
  %3 = index.divs %i, %i
  %4 = index.divu %i, %i
  %5 = index.ceildivs %i, %i
  %6 = index.ceildivu %i, %i
  %7 = index.floordivs %i, %i
  %8 = index.rems %i, %i
  %9 = index.remu %i, %i
  %10 = index.maxs %i, %i
  %11 = index.maxu %i, %i
  %12 = index.mins %i, %i
  %13 = index.minu %i, %i
  %14 = index.shl %i, %i
  %15 = index.shrs %i, %i
  %16 = index.shru %i, %i
  %17 = index.and %i, %i
  %18 = index.or %i, %i
  %19 = index.xor %i, %i
  %20 = index.casts %i : index to i32
  %21 = index.castu %i : index to i32
  %22 = index.cmp sgt(%i, %i)
  %23 = index.constant -3
  %24 = index.bool.constant true
  %25 = index.sizeof
  %26 = ub.poison : vector<2xf32>
  %27 = ub.poison <#ub.poison> : i32
  ub.unreachable
}
