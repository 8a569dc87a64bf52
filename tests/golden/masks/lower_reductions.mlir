func.func @sum(%x: vector<8xf32>, %m: vector<8xi1>) -> f32 {
  %r = vector.mask %m { vector.reduction <add>, %x : vector<8xf32> into f32 } : vector<8xi1> -> f32
  return %r : f32
}
func.func @row_max(%x: vector<2x4xf32>, %acc: vector<2xf32>, %m: vector<2x4xi1>) -> vector<2xf32> {
  %r = vector.mask %m { vector.multi_reduction <maximumf>, %x, %acc [1] : vector<2x4xf32> to vector<2xf32> } : vector<2x4xi1> -> vector<2xf32>
  return %r : vector<2xf32>
}
func.func @some_rows(%x: vector<2x4xi32>, %acc: vector<2xi32>, %rows: index) -> vector<2xi32> {
  %c4 = arith.constant 4 : index
  %m = vector.create_mask %rows, %c4 : vector<2x4xi1>
  %r = vector.mask %m { vector.multi_reduction <mul>, %x, %acc [1] : vector<2x4xi32> to vector<2xi32> } : vector<2x4xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}
