// The first two functions give 6 * x, by way of temporaries whose lives overlap in part.

func.func private @twice(%to: memref<?xf32>, %from: memref<?xf32>) attributes {no_inline} {
  linalg.add ins(%from, %from : memref<?xf32>, memref<?xf32>) outs(%to : memref<?xf32>)
  return
}

// `%x` has at most 300,000 elements.
func.func @sequential(%x: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %a = memref.alloc(%n) : memref<?xf32>
  func.call @twice(%a, %x) : (memref<?xf32>, memref<?xf32>) -> ()
  %fixed = memref.alloc() : memref<300000xf32>
  %b = memref.reinterpret_cast %fixed to offset: [0], sizes: [%n], strides: [1]
      : memref<300000xf32> to memref<?xf32>
  func.call @twice(%b, %a) : (memref<?xf32>, memref<?xf32>) -> ()
  %c = memref.alloc(%n) : memref<?xf32>
  linalg.add ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<?xf32>)
  memref.dealloc %a : memref<?xf32>
  memref.dealloc %fixed : memref<300000xf32>
  %few = arith.constant 5000 : index
  %is_short = arith.cmpi slt, %n, %few : index
  %d = scf.if %is_short -> memref<?xf32> {
    %short = memref.alloc(%few) : memref<?xf32>
    scf.yield %short : memref<?xf32>
  } else {
    %long = memref.alloc() : memref<300000xf32>
    %any = memref.cast %long : memref<300000xf32> to memref<?xf32>
    scf.yield %any : memref<?xf32>
  }
  %e = memref.reinterpret_cast %d to offset: [0], sizes: [%n], strides: [1]
      : memref<?xf32> to memref<?xf32>
  memref.copy %c, %e : memref<?xf32> to memref<?xf32>
  memref.dealloc %c : memref<?xf32>
  memref.copy %e, %out : memref<?xf32> to memref<?xf32>
  memref.dealloc %d : memref<?xf32>
  return
}

// Each thread has a temporary of its own, and one of them writes the result.
func.func @parallel(%x: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %own = memref.alloc(%n) : memref<?xf32>
    linalg.add ins(%x, %x : memref<?xf32>, memref<?xf32>) outs(%own : memref<?xf32>)
    linalg.add ins(%x, %own : memref<?xf32>, memref<?xf32>) outs(%own : memref<?xf32>)
    %writes = arith.cmpi eq, %i, %c1 : index
    scf.if %writes {
      func.call @twice(%out, %own) : (memref<?xf32>, memref<?xf32>) -> ()
    }
    memref.dealloc %own : memref<?xf32>
  }
  return
}

// Deeper than the pool is long, with each level's temporary alive across the call.
func.func @recursive(%depth: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %kept = memref.alloc() : memref<4096xindex>
  memref.store %depth, %kept[%depth] : memref<4096xindex>
  %goes_on = arith.cmpi sgt, %depth, %c0 : index
  %below = scf.if %goes_on -> index {
    %less = arith.subi %depth, %c1 : index
    %sum = func.call @recursive(%less) : (index) -> index
    scf.yield %sum : index
  } else {
    scf.yield %c0 : index
  }
  %first = arith.minsi %depth, %below : index
  %at = arith.maxsi %first, %depth : index
  %own = memref.load %kept[%at] : memref<4096xindex>
  memref.dealloc %kept : memref<4096xindex>
  %total = arith.addi %own, %below : index
  return %total : index
}
