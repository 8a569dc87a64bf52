//! How far an access moves from one iteration to the next.

use super::ElementAccess;
use crate::analysis::bounds::{self, Sum, Term};
use crate::dialects::scf::{Axis, Loop};
use crate::ir::{DYNAMIC, Ir};

/// The elements that `access` moves in each step of `target`, if it stays put or moves evenly along
/// the last dim.
pub fn stride(ir: &Ir, access: ElementAccess, target: Loop) -> Option<i64> {
    let (axis, (memref, subscripts)) = (target.axis(ir, 0)?, access.place(ir));
    let (subscripts, induction) = (bounds::of_map(ir, &subscripts), Term::Value(axis.induction));
    let is_even = |subscript: &Sum| {
        subscript.terms().iter().all(|(term, _)| *term == induction || is_fixed(ir, term, target))
    };
    if ir.is_defined_in(memref, target) || !subscripts.iter().all(is_even) {
        return None;
    }
    let factors: Vec<i64> =
        subscripts.iter().map(|subscript| subscript.factor(&induction)).collect();
    match factors.split_last() {
        Some((_, outer)) if outer.iter().any(|&factor| factor != 0) => None,
        None | Some((0, _)) => Some(0),
        Some((factor, _)) => {
            let apart =
                ir.ty(memref).strided()?.strides.pop().filter(|&stride| stride != DYNAMIC)?;
            factor.checked_mul(axis.step.as_static()?)?.checked_mul(apart)
        }
    }
}

/// How many steps of `target` after a store in it a load reads that element, if only run time tells.
/// Both go from one element of a memref to the next, a distance apart that the loop does not change.
pub fn open_distance(ir: &Ir, target: Loop) -> Option<Sum> {
    let accesses = ir.find::<ElementAccess>(target);
    let between = |store: ElementAccess, load: ElementAccess| {
        let [(memref, written), (same, read)] = [store, load].map(|access| access.place(ir));
        let step = stride(ir, store, target).filter(|step| step.abs() == 1 && memref == same)?;
        let gap = bounds::of_map(ir, &written).pop()? - bounds::of_map(ir, &read).pop()?;
        let is_outside =
            |(term, _): &(Term, i64)| !term.mentions(&|it| ir.is_defined_in(it, target));
        (gap.as_const().is_none() && gap.terms().iter().all(is_outside)).then(|| gap * step)
    };
    let (stores, loads): (Vec<_>, Vec<_>) = accesses.iter().partition(|it| it.stored(ir).is_some());
    stores.iter().find_map(|&store| loads.iter().find_map(|&load| between(store, load)))
}

/// Whether `term` is the same in each iteration of `target`, at a given point of its inner loops.
fn is_fixed(ir: &Ir, term: &Term, target: Loop) -> bool {
    match term {
        Term::Vscale => true,
        Term::Dim(shaped, _) => !ir.is_defined_in(*shaped, target),
        Term::Value(value) if Axis::of(ir, *value).is_some() => {
            !target.inductions(ir).contains(value)
        }
        Term::Value(value) => !ir.is_defined_in(*value, target),
        Term::Nonlinear(_, both) => {
            both.0.terms().iter().chain(both.1.terms()).all(|(term, _)| is_fixed(ir, term, target))
        }
    }
}
