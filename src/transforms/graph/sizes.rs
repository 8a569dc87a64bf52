//! Shows which dynamic sizes are the same.
//!
//! Front ends compute each size anew, with the selects and divisions of their own reshape rules, and
//! then assert that it equals another. One pass in program order reads each such value as a
//! [`Monomial`], and replaces it by the first value that was the same one. That keeps every chain of
//! arithmetic short, so the pass takes linear time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::monomial::{Monomial, holds_sizes};
use crate::dialects::arith::{self, CmpI, CmpIPredicate};
use crate::dialects::cf;
use crate::ir::{Block, Ir, Op, Traits, Type, Value};
use crate::rewrite;

/// Two sizes with more uses than this are not told apart by them.
const ENOUGH_USES: usize = 64;

/// Resolves the sizes in the blocks of `root`. Says whether anything changed.
pub fn resolve_sizes(ir: &mut Ir, root: Op) -> bool {
    let blocks: Vec<Block> =
        ir.regions(root).iter().flat_map(|&it| ir.blocks(it)).copied().collect();
    let mark = ir.begin();
    for block in blocks {
        let mut known = Known::default();
        for op in ir.body_ops(block) {
            known.visit(ir, block, op);
        }
    }
    let changed = !ir.edits_since(mark).is_empty();
    ir.commit(mark);
    changed
}

#[derive(Default)]
struct Known {
    /// The first value of each size and type.
    first: FxHashMap<(Monomial, Type), Value>,
    /// The conditions that have been asserted.
    asserted: FxHashSet<Value>,
}

impl Known {
    fn visit(&mut self, ir: &mut Ir, block: Block, op: Op) -> Option<()> {
        if let Some(assert) = ir.cast::<cf::Assert>(op) {
            return self.assume(ir, block, assert);
        }
        let &[result] = ir.results(op) else { return None };
        let ty = ir.ty(result);
        (ty.is_scalar() && !ty.is_float() && !ir.has(op, Traits::CONSTANT)).then_some(())?;
        rewrite::fold(&mut ir.before(op), op).is_none().then_some(())?;
        let same = if let Some(compare) = ir.cast::<CmpI>(op) {
            let truth = decide(ir, compare)?;
            arith::int(&mut ir.before(op), truth.into(), ty)
        } else {
            holds_sizes(ty).then_some(())?;
            *self.first.entry((Monomial::of(ir, result), ty)).or_insert(result)
        };
        (same != result).then(|| ir.replace(op, &[same]))
    }

    /// After `a == b` has been asserted, one of the two stands for both.
    fn assume(&mut self, ir: &mut Ir, block: Block, assert: cf::Assert) -> Option<()> {
        let condition = assert.arg(ir);
        if ir.constant_int(condition).is_some_and(|it| it != 0) || !self.asserted.insert(condition)
        {
            ir.erase(assert);
            return Some(());
        }
        let compare = ir.defined_by::<CmpI>(condition)?;
        let mut pair = [compare.lhs(ir), compare.rhs(ir)];
        (compare.predicate(ir) == CmpIPredicate::Eq && holds_sizes(ir.ty(pair[0]))).then_some(())?;
        let is_later =
            |ir: &Ir, op: Op| ir.ancestor_in(block, op).is_some_and(|it| ir.is_before(assert, it));
        // The ops so far keep their sizes, so the one that more of them have is the one to go on with.
        let rank = |value| {
            let earlier = ir.users(value).filter(|&user| !is_later(ir, user));
            (ir.constant(value).is_some(), earlier.take(ENOUGH_USES).count())
        };
        if rank(pair[0]) < rank(pair[1]) {
            pair.reverse();
        }
        let [kept, dropped] = pair;
        ir.replace_uses_if(dropped, kept, |ir, used| is_later(ir, used.op));
        self.first.insert((Monomial::of(ir, dropped), ir.ty(dropped)), kept);
        Some(())
    }
}

/// The outcome of a comparison of two equal sizes, or of a size's sign.
fn decide(ir: &Ir, compare: CmpI) -> Option<bool> {
    use CmpIPredicate::*;
    holds_sizes(ir.ty(compare.lhs(ir))).then_some(())?;
    let (left, right) = (Monomial::of(ir, compare.lhs(ir)), Monomial::of(ir, compare.rhs(ir)));
    match (compare.predicate(ir), right.as_const()) {
        (predicate, _) if left == right => Some(matches!(predicate, Eq | Sle | Sge | Ule | Uge)),
        (Slt, Some(..=0)) | (Eq | Sle, Some(..0)) => left.is_nonnegative(ir).then_some(false),
        (Sge, Some(..=0)) | (Ne | Sgt, Some(..0)) => left.is_nonnegative(ir).then_some(true),
        _ => None,
    }
}
