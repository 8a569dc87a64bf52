//! Canonical forms of `affine` ops. Those that its loops share with `scf`'s are in [`super::scf`].

use super::scf::keep_branch;
use crate::analysis::bounds::{self, Bounds};
use crate::dialects::affine::{
    AppliedMap, Apply, DelinearizeIndex, Extremum, For, If, LinearizeIndex, Max, Min, OPS,
};
use crate::dialects::arith;
use crate::ir::{Attr, Builder, Mixeds, Op};
use crate::rewrite::Pattern;
use crate::transforms::loops::{normalize_operands, without_redundant};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Apply::DEF, "compose affine.apply", |b, op| {
        let normal =
            Some(Apply(op).applied(b).normalized(b)).filter(|normal| normal.suits_apply(b))?;
        set_map(b, op, &Apply(op).applied(b), normal)
    }),
    // A fold may leave a loop's variable where a symbol stood.
    Pattern::on(Apply::DEF, "expand affine.apply", |b, op| {
        let applied = Some(Apply(op).applied(b)).filter(|applied| !applied.suits_apply(b))?;
        let index = applied.build_extremum(b, Extremum::Min);
        let value = arith::value_of(b, index);
        b.replace(op, &[value]);
        Some(())
    }),
    Pattern::on(Min::DEF, "simplify affine.min", |b, op| {
        simplify_extremum(b, op, &Min(op).applied(b), Extremum::Min)
    }),
    Pattern::on(Max::DEF, "simplify affine.max", |b, op| {
        simplify_extremum(b, op, &Max(op).applied(b), Extremum::Max)
    }),
    Pattern::on_any(
        |def| OPS.contains(&def),
        "compose into affine operands",
        |b, op| normalize_operands(b, op),
    ),
    Pattern::on(For::DEF, "drop redundant loop bounds", drop_redundant_bounds),
    Pattern::on(If::DEF, "decide affine.if", decide_condition),
    Pattern::on(DelinearizeIndex::DEF, "fold affine.delinearize_index", |b, op| {
        replace_if_plain(b, op, &DelinearizeIndex(op).applied(b))
    }),
    Pattern::on(LinearizeIndex::DEF, "fold affine.linearize_index", |b, op| {
        replace_if_plain(b, op, &LinearizeIndex(op).applied(b))
    }),
];

fn set_map(b: &mut Builder, op: Op, old: &AppliedMap, new: AppliedMap) -> Option<()> {
    (new != *old).then(|| {
        b.set_operands(op, &new.operands);
        b.set_attr(op, "map", Attr::Map(new.map));
    })
}

fn simplify_extremum(b: &mut Builder, op: Op, old: &AppliedMap, extremum: Extremum) -> Option<()> {
    let new = without_redundant(b, op, old, extremum);
    if new.results().len() > 1 {
        return set_map(b, op, old, new);
    }
    let only = new.build_values(b);
    b.replace(op, &only);
    Some(())
}

fn drop_redundant_bounds(b: &mut Builder, op: Op) -> Option<()> {
    let (lower, upper, step) = (For(op).lower(b), For(op).upper(b), For(op).step(b));
    let count =
        |lower: &AppliedMap, upper: &AppliedMap| lower.results().len() + upper.results().len();
    let before = Some(count(&lower, &upper)).filter(|&before| before > 2)?;
    let lower = without_redundant(b, op, &lower, Extremum::Max);
    let upper = without_redundant(b, op, &upper, Extremum::Min);
    lower.verify(b).and(upper.verify(b)).ok()?;
    (count(&lower, &upper) < before).then(|| For(op).set_range(b, lower, upper, step))
}

fn decide_condition(b: &mut Builder, op: Op) -> Option<()> {
    let (bounds, equalities) = (Bounds::at(b, op), If(op).condition(b).equalities);
    let (mut holds, mut fails) = (true, false);
    for (sum, &is_zero) in bounds::of_map(b, &If(op).constraints(b)).iter().zip(equalities.iter()) {
        holds &= bounds.is_nonnegative(sum) && (!is_zero || bounds.at_most(sum, &0.into()));
        fails |= bounds.at_most(sum, &(-1).into()) || is_zero && bounds.at_most(&1.into(), sum);
    }
    (holds || fails).then(|| keep_branch(b, op, b.regions(op)[usize::from(fails)]))
}

/// Replaces an op each of whose results comes down to a constant or an operand.
fn replace_if_plain(b: &mut Builder, op: Op, results: &AppliedMap) -> Option<()> {
    let plain = results.split().map(|result| result.normalized(b).as_mixed());
    let plain: Mixeds = plain.collect::<Option<_>>()?;
    let values = arith::values_of(b, &plain);
    b.replace(op, &values);
    Some(())
}
