func.func @later(%old: tensor<4xi32>, %v: vector<4xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [2] : vector<4xi1>
  %new = vector.mask %mask {
    vector.transfer_write %v, %old[%c0] : vector<4xi32>, tensor<4xi32>
  } : vector<4xi1> -> tensor<4xi32>
  %first = tensor.extract %old[%c0] : tensor<4xi32>
  return %new, %first : tensor<4xi32>, i32
}

func.func @next_iteration(%t: tensor<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%acc = %x) -> i32 {
    %changed = tensor.insert %acc into %t[%i] : tensor<4xi32>
    %first = tensor.extract %changed[%c0] : tensor<4xi32>
    %sum = arith.addi %acc, %first : i32
    scf.yield %sum : i32
  }
  return %total : i32
}

func.func @transposed(%m: tensor<3x3xi32>) -> tensor<3x3xi32> {
  %r = linalg.transpose ins(%m : tensor<3x3xi32>) outs(%m : tensor<3x3xi32>) permutation = [1, 0]
  return %r : tensor<3x3xi32>
}

// Each iteration reads the element that the one before it replaced.
func.func @moving_slice(%t: tensor<4xi32>, %one: tensor<1xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %total = scf.for %i = %c1 to %c4 step %c1 iter_args(%acc = %zero) -> i32 {
    %changed = tensor.insert_slice %one into %t[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    %before = arith.subi %i, %c1 : index
    %x = tensor.extract %changed[%before] : tensor<4xi32>
    %sum = arith.addi %acc, %x : i32
    scf.yield %sum : i32
  }
  return %total : i32
}

// Copying the slice would not save the reshape that has already been taken from it.
func.func @view_of_slice(%t: tensor<8xi32>, %x: i32) -> (tensor<8xi32>, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = tensor.extract_slice %t[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %square = tensor.expand_shape %half [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %new = tensor.insert %x into %t[%c1] : tensor<8xi32>
  %a = tensor.extract %half[%c1] : tensor<4xi32>
  %b = tensor.extract %square[%c0, %c1] : tensor<2x2xi32>
  return %new, %a, %b : tensor<8xi32>, i32, i32
}
