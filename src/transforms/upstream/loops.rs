//! Merging loops, and changing one kind of loop for another.

use crate::analysis::effects::{self, Effect};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::{arith, tensor};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{Builder, Ir, Mixed, Op, Point, ValueMap, Values};
use crate::transforms::loops::{Counted, Range, legalize, make_sequential, to_scf_parallel};
use crate::transforms::motion::make_available;
use crate::transforms::structured::glue::tidily;

/// Replaces the perfect nest of `for` loops at `op` by one loop over all its trips.
pub fn coalesce(ir: &mut Ir, op: Op) -> Result<Op> {
    tidily(ir, |ir| coalesce_nest(ir, op))
}

fn coalesce_nest(ir: &mut Ir, op: Op) -> Result<Op> {
    let mut nest = vec![Counted::new(ir, op)?];
    while let Some(inner) = perfectly_nested(ir, &nest) {
        nest.push(inner);
    }
    let outer = nest[0];
    if nest.len() == 1 {
        return Err(ir.error(outer, "this loop holds no perfectly nested loop with fixed bounds"));
    }
    let (inits, affine) = (outer.inits(ir), outer.is_affine(ir));
    let b = &mut ir.before(outer);
    let axes: Vec<[Mixed; 3]> = nest.iter().map(|level| counted_axis(b, *level)).collect();
    let product = |b: &mut Builder, total, axis: &[Mixed; 3]| {
        affine::apply(b, Dim(0) * Dim(1), &[total, axis[2]])
    };
    let total = axes.iter().fold(Mixed::Static(1), |total, axis| product(b, total, axis));
    let range = Range { lower: Mixed::Static(0).into(), upper: total.into(), step: 1.into() };
    let new = range.create_loop(b, affine, &inits, |b, trip, carried| {
        let (mut map, mut rest) = (ValueMap::default(), Mixed::from(trip));
        for (level, &[start, step, trips]) in nest.iter().zip(&axes).rev() {
            let is_outermost = level.0 == outer.0;
            let own_trip = if is_outermost { Dim(2) } else { Dim(2).modulo(Dim(3)) };
            let position = Dim(0) + Dim(1) * own_trip;
            let position = affine::apply(b, position, &[start, step, rest, trips]);
            map.insert(level.induction(b), arith::value_of(b, position));
            rest = affine::apply(b, Dim(0).floor_div(Dim(1)), &[rest, trips]);
        }
        let (innermost, around) = nest.split_last().expect("the nest has two loops or more");
        for (level, inner) in around.iter().zip(&nest[1..]) {
            let others = b.body_ops(level.body(b)).into_iter().filter(|&op| op != Op::from(*inner));
            others.for_each(|op| _ = b.clone_op(op, &mut map));
        }
        let arguments = [&[map.get(innermost.induction(b))], carried].concat();
        b.clone_body(innermost.body(b), &arguments, &mut map)
    });
    ir.replace_with(outer, new);
    legalize(ir, new)?;
    Ok(ir.follow(new.0)[0])
}

/// The start, the step and the number of trips.
fn counted_axis(b: &mut Builder, level: Counted) -> [Mixed; 3] {
    let range = level.range(b);
    let (start, end) = (range.start(b), range.end(b));
    let trips = [(Dim(1) - Dim(0)).ceil_div(Dim(2)), AffineExpr::Const(0)];
    [start, range.step, affine::max(b, &trips, &[start, end, range.step])]
}

/// The loop that is all the work of the last of `nest`, if its bounds are known before the first.
fn perfectly_nested(ir: &mut Ir, nest: &[Counted]) -> Option<Counted> {
    let outer = *nest.last()?;
    let inner = outer.only_inner(ir).ok()?;
    let may_repeat = |op: Op| op == inner.into() || effects::is_speculatable(ir, op);
    if !outer.only_passes_to(ir, inner) || !ir.body_ops(outer.body(ir)).into_iter().all(may_repeat)
    {
        return None;
    }
    let range = inner.range(ir);
    let bounds = range.lower.operands.iter().chain(&range.upper.operands).copied();
    let bounds: Values = bounds.chain(range.step.as_value()).collect();
    make_available(ir, &bounds, nest[0].into()).then_some(inner)
}

/// Makes one loop of two with the same trips in one block, neither of which depends on the other.
pub fn fuse_sibling(ir: &mut Ir, op: Op, other: Op) -> Result<Op> {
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

/// `op` as a parallel `scf` loop with no results.
fn plain_parallel(ir: &Ir, op: Op) -> Result<Loop> {
    let is_parallel = ir.is::<scf::Forall>(op) || ir.is::<scf::Parallel>(op);
    ir.cast(op).filter(|_| is_parallel && ir.results(op).is_empty()).ok_or_else(|| {
        ir.error(op, "this is no `scf.forall` or `scf.parallel` without results")
            .help("bufferize first")
    })
}

/// Replaces a parallel loop by an `scf.parallel`.
pub fn to_parallel(ir: &mut Ir, op: Op) -> Result<Op> {
    Ok(to_scf_parallel(ir, plain_parallel(ir, op)?))
}

/// Replaces a parallel loop by a nest of `scf.for`, and returns those, outermost first.
pub fn to_sequential(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
    let old = plain_parallel(ir, op)?;
    let (rank, outermost) = (old.rank(ir), make_sequential(ir, old)?);
    let inner = |outer: &Loop| ir.cast(ir.previous(ir.terminator(outer.body(ir)))?);
    let loops: Vec<Op> = std::iter::successors(outermost, inner).take(rank).map(Op::from).collect();
    // With all bounds ahead of it, the nest is perfect.
    for &level in &loops {
        make_available(ir, &Values::from_slice(ir.operands(level)), loops[0]);
    }
    Ok(loops)
}
