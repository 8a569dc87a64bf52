// Kernels on ragged shapes. The numbers are small and whole, so no order of a sum changes it.

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @product(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {no_inline} {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @byte_product(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> attributes {no_inline} {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

func.func @look_up(%table: tensor<?xf32>, %keys: tensor<?x?xi32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {no_inline} {
  %c17 = arith.constant 17 : i32
  %r = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%keys : tensor<?x?xi32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%key: i32, %old: f32):
    %small = arith.remui %key, %c17 : i32
    %at = arith.index_cast %small : i32 to index
    %entry = tensor.extract %table[%at] : tensor<?xf32>
    %new = arith.addf %entry, %old : f32
    linalg.yield %new : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @row_sums(%x: tensor<?x?xf32>, %start: tensor<?xf32>) -> tensor<?xf32> attributes {no_inline} {
  %r = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<?x?xf32>) outs(%start : tensor<?xf32>) {
  ^bb0(%v: f32, %sum: f32):
    %next = arith.addf %v, %sum fastmath<reassoc> : f32
    linalg.yield %next : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func private @noise(%i: index, %j: index, %range: i32) -> i32 {
  %mixed = affine.apply affine_map<(i, j) -> ((i * 7919 + j * 104729 + 13) mod 1009)>(%i, %j)
  %word = arith.index_cast %mixed : index to i32
  %small = arith.remui %word, %range : i32
  return %small : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %m = arith.constant 17 : index
  %n = arith.constant 37 : index
  %k = arith.constant 11 : index
  %few = arith.constant 9 : i32
  %many = arith.constant 256 : i32
  %a = tensor.generate %m, %k {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %few) : (index, index, i32) -> i32
    %y = arith.sitofp %x : i32 to f32
    tensor.yield %y : f32
  } : tensor<?x?xf32>
  %b = tensor.generate %k, %n {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %few) : (index, index, i32) -> i32
    %y = arith.sitofp %x : i32 to f32
    tensor.yield %y : f32
  } : tensor<?x?xf32>
  %c = tensor.generate %m, %n {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %few) : (index, index, i32) -> i32
    %y = arith.sitofp %x : i32 to f32
    tensor.yield %y : f32
  } : tensor<?x?xf32>
  %p = tensor.generate %m, %k {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %many) : (index, index, i32) -> i32
    %y = arith.trunci %x : i32 to i8
    tensor.yield %y : i8
  } : tensor<?x?xi8>
  %q = tensor.generate %k, %n {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %many) : (index, index, i32) -> i32
    %y = arith.trunci %x : i32 to i8
    tensor.yield %y : i8
  } : tensor<?x?xi8>
  %r = tensor.generate %m, %n {
  ^bb0(%i0: index, %i1: index):
    %x = func.call @noise(%i0, %i1, %many) : (index, index, i32) -> i32
    tensor.yield %x : i32
  } : tensor<?x?xi32>
  %table = tensor.generate %m {
  ^bb0(%i0: index):
    %x = func.call @noise(%i0, %i0, %many) : (index, index, i32) -> i32
    %y = arith.sitofp %x : i32 to f32
    tensor.yield %y : f32
  } : tensor<?xf32>
  %floats = call @product(%a, %b, %c) : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %keys = call @byte_product(%p, %q, %r) : (tensor<?x?xi8>, tensor<?x?xi8>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %found = call @look_up(%table, %keys, %floats) : (tensor<?xf32>, tensor<?x?xi32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %sums = call @row_sums(%found, %table) : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %pad = arith.constant 0.0 : f32
  %shown = vector.transfer_read %sums[%c0], %pad : tensor<?xf32>, vector<17xf32>
  vector.print %shown : vector<17xf32>
  return
}
