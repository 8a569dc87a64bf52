//! The iterations of a nest as a polyhedron, and the bounds that scan it in any order.
//!
//! Each bound of each loop is a row `sum >= 0`. A loop in a new order takes the rows in which it is
//! innermost, so together the loops enforce every row. It also takes what Fourier-Motzkin elimination
//! of the loops inside it leaves. Those rows are implied, and only keep it from running in vain.

use super::{Counted, Range, is_if};
use crate::analysis::bounds::{self, Row, Sum, System, Term};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, Extremum};
use crate::dialects::arith;
use crate::dialects::scf::{Axis, Loop};
use crate::ir::{AffineOp, Builder, Ir, Mixed, Op, Point, Value};
use crate::transforms::materialize::build_sums;

/// How many nested minima or maxima one bound is read through.
const NESTED_EXTREMA: u32 = 3;

/// From the largest of `lower` to below the smallest of `upper`.
#[derive(Clone, Default, PartialEq)]
pub struct Limits {
    pub lower: Vec<Sum>,
    pub upper: Vec<Sum>,
}

pub fn variable(value: Value) -> Sum {
    Sum::atom(Term::Value(value))
}

pub fn mentions(sum: &Sum, test: impl Fn(Value) -> bool) -> bool {
    sum.terms().iter().any(|(term, _)| term.mentions(&test))
}

/// The factor of `value` in `sum` and the rest, unless the rest mentions it too.
pub fn isolate(sum: &Sum, value: Value) -> Option<(i64, Sum)> {
    let factor = sum.factor(&Term::Value(value));
    let rest = sum.clone() - variable(value) * factor;
    (!mentions(&rest, |other| other == value)).then_some((factor, rest))
}

impl Limits {
    pub fn of(ir: &Ir, range: &Range) -> Self {
        let read = |bound, extremum| {
            let sums = bounds::of_map(ir, bound).into_iter();
            sums.flat_map(|sum| cases(ir, sum, extremum, NESTED_EXTREMA)).collect()
        };
        Self { lower: read(&range.lower, Extremum::Max), upper: read(&range.upper, Extremum::Min) }
    }

    pub fn all(&self) -> impl Iterator<Item = &Sum> {
        self.lower.iter().chain(&self.upper)
    }

    pub fn shifted(&self, by: &Sum) -> Self {
        let shift = |sums: &[Sum]| sums.iter().map(|sum| sum.clone() + by.clone()).collect();
        Self { lower: shift(&self.lower), upper: shift(&self.upper) }
    }

    pub fn build(&self, b: &mut Builder, step: Mixed) -> Range {
        Range { lower: build_sums(b, &self.lower), upper: build_sums(b, &self.upper), step }
    }

    /// The sums that are not negative just where `index` is within the limits.
    pub fn rows(&self, index: &Sum) -> Vec<Sum> {
        let above = self.lower.iter().map(|lower| index.above(lower, 0));
        above.chain(self.upper.iter().map(|upper| upper.above(index, 1))).collect()
    }

    /// Adds what the row `factor * index + rest >= 0` says about the index.
    pub fn add_row(&mut self, factor: i64, rest: Sum) {
        let (list, bound) = match factor {
            0 => return,
            1.. => (&mut self.lower, Sum::binary(AffineOp::CeilDiv, rest * -1, factor.into())),
            _ => (&mut self.upper, Sum::binary(AffineOp::FloorDiv, rest, (-factor).into()) + 1),
        };
        if !list.contains(&bound) {
            list.push(bound);
        }
    }
}

/// Sums whose `extremum` is `sum`.
fn cases(ir: &Ir, sum: Sum, extremum: Extremum, depth: u32) -> Vec<Sum> {
    let of_term = |(term, factor): &(Term, i64)| {
        let (&Term::Value(value), 1, 1..) = (term, *factor, depth) else { return None };
        let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
        let (applied, binary) = match extremum {
            Extremum::Min => (ir.cast::<affine::Min>(op).map(|it| it.applied(ir)), &arith::MINSI),
            Extremum::Max => (ir.cast::<affine::Max>(op).map(|it| it.applied(ir)), &arith::MAXSI),
        };
        let parts = match applied {
            Some(applied) => bounds::of_map(ir, &applied),
            None if ir.def(op) == binary => {
                ir.operands(op).iter().map(|&operand| bounds::sum(ir, operand)).collect()
            }
            None => return None,
        };
        Some((sum.clone() - variable(value), parts))
    };
    let Some((rest, parts)) = sum.terms().iter().find_map(of_term) else { return vec![sum] };
    parts.into_iter().flat_map(|part| cases(ir, part + rest.clone(), extremum, depth - 1)).collect()
}

/// The `extremum` of `sums` as one sum, for a bound that takes the other extremum.
pub fn build_extremum(b: &mut Builder, sums: &[Sum], extremum: Extremum) -> Sum {
    let index = build_sums(b, sums).build_extremum(b, extremum);
    bounds::sum(b, index)
}

