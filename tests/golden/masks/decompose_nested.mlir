func.func @f(%x: vector<4xi32>, %outer: vector<4xi1>, %inner: vector<4xi1>) -> i32 {
  %r = vector.mask %outer {
    %sum = vector.mask %inner { vector.reduction <add>, %x : vector<4xi32> into i32 } : vector<4xi1> -> i32
    vector.yield %sum : i32
  } : vector<4xi1> -> i32
  return %r : i32
}
