//! Whether an index is a multiple of a constant.

use super::{Sum, Term, of_map, sum};
use crate::dialects::affine;
use crate::dialects::scf::Axis;
use crate::ir::{Ir, Mixed, Value};

/// How many loops and minima are looked through.
const DEPTH: u32 = 6;

/// Whether `index` is provably a multiple of a positive `divisor`.
pub fn is_multiple(ir: &Ir, index: &Sum, divisor: i64) -> bool {
    divisor > 0 && divides(ir, divisor, index, DEPTH)
}

/// The same for a size and a `factor` that need not be constant.
pub fn is_multiple_of(ir: &Ir, value: Mixed, factor: Mixed) -> bool {
    let index = sum(ir, value);
    match ir.constant_int(factor) {
        Some(factor) => is_multiple(ir, &index, factor),
        None => index.as_const() == Some(0) || index == sum(ir, factor),
    }
}

fn divides(ir: &Ir, divisor: i64, index: &Sum, depth: u32) -> bool {
    let divides_term = |(term, factor): &(Term, i64)| match *term {
        _ if factor % divisor == 0 => true,
        Term::Value(value) if depth > 0 => ingredients(ir, value)
            .is_some_and(|all| all.iter().all(|part| divides(ir, divisor, part, depth - 1))),
        _ => false,
    };
    index.constant % divisor == 0 && index.terms().iter().all(divides_term)
}

/// Sums whose common divisors all divide `value`.
fn ingredients(ir: &Ir, value: Value) -> Option<Vec<Sum>> {
    match Axis::of(ir, value) {
        Some(axis) => Some([of_map(ir, &axis.lower), vec![sum(ir, axis.step)]].concat()),
        None => Some(of_map(ir, &ir.defined_by::<affine::Min>(value)?.applied(ir))),
    }
}
