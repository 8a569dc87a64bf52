//! Verbs that tidy up.

use super::{samples, verbs};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::{rewrite, transforms};

const REPEATED: &str = "\
func.func @repeated(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %zero : i32
  %d = arith.xori %c, %b : i32
  return %d : i32
}";

verbs! {
    /// Simplifies the ops and all in them: folds constants, removes dead code, and drops the masks
    /// and bounds checks that are shown to be needless.
    #[verb(each_root, example(REPEATED, "payload.canonicalize();"))]
    fn canonicalize(ir: &mut Ir, op: Op) -> Result<bool> {
        transforms::canonicalize::canonicalize(ir, op)
    }

    /// Replaces each op inside by an equal one that has already run, and removes dead code.
    #[verb(each_root, example(REPEATED, "payload.cse();"))]
    fn cse(ir: &mut Ir, op: Op) -> Result<bool> {
        Ok(rewrite::cse(ir, op))
    }

    /// Moves work out of loops, and keeps accumulators in registers.
    ///
    /// Ops that give the same on each trip move before the loop. A vector that each trip reads and
    /// writes back is read once before the loop and written once after it, under a test that the
    /// loop runs unless that is safe anyway. A reduction across lanes keeps lane-wise totals and
    /// collapses them after the loop. An access that another memref may overlap stays where it is.
    /// Masks are lowered and the code is simplified on the way.
    #[verb(each_root, example(samples::ROW_SUM, r#"payload.match_op("linalg.reduce").tile([1, 8]).op.masked_vectorize([1, 8]);
payload.hoist();"#))]
    fn hoist(ir: &mut Ir, op: Op) -> Result<bool> {
        transforms::hoist::hoist(ir, op)
    }
}
