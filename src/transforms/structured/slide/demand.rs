//! Which rows of each stage one trip of a pipeline needs: interval arithmetic on the subscripts,
//! built as code, from the last op back to the first stage.

use rustc_hash::FxHashMap;

use super::Stage;
use crate::analysis::bounds;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self, CmpIPredicate, Select};
use crate::dialects::{linalg, math, scf, tensor};
use crate::ir::AffineExpr::{self, Binary, Const, Dim};
use crate::ir::{AffineOp, Builder, Mixed, Op, OpDef, Value, Values};

/// What a trip needs of a stage: that its rows before `end` have been computed, and that those from
/// `start` on are still there.
pub(super) struct Need {
    start: Value,
    pub end: Value,
}

/// The least and the greatest value.
type Interval = [Mixed; 2];

/// The needs of the trip that computes row `y` of the last op, when `done` rows of each stage exist.
pub(super) fn of_trip(b: &mut Builder, stages: &[Stage], y: Value, done: &[Value]) -> Vec<Need> {
    let mut needs: Vec<Need> = done.iter().map(|&done| Need { start: done, end: done }).collect();
    for (at, stage) in stages.iter().enumerate().rev() {
        let (rows, is_busy) = match needs.get(at) {
            Some(need) => {
                let last = affine::sub(b, need.end.into(), 1.into());
                let is_busy = arith::compare(b, done[at], CmpIPredicate::Slt, need.end);
                ([done[at].into(), last], Some(is_busy))
            }
            None => ([y.into(); 2], None),
        };
        let mut intervals = Intervals { stage, rows, known: FxHashMap::default() };
        for (source, need) in stages[..at].iter().zip(&mut needs) {
            let Some([start, end]) = intervals.rows_of(b, source) else { continue };
            let start = affine::min(b, &[Dim(0), Dim(1)], &[start, need.start.into()]);
            let end = affine::max(b, &[Dim(0), Dim(1)], &[end, need.end.into()]);
            for (old, new) in [(&mut need.start, start), (&mut need.end, end)] {
                let new = arith::value_of(b, new);
                *old = is_busy.map_or(new, |is_busy| b.value(Select::DEF, &[is_busy, new, *old]));
            }
        }
    }
    needs
}

/// The most rows of each stage but the last that any trip needs at once; at least one.
pub(super) fn ring_heights(b: &mut Builder, stages: &[Stage]) -> Values {
    let (count, [zero, one]) = (stages.len() - 1, [0, 1].map(|it| arith::index(b, it)));
    let inits = [vec![zero; count], vec![one; count]].concat();
    let trips =
        scf::For::create(b, 0.into(), stages[count].rows(), 1.into(), &inits, |b, y, carried| {
            let needs = of_trip(b, stages, y, &carried[..count]);
            let height = |(need, &most): (&Need, &Value)| {
                let operands = [need.end, need.start, most].map(Mixed::from);
                let height = affine::max(b, &[Dim(0) - Dim(1), Dim(2)], &operands);
                arith::value_of(b, height)
            };
            let heights: Values = needs.iter().zip(&carried[count..]).map(height).collect();
            needs.iter().map(|need| need.end).chain(heights).collect()
        });
    b.results(trips)[count..].into()
}

/// The values in the body of `stage` while it computes `rows`.
struct Intervals<'a> {
    stage: &'a Stage,
    rows: Interval,
    known: FxHashMap<Value, Option<Interval>>,
}

