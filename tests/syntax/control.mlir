// Each op of cf, scf and affine.

func.func @branches(%c: i1, %a: i32) -> i32 {
  cf.assert %c, "must hold"
  cf.br ^define
  ^use:
  %twice = arith.addi %sum, %sum : i32
  cf.switch %twice : i32, [default: ^exit(%a : i32), -1: ^use, 7: ^exit(%sum : i32)]
  ^define:
  %sum = arith.addi %a, %a : i32
  cf.cond_br %c weights([3, 1]), ^use, ^exit(%sum : i32)
  ^exit(%out: i32):
  return %out : i32
}

// -----

func.func @loops(%i: index, %a: i32, %c: i1, %x: f32) {
  scf.for unsigned %j = %a to %a step %a : i32 {
  } {note}
  %0 = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  %1 = scf.while (%v = %a) : (i32) -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^body(%w: f32):
    scf.yield %a : i32
  } attributes {note}
  %2 = scf.execute_region -> f32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  scf.index_switch %i
  case 2 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @parallel(%i: index, %x: f32, %t: tensor<?xf32>) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%l: f32, %r: f32):
      scf.reduce.return %l : f32
    }
  }
  scf.forall (%j, %k) = (1, %i) to (%i, 8) step (2, 1) {
  }
  %1 = scf.forall (%j) in (%i) shared_outs(%o = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%j] [%i] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return
}

// -----

func.func @affine_loops(%n: index, %m: memref<?x?xf32>, %x: f32) {
  affine.for %i = max affine_map<()[s] -> (0, s)>()[%n] to %n step 2 {
    %v = affine.load %m[%i floordiv 2, symbol(%n) - 1] : memref<?x?xf32>
    affine.if affine_set<(i)[n] : (i - n >= 0, i mod 2 == 0)>(%i)[%n] {
      affine.store %v, %m[%i, 0] : memref<?x?xf32>
    }
    %w = affine.vector_load %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %w, %m[0, %i * 4] : memref<?x?xf32>, vector<4xf32>
    affine.prefetch %m[%i + 1, 0], read, locality<3>, data : memref<?x?xf32>
  }
  %0 = affine.parallel (%i, %j) = (0, max(1, symbol(%n))) to (min(8, symbol(%n)), 9) step (1, 2) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @affine_values(%n: index, %m: memref<8xf32>, %fast: memref<8xf32, 1>, %tag: memref<1xi32>) {
  %0 = affine.apply affine_map<(i)[s] -> (i ceildiv s)>(%n)[%n]
  %1 = affine.min affine_map<(i) -> (i, 4)>(%n)
  %2 = affine.max affine_map<()[s] -> (s, 4)>()[%n]
  %parts:2 = affine.delinearize_index %n into (4, %n) : index, index
  %3 = affine.linearize_index disjoint [%parts#0, %parts#1] by (%n) : index
  affine.dma_start %m[%n], %fast[0], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
