//! Splits a loop's last, partial step off its full ones, or its first step off the others.

use super::copies::copy_trip;
use super::{Counted, Range, legalize, without_redundant};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::arith;
use crate::dialects::scf;
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, ValueMap, Values};

pub struct Peeled {
    /// The loop, which now takes only full steps. Its ops are the original ones.
    pub main: Op,
    /// An `scf.if` around a copy of the body, unless no partial step can be left.
    pub rest: Option<Op>,
}

/// Afterwards `induction + step <= upper` holds in the loop, and tile sizes there are the step.
pub fn peel(ir: &mut Ir, op: Op) -> Result<Peeled> {
    let target = Counted::normalize(ir, op)?;
    let op = Op::from(target);
    let range = target.range(ir);
    if range.has_whole_steps(ir) {
        fold_tile_sizes(ir, op);
        return Ok(Peeled { main: op, rest: None });
    }
    let (body, is_ordered) = (target.body(ir), range.is_at_least(ir, op, 0));
    let b = &mut ir.before(op);
    let (start, end) = (range.start(b), range.end(b));
    let [from, to, step] = [0, 1, 2].map(AffineExpr::Dim);
    let full = from.clone() + (to - from).floor_div(step.clone()) * step;
    let split = affine::apply(b, full, &[start, end, range.step]);
    let mut is_left = range.reaches(b, split);
    if !is_ordered {
        let has_trips = range.reaches(b, start);
        is_left = b.value(&arith::ANDI, &[is_left, has_trips]);
    }

    let carried = Values::from_slice(ir.results(op));
    let last_step = |b: &mut Builder| copy_trip(b, body, split, &carried, &mut ValueMap::default());
    let types = ir.types(&carried);
    let rest = scf::If::create(&mut ir.after(op), is_left, &types, last_step, |_| carried.clone());
    for (&inner, outer) in carried.iter().zip(rest.results(ir)) {
        ir.replace_uses_if(inner, outer, |ir, used| !ir.contains(rest, used.op));
    }

    // This bound shows that the steps are full without any reasoning about multiples.
    let mut shortened = target.range_stopping_short(ir, AffineExpr::Dim(0) - 1);
    if let Mixed::Static(_) = split {
        shortened = Range { upper: split.into(), ..shortened };
    }
    let main = target.set_range(ir, &shortened)?.into();
    legalize(ir, rest)?;
    fold_tile_sizes(ir, main);
    fold_tile_sizes(ir, rest.0);
    Ok(Peeled { main, rest: Some(rest.0) })
}

/// Runs the loop's first trip before it, under an `scf.if` that is then the `rest`.
pub fn peel_first(ir: &mut Ir, op: Op) -> Result<Peeled> {
    let target = Counted::normalize(ir, op)?;
    let op = Op::from(target);
    let (range, inits, body) = (target.range(ir), target.inits(ir), target.body(ir));
    let b = &mut ir.before(op);
    let start = range.start(b);
    let (has_trips, types) = (range.reaches(b, start), b.types(&inits));
    let first_trip = |b: &mut Builder| copy_trip(b, body, start, &inits, &mut ValueMap::default());
    let first = scf::If::create(b, has_trips, &types, first_trip, |_| inits.clone());
    let lower = AppliedMap::over(&[AffineExpr::Dim(0) + AffineExpr::Dim(1)], &[start, range.step]);
    for (position, carried) in first.results(ir).into_iter().enumerate() {
        ir.set_operand(target.init_use(ir, position), carried);
    }
    legalize(ir, first)?;
    Ok(Peeled {
        main: target.set_range(ir, &Range { lower, ..range })?.into(),
        rest: Some(first.0),
    })
}

/// Replaces each `affine.min` in `root` of which one result is always the smallest.
fn fold_tile_sizes(ir: &mut Ir, root: Op) {
    for min in ir.find::<affine::Min>(root) {
        let simplest = without_redundant(ir, min.0, &min.applied(ir), Extremum::Min);
        if simplest.results().len() == 1 {
            let size = simplest.build_values(&mut ir.before(min));
            ir.replace(min, &size);
        }
    }
}
