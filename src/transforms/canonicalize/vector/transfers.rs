//! Transfers that need less: no bounds check, and no view or slice under them.

use super::site::{Site, transfer_at};
use crate::analysis::bounds::{self, Bounds, same_slice};
use crate::analysis::effects;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::vector::Window;
use crate::dialects::{affine, arith, tensor};
use crate::ir::{AffineExpr, AffineMap, Builder, DYNAMIC, Op, Type, Value};
use crate::transforms::canonicalize::tensor::shared::cast_source;

/// How many uses of a slice are looked at, which keeps the pattern linear.
const MOST_USES: usize = 64;

pub(super) fn prove_in_bounds(b: &mut Builder, op: Op) -> Option<()> {
    let site = transfer_at(b, op)?.in_bounds(b).contains(&false).then(|| Site::at(b, op))??;
    let (mut window, facts) = (site.window.clone(), Bounds::at(b, op));
    let fits = |dim: usize| {
        let start = bounds::sum(b, site.window.indices[dim]);
        let room = bounds::dim(b, site.window.base, dim) - start.clone();
        let mut lengths = [site.lanes(dim)].into_iter().chain(site.bound(b, dim));
        lengths.any(|length| facts.at_most(&length, &room)) && facts.is_nonnegative(&start)
    };
    for (known, result) in window.in_bounds.iter_mut().zip(site.window.map.results()) {
        *known = *known || result.as_dim().is_none_or(fits);
    }
    (window != site.window).then_some(())?;
    let data = site.data(b);
    site.replace(b, window, data);
    Some(())
}

/// Whether the transfer's base can change to another type with no change to its results.
fn takes_any_base(b: &Builder, site: &Site) -> bool {
    site.transfer.is_read(b) || b.ty(site.window.base).is_memref()
}

pub(super) fn through_cast(b: &mut Builder, op: Op) -> Option<()> {
    let base = transfer_at(b, op)?.base(b);
    let (source, seen) = (cast_source(b, base)?, b.ty(base));
    let site = Site::at(b, op).filter(|site| takes_any_base(b, site))?;
    // A cast that adds static knowledge is worth keeping.
    let unknowns = |ty: Type| {
        let strides = ty.strided().map(|layout| layout.strides).unwrap_or_default();
        ty.shape().iter().chain(&strides).filter(|&&size| size == DYNAMIC).count()
    };
    (b.ty(source).is_ranked() && unknowns(b.ty(source)) <= unknowns(seen)).then_some(())?;
    let data = site.data(b);
    site.replace(b, Window { base: source, ..site.window.clone() }, data);
    Some(())
}

pub(super) fn through_slice(b: &mut Builder, op: Op) -> Option<()> {
    let view = b.defined_by::<shaped::Window>(transfer_at(b, op)?.base(b))?;
    let site = Site::at(b, op).filter(|site| takes_any_base(b, site))?;
    // A tile that is also updated stays one tensor, so that its reads and writes can be paired.
    let is_updated = |&used| effects::may_update(b, used);
    let tile = site.window.base;
    (b.ty(tile).is_memref() || !b.uses(tile).iter().take(MOST_USES).any(is_updated))
        .then_some(())?;
    let (whole, slice, kept) = (view.source(b), view.slice(b), view.kept_dims(b));
    let window = within(b, &site.window, whole, &slice, &kept)?;
    let data = site.data(b);
    site.replace(b, window, data);
    Some(())
}

/// A write to a tile that is then put back writes to the whole tensor. That is exact if the tile's
/// other elements came from the same place, or if there are none.
pub(super) fn insert_of_write(b: &mut Builder, op: Op) -> Option<()> {
    let insert = tensor::InsertSlice(op);
    let (part, whole) = (insert.source(b), insert.dest(b));
    let site = Site::writer_of(b, part).filter(|_| b.single_user(part).is_some())?;
    let slice = Slice::of(b, op);
    let kept = slice.kept_dims(b.ty(part).shape())?;
    let put_back = b
        .defined_by::<shaped::Window>(site.window.base)
        .is_some_and(|view| view.source(b) == whole && same_slice(b, &view.slice(b), &slice));
    (put_back || site.covers_base(b)).then_some(())?;
    let window = within(b, &site.window, whole, &slice, &kept)?;
    let data = site.data(b);
    let write = site.rebuild(b, window, data);
    b.replace_with(op, write);
    b.forward(site.anchor, &[write]);
    b.erase(site.anchor);
    Some(())
}

/// `window`, which is on the dims `kept` of a slice of `whole`, as a window on `whole`. A transfer
/// that checks bounds has none, as it would see past the slice's end.
fn within(
    b: &mut Builder,
    window: &Window,
    whole: Value,
    slice: &Slice,
    kept: &[usize],
) -> Option<Window> {
    (slice.has_unit_strides(b) && !window.in_bounds.contains(&false)).then_some(())?;
    let mut indices = slice.offsets.clone();
    for (&dim, &index) in kept.iter().zip(&window.indices) {
        indices[dim] = affine::add(b, indices[dim], index.into());
    }
    let renamed: Vec<AffineExpr> = kept.iter().copied().map(AffineExpr::Dim).collect();
    let map = window.map.after(&AffineMap::new(indices.len(), 0, renamed));
    Some(Window { base: whole, indices: arith::values_of(b, &indices), map, ..window.clone() })
}
