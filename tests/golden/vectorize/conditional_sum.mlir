#id = affine_map<(i) -> (i)>
func.func @f(%x: tensor<5xi32>, %o: tensor<i32>) -> tensor<i32> {
  %c2 = arith.constant 2 : i32
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<5xi32>) outs(%o : tensor<i32>) {
  ^bb0(%e: i32, %sum: i32):
    %large = arith.cmpi sgt, %e, %c2 : i32
    %next = scf.if %large -> i32 {
      %less = arith.subi %sum, %e : i32
      scf.yield %less : i32
    } else {
      scf.yield %sum : i32
    }
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
