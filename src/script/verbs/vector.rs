//! Verbs that make and reshape vectors and masks.

use super::{Made, VectorSize, samples, verbs};
use crate::diagnostic::Result;
use crate::dialects::vector::{Extent, Extents};
use crate::ir::{Ir, Op, Value};
use crate::target::Target;
use crate::transforms::{distribute, masks, narrow, privatize, recurrences, structured, vectorize};

const MASKED_DIVISION: &str = "\
func.func @divide(%x: memref<?xi32>, %by: vector<8xi32>, %n: index) -> vector<8xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %mask = vector.create_mask %n : vector<8xi1>
  %r = vector.mask %mask, %by {
    %v = vector.transfer_read %x[%c0], %pad : memref<?xi32>, vector<8xi32>
    %q = arith.divsi %v, %by : vector<8xi32>
    vector.yield %q : vector<8xi32>
  } : vector<8xi1> -> vector<8xi32>
  return %r : vector<8xi32>
}";

const VECTOR_SQUARE: &str = "\
func.func @square(%x: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %x[%c0], %pad {in_bounds = [true]} : memref<64xf32>, vector<64xf32>
  %square = arith.mulf %v, %v : vector<64xf32>
  vector.transfer_write %square, %x[%c0] {in_bounds = [true]} : vector<64xf32>, memref<64xf32>
  return
}";

const FIND_ZERO: &str = "\
func.func @length(%text: memref<?xi8>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i8
  %at = scf.while (%i = %c0) : (index) -> index {
    %byte = memref.load %text[%i] : memref<?xi8>
    %more = arith.cmpi ne, %byte, %zero : i8
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  return %at : index
}";

const COUNT_ZEROS: &str = "\
func.func @zeros(%x: memref<64xi8>) -> i32 {
  %zero = arith.constant 0 : i8
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %total = affine.for %i = 0 to 64 iter_args(%count = %none) -> i32 {
    %byte = affine.load %x[%i] : memref<64xi8>
    %is_zero = arith.cmpi eq, %byte, %zero : i8
    %more = arith.addi %count, %one : i32
    %next = arith.select %is_zero, %more, %count : i32
    affine.yield %next : i32
  }
  return %total : i32
}";

const HISTOGRAM: &str = "\
func.func @count(%x: memref<64xi8> {llvm.noalias}, %bins: memref<256xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 64 {
    %byte = affine.load %x[%i] : memref<64xi8>
    %bin = arith.index_castui %byte : i8 to index
    %old = memref.load %bins[%bin] : memref<256xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %bins[%bin] : memref<256xi32>
  }
  return
}";

const AVERAGE: &str = "\
func.func @average(%x: i8, %y: i8) -> i8 {
  %one = arith.constant 1 : i32
  %a = arith.extui %x : i8 to i32
  %b = arith.extui %y : i8 to i32
  %sum = arith.addi %a, %b : i32
  %half = arith.shrsi %sum, %one : i32
  %r = arith.trunci %half : i32 to i8
  return %r : i8
}";

const CHANNEL_SUM: &str = "\
func.func @sum(%x: tensor<8x3xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<8x3xf32>) outs(%out : tensor<8xf32>) dimensions = [1]
  return %sum : tensor<8xf32>
}";

const TWO_STAGES: &str = "\
func.func @blur(%x: tensor<9x8xf32>, %out: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %empty = tensor.empty() : tensor<9x8xf32>
  %light = linalg.sqrt ins(%x : tensor<9x8xf32>) outs(%empty : tensor<9x8xf32>) -> tensor<9x8xf32>
  %above = tensor.extract_slice %light[0, 0] [8, 8] [1, 1] : tensor<9x8xf32> to tensor<8x8xf32>
  %below = tensor.extract_slice %light[1, 0] [8, 8] [1, 1] : tensor<9x8xf32> to tensor<8x8xf32>
  %sum = linalg.add ins(%above, %below : tensor<8x8xf32>, tensor<8x8xf32>) outs(%out : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %sum : tensor<8x8xf32>
}";

