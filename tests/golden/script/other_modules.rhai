let other = parse("func.func @one() -> i32 { %0 = arith.constant 1 : i32  return %0 : i32 }");
print(other.match_op("arith.constant").attribute("value"));
print(load("payload.mlir").functions.symbol);
payload + other;
