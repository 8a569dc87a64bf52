//! Fusion: computing an op inside a loop over tiles, or inside another op's body.

mod buffers;
mod consumer;
mod demand;
mod elementwise;
mod outputs;
mod producer;
mod reshapes;

pub use elementwise::{fuse_all_elementwise, fuse_elementwise, rematerialize};

use rustc_hash::FxHashSet;

use super::tileable::Tileable;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Traits, ValueMap};
use crate::transforms::motion::has_effects;
use crate::transforms::tidy::tidily;

/// Whether fusion may compute an element more often than the program did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recompute {
    Allowed,
    Never,
}

/// Where an op is to go: into `scope`, which does not hold it yet, and on towards `target`.
#[derive(Clone, Copy)]
struct Goal {
    scope: Loop,
    target: Op,
}

/// Moves `op` into the loop `target`, as a producer or a consumer of what the loop works on, and
/// returns its copies there. If `target` is a structured op, the two become one.
pub fn fuse_into(ir: &mut Ir, op: Op, target: Op) -> Result<Vec<Op>> {
    if ir.is::<Structured>(target) {
        return fuse_elementwise(ir, op, target).map(|fused| vec![fused]);
    }
    if !ir.is::<Loop>(target) {
        let message =
            format!("the target must be a loop or a structured op, not `{}`", ir.name(target));
        return Err(ir.error(target, message));
    }
    if ir.contains(target, op) {
        return Err(ir.error(op, format!("`{}` is in that loop already", ir.name(op))));
    }
    tidily(ir, |ir| {
        // Each round takes an op into the outermost loop that it is not yet in.
        let (mut pending, mut fused) = (vec![op], vec![]);
        while let Some(next) = pending.pop() {
            let target = current(ir, target);
            let outside =
                ir.ancestry(target).take_while(|&around| !ir.contains(around, next)).last();
            let Some(scope) = outside else {
                fused.push(next);
                continue;
            };
            let scope = ir.cast::<Loop>(scope).ok_or_else(|| {
                let message = format!("`{}` stands between the op and the loop", ir.name(scope));
                ir.error(scope, message).help(
                    "tiling adds a branch for memrefs that may overlap; `llvm.noalias` avoids it",
                )
            })?;
            // A copy made for another user in an outer loop has nothing to do with the target.
            if next == op || fused.is_empty() && pending.is_empty() || feeds(ir, next, scope.0) {
                pending.extend(fuse_once(ir, next, Goal { scope, target })?);
            }
        }
        fused.reverse();
        Ok(fused)
    })
}

/// The loop that stands for `level`, which is rebuilt whenever it is made to carry more.
fn current(ir: &Ir, level: Op) -> Op {
    ir.follow(level).first().copied().unwrap_or(level)
}

fn feeds(ir: &Ir, op: Op, scope: Op) -> bool {
    ir.results(op).iter().flat_map(|&result| ir.users(result)).any(|user| ir.contains(scope, user))
}

fn fuse_once(ir: &mut Ir, op: Op, goal: Goal) -> Result<Vec<Op>> {
    let consumes =
        ir.operands(op).iter().any(|&operand| ir.defining_op(operand) == Some(goal.scope.0));
    let whole = match Tileable::of(ir, op) {
        Ok(whole) => whole,
        Err(why) => return repeat_inside(ir, op, goal.scope).ok_or(why),
    };
    if ir.results(op).is_empty() {
        buffers::fuse(ir, &whole, goal).map(|tile| vec![tile])
    } else if consumes {
        consumer::fuse(ir, &whole, goal.scope).map(|tile| vec![tile])
    } else {
        producer::fuse(ir, &whole, goal, Recompute::Allowed)
    }
}

/// An op without tiles or effects, such as a `tensor.empty`, is computed whole in the loop.
fn repeat_inside(ir: &mut Ir, op: Op, scope: Loop) -> Option<Vec<Op>> {
    let body = scope.body(ir);
    let users = ir.results(op).iter().flat_map(|&result| ir.users(result));
    let first = users
        .filter_map(|user| ir.ancestor_in(body, user))
        .reduce(|a, b| if ir.is_before(a, b) { a } else { b })?;
    let is_inert = !has_effects(ir, op) && effects::is_removable(ir, op);
    (is_inert && !effects::gives_new_buffer(ir, op)).then_some(())?;
    let copy = ir.before(first).clone_op(op, &mut ValueMap::default());
    for at in 0..ir.results(op).len() {
        let (old, new) = (ir.results(op)[at], ir.results(copy)[at]);
        ir.replace_uses_if(old, new, |ir, used| ir.ancestor_in(body, used.op).is_some());
    }
    if ir.is_unused(op) {
        ir.replace_with(op, copy);
    }
    Some(vec![copy])
}

/// Fuses into the loop `outer` each op before it that it needs and that can be fused, then what
/// those need, and so on. Returns the fused ops in program order.
pub fn fuse_producers(ir: &mut Ir, outer: Op, recompute: Recompute) -> Vec<Op> {
    let (mut tried, mut fused) = (FxHashSet::default(), FxHashSet::default());
    loop {
        let scope = current(ir, outer);
        let producers =
            ir.needs(scope).into_iter().filter_map(|value| producer::behind_slices(ir, value));
        let candidates = producers.filter(|&op| {
            ir.block_of(op) == ir.block_of(scope)
                && !ir.has(op, Traits::CONSTANT)
                && !tried.contains(&op)
        });
        // The last goes first, so that each op's users are in the loop by the time it is tried.
        let Some(next) = candidates.reduce(|a, b| if ir.is_before(a, b) { b } else { a }) else {
            return ir.descendants(scope).filter(|op| fused.contains(op)).collect();
        };
        tried.insert(next);
        let attempt = tidily(ir, |ir| {
            let whole = Tileable::of(ir, next)?;
            producer::fuse(ir, &whole, Goal { scope: Loop(scope), target: scope }, recompute)
        });
        match attempt {
            Ok(tiles) => fused.extend(tiles),
            // Nobody expects these to move.
            Err(_)
                if ir.is::<Loop>(next)
                    || ir.operands(next).iter().all(|&it| ir.ty(it).is_index()) => {}
            Err(why) => ir.missed_because(next, "not fused", &why),
        }
    }
}
