//! Repeats a loop's body.

use super::copies::copy_trip;
use super::{Counted, Range, legalize};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith;
use crate::dialects::scf::{self, Loop};
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Value, ValueMap, Values};

/// No verb makes more ops than this out of one loop.
const MOST_OPS: usize = 1 << 18;

pub struct Unrolled {
    /// The loop with the repeated body.
    pub main: Op,
    /// A loop with the original body for the trips left over, unless there can be none.
    pub rest: Option<Op>,
}

/// Makes each trip of the loop do `factor` trips' work. Handles to its ops then name all copies.
pub fn unroll(ir: &mut Ir, op: Op, factor: usize) -> Result<Unrolled> {
    let target = Counted::normalize(ir, op)?;
    let op = Op::from(target);
    let body = target.body(ir);
    in_groups(ir, target, factor, |b, inductions, carried| {
        let (mut carried, mut copies) = (Values::from_slice(carried), vec![]);
        for &induction in inductions {
            let mut copy = ValueMap::default();
            carried = copy_trip(b, body, induction.into(), &carried, &mut copy);
            copies.push(copy);
        }
        forward_to_copies(b, op, &copies);
        Ok(carried)
    })
}

/// Replaces a loop with a bounded number of trips by a copy of its body for each. The copy for a
/// trip that may not happen is under an `scf.if`.
pub fn unroll_fully(ir: &mut Ir, op: Op) -> Result<()> {
    let target = Counted::normalize(ir, op)?;
    let op = Op::from(target);
    let (range, body) = (target.range(ir), target.body(ir));
    let Some((sure, most)) = range.trips(ir, op) else {
        let error = ir.error(op, "the loop's number of trips has no known bound");
        return Err(error.help("give a factor, as in `unroll(4)`"));
    };
    limit_growth(ir, op, most as usize)?;
    let (before, b) = (ir.previous(op), &mut ir.before(op));
    let (start, mut carried, mut copies) = (range.start(b), target.inits(b), vec![]);
    for trip in 0..most {
        let (induction, mut copy) = (range.advance(b, start, trip), ValueMap::default());
        let mut one_trip = |b: &mut Builder| copy_trip(b, body, induction, &carried, &mut copy);
        carried = if trip < sure {
            one_trip(b)
        } else {
            let (happens, types) = (range.reaches(b, induction), b.types(&carried));
            scf::If::create(b, happens, &types, one_trip, |_| carried.clone()).results(b)
        };
        copies.push(copy);
    }
    let made = std::iter::successors(ir.previous(op), |&made| ir.previous(made));
    let made: Vec<Op> = made.take_while(|&made| Some(made) != before).collect();
    forward_to_copies(ir, op, &copies);
    ir.replace(op, &carried);
    made.into_iter().rev().try_for_each(|made| legalize(ir, made))
}

fn limit_growth(ir: &Ir, op: Op, copies: usize) -> Result<()> {
    if ir.descendants(op).count().saturating_mul(copies) <= MOST_OPS {
        return Ok(());
    }
    Err(ir
        .error(op, format!("{copies} copies of the loop's body would be more than {MOST_OPS} ops")))
}

/// Lets handles to the ops in `original` name their `copies`.
pub(super) fn forward_to_copies(ir: &mut Ir, original: Op, copies: &[ValueMap]) {
    for op in ir.walk(original).into_iter().skip(1) {
        let heirs: Vec<Op> = copies.iter().filter_map(|copy| copy.copy_of(op)).collect();
        if !heirs.is_empty() {
            ir.forward(op, &heirs);
        }
    }
}

/// Replaces `target` by a loop that takes `factor` trips at a time, and a copy for the rest.
/// `body` gets those trips' induction values and the carried values, and gives their next values.
pub(super) fn in_groups(
    ir: &mut Ir,
    target: Counted,
    factor: usize,
    body: impl FnOnce(&mut Builder, &[Value], &[Value]) -> Result<Values>,
) -> Result<Unrolled> {
    if factor == 0 {
        return Err(ir.error(target, "the factor must be at least 1"));
    }
    limit_growth(ir, target.into(), factor)?;
    let (range, factor) = (target.range(ir), factor as i64);
    let is_whole = range.comes_in_groups(ir, factor);
    let shortened = target.range_stopping_short(ir, AffineExpr::Dim(0) * (factor - 1));
    let b = &mut ir.before(target);
    let step = target.step_times(b, factor)?;
    let rest_start = (!is_whole).then(|| rest_start(b, target, factor));
    let upper = match rest_start.as_ref().and_then(AppliedMap::as_mixed) {
        _ if is_whole => range.upper.clone(),
        Some(known @ Mixed::Static(_)) => known.into(),
        _ => shortened.upper,
    };

    let (is_affine, inits) = (target.is_affine(b), target.inits(b));
    let grouped = Range { lower: range.lower.clone(), upper, step };
    let main = grouped.try_create_loop(b, is_affine, &inits, |b, first, carried| {
        let inductions: Vec<Mixed> =
            (0..factor).map(|trip| range.advance(b, first.into(), trip)).collect();
        let inductions = arith::values_of(b, &inductions);
        body(b, &inductions, carried)
    })?;
    legalize(ir, main)?;

    let mut rest = None;
    if let Some(lower) = rest_start {
        let mut copies = ValueMap::default();
        let copy = Loop(ir.before(target).clone_op(target, &mut copies));
        for (position, carried) in Values::from_slice(ir.results(main)).into_iter().enumerate() {
            ir.set_operand(copy.init_use(ir, position), carried);
        }
        rest = Some(Counted(copy).set_range(ir, &Range { lower, ..range })?.into());
    }
    ir.forward(target, &[main.0]);
    ir.replace(target, &Values::from_slice(ir.results(rest.unwrap_or(main.0))));
    Ok(Unrolled { main: main.0, rest })
}

/// The lower bound of the trips that make no whole group of `factor`.
fn rest_start(b: &mut Builder, target: Counted, factor: i64) -> AppliedMap {
    let range = target.range(b);
    let [from, to, step] = [0, 1, 2].map(AffineExpr::Dim);
    let groups = (to - from.clone()).ceil_div(step.clone()).floor_div(factor);
    let operands = [range.start(b), range.end(b), range.step];
    let split = affine::apply(b, from + groups * factor * step, &operands);
    // In a range that runs backwards the split lies before the start, and perhaps before the end.
    let is_ordered = range.is_at_least(b, target.into(), 0);
    let floor = (!is_ordered).then_some(&range.lower);
    AppliedMap::concat([&split.into()].into_iter().chain(floor))
}
