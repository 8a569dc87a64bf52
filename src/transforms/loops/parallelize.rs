//! Runs a loop's iterations on threads.

use super::to_scf::build_parallel_bounds;
use super::{Counted, build_bounds, carry_cells, legalize, promote_scalars};
use crate::analysis::dependence::{Independence, independence};
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{affine, arith};
use crate::ir::{Builder, Ir, Op, Value};
use crate::transforms::overlap;

/// Marks a parallel loop for threads, or replaces a `for` loop by a parallel one that is marked.
pub fn parallelize(ir: &mut Ir, op: Op) -> Result<Op> {
    let Some(mut target) = ir.cast::<Loop>(op) else {
        return Err(ir.error(op, format!("needs a loop with bounds, not `{}`", ir.name(op))));
    };
    if target.is_sequential(ir) && independence(ir, target).is_err() {
        promote_scalars(ir, op);
        target = Loop(ir.follow(op)[0]);
    }
    let op = target.0;
    let counted = target.is_sequential(ir).then(|| Counted::normalize(ir, op)).transpose()?;
    let Independence { overlaps, cells } = independence(ir, target)?;
    if let Some(counted) = counted {
        overlap::run_when_apart(ir, op, &overlaps)?;
        let counted = carry_cells(ir, counted, &cells);
        target = make_parallel(ir, counted)?;
    }
    target.run_on_threads(ir);
    Ok(target.0)
}

/// Replaces a `for` loop whose iterations share nothing by a parallel one, which runs in order.
pub(super) fn declare_parallel(ir: &mut Ir, op: Op) -> Result<Op> {
    let target = Counted::normalize(ir, op)?;
    let Independence { overlaps, cells } = independence(ir, target.0)?;
    if !cells.is_empty() || !ir.results(target).is_empty() {
        return Err(ir.error(target, "the loop is a reduction").help("`parallelize` takes those"));
    }
    overlap::run_when_apart(ir, target.into(), &overlaps)?;
    Ok(make_parallel(ir, target)?.0)
}

/// Replaces a parallel loop that has no results by an `scf.parallel`.
pub fn to_scf_parallel(ir: &mut Ir, old: Loop) -> Op {
    let b = &mut ir.before(old);
    let (rank, [lower, upper, steps]) = (old.rank(b), build_parallel_bounds(b, old));
    let new = scf::Parallel::create(b, &lower, &upper, &steps, |b, inductions| {
        b.ir.inline_block(old.body(b), &inductions[..rank], b.point);
    });
    if old.runs_on_threads(ir) {
        Loop(new.0).run_on_threads(ir);
    }
    ir.replace_with(old, new);
    new.0
}

fn make_parallel(ir: &mut Ir, target: Counted) -> Result<Loop> {
    let (body, inits) = (target.body(ir), target.inits(ir));
    let reductions =
        (0..inits.len()).map(|position| reduction::require_carried(ir, target.0, position));
    let reductions: Vec<Reduction> = reductions.collect::<Result<_>>()?;
    let b = &mut ir.before(target);
    let new = match b.cast::<affine::For>(target.into()).filter(|_| inits.is_empty()) {
        Some(affine) => affine::Parallel::like(b, affine).0,
        None => {
            let ([lower, upper, step], types) = (build_bounds(b, target.0), b.types(&inits));
            for (reduction, carried) in reductions.iter().zip(target.iter_args(b)) {
                let ty = b.ty(carried);
                reduction.allow_reordering(b);
                let identity = arith::splat(b, reduction.identity(b, ty), ty);
                b.replace_uses(carried, identity);
            }
            let (end, partial, inductions) =
                (b.terminator(body), target.yielded(b), target.inductions(b));
            let combine =
                |b: &mut Builder, at: usize, x: Value, y: Value| reductions[at].combine(b, x, y);
            scf::Reduce::create(&mut b.before(end), &partial, combine);
            b.erase(end);
            b.set_arguments(body, inductions);
            scf::Parallel::build(b, &lower, &upper, &step, &inits, &types).0
        }
    };
    ir.move_blocks(ir.regions(target)[0], ir.regions(new)[0]);
    ir.replace_with(target, new);
    legalize(ir, new)?;
    Ok(Loop(new))
}