impl Intervals<'_> {
    /// The first row of `source` that is read and the one after the last, if it is read at all.
    fn rows_of(&mut self, b: &mut Builder, source: &Stage) -> Option<[Mixed; 2]> {
        let mut reads = b.find::<tensor::Extract>(self.stage.op);
        reads.retain(|read| b.results(source.op).contains(&read.tensor(b)));
        let subscripts: Values = reads.iter().map(|read| read.indices(b)[source.dim]).collect();
        let each: Option<Vec<Interval>> = subscripts.iter().map(|&it| self.of(b, it)).collect();
        let Some(each) = each else { return Some([0.into(), source.rows()]) };
        let [least, most] = (!each.is_empty()).then(|| hull(b, &each))?;
        let start = affine::max(b, &[Dim(0), Const(0)], &[least]);
        Some([start, affine::min(b, &[Dim(0) + 1, Dim(1)], &[most, source.rows()])])
    }

    fn of(&mut self, b: &mut Builder, value: Value) -> Option<Interval> {
        if b.constant_int(value).is_some() || !b.is_defined_in(value, self.stage.op) {
            return b.ty(value).is_index().then(|| [b.mixed(value); 2]);
        }
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let op = b.defining_op(value).filter(|_| b.ty(value).is_index());
        let interval = op.and_then(|op| self.of_op(b, op));
        *self.known.entry(value).or_insert(interval)
    }

    fn of_op(&mut self, b: &mut Builder, op: Op) -> Option<Interval> {
        if let Some(dim) = b.cast::<linalg::Index>(op).map(|index| index.position(b)) {
            let all = [0.into(), affine::sub(b, self.stage.extents[dim], 1.into())];
            return Some(if dim == self.stage.along { self.rows } else { all });
        }
        let (def, operands) = (b.def(op), Values::from_slice(b.operands(op)));
        let is = |defs: &[&OpDef]| defs.contains(&def);
        let [x, y] = [0, 1].map(Dim);
        let is_natural = |b: &Builder| bounds::is_nonnegative(b, &bounds::sum(b, operands[0]));
        let over = |results: &[AffineExpr]| {
            let indices: Vec<Mixed> = operands.iter().map(|&operand| b.mixed(operand)).collect();
            AppliedMap::over(results, &indices)
        };
        // The least or the greatest of the results of a map.
        let (applied, is_min) = match () {
            _ if let Some(apply) = b.cast::<affine::Apply>(op) => (apply.applied(b), true),
            _ if let Some(min) = b.cast::<affine::Min>(op) => (min.applied(b), true),
            _ if let Some(max) = b.cast::<affine::Max>(op) => (max.applied(b), false),
            _ if is(&[&arith::ADDI]) => (over(&[x + y]), true),
            _ if is(&[&arith::SUBI]) => (over(&[x - y]), true),
            _ if is(&[&arith::MULI]) => (over(&[x * y]), true),
            _ if is(&[&arith::MINSI]) => (over(&[x, y]), true),
            _ if is(&[&arith::MAXSI]) => (over(&[x, y]), false),
            _ if is(&[&math::ABSI]) => (over(&[x.clone(), -x]), false),
            _ if is(&[&arith::FLOORDIVSI])
                || is(&[&arith::DIVSI, &arith::DIVUI]) && is_natural(b) =>
            {
                (over(&[x.floor_div(y)]), true)
            }
            _ if is(&[&arith::SHRSI]) || is(&[&arith::SHRUI]) && is_natural(b) => {
                let shift = b.constant_int(operands[1]).filter(|shift| (0..32).contains(shift))?;
                (over(&[x.floor_div(1 << shift)]), true)
            }
            _ if is(&[Select::DEF]) => {
                let sides = [self.of(b, operands[1])?, self.of(b, operands[2])?];
                return Some(hull(b, &sides));
            }
            _ => return None,
        };
        let each = applied.results().iter().map(|result| self.of_expr(b, &applied, result));
        let each: Vec<Interval> = each.collect::<Option<_>>()?;
        Some([0, 1].map(|side| extreme(b, &each, side, is_min)))
    }

    fn of_expr(
        &mut self,
        b: &mut Builder,
        applied: &AppliedMap,
        expr: &AffineExpr,
    ) -> Option<Interval> {
        let Binary(op, both) = expr else {
            return expr
                .as_const()
                .map(|it| [it.into(); 2])
                .or_else(|| self.of(b, applied.operand(expr)?));
        };
        let (mut left, right) =
            (self.of_expr(b, applied, &both.0)?, self.of_expr(b, applied, &both.1)?);
        match (op, both.1.as_const()) {
            (AffineOp::Mod, Some(divisor @ 1..)) => return Some([0.into(), (divisor - 1).into()]),
            (AffineOp::Mul, Some(..=0)) => left.reverse(),
            (AffineOp::Add, _) | (_, Some(1..)) => {}
            _ => return None,
        }
        let end = |side: usize| {
            affine::apply(b, AffineExpr::binary(*op, Dim(0), Dim(1)), &[left[side], right[side]])
        };
        Some([0, 1].map(end))
    }
}

/// The least or the greatest of one `side` of `intervals`.
fn extreme(b: &mut Builder, intervals: &[Interval], side: usize, is_min: bool) -> Mixed {
    let ends: Vec<Mixed> = intervals.iter().map(|interval| interval[side]).collect();
    let each: Vec<AffineExpr> = (0..ends.len()).map(Dim).collect();
    if is_min { affine::min(b, &each, &ends) } else { affine::max(b, &each, &ends) }
}

fn hull(b: &mut Builder, intervals: &[Interval]) -> Interval {
    [extreme(b, intervals, 0, true), extreme(b, intervals, 1, false)]
}
