//! Canonical forms of loops and branches, in `scf` and `affine`, and of the tests that guard them.

mod carried;

use crate::analysis::bounds::{self, Bounds};
use crate::dialects::affine;
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Overflow};
use crate::dialects::scf::{ExecuteRegion, Forall, If, IndexSwitch, Loop, LoopLike, Yield};
use crate::ir::{Builder, Ir, Op, OpDef, Point, Region, Traits, Type, Value, Values};
use crate::rewrite::Pattern;
use crate::transforms::loops::{Range, inline_point};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_loop, "dissolve a loop of at most one trip", dissolve_short_loop),
    Pattern::on_any(is_for, "forward invariant iter_args", carried::forward_invariant),
    Pattern::on_any(is_for, "drop dead iter_args", carried::drop_dead),
    Pattern::on_any(is_for, "carry the source of a cast", carried::carry_uncast),
    Pattern::on(If::DEF, "inline a decided scf.if", |b, op| {
        let is_false = !truth(b, op, If(op).condition(b))?;
        keep_branch(b, op, b.regions(op)[usize::from(is_false)]);
        Some(())
    }),
    Pattern::on(IndexSwitch::DEF, "inline a constant scf.index_switch", |b, op| {
        let case = b.constant_int(IndexSwitch(op).arg(b))?;
        keep_branch(b, op, IndexSwitch(op).region_for(b, case));
        Some(())
    }),
    Pattern::on(ExecuteRegion::DEF, "inline scf.execute_region", |b, op| {
        let region = ExecuteRegion(op).region(b);
        let &[only] = b.blocks(region) else { return None };
        let may_inline =
            ExecuteRegion(op).no_inline(b).is_none() && b.is::<Yield>(b.terminator(only));
        may_inline.then(|| keep_branch(b, op, region))
    }),
    Pattern::on_any(is_branching, "drop needless results of a branch", drop_branch_results),
    Pattern::on(CmpI::DEF, "compare indices by their bounds", |b, op| {
        let holds = comparison(b, op, CmpI(op))?;
        let verdict = arith::int(b, holds.into(), Type::I1);
        b.replace(op, &[verdict]);
        Some(())
    }),
    Pattern::on(&arith::MINSI, "pick the smaller index by bounds", |b, op| pick(b, op, 0)),
    Pattern::on(&arith::MAXSI, "pick the larger index by bounds", |b, op| pick(b, op, 1)),
];

fn is_loop(def: &OpDef) -> bool {
    def.interface::<LoopLike>().is_some_and(|counted| counted.inits.is_some())
}

fn is_for(def: &OpDef) -> bool {
    is_loop(def) && !def.has(Traits::PARALLEL)
}

fn is_branching(def: &OpDef) -> bool {
    [If::DEF, IndexSwitch::DEF, affine::If::DEF].contains(&def)
}

/// Replaces `op` by the ops of one of its regions, which may be empty.
pub(super) fn keep_branch(b: &mut Builder, op: Op, region: Region) {
    let block = b.entry(region);
    let results = block.map(|block| b.inline_block(block, &[], Point::Before(op)));
    b.replace(op, &results.unwrap_or_default());
}

/// Replaces a loop that has at most one trip by its body or its start values.
pub fn dissolve_short_loop(b: &mut Builder, op: Op) -> Option<()> {
    let target = Loop(op);
    let ranges: Vec<Range> = target.axes(b)?.into_iter().map(Range::from).collect();
    let may_be_long = !ranges.is_empty() && !ranges.iter().any(|range| range.has_at_most(b, op, 1));
    if may_be_long && ranges.iter().all(|range| range.step.as_static().is_some()) {
        return None;
    }
    if ranges.iter().any(|range| range.has_at_most(b, op, 0)) {
        let inits = target.inits(b);
        b.replace(op, &inits);
        return Some(());
    }
    // The largest of several lower bounds could not stand for a dim of the affine ops inside.
    let has_one = |range: &Range| {
        range.lower.results().len() == 1
            && range.has_at_most(b, op, 1)
            && range.is_at_least(b, op, 1)
    };
    let is_mapped = b.cast::<Forall>(op).is_some_and(|forall| forall.mapping(b).is_some());
    (!is_mapped && ranges.iter().all(has_one)).then_some(())?;
    let starts: Values = ranges.iter().map(|range| range.lower.build_values(b)[0]).collect();
    let (body, inits) = (target.body(b), target.inits(b));
    let results = match target.is_sequential(b) {
        true => b.inline_block(body, &[starts, inits].concat(), Point::Before(op)),
        false => inline_point(b, target, &starts, &inits),
    };
    b.replace(op, &results);
    Some(())
}

