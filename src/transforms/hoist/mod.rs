//! Moves work out of loops: invariant ops, values that are stored and loaded again on each trip,
//! and the collapsing of reductions.

mod accumulators;
mod invariant;
mod registers;
mod slices;

use super::canonicalize::canonicalize;
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op};
use crate::rewrite::cse;
pub use invariant::hoist_invariants;
pub(super) use invariant::surely_runs;

/// Hoists out of `root` and all loops in it. Says whether anything changed.
pub fn hoist(ir: &mut Ir, root: Op) -> Result<bool> {
    let Changes { tidied, moved } = tidy_and_move(ir, root)?;
    Ok(tidied || moved)
}

/// The same, but where nothing moves, nothing is simplified either.
pub fn hoist_or_leave(ir: &mut Ir, root: Op) -> Result<bool> {
    let (invariant, mark) = (each_loop(ir, root, hoist_invariants), ir.begin());
    let moved = tidy_and_move(ir, root).map(|changes| changes.moved);
    if matches!(moved, Ok(true)) {
        ir.commit(mark);
    } else {
        ir.rollback(mark);
    }
    Ok(moved? || invariant)
}

/// Makes each loop in `root` carry the tiles that all its trips update. Says whether any does.
pub fn hoist_slices(ir: &mut Ir, root: Op) -> bool {
    each_loop(ir, root, slices::carry_tiles)
}

struct Changes {
    tidied: bool,
    moved: bool,
}

fn tidy_and_move(ir: &mut Ir, root: Op) -> Result<Changes> {
    // Accesses are matched by their operands, which must be in normal form for that.
    let mut tidied = super::masks::lower_mask(ir, root)? | simplify(ir, root)?;
    let mut moved = each_loop(ir, root, hoist_invariants);
    for root in ir.follow(root) {
        tidied |= cse(ir, ir.parent(root).filter(|_| ir.is::<Loop>(root)).unwrap_or(root));
    }
    // A write that leaves one loop may meet a read there, and the pair leave the next.
    while each_loop(ir, root, |ir, at| hoist_invariants(ir, at) | registers::promote(ir, at)) {
        moved = true;
        simplify(ir, root)?;
    }
    Ok(Changes { tidied, moved: moved | each_loop(ir, root, accumulators::widen) })
}

fn simplify(ir: &mut Ir, root: Op) -> Result<bool> {
    ir.follow(root).into_iter().try_fold(false, |any, root| Ok(canonicalize(ir, root)? | any))
}

/// Applies `step` to each loop in what `root` has become, inner loops first.
fn each_loop(ir: &mut Ir, root: Op, step: impl Fn(&mut Ir, Loop) -> bool) -> bool {
    let loops: Vec<Loop> = ir.follow(root).into_iter().flat_map(|root| ir.find(root)).collect();
    let mut changed = false;
    for at in loops.into_iter().rev() {
        if let [at] = ir.follow(at.0)[..]
            && let Some(at) = ir.cast(at)
        {
            changed |= step(ir, at);
        }
    }
    changed
}
