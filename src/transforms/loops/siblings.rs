//! Fusing two loops of one block.

use super::fuse::fuse;
use crate::analysis::effects::{self, Effect};
use crate::diagnostic::Result;
use crate::dialects::affine::AppliedMap;
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::tensor;
use crate::ir::{Builder, Ir, Op, Point, Values};
use crate::transforms::motion::make_available;

/// Makes one loop of two in one block. `for` loops without results may differ in their bounds and
/// depend on each other: see [`fuse`].
pub fn fuse_sibling(ir: &mut Ir, op: Op, other: Op, shift: Option<usize>) -> Result<Op> {
    let is_plain = |op| ir.cast::<Loop>(op).is_some_and(|it| it.is_sequential(ir));
    let are_siblings = op != other && ir.block_of(op) == ir.block_of(other);
    let may_shift = are_siblings && is_plain(op) && is_plain(other);
    let has_results = !ir.results(op).is_empty() || !ir.results(other).is_empty();
    if may_shift && shift.is_some() {
        return fuse(ir, op, other, shift);
    }
    if are_siblings && shift > Some(0) {
        return Err(ir.error(op, "only `for` loops can be shifted"));
    }
    match ir.transaction(|ir| fuse_independent(ir, op, other)) {
        Err(_) if may_shift && !has_results => fuse(ir, op, other, None),
        outcome => outcome,
    }
}

/// Makes one loop of two with the same trips, neither of which depends on the other.
fn fuse_independent(ir: &mut Ir, op: Op, other: Op) -> Result<Op> {
    let as_loop =
        |op| ir.cast::<Loop>(op).filter(|it| it.is_sequential(ir) || ir.is::<scf::Forall>(op));
    let (Some(this), Some(that)) = (as_loop(op), as_loop(other)) else {
        return Err(ir.error(op, "both ops must be `for` loops, or both `scf.forall`"));
    };
    if op == other || ir.block_of(op) != ir.block_of(other) {
        return Err(ir.error(op, "the loops must be two ops of one block"));
    }
    if ir.def(op) != ir.def(other) || !same_trips(ir, this, that) {
        return Err(ir.error(op, "the loops must be of one kind, with the same bounds and steps"));
    }
    let [first, second] = if ir.is_before(op, other) { [this, that] } else { [that, this] };
    let place = meeting_place(ir, first, second)?;

    let inits = [first.inits(ir), second.inits(ir)].concat();
    let spec = ir.cast::<Loop>(place).unwrap_or(first).spec_with_inits(ir, &inits);
    let arguments = ir.types(&[&first.inductions(ir)[..], &inits].concat());
    let b = &mut ir.before(place);
    let new = b.op(spec);
    b.fill_region(new, 0, &arguments, |b, arguments| {
        let (inductions, carried) = arguments.split_at(first.rank(b));
        let (early, late) = carried.split_at(first.inits(b).len());
        let ends = [(first, early), (second, late)].map(|(old, carried)| {
            let body = old.body(b);
            for (index, &value) in inductions.iter().chain(carried).enumerate() {
                b.ir.replace_uses(b.arguments(body)[index], value);
            }
            b.body_ops(body).into_iter().for_each(|op| b.ir.insert(op, b.point));
            b.terminator(body)
        });
        merge_terminators(b, ends);
    });
    let results = Values::from_slice(ir.results(new));
    let (early, late) = results.split_at(ir.results(first).len());
    for (old, results) in [(first, early), (second, late)] {
        ir.forward(old, &[new]);
        ir.replace(old, results);
    }
    Ok(new)
}

fn same_trips(ir: &Ir, left: Loop, right: Loop) -> bool {
    let normal = |bound: &AppliedMap| {
        let bound = bound.normalized(ir);
        (bound.map, bound.operands)
    };
    let trips = |axis: Axis| (normal(&axis.lower), normal(&axis.upper), ir.mixed(axis.step));
    let all = |of: Loop| Some(of.axes(ir)?.into_iter().map(trips).collect::<Vec<_>>());
    all(left).is_some() && all(left) == all(right)
}

/// The one of the two loops at which both can run.
fn meeting_place(ir: &mut Ir, first: Loop, second: Loop) -> Result<Op> {
    let between = std::iter::successors(ir.next(first), |&op| ir.next(op));
    let between: Vec<Op> = between.take_while(|&op| op != second.0).collect();
    let independent = |moved: Loop, ops: &[Op]| !ops.iter().any(|&op| conflict(ir, moved.0, op));
    if !independent(first, &[second.0]) {
        return Err(ir.error(first, "one loop may write memory that the other uses"));
    }
    let block = ir.block_of(first).expect("a loop is in a block");
    let users: Vec<Op> = ir.results(first).iter().flat_map(|&result| ir.users(result)).collect();
    let is_late = |user| ir.ancestor_in(block, user).is_none_or(|top| ir.is_before(second, top));
    if users.into_iter().all(is_late) && independent(first, &between) {
        return Ok(second.0);
    }
    let (may_move, needed) = (independent(second, &between), ir.needs(second.0));
    if may_move && make_available(ir, &needed, first.0) {
        return Ok(first.0);
    }
    Err(ir.error(second, "this loop depends on the other, or on an op between them"))
}

/// Whether the order of two ops matters for memory.
fn conflict(ir: &Ir, left: Op, right: Op) -> bool {
    let clash = |a: &Effect, b: &Effect| {
        (a.changes_memory() || b.changes_memory()) && b.buffer.is_none_or(|it| a.may_touch(ir, it))
    };
    // Those change only the results of their own loop.
    let on_memory =
        |op| effects::effects(ir, op).filter(|it| !ir.is::<tensor::ParallelInsertSlice>(it.op));
    on_memory(left).any(|a| on_memory(right).any(|b| clash(&a, &b)))
}

fn merge_terminators(b: &mut Builder, [first, second]: [Op; 2]) {
    let yielded = [b.operands(first), b.operands(second)].concat();
    b.set_operands(first, &yielded);
    if !b.regions(second).is_empty() {
        let (writes, end) = (b.ops(b.body(second)).collect::<Vec<_>>(), Point::End(b.body(first)));
        writes.into_iter().for_each(|write| b.insert(write, end));
    }
    b.ir.insert(first, b.point);
}