/// Moves the index arithmetic in `root` that needs nothing from inside it to before it.
pub fn lift_indices(ir: &mut Ir, root: Op) {
    for op in ir.walk(root).into_iter().skip(1) {
        let is_index = matches!(ir.results(op), &[result] if ir.ty(result).is_index());
        if is_index
            && ir.regions(op).is_empty()
            && effects::is_speculatable(ir, op)
            && ir.operands(op).iter().all(|&operand| !ir.is_defined_in(operand, root))
        {
            ir.insert(op, Point::Before(root));
        }
    }
}

/// The iterations of some nested loops. Steps are left out, so it may hold more points than run.
#[derive(Clone)]
pub struct Domain {
    pub rows: Vec<Sum>,
}

impl Domain {
    /// `loops` come outermost first. Refuses bounds that are not linear in their variables.
    pub fn of(ir: &mut Ir, loops: &[Counted]) -> Result<Self> {
        lift_indices(ir, loops[0].into());
        let inductions: Vec<Value> = loops.iter().map(|level| level.induction(ir)).collect();
        let is_linear = |(term, _): &(Term, i64)| {
            matches!(term, Term::Value(value) if inductions.contains(value))
                || !term.mentions(&|value| ir.is_defined_in(value, loops[0]))
        };
        let mut rows = vec![];
        for (&level, &induction) in loops.iter().zip(&inductions) {
            let (range, is_inside) = (level.range(ir), |step| ir.is_defined_in(step, loops[0]));
            let own = Limits::of(ir, &range).rows(&variable(induction));
            if !own.iter().flat_map(Sum::terms).all(is_linear)
                || range.step.as_value().is_some_and(is_inside)
            {
                let message = "the bounds of this loop are not linear in the loops around it";
                return Err(ir.error(level, message));
            }
            rows.extend(own);
        }
        Counted::guard_ranges(ir, loops)?;
        Ok(Self { rows })
    }

    /// The limits of `induction` where the loops of `inner` are inside it.
    pub fn limits(&self, ir: &Ir, op: Op, induction: Value, inner: &[Value]) -> Result<Limits> {
        let (hidden, direct): (Vec<&Sum>, Vec<&Sum>) =
            self.rows.iter().partition(|row| mentions(row, |value| inner.contains(&value)));
        let mut limits = Limits::default();
        for row in direct.into_iter().cloned().chain(project(&hidden, inner)) {
            if let Some((factor, rest)) = isolate(&row, induction) {
                limits.add_row(factor, rest);
            }
        }
        if limits.lower.is_empty() || limits.upper.is_empty() {
            return Err(ir.error(op, "this loop would have no bounds in its new place"));
        }
        Ok(limits)
    }
}

/// Rows without `hidden` that follow from `rows`.
fn project(rows: &[&Sum], hidden: &[Value]) -> Vec<Sum> {
    let mut terms: Vec<Term> = hidden.iter().copied().map(Term::Value).collect();
    let mut system = System::default();
    for sum in rows {
        let mut row = Row::constant(sum.constant);
        for (term, factor) in sum.terms() {
            if !terms.contains(term) {
                terms.push(term.clone());
            }
            let unknown = terms.iter().position(|known| known == term).unwrap_or_default();
            row.add_term(&unknown, *factor);
        }
        system.require_nonnegative(row);
    }
    (0..hidden.len()).rev().for_each(|unknown| system.eliminate(unknown));
    let to_sum = |row: &Row| {
        let mut sum = Sum::constant(row.constant);
        row.terms().iter().for_each(|&(unknown, factor)| sum.add_term(&terms[unknown], factor));
        sum
    };
    system.inequalities().iter().map(to_sum).collect()
}

/// The one of `sums` that follows the most loops, as the end of a tile does.
pub fn most_local<'a>(ir: &Ir, sums: &'a [Sum]) -> &'a Sum {
    let is_induction = |term: &&(Term, i64)| term.0.mentions(&|it| Axis::of(ir, it).is_some());
    let best = sums.iter().max_by_key(|sum| sum.terms().iter().filter(is_induction).count());
    best.expect("a loop has a bound on each side")
}

/// The `for` loops from `outer` down to the one around `inner`.
pub fn loops_between(ir: &Ir, outer: Op, inner: Op) -> Result<Vec<Counted>> {
    let around = ir.ancestry(inner).skip(1).take_while(|&op| ir.contains(outer, op));
    let loops = around.filter(|&op| !is_if(ir, op)).map(|op| Counted::already(ir, op));
    match loops.collect::<Option<Vec<Counted>>>() {
        Some(loops) if ir.is::<Loop>(outer) && !loops.is_empty() => {
            Ok(loops.into_iter().rev().collect())
        }
        _ => Err(ir.error(outer, "needs a nest of `for` loops from here down to the op")),
    }
}
