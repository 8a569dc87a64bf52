func.func @f(%arg0: f8E8M0FNU) -> (f8E8M0FNU, f8E8M0FNU) {
  %cst = arith.constant 5.877472e-39 : f8E8M0FNU
  %cst_0 = arith.constant 0xFF : f8E8M0FNU
  %0 = arith.addf %arg0, %cst : f8E8M0FNU
  %1 = arith.addf %arg0, %cst_0 : f8E8M0FNU
  return %0, %1 : f8E8M0FNU, f8E8M0FNU
}
