func.func @f(%x: vector<4xi32>, %m: vector<4xi1>) -> (i32, i32, i32) {
  %r:3 = vector.mask %m {
    %low, %high = arith.mulsi_extended %x, %x : vector<4xi32>
    %a = vector.reduction <add>, %low : vector<4xi32> into i32
    %b = vector.reduction <maxsi>, %high : vector<4xi32> into i32
    vector.yield %b, %a, %b : i32, i32, i32
  } : vector<4xi1> -> (i32, i32, i32)
  return %r#0, %r#1, %r#2 : i32, i32, i32
}
