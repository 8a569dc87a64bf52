//! Verbs that make and reshape vectors and masks.

use super::{Made, VectorSize, samples, verbs};
use crate::diagnostic::Result;
use crate::dialects::vector::{Extent, Extents};
use crate::ir::{Ir, Op, Value};
use crate::target::Target;
use crate::transforms::{distribute, masks, vectorize};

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

verbs! {
    /// Turns a linalg op or a `tensor.pad` into vector ops, with masks at the edges.
    ///
    /// `sizes` has the number of lanes for each loop; `[8]` in place of `8` is scalable. A size of
    /// 0, or no list at all, is chosen from the op's shape and the target. Any size is right for
    /// any shape: a loop that may be longer than its vector is looped over. A `linalg.pack` takes a
    /// size for each outer dim of its result, and is then done in one pass.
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
