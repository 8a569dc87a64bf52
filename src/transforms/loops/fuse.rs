//! Fuses two loops over memrefs, whatever their ranges, where the second may lag behind the first.

use super::domain::{self, Limits, variable};
use super::reindex::tidy;
use super::{Counted, guarded};
use crate::analysis::bounds::{Bounds, Sum};
use crate::analysis::dependence::Dependences;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::affine::Extremum;
use crate::ir::{Ir, Op, Point, Values};
use crate::transforms::materialize::build_sums;
use crate::transforms::motion::may_run_early;
use crate::transforms::overlap;

/// Makes one loop of two neighbours. Its trip `i` runs trip `i` of the first and trip `i - shift` of
/// the second, each if it has one. Without a `shift`, the least that is legal is taken.
pub fn fuse(ir: &mut Ir, op: Op, other: Op, shift: Option<usize>) -> Result<Op> {
    let (first, second) = if ir.is_before(op, other) { (op, other) } else { (other, op) };
    let (first, second) = (Counted::normalize(ir, first)?, Counted::normalize(ir, second)?);
    if [first, second].iter().any(|it| it.range(ir).step != 1.into() || !it.inits(ir).is_empty()) {
        let message = "loops with other bounds or a dependence need steps of 1, and no results";
        return Err(ir.error(first, message));
    }
    while let Some(between) = ir.next(first).filter(|&next| next != second.into()) {
        if !may_run_early(ir, between) {
            return Err(ir.error(between, "this op stands between the loops"));
        }
        ir.insert(between, Point::Before(first.into()));
    }
    let both = [first.into(), second.into()];
    let dependences = Dependences::among(ir, &both)?;
    let lag = dependences.lag([first.induction(ir), second.induction(ir)]);
    let lag = lag.map_err(|broken| broken.refusal(ir, "would be reversed at any shift"))?;
    let shift = shift.map_or(lag, |shift| shift as i64);
    if first.within_reach(ir, shift) != shift {
        return Err(ir.error(second, format!("a shift of {shift} could overflow the new bounds")));
    }
    if shift < lag {
        return Err(ir.error(second, format!("a dependence needs a shift of at least {lag}")));
    }
    let overlaps = dependences.overlaps();
    overlap::run_all_when_apart(ir, &both, &overlaps)?;

    let parts = [(first, 0), (second, shift)]
        .map(|(old, shift)| (old, shift, Limits::of(ir, &old.range(ir)).shifted(&shift.into())));
    let [early, late] = [&parts[0].2, &parts[1].2];
    let lower = outermost(ir, first, [&early.lower, &late.lower], Extremum::Min);
    let upper = outermost(ir, first, [&early.upper, &late.upper], Extremum::Max);
    let (is_affine, b) = (first.is_affine(ir), &mut ir.before(first));
    let range = Limits { lower, upper }.build(b, 1.into());
    let new = range.create_loop(b, is_affine, &[], |b, index, _| {
        for (old, shift, limits) in &parts {
            guarded(b, &limits.rows(&variable(index)), |b| {
                let own = build_sums(b, &[variable(index) - *shift]).build_values(b);
                b.ir.inline_block(old.body(b.ir), &own, b.point);
            });
        }
        Values::new()
    });
    both.into_iter().for_each(|old| ir.replace_with(old, new));
    super::prune(ir, new.0)?;
    ir.follow(new.0).pop().map_or(Ok(new.0), |new| tidy(ir, new))
}

/// Fuses each two neighbouring loops in `root` that use one memref, outer loops first, where the
/// second need lag by little. Says whether there were any.
pub fn fuse_nests(ir: &mut Ir, root: Op) -> bool {
    const LONGEST_LAG: usize = 2;
    let mut changed = false;
    for op in ir.walk(root).into_iter().skip(1) {
        let mut first = op;
        while !ir.is_erased(first)
            && Counted::already(ir, first).is_some()
            && let Some(second) = next_user(ir, first)
            && let Some(fused) = (0..=LONGEST_LAG)
                .find_map(|lag| ir.transaction(|ir| fuse(ir, first, second, Some(lag))).ok())
        {
            (first, changed) = (fused, true);
        }
    }
    changed
}

/// The next loop after `first`, if both use one memref.
fn next_user(ir: &Ir, first: Op) -> Option<Op> {
    let mut later = std::iter::successors(ir.next(first), |&op| ir.next(op));
    let second = later.find(|&op| Counted::already(ir, op).is_some())?;
    let buffers = |op| effects::effects(ir, op).filter_map(|effect| effect.buffer);
    buffers(first).any(|own| buffers(second).any(|other| own == other)).then_some(second)
}

/// A bound that is as wide as both of `sides`.
fn outermost(ir: &mut Ir, place: Counted, sides: [&Vec<Sum>; 2], extremum: Extremum) -> Vec<Sum> {
    let known = Bounds::at(ir, place);
    let is_beyond = |one: &Sum, other: &Sum| match extremum {
        Extremum::Min => known.at_most(one, other),
        Extremum::Max => known.at_most(other, one),
    };
    for [wide, narrow] in [sides, [sides[1], sides[0]]] {
        if wide.iter().all(|one| narrow.iter().any(|other| is_beyond(one, other))) {
            return wide.clone();
        }
    }
    // Any one sum of a bound is at least as wide as the bound.
    let either = sides.map(|sums| sums[0].clone());
    vec![domain::build_extremum(&mut ir.before(place), &either, extremum)]
}
