//! Verbs that tidy up.

use super::{samples, verbs};
use crate::diagnostic::Result;
use crate::dialects::builtin;
use crate::dialects::scf::Loop;
use crate::ir::{Attr, Ir, Op, intern};
use crate::{rewrite, syntax, transforms};

const REPEATED: &str = "\
func.func @repeated(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %zero : i32
  %d = arith.xori %c, %b : i32
  return %d : i32
}";

const CONCAT: &str = "\
func.func @join(%a: tensor<3xf32>, %b: tensor<5xf32>) -> tensor<8xf32> {
  %both = tensor.concat dim(0) %a, %b : (tensor<3xf32>, tensor<5xf32>) -> tensor<8xf32>
  return %both : tensor<8xf32>
}";

verbs! {
    /// Simplifies the ops and all in them: folds constants, removes dead code, and drops the masks
    /// and bounds checks that are shown to be needless.
    #[verb(each_root, idle = "no pattern matches", example(REPEATED, "payload.canonicalize();"))]
    fn canonicalize(ir: &mut Ir, op: Op) -> Result<bool> {
        transforms::canonicalize::canonicalize(ir, op)
    }

    /// Replaces each op inside by an equal one that has already run, and removes dead code.
    #[verb(each_root, idle = "no op repeats another or is dead", example(REPEATED, "payload.cse();"))]
    fn cse(ir: &mut Ir, op: Op) -> Result<bool> {
        Ok(rewrite::cse(ir, op))
    }

    /// Moves work out of loops, and keeps accumulators in registers.
    ///
    /// Ops that give the same on each trip move before the loop. A vector that each trip reads and
    /// writes back is read once before the loop and written once after it, under a test that the
    /// loop runs unless that is safe anyway. A reduction across lanes keeps lane-wise totals and
    /// collapses them after the loop. An access that another memref may overlap stays where it is.
    /// Masks are lowered and the code is simplified on the way; with `tidy: false`, only if something moves.
    #[verb(each_root, idle = "no loop holds invariant work or an accumulator that can move", example(samples::ROW_SUM, r#"payload.match_op("linalg.reduce").tile([1, 8]).op.masked_vectorize([1, 8]);
payload.hoist();"#))]
    fn hoist(ir: &mut Ir, op: Op, tidy: Option<bool>) -> Result<bool> {
        match tidy {
            Some(false) => transforms::hoist::hoist_or_leave(ir, op),
            _ => transforms::hoist::hoist(ir, op),
        }
    }

    /// Makes loops on tensors carry a tile that each trip takes out of a tensor and puts back.
    ///
    /// The `tensor.extract_slice` goes before the loop and the `tensor.insert_slice` after it, under
    /// a test that the loop runs unless it surely does.
    #[verb(each_root, idle = "no loop updates the same slice on each trip", example(samples::MATMUL, r#"payload.match_op("linalg.matmul").tile([2, 0, 2]);
payload.hoist_slices();"#))]
    fn hoist_slices(ir: &mut Ir, op: Op) -> Result<bool> {
        Ok(transforms::hoist::hoist_slices(ir, op))
    }

    /// Moves out of one loop the ops that give the same on each trip. `hoist` does this and more.
    #[verb(each_op, idle = "each op in the loop depends on its trip, or has an effect", example(samples::TWO_LOOPS, r#"payload.match_op("affine.for")[1].hoist_invariants();"#))]
    fn hoist_invariants(ir: &mut Ir, op: Op) -> Result<bool> {
        let at = ir.cast::<Loop>(op).ok_or_else(|| ir.error(op, "this is no counted loop"))?;
        Ok(transforms::hoist::hoist_invariants(ir, at))
    }

    /// Removes the ops inside that have no effect and whose results are unused.
    #[verb(each_root, idle = "each op is used, or has an effect", example(samples::TWO_LOOPS, "payload.erase_dead();"))]
    fn erase_dead(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(rewrite::erase_dead(ir, root))
    }

    /// Applies sets of rewrites that MLIR has too, and folds constants.
    ///
    /// [The table of sets](transform-ops.md) names them, such as `tensor.decompose_concat`. Further
    /// ones are `memref.erase_dead_alloc_and_stores`, and for MLIR's options `tensor.fold_single_use_empty`,
    /// `vector.contract_to_outerproducts`, `vector.reduce_by_rows` and `vector.lower_row_transfer`.
    ///
    /// Returns whether anything changed.
    #[verb(each_root, idle = "no pattern of these sets matches", example(CONCAT, r#"payload.apply_patterns(["tensor.decompose_concat"]);"#))]
    fn apply_patterns(ir: &mut Ir, root: Op, sets: Vec<&str>) -> Result<bool> {
        transforms::pattern_sets::apply_patterns(ir, root, &sets)
    }

    /// Marks an op with an attribute, by which it can be found again.
    ///
    /// `value` is an attribute in MLIR's syntax; without one, the mark is just the name. It refuses
    /// a name that means something to the op or to lanecraft.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").annotate("lanes", "8");"#))]
    fn annotate(ir: &mut Ir, op: Op, name: &str, value: Option<&str>) -> Result<()> {
        let is_declared = ir.def(op).attributes.iter().any(|spec| spec.name == name);
        if name.is_empty() || is_declared || name.starts_with("lanecraft.") {
            return Err(ir.error(op, format!("`{name}` cannot be a mark on `{}`", ir.name(op))));
        }
        if ir.is::<builtin::Module>(op) && !name.contains('.') {
            return Err(ir.error(op, "a mark on a module needs a prefix").help(format!("use `my.{name}`")));
        }
        ir.set_attr(op, intern(name), value.map_or(Ok(Attr::Unit), syntax::parse_attr)?);
        Ok(())
    }
}
