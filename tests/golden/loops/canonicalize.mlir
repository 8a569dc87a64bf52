func.func @trips(%x: memref<?xindex>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %x, %c0 : memref<?xindex>
  %none = scf.for %i = %n to %c0 step %c4 iter_args(%acc = %c4) -> index {
    scf.yield %i : index
  }
  %end = affine.apply affine_map<()[n] -> (n + 3)>()[%n]
  %once = scf.for %i = %n to %end step %c4 iter_args(%acc = %c4) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %none, %once : index, index
}

func.func @decided(%x: memref<16xindex>) {
  %c16 = arith.constant 16 : index
  affine.for %i = 0 to 16 step 4 {
    %size = affine.min affine_map<(i) -> (4, 16 - i)>(%i)
    %inside = arith.cmpi slt, %i, %c16 : index
    scf.if %inside {
      affine.if affine_set<(i) : (12 - i >= 0)>(%i) {
        %at = affine.apply affine_map<(i) -> (i + 1)>(%i)
        affine.store %size, %x[%at + 1] : memref<16xindex>
      }
    }
  }
  return
}

func.func @carried(%start: i32, %by: i32) -> i32 {
  %r:3 = affine.for %i = 0 to 5 iter_args(%live = %start, %dead = %by, %same = %by) -> (i32, i32, i32) {
    %inner:2 = affine.for %j = 0 to 3 iter_args(%a = %live, %b = %dead) -> (i32, i32) {
      %sum = arith.addi %a, %same : i32
      %product = arith.muli %b, %a : i32
      affine.yield %sum, %product : i32, i32
    }
    affine.yield %inner#0, %inner#1, %same : i32, i32, i32
  }
  return %r#0 : i32
}

func.func @cast(%known: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %vague = tensor.cast %known : tensor<4xf32> to tensor<?xf32>
  %r = affine.for %i = 0 to 3 iter_args(%t = %vague) -> tensor<?xf32> {
    %next = tensor.insert %v into %t[%i] : tensor<?xf32>
    affine.yield %next : tensor<?xf32>
  }
  %back = tensor.cast %r : tensor<?xf32> to tensor<4xf32>
  return %back : tensor<4xf32>
}
