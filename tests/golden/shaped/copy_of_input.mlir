#all = affine_map<(i) -> (i)>
!t = tensor<4xi32>
func.func @f(%x: !t, %room: !t, %out: !t) -> (!t, !t) {
  %updated = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel"]} ins(%x : !t) outs(%room : !t) {
    ^bb0(%in: i32, %old: i32):
      linalg.yield %in : i32
  } -> !t
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %first = tensor.insert %zero into %updated[%c0] : !t
  %read = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel"]} ins(%x : !t) outs(%out : !t) {
    ^bb0(%in: i32, %old: i32):
      linalg.yield %in : i32
  } -> !t
  %second = linalg.add ins(%read, %read : !t, !t) outs(%out : !t) -> !t
  return %first, %second : !t, !t
}
func.func @in_branch(%x: !t, %room: !t, %on: i1) -> !t {
  %either = scf.if %on -> !t {
    %copy = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel"]} ins(%x : !t) outs(%room : !t) {
      ^bb0(%in: i32, %old: i32):
        linalg.yield %in : i32
    } -> !t
    scf.yield %copy : !t
  } else {
    scf.yield %room : !t
  }
  %double = linalg.add ins(%either, %either : !t, !t) outs(%either : !t) -> !t
  return %double : !t
}
