func.func @static_slice(%t: tensor<8x8xf32>, %out: tensor<8x8xf32>) -> tensor<?x?xf32> {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %any = tensor.cast %t : tensor<8x8xf32> to tensor<?x?xf32>
  %dest = tensor.cast %out : tensor<8x8xf32> to tensor<?x?xf32>
  %part = tensor.extract_slice %any[%c2, 0] [%c4, %c4] [1, %c2] : tensor<?x?xf32> to tensor<?x?xf32>
  %corner = tensor.extract_slice %part[1, 1] [1, %c2] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %r = tensor.insert_slice %corner into %dest[0, %c4] [1, %c2] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @round_trips(%t: tensor<?x4xf32>, %u: tensor<?x4xf32>) -> (tensor<?x4xf32>, tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x4xf32>
  %whole = tensor.extract_slice %t[0, 0] [%n, 4] [1, 1] : tensor<?x4xf32> to tensor<?x4xf32>
  %flat = tensor.collapse_shape %whole [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %back = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  %half = tensor.extract_slice %u[0, 0] [%n, 2] [1, 1] : tensor<?x4xf32> to tensor<?x2xf32>
  %same = tensor.insert_slice %half into %u[0, 0] [%n, 2] [1, 1] : tensor<?x2xf32> into tensor<?x4xf32>
  return %back, %same : tensor<?x4xf32>, tensor<?x4xf32>
}

func.func @sizes(%t: tensor<?xf32>, %x: f32) -> (index, index) {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %twice = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %a = tensor.dim %padded, %c0 : tensor<?xf32>
  %b = tensor.dim %twice, %c0 : tensor<?xf32>
  return %a, %b : index, index
}

// The offset stays a value: as a static one it would make the op invalid, although it never runs.
func.func @out_of_bounds_and_dead(%t: tensor<4xf32>, %n: index) -> tensor<2xf32> {
  %c9 = arith.constant 9 : index
  %never = arith.cmpi eq, %n, %c9 : index
  %r = scf.if %never -> tensor<2xf32> {
    %wild = tensor.extract_slice %t[%c9] [2] [1] : tensor<4xf32> to tensor<2xf32>
    scf.yield %wild : tensor<2xf32>
  } else {
    %first = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
    scf.yield %first : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}
