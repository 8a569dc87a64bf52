//! Reads a flat subscript such as `i * n + j`, whose row length is known only at run time, as two.
//!
//! `q * n + r` equals `q' * n + r'` just where `q = q'` and `r = r'`, provided that both `r` and
//! `r'` are shown to lie from 0 to below `n`.

use super::access::Span;
use crate::analysis::bounds::{Bounds, Sum, Term};
use crate::ir::{AffineOp, Ir, Op};

/// Pairs of spans that all meet just where the two in `places` do.
pub fn dims(ir: &Ir, scopes: &[Op], places: [(Op, Span); 2]) -> Vec<[Span; 2]> {
    let is_inside = |value| scopes.iter().any(|&op| ir.is_defined_in(value, op));
    let mut lengths = vec![];
    places.iter().for_each(|(_, span)| collect_factors(&span.start, &mut lengths));
    lengths.retain(|length| !length.terms().iter().any(|term| term.0.mentions(&is_inside)));
    let split = |length: &Sum| {
        let [first, second] = places.each_ref().map(|(op, span)| in_rows(ir, *op, span, length));
        first.zip(second)
    };
    let Some(([row, column], [other_row, other_column])) = lengths.iter().find_map(split) else {
        return vec![places.map(|place| place.1)];
    };
    let mut all = dims(ir, scopes, [(places[0].0, row), (places[1].0, other_row)]);
    all.push([column, other_column]);
    all
}

fn collect_factors(sum: &Sum, factors: &mut Vec<Sum>) {
    for (term, _) in sum.terms() {
        let Term::Nonlinear(AffineOp::Mul, both) = term else { continue };
        for side in [&both.1, &both.0] {
            factors.extend(Some(side.clone()).filter(|side| !factors.contains(side)));
            collect_factors(side, factors);
        }
    }
}

/// The row and the columns of `span`, if it surely stays within one row of `length`.
fn in_rows(ir: &Ir, op: Op, span: &Span, length: &Sum) -> Option<[Span; 2]> {
    let (row, start) = divide(&span.start, length);
    let columns = Span { start, ..span.clone() };
    let is_inside = columns.lies_below(&Bounds::at(ir, op), length);
    is_inside.then(|| [Span::new(row, 1), columns])
}

/// `q` and `r` such that `sum` is `q * length + r`.
fn divide(sum: &Sum, length: &Sum) -> (Sum, Sum) {
    let (mut quotient, mut rest) = (Sum::constant(0), Sum::constant(sum.constant));
    for (term, factor) in sum.terms() {
        match cofactor(term, length) {
            Some(other) => quotient = quotient.plus_multiple(&other, *factor),
            None => rest.add_term(term, *factor),
        }
    }
    (quotient, rest)
}

/// What `length` must be multiplied by to give `term`.
fn cofactor(term: &Term, length: &Sum) -> Option<Sum> {
    let Term::Nonlinear(AffineOp::Mul, both) = term else {
        return (Sum::atom(term.clone()) == *length).then(|| 1.into());
    };
    [(&both.1, &both.0), (&both.0, &both.1)].into_iter().find_map(|(side, other)| {
        let (quotient, rest) =
            if side == length { (1.into(), 0.into()) } else { divide(side, length) };
        (rest == 0.into()).then(|| Sum::binary(AffineOp::Mul, other.clone(), quotient))
    })
}
