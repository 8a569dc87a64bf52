//! Reordering nests that have statements between their loops.

use rustc_hash::FxHashSet;

use super::domain::{Domain, Limits, isolate, variable};
use super::fission::{can_repeat, rename};
use super::reindex::tidy;
use super::{Counted, expand, fission, guarded};
use crate::analysis::bounds::{Bounds, Sum};
use crate::analysis::dependence::Dependences;
use crate::analysis::effects;
use crate::diagnostic::{Error, Result};
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Value, ValueMap, Values};
use crate::rewrite::erase_dead;
use crate::transforms::materialize::build_sums;

/// Whether `op` may stand between the loops of a perfect nest.
pub(super) fn moves_freely(ir: &Ir, op: Op) -> bool {
    effects::is_speculatable(ir, op) && ir.regions(op).is_empty()
}

fn is_perfect(ir: &Ir, outer: Counted, inner: Counted) -> bool {
    ir.body_ops(outer.body(ir)).into_iter().all(|op| op == inner.into() || moves_freely(ir, op))
}

/// What has become of the two loops. Clearing erases dead code, which `inner` may be.
fn current(ir: &Ir, outer: Counted, inner: Counted) -> Result<[Counted; 2]> {
    let now = |old: Counted| ir.follow(old.into()).first().map(|&op| Counted(Loop(op)));
    let both = now(outer).zip(now(inner)).map(Into::into);
    both.ok_or_else(|| Error::new("nothing uses what the inner loop computes"))
}

/// Clears what stands between `outer` and the loop `inner` directly in it: loads sink, values that
/// only `inner` carries go to memory, and statements get loops of their own. Gives the two loops,
/// and the refusal of fission if statements are left.
pub(super) fn clear_between(
    ir: &mut Ir,
    outer: Counted,
    mut inner: Counted,
) -> Result<([Counted; 2], Result<()>)> {
    let is_scalar = |&value: &Value| ir.ty(value).is_scalar();
    if outer.inits(ir).is_empty() && inner.inits(ir).iter().any(is_scalar) {
        inner = Counted(Loop(expand(ir, inner.into(), None)?));
    }
    let mut outcome = Ok(());
    if !is_perfect(ir, outer, inner) {
        sink_loads(ir, outer, inner)?;
    }
    let [outer, inner] = current(ir, outer, inner)?;
    if !is_perfect(ir, outer, inner) {
        let apart = ir.transaction(|ir| fission(ir, outer.into(), Some(inner.into())));
        outcome = apart.map(drop);
    }
    let [outer, inner] = current(ir, outer, inner)?;
    if outcome.is_ok() && !is_perfect(ir, outer, inner) {
        sink_loads(ir, outer, inner)?;
    }
    Ok((current(ir, outer, inner)?, outcome))
}

/// Repeats in the body of `inner` the loads before it whose elements nothing in between writes.
fn sink_loads(ir: &mut Ir, outer: Counted, inner: Counted) -> Result<()> {
    let mut ops = ir.body_ops(outer.body(ir));
    ops.truncate(ops.iter().position(|&op| op == inner.into()).map_or(0, |at| at + 1));
    let dependences = Dependences::among(ir, &ops)?;
    // The test for overlap stands outside `outer`, so it cannot see a buffer that a trip picks.
    let is_picked = |memref| ir.is_defined_in(effects::root_buffer(ir, memref), outer);
    let mut untested = dependences.overlaps();
    untested.retain(|&(first, second)| is_picked(first) || is_picked(second));
    let is_steady = |op: Op| {
        let mut own = dependences.accesses().iter().filter(|access| access.op == op);
        can_repeat(ir, op, &dependences)
            && own.all(|read| untested.iter().all(|it| ![it.0, it.1].contains(&read.outside)))
    };
    let mut sunk: Vec<Op> = vec![];
    for &op in ops.iter().filter(|&&op| is_steady(op)) {
        let is_sunk = |&value: &Value| ir.defining_op(value).is_some_and(|it| sunk.contains(&it));
        if !moves_freely(ir, op) || ir.operands(op).iter().any(is_sunk) {
            sunk.push(op);
        }
    }
    let needed = ir.captures(inner);
    if !sunk.iter().any(|&op| ir.results(op).iter().any(|result| needed.contains(result))) {
        return Ok(());
    }
    outer.check_dependences(ir, |_, _| Ok(()))?;
    let (body, mut copies) = (ir.ops(inner.body(ir)).collect::<Vec<_>>(), ValueMap::default());
    sunk.into_iter().for_each(|op| _ = ir.before(body[0]).clone_op(op, &mut copies));
    body.into_iter().for_each(|op| rename(ir, op, &copies));
    erase_dead(ir, outer.into());
    Ok(())
}