verbs! {
    /// Turns a linalg op or a `tensor.pad` into vector ops, with masks at the edges.
    ///
    /// `sizes` has the number of lanes for each loop; `[8]` in place of `8` is scalable. A size of
    /// 0, or no list at all, is chosen from the op's shape and the target. Any size is right for
    /// any shape: a loop that may be longer than its vector is looped over. A `linalg.pack` takes a
    /// size for each outer dim of its result, and is then done in one pass. A `memref.copy` or a
    /// `tensor.insert_slice` takes one for each dim of its source.
    ///
    /// A loop whose order matters, such as a recurrence that is no plain reduction, keeps one lane.
    /// Memrefs that may overlap the output are tested at run time, with scalar loops as the other
    /// branch. It refuses a body that writes memory, prints or calls a function.
    ///
    /// Returns the ops that took the op's place.
    #[verb(each_op, by_loop = 1, example(samples::ADD, r#"payload.match_op("linalg.add").masked_vectorize([8]);"#))]
    fn masked_vectorize(
        ir: &mut Ir,
        op: Op,
        sizes: Option<Vec<VectorSize>>,
        target: &Target,
    ) -> Result<Vec<Op>> {
        let extent = |size: VectorSize| Extent { size: size.lanes, scalable: size.scalable };
        let sizes: Option<Extents> = sizes.map(|sizes| sizes.into_iter().map(extent).collect());
        vectorize::masked_vectorize(ir, op, sizes.as_deref(), target.vector_bits)
    }

    /// Skips the blocks of `lanes` iterations in which a recurrence does nothing.
    ///
    /// Vector code tests whether any iteration of a block would change the carried values, or leave
    /// an `scf.while`. Only then does the block run, as scalar code. So the result is exact for any
    /// body, and it is fast where changes are rare: in an argmax, or a search. It takes a loop, an
    /// `scf.while` with a counter, or a structured op whose innermost loop is a reduction.
    ///
    /// A search reads ahead of its exit, but never outside a buffer. It refuses a body that writes
    /// memory, or in which something that may trap depends on the carried values, and an op that
    /// overwrites an output without reading it.
    ///
    /// Returns the scalar loop or op, which can be given smaller blocks in turn.
    #[verb(each_op, example(FIND_ZERO, r#"payload.match_op("scf.while").skip_ahead(16);"#))]
    fn skip_ahead(ir: &mut Ir, op: Op, lanes: i64) -> Result<Op> {
        vectorize::skip_ahead(ir, op, lanes)
    }

    /// Rewrites carried values as the reductions, scans and subscripts that the vectorizers take.
    ///
    /// A choice of the greater of two integers becomes a maximum, an update under a condition
    /// becomes one by a chosen term, and a value that grows by a constant follows from the loop's
    /// variable. Results stay the same. Returns whether anything changed.
    #[verb(
        each_root,
        idle = "no carried value has a plainer form",
        example(COUNT_ZEROS, "payload.simplify_recurrences();")
    )]
    fn simplify_recurrences(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(recurrences::simplify(ir, root))
    }

    /// Gives a histogram private `copies`, so that equal neighbours do not wait for each other.
    ///
    /// The loop is unrolled, and its updates take turns. The copies are merged after the outermost
    /// loop that does nothing else to the buffer. It refuses a loop that updates no element picked
    /// by data, or does so by a float sum without `reassoc`.
    ///
    /// Returns the unrolled loop.
    #[verb(each_op, example(HISTOGRAM, r#"payload.match_op("affine.for").privatize(2);"#))]
    fn privatize(ir: &mut Ir, op: Op, copies: usize) -> Result<Op> {
        privatize::privatize(ir, op, copies)
    }

    /// Computes in 16 bits the integers that come from narrow ones and are truncated again.
    ///
    /// Ranges decide where that is exact, and where the factors of a sum fit a dot product. Use it before vectorizing: a register then holds twice
    /// the lanes. Returns whether anything changed.
    #[verb(each_root, idle = "no truncated integer is made of narrow ones alone", example(AVERAGE, "payload.narrow();"))]
    fn narrow(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(narrow::narrow(ir, root))
    }

    /// Writes out the short reduction loops of an op, so that it becomes an elementwise one.
    ///
    /// The terms keep their order. A window, a sum over channels or a product of tiny matrices can
    /// then be fused and vectorized like any stencil. It refuses reduction loops whose trips are not
    /// known, or are more than 256 in all. Returns the op.
    #[verb(each_op, example(CHANNEL_SUM, r#"payload.match_op("linalg.reduce").unroll_reduction();"#))]
    fn unroll_reduction(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::unroll_reduction(ir, op)
    }

    /// Rewrites a pad, a concatenation or an `insert_slice` as an elementwise op, and returns that.
    ///
    /// Each element is looked up in the part that covers it. The op can then be fused into its
    /// consumer, and parts that interleave, such as channels, are put together in registers.
    #[verb(each_op, example(super::samples::PAD, r#"payload.match_op("tensor.pad").to_lookups();"#))]
    fn to_lookups(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::to_lookups(ir, op)
    }

    /// Computes an op row by row, and the `stages` before it in windows that slide along.
    ///
    /// `along` is the op's loop over rows; the default is the first. Each stage computes each of
    /// its rows once, just before it is needed, and stores only the rows that are still to be
    /// read. Stages are structured ops or pads on tensors. They may be read through slices,
    /// windows and look-ups, with clamped borders or at another resolution. To compute a stage
    /// again for each tile instead, use `fuse_producers`; to store it whole, leave it out.
    ///
    /// Returns `.op`, `.loops`, and as `.fused` the other ops, each for one row. It refuses a stage
    /// that something else uses, or that starts from a tensor other than a fill.
    #[verb(
        each_op,
        example(TWO_STAGES, r#"payload.match_op("linalg.add").slide(payload.match_op("linalg.sqrt"));"#)
    )]
    fn slide(ir: &mut Ir, op: Op, stages: Vec<Op>, along: Option<usize>) -> Result<Made> {
        let mut slid = structured::slide(ir, op, &stages, along.unwrap_or(0))?;
        let last = slid.ops.pop();
        Ok(Made::fields([("op", last.into()), ("loops", Made::list([slid.rows])), ("fused", slid.ops.into())]))
    }

    /// Gives each op in a `vector.mask` of several ops a mask of its own, as MLIR 22 needs.
    ///
    /// Ops that need no mask move out, and a division gets a safe divisor in the lanes that are
    /// off. A mask around one op or none stays as it is. It refuses an op that has effects and
    /// takes no mask, or whose shape the mask does not fit.
    ///
    /// Returns whether anything changed.
    #[verb(each_root, idle = "no `vector.mask` holds several ops", example(MASKED_DIVISION, "payload.decompose_mask();"))]
    fn decompose_mask(ir: &mut Ir, root: Op) -> Result<bool> {
        masks::decompose_mask(ir, root)
    }

    /// Removes every `vector.mask`.
    ///
    /// Transfers, gathers and scatters take the mask as their own, ANDed with any that they had.
    /// Reductions get their identity in the lanes that are off. Native code needs no call to it.
    /// It refuses what `decompose_mask` does.
    ///
    /// Returns whether anything changed.
    #[verb(each_root, idle = "there is no `vector.mask`", example(MASKED_DIVISION, "payload.lower_mask();"))]
    fn lower_mask(ir: &mut Ir, root: Op) -> Result<bool> {
        masks::lower_mask(ir, root)
    }

    /// Splits a vector op, the ops that feed it and the writes that it feeds among `counts` ids in
    /// each dim.
    ///
    /// A count of 1 leaves a dim whole, and one that does not divide its dim is handled with masks.
    /// Without `ids`, an `scf.forall` runs every id, and `parallelize` can put it on threads. With
    /// `ids`, one `index` value for each count above 1, the code becomes that worker's share; it
    /// then refuses if one id would write elements of a buffer that another reads.
    ///
    /// Returns a map with `.op`, the small op, and `.loops`.
    #[verb(each_op, example(VECTOR_SQUARE, r#"payload.match_op("arith.mulf").distribute([4]);"#))]
    fn distribute(ir: &mut Ir, op: Op, counts: Vec<i64>, ids: Option<Vec<Value>>) -> Result<Made> {
        let done = distribute::distribute(ir, op, &counts, ids.as_deref())?;
        Ok(Made::in_loops(done.op, done.loops))
    }
}
