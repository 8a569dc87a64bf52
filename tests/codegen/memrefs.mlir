// Buffers, their views and copies.

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" constant @table : memref<3x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>
memref.global "private" @odd : memref<3xi24> = dense<[-1, 70000, 3]>
memref.global "private" @sevens : memref<2xf16> = dense<7.5>

func.func private @show(%m: !any) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : !any
  %columns = memref.dim %m, %c1 : !any
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : !any
      vector.print %x : i32 punctuation <comma>
    }
    vector.print punctuation <newline>
  }
  return
}

func.func private @forget_rank(%m: !any) -> memref<*xi32> attributes {no_inline} {
  %u = memref.cast %m : !any to memref<*xi32>
  return %u : memref<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<3x4xi32>
  %window = memref.subview %table[%c1, %c0] [%c2, %c2] [%c1, %c3] : memref<3x4xi32> to !any
  call @show(%window) : (!any) -> ()
  %turned = memref.transpose %window (i, j) -> (j, i) : !any to !any
  call @show(%turned) : (!any) -> ()
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %turned : !any -> memref<i32>, index, index, index, index, index
  vector.print %offset : index
  %again = memref.reinterpret_cast %base to offset: [%c1], sizes: [%sizes#0, %c3], strides: [%strides#0, %strides#1] : memref<i32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %top = memref.subview %again[0, 0] [%c2, %c2] [1, 1] : !any to !any
  call @show(%top) : (!any) -> ()

  // Copies: strided, by rows, and without ranks.
  %heap = memref.alloc(%c2, %c2) : memref<?x?xi32>
  %target = memref.cast %heap : memref<?x?xi32> to !any
  memref.copy %turned, %target : !any to !any
  call @show(%target) : (!any) -> ()
  %corner = memref.subview %table[1, 2] [2, 2] [1, 1] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 1], offset: 6>>
  memref.copy %corner, %heap : memref<2x2xi32, strided<[4, 1], offset: 6>> to memref<?x?xi32>
  call @show(%target) : (!any) -> ()
  %from = call @forget_rank(%window) : (!any) -> memref<*xi32>
  %to = call @forget_rank(%target) : (!any) -> memref<*xi32>
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  %size = memref.dim %to, %c1 : memref<*xi32>
  vector.print %size : index

  // Reshapes.
  %flat = memref.collapse_shape %table [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %pairs = memref.expand_shape %flat [[0, 1]] output_shape [6, 2] : memref<12xi32> into memref<6x2xi32>
  %shown = memref.cast %pairs : memref<6x2xi32> to !any
  call @show(%shown) : (!any) -> ()
  %column = memref.subview %table[0, 1] [%c3, %c1] [1, 1] : memref<3x4xi32> to memref<?x?xi32, strided<[4, 1], offset: 1>>
  %line = memref.subview %column[0, 0] [3, 1] [1, 1] : memref<?x?xi32, strided<[4, 1], offset: 1>> to memref<3xi32, strided<[4], offset: 1>>
  %ten = memref.load %line[%c2] : memref<3xi32, strided<[4], offset: 1>>
  vector.print %ten : i32
  %shape = memref.alloca(%c2) : memref<?xindex>
  %c6 = arith.constant 6 : index
  memref.store %c2, %shape[%c0] : memref<?xindex>
  memref.store %c6, %shape[%c1] : memref<?xindex>
  %reshaped = memref.reshape %table(%shape) : (memref<3x4xi32>, memref<?xindex>) -> memref<*xi32>
  %wide = memref.cast %reshaped : memref<*xi32> to !any
  call @show(%wide) : (!any) -> ()

  // Atomics, and a buffer that grows.
  %old = memref.atomic_rmw maxs %ten, %heap[%c0, %c0] : (i32, memref<?x?xi32>) -> i32
  %older = memref.generic_atomic_rmw %heap[%c1, %c1] : memref<?x?xi32> {
  ^bb0(%x: i32):
    %product = arith.muli %x, %old : i32
    memref.atomic_yield %product : i32
  }
  call @show(%target) : (!any) -> ()
  memref.dealloc %heap : memref<?x?xi32>
  %bytes = memref.alloc() : memref<8xi8>
  %word = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi32>
  memref.store %ten, %word[%c0] : memref<2xi32>
  memref.store %old, %word[%c1] : memref<2xi32>
  %grown = memref.realloc %bytes : memref<8xi8> to memref<99xi8>
  %c4 = arith.constant 4 : index
  %kept = memref.load %grown[%c4] : memref<99xi8>
  vector.print %kept : i8
  memref.dealloc %grown : memref<99xi8>

  %odd = memref.get_global @odd : memref<3xi24>
  %lanes = vector.load %odd[%c0] : memref<3xi24>, vector<3xi24>
  vector.print %lanes : vector<3xi24>
  %sevens = memref.get_global @sevens : memref<2xf16>
  %seven = memref.load %sevens[%c1] : memref<2xf16>
  vector.print %seven : f16

  // Temporaries on both sides of the size that fits on the stack.
  %first = arith.constant 2047 : index
  %end = arith.constant 2051 : index
  scf.for %length = %first to %end step %c1 {
    %one = memref.alloc(%length) : memref<?xindex>
    %other = memref.alloc(%length) : memref<?xindex>
    scf.for %i = %c0 to %length step %c1 {
      memref.store %i, %one[%i] : memref<?xindex>
      memref.store %length, %other[%i] : memref<?xindex>
    }
    %last = arith.subi %length, %c1 : index
    %x = memref.load %one[%last] : memref<?xindex>
    %y = memref.load %other[%c0] : memref<?xindex>
    memref.dealloc %one : memref<?xindex>
    memref.dealloc %other : memref<?xindex>
    vector.print %x : index
    vector.print %y : index
  }

  // Together these allocas would overflow any stack.
  %many = arith.constant 2500 : index
  %large = arith.constant 16000 : index
  %total = scf.for %i = %c0 to %many step %c1 iter_args(%sum = %c0) -> index {
    %length = arith.addi %large, %i : index
    %scratch = memref.alloca(%length) : memref<?xindex>
    memref.store %i, %scratch[%i] : memref<?xindex>
    memref.prefetch %scratch[%i], read, locality<3>, data : memref<?xindex>
    %read = memref.load %scratch[%i] : memref<?xindex>
    %next = arith.addi %sum, %read : index
    scf.yield %next : index
  }
  vector.print %total : index
  return
}