/// Drops the results that are unused, or that are one value in all branches.
fn drop_branch_results(b: &mut Builder, op: Op) -> Option<()> {
    let regions = b.regions(op).to_vec();
    let ends: Vec<Op> =
        regions.iter().map(|&at| Some(b.terminator(b.entry(at)?))).collect::<Option<_>>()?;
    let (results, mut kept) = (Values::from_slice(b.results(op)), vec![]);
    for (position, &result) in results.iter().enumerate() {
        let first = b.operands(ends[0])[position];
        if ends.iter().all(|&end| b.operands(end)[position] == first) && !b.is_defined_in(first, op)
        {
            b.replace_uses(result, first);
        } else if !b.uses(result).is_empty() {
            kept.push(position);
        }
    }
    (kept.len() < results.len()).then_some(())?;
    let pick = |values: &[_]| kept.iter().map(|&position| values[position]).collect::<Values>();
    let new = b.op(b.spec(op).results(&b.types(&pick(&results))));
    for (at, (region, end)) in regions.into_iter().zip(ends).enumerate() {
        let (yielded, to) = (pick(b.operands(end)), b.regions(new)[at]);
        b.set_operands(end, &yielded);
        b.move_blocks(region, to);
    }
    for (old, new) in pick(&results).into_iter().zip(Values::from_slice(b.results(new))) {
        b.replace_uses(old, new);
    }
    b.forward(op, &[new]);
    b.erase(op);
    Some(())
}

/// What `condition` is whenever `place` runs.
fn truth(ir: &Ir, place: Op, condition: Value) -> Option<bool> {
    let branch_taken = |inner: Op| {
        let outer =
            ir.cast::<If>(ir.parent(inner)?).filter(|outer| outer.condition(ir) == condition)?;
        Some(ir.block_of(inner) == Some(outer.then_block(ir)))
    };
    (ir.constant_int(condition).map(|known| known != 0))
        .or_else(|| ir.ancestry(place).find_map(branch_taken))
        .or_else(|| comparison(ir, place, ir.defined_by(condition)?))
}

/// Whether `op` compares a sum that may wrap, of what may be any number, as in `a + 1 > a`.
fn tests_for_overflow(ir: &Ir, op: Op) -> bool {
    let may_wrap = |&value: &Value| {
        let is_unpromised = ir.defining_op(value).is_some_and(|op| {
            [&arith::ADDI, &arith::SUBI, &arith::MULI].contains(&ir.def(op))
                && !arith::overflow(ir, op).contains(Overflow::NSW)
        });
        is_unpromised && ir.ty(value).is_index() && !bounds::is_count(ir, &bounds::sum(ir, value))
    };
    ir.operands(op).iter().any(may_wrap)
}

/// The outcome of a comparison of indices whenever `place` runs.
fn comparison(ir: &Ir, place: Op, compare: CmpI) -> Option<bool> {
    use CmpIPredicate::*;
    (ir.ty(compare.lhs(ir)).is_index() && !tests_for_overflow(ir, compare.0)).then_some(())?;
    let (left, right) = (bounds::sum(ir, compare.lhs(ir)), bounds::sum(ir, compare.rhs(ir)));
    let bounds = Bounds::at(ir, place);
    let below = |small: &bounds::Sum, large| {
        small.constant < i64::MAX && bounds.at_most(&(small.clone() + 1), large)
    };
    let surely = |predicate| match predicate {
        Ult | Ule | Ugt | Uge
            if !bounds.is_nonnegative(&left) || !bounds.is_nonnegative(&right) =>
        {
            false
        }
        Eq => bounds.equal(&left, &right),
        Ne => below(&left, &right) || below(&right, &left),
        Slt | Ult => below(&left, &right),
        Sgt | Ugt => below(&right, &left),
        Sle | Ule => bounds.at_most(&left, &right),
        Sge | Uge => bounds.at_most(&right, &left),
    };
    let holds = surely(compare.predicate(ir));
    (holds || surely(compare.predicate(ir).negated())).then_some(holds)
}

/// Replaces `op` by its smaller (`rank` 0) or larger (1) operand, if bounds tell them apart.
fn pick(b: &mut Builder, op: Op, rank: usize) -> Option<()> {
    let &[left, right] = b.operands(op) else { return None };
    let bounds =
        (b.ty(left).is_index() && !tests_for_overflow(b, op)).then(|| Bounds::at(b, op))?;
    let is_sorted =
        |pair: &[_; 2]| bounds.at_most(&bounds::sum(b, pair[0]), &bounds::sum(b, pair[1]));
    let sorted = [[left, right], [right, left]].into_iter().find(is_sorted)?;
    b.replace(op, &[sorted[rank]]);
    Some(())
}
