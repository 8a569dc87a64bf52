// Each op of tensor, memref and bufferization.

func.func @tensors(%t: tensor<?x4xf32>, %i: index, %x: f32, %s: tensor<1xindex>) {
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = tensor.from_elements %x, %x : tensor<2xf32>
  %2 = tensor.splat %x[%i] : tensor<?xf32>
  %3 = tensor.dim %t, %i : tensor<?x4xf32>
  %4 = tensor.rank %t : tensor<?x4xf32>
  %5 = tensor.extract %t[%i, %i] : tensor<?x4xf32>
  %6 = tensor.insert %x into %t[%i, %i] : tensor<?x4xf32>
  %7 = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %8 = tensor.bitcast %t : tensor<?x4xf32> to tensor<?x4xi32>
  %9 = tensor.reshape %t(%s) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %10 = tensor.concat dim(0) %t, %t : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  return
}

// -----

func.func @slices(%t: tensor<?x4xf32>, %i: index, %x: f32, %at: tensor<3x1xindex>) {
  %row = tensor.extract_slice %t[%i, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
  %0 = tensor.insert_slice %row into %t[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x4xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %flat [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  %rows = tensor.gather %t[%at] gather_dims([0]) unique : (tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  %2 = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<?x4xf32>
  %3 = tensor.pad %row nofold low[1] high[%i] {
  ^border(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %4 = tensor.generate %i {
  ^element(%j: index):
    tensor.yield %x : f32
  } : tensor<?xf32>
  return
}

// -----

memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 16}
memref.global @scratch : memref<2xi8> = uninitialized
memref.global "private" @elsewhere : memref<2xi8>
func.func @buffers(%i: index, %x: f32) {
  %0 = memref.get_global @table : memref<2xi8>
  %m = memref.alloc(%i) {alignment = 64} : memref<?xf32>
  %1 = memref.alloca()[%i] : memref<4xf32, strided<[1], offset: ?>>
  %r = memref.realloc %m(%i) : memref<?xf32> to memref<?xf32>
  %2 = memref.load %r[%i] {nontemporal = true} : memref<?xf32>
  memref.store %x, %r[%i] : memref<?xf32>
  memref.copy %r, %r : memref<?xf32> to memref<?xf32>
  memref.prefetch %r[%i], write, locality<1>, data : memref<?xf32>
  %3 = memref.atomic_rmw maximumf %x, %r[%i] : (f32, memref<?xf32>) -> f32
  %4 = memref.generic_atomic_rmw %r[%i] : memref<?xf32> {
  ^update(%old: f32):
    memref.atomic_yield %old : f32
  }
  %5 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  memref.dealloc %r : memref<?xf32>
  return
}

// -----

func.func @views(%m: memref<2x4xf32>, %b: memref<64xi8>, %i: index, %s: memref<1xindex>) {
  %0 = memref.subview %m[1, %i] [1, 2] [1, 2] : memref<2x4xf32> to memref<2xf32, strided<[2], offset: ?>>
  %1 = memref.reinterpret_cast %m to offset: [%i], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32, strided<[1], offset: ?>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %2 = memref.expand_shape %flat [[0, 1]] output_shape [4, 2] : memref<8xf32> into memref<4x2xf32>
  %3 = memref.reshape %m(%s) : (memref<2x4xf32>, memref<1xindex>) -> memref<?xf32>
  %4 = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  %5 = memref.view %b[%i][%i] : memref<64xi8> to memref<?xf32>
  %6 = memref.cast %m : memref<2x4xf32> to memref<*xf32>
  return
}

// -----

func.func @facts(%m: memref<8xf32>, %tag: memref<1xi32>, %i: index) {
  %far = memref.memory_space_cast %m : memref<8xf32> to memref<8xf32, 1>
  %0 = memref.assume_alignment %m, 16 : memref<8xf32>
  %apart:2 = memref.distinct_objects %m, %tag : memref<8xf32>, memref<1xi32>
  %1 = memref.dim %m, %i : memref<8xf32>
  %2 = memref.rank %m : memref<8xf32>
  %3 = memref.extract_aligned_pointer_as_index %m : memref<8xf32> -> index
  %parts:4 = memref.extract_strided_metadata %m : memref<8xf32> -> memref<f32>, index, index, index
  memref.dma_start %m[%i], %far[%i], %i, %tag[%i], %i, %i : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  return
}

// -----

func.func @bufferization(%m: memref<?xf32>, %i: index, %c: i1) {
  %t = bufferization.alloc_tensor(%i) size_hint=%i : tensor<?xf32>
  %0 = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : tensor<?xf32>
  %u = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %u read_only : tensor<?xf32> to memref<?xf32>
  %2 = bufferization.materialize_in_destination %t in %u : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %copy = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %3 = bufferization.dealloc (%copy : memref<?xf32>) if (%c) retain (%m : memref<?xf32>)
  bufferization.dealloc_tensor %t : tensor<?xf32>
  return
}
