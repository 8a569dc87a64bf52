func.func @f(%arg0: i8) -> i8 {
  %0 = arith.bitcast %arg0 : i8 to f8E8M0FNU
  %1 = arith.extf %0 : f8E8M0FNU to f16
  %2 = arith.truncf %1 : f16 to f8E8M0FNU
  %3 = arith.bitcast %2 : f8E8M0FNU to i8
  return %3 : i8
}
