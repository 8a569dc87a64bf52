//! Coalescing: one loop over all the trips of a perfect nest.

use super::{Counted, Range, legalize};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{Builder, Ir, Mixed, Op, ValueMap, Values};
use crate::transforms::motion::make_available;
use crate::transforms::tidy::tidily;

/// Replaces the perfect nest of `for` loops at `op` by one loop over all its trips.
pub fn coalesce(ir: &mut Ir, op: Op) -> Result<Op> {
    tidily(ir, |ir| coalesce_nest(ir, op))
}

fn coalesce_nest(ir: &mut Ir, op: Op) -> Result<Op> {
    let mut nest = vec![Counted::normalize(ir, op)?];
    while let Some(inner) = perfectly_nested(ir, &nest) {
        nest.push(inner);
    }
    let outer = nest[0];
    if nest.len() == 1 {
        return Err(ir.error(outer, "this loop holds no perfectly nested loop with fixed bounds"));
    }
    Counted::guard_ranges(ir, &nest)?;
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
