!view = memref<?x?xi32, strided<[?, ?]>>

func.func @nest(%out: !view) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %out, %c0 : !view
  %columns = memref.dim %out, %c1 : !view
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %old = affine.load %out[%i, %j] : !view
      %twice = arith.addi %old, %old : i32
      %row = arith.index_cast %i : index to i32
      %new = arith.addi %twice, %row : i32
      affine.store %new, %out[%i, %j] : !view
    }
  }
  return
}

func.func @unscheduled(%out: !view) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%out : !view) {
  ^bb0(%old: i32):
    %one = arith.constant 1 : i32
    %new = arith.addi %old, %one : i32
    linalg.yield %new : i32
  }
  return
}

func.func private @with_strides(%down: index, %across: index) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<8xi32>
  %data = memref.alloca() : memref<8xi32>
  vector.store %zeros, %data[%c0] : memref<8xi32>, vector<8xi32>
  %fixed = memref.reinterpret_cast %data to offset: [0], sizes: [2, 4], strides: [%down, %across]
      : memref<8xi32> to memref<2x4xi32, strided<[?, ?]>>
  %view = memref.cast %fixed : memref<2x4xi32, strided<[?, ?]>> to !view
  call @nest(%view) : (!view) -> ()
  call @unscheduled(%view) : (!view) -> ()
  %all = vector.load %data[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  call @with_strides(%c4, %c1) : (index, index) -> ()
  call @with_strides(%c1, %c1) : (index, index) -> ()
  call @with_strides(%c1, %c0) : (index, index) -> ()
  return
}
