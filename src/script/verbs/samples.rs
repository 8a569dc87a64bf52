//! Small payloads that the examples of several verbs share.

pub const MATMUL: &str = "\
func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
                     outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}";

/// One `linalg.add`.
pub const ADD: &str = "\
func.func @add(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.add ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}";

/// A `linalg.fill` that starts a `linalg.reduce`.
pub const ROW_SUM: &str = "\
func.func @row_sum(%x: tensor<?x?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<?x?xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  return %sum : tensor<?xf32>
}";

/// One `scf.for` over a buffer.
pub const SCF_LOOP: &str = "\
func.func @double(%x: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %x[%i] : memref<?xf32>
    %twice = arith.addf %v, %v : f32
    memref.store %twice, %x[%i] : memref<?xf32>
  }
  return
}";

/// One `affine.for` that sums a buffer.
pub const AFFINE_SUM: &str = "\
func.func @sum(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %sum = affine.for %i = 0 to %n iter_args(%acc = %zero) -> f32 {
    %v = affine.load %x[%i] : memref<?xf32>
    %next = arith.addf %acc, %v : f32
    affine.yield %next : f32
  }
  return %sum : f32
}";

pub const TWO_LOOPS: &str = "\
func.func @two_loops(%x: index) -> (index, index) {
  %sum = affine.for %i = 0 to 4 iter_args(%outer = %x) -> index {
    %row = affine.for %j = 0 to 3 iter_args(%inner = %outer) -> index {
      %square = arith.muli %x, %x : index
      %unused = arith.addi %i, %j : index
      %next = arith.addi %inner, %square : index
      affine.yield %next : index
    }
    affine.yield %row : index
  }
  %mixed = affine.for %i = 0 to 4 iter_args(%bits = %x) -> index {
    %next = arith.xori %bits, %i : index
    affine.yield %next : index
  }
  return %sum, %mixed : index, index
}";

pub const FORALL: &str = "\
func.func @clear(%x: memref<4x8xf32>, %zero: f32) {
  scf.forall (%i, %j) in (4, 8) {
    memref.store %zero, %x[%i, %j] : memref<4x8xf32>
  }
  return
}";

pub const PAD: &str = "\
func.func @border(%x: tensor<4xf32>, %zero: f32) -> tensor<7xf32> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}";
