//! Float sums that a tile adds up term by term, because they have no `reassoc`.
//!
//! To give such a sum lanes is to ask for another order. But with one lane nothing was asked, and a
//! short sum that is taken whole gains nothing from another order.

use super::plan::Plan;
use crate::analysis::reduction::Reduction;
use crate::dialects::arith::{self, CmpIPredicate, Select};
use crate::dialects::vector;
use crate::ir::{Builder, Ir, Mixed, Mixeds, Value};
use crate::transforms::vectorize::widen::{Dims, Tile, Wide, Widener};

/// The most terms of a short sum.
const SHORT: usize = 4;

/// The positions of the tile's terms along the `reduced` loops, if they are to be added one by one.
pub(super) fn terms(
    ir: &Ir,
    plan: &Plan,
    tile: &Tile,
    (reduction, running): (&Reduction, Value),
    reduced: &[usize],
) -> Option<Vec<Vec<i64>>> {
    let is_free = plan.op.may_reassociate(ir) || reduction.is_reorderable(ir, ir.ty(running));
    let is_plain = reduction.steps.iter().all(|step| ir.parent(step.input.op) == Some(plan.op.0));
    // Only loops outside those with lanes may be cut into tiles.
    let mut inner = reduced.iter().skip_while(|&&dim| tile.is_unit(dim));
    let is_whole = inner.all(|&dim| tile.axes[dim].offset == Mixed::Static(0));
    (!is_free && is_plain && is_whole).then_some(())?;
    // A single term has no order.
    tile.positions(reduced, SHORT).filter(|all| all.len() * reduction.steps.len() > 1)
}

/// Applies the steps of `reduction` to `old` at each of the `positions` along the `reduced` loops.
pub(super) fn add_up(
    b: &mut Builder,
    body: &Widener,
    reduction: &Reduction,
    (reduced, positions): (&[usize], &[Vec<i64>]),
    old: Wide,
) -> Wide {
    let dims: Dims = reduced.iter().chain(&old.dims).copied().collect();
    let inputs = reduction.steps.iter().map(|step| body.wide(b.operand(step.input)));
    let inputs: Vec<Wide> = inputs.collect();
    let inputs: Vec<Value> = inputs.iter().map(|it| body.tile.arrange(b, it, &dims)).collect();
    let mut total = old.value;
    for position in positions {
        let (at, mut next): (Mixeds, _) = (position.iter().map(|&it| it.into()).collect(), total);
        for (step, &input) in reduction.steps.iter().zip(&inputs) {
            let (term, flags) = (vector::extract(b, input, &at), arith::fastmath(b, step.input.op));
            next = b.value(b.def(step.input.op), &[next, term]);
            let made = b.defining_op(next).expect("it was just built");
            arith::set_fastmath(b, made, flags);
        }
        let partial = reduced.iter().zip(position).filter(|(dim, _)| body.tile.is_partial(**dim));
        let is_on = |(&dim, &lane): (&usize, &i64)| {
            arith::compare(b, body.tile.axes[dim].active, CmpIPredicate::Sgt, lane)
        };
        let tests: Vec<Value> = partial.map(is_on).collect();
        total = arith::all(b, tests).map_or(next, |on| Select::build(b, on, next, total).result(b));
    }
    Wide { value: total, dims: old.dims }
}
