//! What MLIR folds under any set of patterns, and lanecraft only canonicalizes.

use crate::dialects::arith;
use crate::dialects::vector::{self, ConstantMask, Transfer, TransferRead, TransferWrite};
use crate::ir::{AffineExpr, Attr, Builder, Op};
use crate::rewrite::Pattern;

pub const NAMES: &[&str] = &[
    "static-in-bounds",
    "uniform-mask",
    "constant-last",
    "access-through-cast",
    "transfer-through-cast",
    "known-elements",
    "merge-extracts",
    "merge-shape-casts",
    "static-position",
];

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(TransferRead::DEF, "static-in-bounds", static_in_bounds),
    Pattern::on(TransferWrite::DEF, "static-in-bounds", static_in_bounds),
    Pattern::on(ConstantMask::DEF, "uniform-mask", |b, op| {
        let (ty, sizes) = (b.ty(b.result(op)), ConstantMask(op).mask_dim_sizes(b));
        let is_on = !sizes.contains(&0);
        (!is_on || sizes[..] == *ty.shape()).then_some(())?;
        let constant = arith::int(b, is_on.into(), ty);
        b.replace(op, &[constant]);
        Some(())
    }),
];

fn static_in_bounds(b: &mut Builder, op: Op) -> Option<()> {
    let window = Some(Transfer(op).window(b)).filter(|window| window.is_lanewise(b))?;
    let fits = |index: &AffineExpr, lanes: vector::Extent| {
        let Some(dim) = index.as_dim() else { return true };
        let room = b.constant_int(window.indices[dim]).filter(|&start| start >= 0);
        let room = room.map(|start| b.ty(window.base).shape()[dim].saturating_sub(start));
        !lanes.scalable && room >= Some(lanes.size)
    };
    let dims = window.map.results().iter().zip(vector::extents(window.ty)).zip(&window.in_bounds);
    let known: Vec<bool> =
        dims.map(|((index, lanes), &known)| known || fits(index, lanes)).collect();
    (known[..] != window.in_bounds[..])
        .then(|| b.set_attr(op, "in_bounds", Attr::array(known.into_iter().map(Attr::bool))))
}
