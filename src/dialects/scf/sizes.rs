//! The sizes of shaped values that pass through loops and branches.

use super::Loop;
use crate::dialects::interfaces::{Destination, Size, Sizes};
use crate::ir::{DYNAMIC, Ir, Mixed, Op, Traits, Value};

/// A carried value has the size of its initial value if each iteration keeps that size.
pub const CARRIED_SIZES: Sizes = Sizes(|ir, op, value, dim| {
    let position = Loop(op).carried_position(ir, value)?;
    // A loop that is still being built yields nothing yet.
    ir.last_op(Loop(op).body(ir)).filter(|&last| ir.has(last, Traits::TERMINATOR))?;
    let (carried, yielded) = (Loop(op).iter_args(ir), Loop(op).yielded(ir));
    let kept = source(ir, op, yielded[position], dim)? == Source::Dim(carried[position], dim);
    kept.then(|| Size::SameAs(Loop(op).inits(ir)[position], dim))
});

/// A result has the size that all branches agree on.
pub const BRANCH_SIZES: Sizes = Sizes(|ir, op, value, dim| {
    let position = ir.results(op).iter().position(|&result| result == value)?;
    let mut sources = ir.regions(op).iter().map(|&region| {
        source(ir, op, ir.operands(ir.terminator(ir.entry(region)?))[position], dim)
    });
    let first = sources.next()??;
    sources.all(|other| other == Some(first)).then_some(match first {
        Source::Is(size) => Size::Is(size),
        Source::Dim(shaped, dim) => Size::SameAs(shaped, dim),
    })
});

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Is(Mixed),
    Dim(Value, usize),
}

/// Traces a size back to the edge of `scope`. Unlike [`Size::of`] it never asks `scope` itself or
/// the ops around it, which are waiting for this answer.
fn source(ir: &Ir, scope: Op, mut shaped: Value, mut dim: usize) -> Option<Source> {
    loop {
        let owner = ir.owner(shaped)?;
        if owner == scope || !ir.contains(scope, owner) {
            return Some(Source::Dim(shaped, dim));
        }
        let size = match ir.def(owner).interface::<Sizes>() {
            Some(sizes) if ir.ty(shaped).shape()[dim] == DYNAMIC => {
                sizes.0(ir, owner, shaped, dim)?
            }
            _ => Size::SameAs(Destination::previous_version(ir, shaped)?, dim),
        };
        match size {
            Size::Is(size) => return Some(Source::Is(ir.mixed(size))),
            Size::SameAs(other, at) if ir.ty(other).is_ranked() => (shaped, dim) = (other, at),
            Size::SameAs(..) => return None,
        }
    }
}