/// Swaps two loops of a triangle `k < j + c`, with statements beside the inner loop. Those of trip
/// `j` move to where `k` reaches `j + c`, which turns a solver that gathers into one that scatters:
///
/// ```text
/// for j { for k < j { x[j] -= a[j][k] * x[k] }  x[j] /= d[j] }
/// for k { x[k] /= d[k]  for j > k { x[j] -= a[j][k] * x[k] } }
/// ```
///
/// `None` for a nest of any other form.
pub(super) fn swap_triangle(ir: &mut Ir, outer: Counted, inner: Counted) -> Result<Option<Op>> {
    let Some((offset, first)) = triangle(ir, outer, inner) else { return Ok(None) };
    let (j, k) = (outer.induction(ir), inner.induction(ir));
    outer.check_reordering(ir, |ir, dependences| {
        let time = |op| match ir.contains(inner, op) {
            true => vec![variable(k), variable(j)],
            false => vec![variable(j) + offset.clone(), variable(j)],
        };
        match dependences.against_schedule(2, time) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed in this order")),
            None => Ok(()),
        }
    })?;
    let (rows, ops) = (Limits::of(ir, &outer.range(ir)), ir.body_ops(outer.body(ir)));
    let (free, is_affine) = (index_ops(ir, outer), outer.is_affine(ir));
    let b = &mut ir.before(outer);
    let steps = Limits { lower: vec![first], ..rows.shifted(&offset) }.build(b, 1.into());
    let new = steps.create_loop(b, is_affine, &[], |b, step, _| {
        let (diagonal, mut later) = (variable(step) - offset.clone(), rows.clone());
        guarded(b, &rows.rows(&diagonal), |b| {
            let mut copies = ValueMap::default();
            copies.insert(j, build_sums(b, std::slice::from_ref(&diagonal)).build_values(b)[0]);
            for &op in ops.iter().filter(|&&op| op != inner.into()) {
                let copy = b.clone_op(op, &mut copies);
                b.walk(op)
                    .into_iter()
                    .zip(b.walk(copy))
                    .for_each(|(old, new)| b.forward(old, &[new]));
            }
        });
        later.lower.push(diagonal + 1);
        let moved = later.build(b, 1.into()).create_loop(b, is_affine, &[], |b, row, _| {
            b.replace_uses(j, row);
            free.into_iter().for_each(|op| b.ir.insert(op, b.point));
            b.ir.inline_block(inner.body(b.ir), &[step], b.point)
        });
        b.forward(outer, &[moved.0]);
        Values::new()
    });
    ir.forward(inner, &[new.0]);
    ir.erase(outer);
    super::prune(ir, new.0)?;
    ir.follow(new.0).pop().map_or(Ok(new.0), |new| tidy(ir, new)).map(Some)
}

/// The ops in the body of `outer` that are computed from nothing that the body loads, in order.
fn index_ops(ir: &Ir, outer: Counted) -> Vec<Op> {
    let (mut ops, mut others) = (ir.body_ops(outer.body(ir)), FxHashSet::default());
    ops.retain(|&op| {
        let is_clear =
            moves_freely(ir, op) && !ir.operands(op).iter().any(|it| others.contains(it));
        others.extend(ir.results(op).iter().copied().filter(|_| !is_clear));
        is_clear
    });
    ops
}

/// The `c` of a triangle that [`swap_triangle`] takes, and where its inner loop starts.
fn triangle(ir: &mut Ir, outer: Counted, inner: Counted) -> Option<(Sum, Sum)> {
    Domain::of(ir, &[outer, inner]).ok()?;
    let (rows, steps) = (Limits::of(ir, &outer.range(ir)), Limits::of(ir, &inner.range(ir)));
    let ([first], [end]) = (&steps.lower[..], &steps.upper[..]) else { return None };
    let (1, offset) = isolate(end, outer.induction(ir))? else { return None };
    let known = Bounds::at(ir, outer);
    let is_plain = |it: &Counted| it.range(ir).step == 1.into() && it.inits(ir).is_empty();
    let free = index_ops(ir, outer);
    let is_free = |value| {
        ir.defining_op(value).is_none_or(|op| !ir.contains(outer, op) || free.contains(&op))
    };
    let suits = [outer, inner].iter().all(is_plain)
        && isolate(first, outer.induction(ir))?.0 == 0
        && rows.lower.iter().any(|start| known.at_most(first, &(start.clone() + offset.clone())))
        && ir.captures(inner).into_iter().all(is_free);
    suits.then(|| (offset, first.clone()))
}
