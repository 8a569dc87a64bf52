//! Transfers as simpler ones, and as plain loads and stores.

use smallvec::smallvec;

use super::{positions, unmask};
use crate::analysis::effects;
use crate::analysis::self_overlap::SelfOverlap;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::vector::{
    self, Extent, Extents, Transfer, TransferRead, TransferWrite, Window, extents,
};
use crate::dialects::{affine, scf};
use crate::ir::{AffineMap, Attr, Builder, Ir, Op, OpDef, Value, ValueMap, Values};
use crate::rewrite::Pattern;

/// How far back a read looks for the write of what it reads.
const LOOKBACK: usize = 64;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(TransferRead::DEF, "forward-stored-vector", forward_store),
    Pattern::on_any(is_transfer, "split-transfer", split_transfer),
    Pattern::on_any(is_transfer, "transfer-in-order", in_order),
    Pattern::on(TransferRead::DEF, "read-without-broadcast", |b, op| {
        let window = Transfer(op).window(b);
        let is_load = b.ty(window.base).is_memref() && !window.in_bounds.contains(&false);
        (is_load && Transfer::mask_dims(&window.map).is_sorted()).then(|| in_order(b, op))?
    }),
    Pattern::on_any(is_transfer, "bound-to-mask", bound_to_mask),
    Pattern::on_any(is_transfer, "transfer-by-rows", by_rows),
    Pattern::on_any(is_transfer, "transfer-without-leading-unit-lanes", without_leading_lanes),
    Pattern::on_any(is_transfer, "transfer-to-access", to_access),
    Pattern::on_any(is_transfer, "row-transfer-to-access", |b, op| {
        (Transfer(op).vector_type(b).rank() <= 1).then(|| to_access(b, op))?
    }),
    Pattern::on_any(is_transfer, "transfer-without-unit-dims", |b, op| {
        without_unit_dims(b, op, false)
    }),
    Pattern::on(vector::Mask::DEF, "transfer-without-unit-dims", |b, op| {
        let inner = vector::Mask(op).only_op(b)?;
        unmask::<Transfer>(b, op)?;
        let transfer = b.follow(inner).into_iter().find(|&it| b.is::<Transfer>(it))?;
        without_unit_dims(&mut b.before(transfer), transfer, false)
    }),
    Pattern::on_any(is_transfer, "transfer-without-inner-unit-dims", |b, op| {
        without_unit_dims(b, op, true)
    }),
];

fn is_transfer(def: &OpDef) -> bool {
    [TransferRead::DEF, TransferWrite::DEF].contains(&def)
}

/// The window of a transfer that has no mask and whose lanes are elements.
fn plain_window(ir: &Ir, op: Op) -> Option<Window> {
    let window = ir.cast::<Transfer>(op)?.window(ir);
    (window.mask.is_none() && window.is_lanewise(ir)).then_some(window)
}

fn forward_store(b: &mut Builder, op: Op) -> Option<()> {
    let read = plain_window(b, op)
        .filter(|it| b.ty(it.base).is_memref() && !it.in_bounds.contains(&false))?;
    let may_change = |&earlier: &Op| {
        effects::effects(b, earlier)
            .any(|effect| effect.changes_memory() && effect.may_touch(b, read.base))
    };
    let last = std::iter::successors(b.previous(op), |&op| b.previous(op))
        .take(LOOKBACK)
        .find(may_change)?;
    let write = plain_window(b, last)?;
    let same = (write.base, &write.indices, &write.map, write.ty)
        == (read.base, &read.indices, &read.map, read.ty);
    (same && SelfOverlap::of(b, read.base) == SelfOverlap::None)
        .then(|| b.ir.replace(op, &[Transfer(last).vector(b)]))
}

/// Tests at run time whether a transfer that may overrun its base does so this time.
fn split_transfer(b: &mut Builder, op: Op) -> Option<()> {
    let window =
        plain_window(b, op).filter(|it| it.map.is_minor_identity() && !it.ty.is_scalable())?;
    // That is where the slow copy stands.
    (!b.is::<scf::If>(b.parent(op)?)).then_some(())?;
    let (skipped, mut inside) = (window.indices.len() - window.ty.rank(), None);
    for (dim, &lanes) in
        window.ty.shape().iter().enumerate().filter(|(dim, _)| !window.in_bounds[*dim])
    {
        let end = affine::add(b, window.indices[skipped + dim].into(), lanes.into());
        let size = shaped::dim(b, window.base, skipped + dim);

        let fits = arith::compare(b, end, CmpIPredicate::Sle, size);
        inside = Some(inside.map_or(fits, |earlier| b.value(&arith::ANDI, &[earlier, fits])));
    }
    let copy = |b: &mut Builder, is_inside: bool| {
        let copy = b.clone_op(op, &mut ValueMap::default());
        if is_inside {
            b.set_attr(
                copy,
                "in_bounds",
                Attr::array(window.in_bounds.iter().map(|_| Attr::bool(true))),
            );
        }
        Values::from_slice(b.results(copy))
    };
    let types = b.types(b.results(op));
    let both = scf::If::create(b, inside?, &types, |b| copy(b, true), |b| copy(b, false));
    b.replace_with(op, both);
    Some(())
}

/// Replaces the transfer `op` by one through `window`. `convert` turns what that reads into what
/// `op` read, or what `op` wrote into what that writes.
fn retarget(
    b: &mut Builder,
    op: Op,
    window: &Window,
    convert: impl FnOnce(&mut Builder, Value) -> Value,
) {
    if let Some(padding) = b.cast::<TransferRead>(op).map(|read| read.padding(b)) {
        let read = window.read(b, padding).vector(b);
        let result = convert(b, read);
        b.replace(op, &[result]);
    } else {
        let written = Transfer(op).vector(b);
        let written = convert(b, written);
        let new = window.write(b, written);
        b.replace_with(op, new);
    }
}

/// Takes the transposes and broadcasts out of a permutation map.
fn in_order(b: &mut Builder, op: Op) -> Option<()> {
    let old = Transfer(op).window(b);
    let (dims, shape) = (Transfer::mask_dims(&old.map), extents(old.ty));
    (old.is_lanewise(b) && !dims.is_empty() && !old.lines_up_with_mask()).then_some(())?;
    let window = Window {
        map: AffineMap::new(
            old.map.dims(),
            0,
            dims.iter().map(|&dim| old.map.results()[dim].clone()),
        ),
        in_bounds: dims.iter().map(|&dim| old.in_bounds[dim]).collect(),
        ty: vector::type_of(
            &dims.iter().map(|&dim| shape[dim]).collect::<Extents>(),
            old.ty.element(),
        ),
        ..old
    };
    retarget(b, op, &window, |b, lanes| match Transfer(op).is_read(b) {
        true => vector::spread(b, lanes, &dims, &shape),
        false => vector::transpose(b, lanes, &dims),
    });
    Some(())
}

/// Turns off the lanes of a row that lie past the end of the base.
fn bound_to_mask(b: &mut Builder, op: Op) -> Option<()> {
    let mut window = Transfer(op).window(b);
    (window.is_lanewise(b) && window.in_bounds[..] == [false]).then_some(())?;
    let dim = window.map.results()[0].as_dim()?;
    let size = shaped::dim(b, window.base, dim);
    let room = affine::sub(b, size, window.indices[dim].into());
    let inside = vector::create_mask(b, &[room], window.mask_type());
    window.mask = arith::all(b, window.mask.into_iter().chain([inside]));
    window.in_bounds[0] = true;
    retarget(b, op, &window, |_, lanes| lanes);
    Some(())
}

/// The window of row 0, if a mask for that is a row of the mask.
fn first_row(ir: &Ir, op: Op) -> Option<Window> {
    let old = Some(Transfer(op).window(ir)).filter(|it| it.is_lanewise(ir) && it.ty.rank() > 1)?;
    let takes_mask = old.mask.is_none() || old.lines_up_with_mask();
    (takes_mask && vector::masking(ir, op).is_none()).then(|| Window {
        map: AffineMap::new(old.map.dims(), 0, old.map.results()[1..].iter().cloned()),
        in_bounds: old.in_bounds[1..].into(),
        ty: vector::type_of(&extents(old.ty)[1..], old.ty.element()),
        ..old
    })
}

/// One transfer for each row, under a test if the row may lie outside the base.
fn by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let (old, first) = (Transfer(op).window(b), first_row(b, op)?);
    let (along, lanes) = (old.map.results()[0].as_dim(), Transfer(op).vector(b));
    let padding = b.cast::<TransferRead>(op).map(|read| read.padding(b));
    // The vector so far, or the tensor; nothing for a write to a memref.
    let mut state: Values = match padding {
        Some(padding) => smallvec![vector::broadcast(b, padding, old.ty)],
        None => b.results(op).iter().map(|_| old.base).collect(),
    };
    for position in positions(old.ty, 1)? {
        let mut row = first.clone();
        row.mask = old.mask.map(|mask| vector::extract(b, mask, &position));
        let mut is_inside = None;
        if let Some(dim) = along {
            let index = affine::add(b, row.indices[dim].into(), position[0]);
            row.indices[dim] = arith::value_of(b, index);
            if !old.in_bounds[0] {
                let size = shaped::dim(b, old.base, dim);
                is_inside = Some(arith::compare(b, index, CmpIPredicate::Ult, size));
            }
        }
        let mut transfer = |b: &mut Builder| -> Values {
            if let Some(padding) = padding {
                let read = row.read(b, padding).vector(b);
                return smallvec![vector::insert(b, read, state[0], &position)];
            }
            row.base = state.first().copied().unwrap_or(row.base);
            let written = vector::extract(b, lanes, &position);
            let write = row.write(b, written);
            b.results(write).into()
        };
        state = match is_inside {
            Some(test) => {
                let types = b.types(&state);
                let choice = scf::If::create(b, test, &types, transfer, |_| state.clone());
                b.results(choice).into()
            }
            None => transfer(b),
        };
    }
    b.replace(op, &state);
    Some(())
}

fn without_leading_lanes(b: &mut Builder, op: Op) -> Option<()> {
    let (old, mut row) = (Transfer(op).window(b), first_row(b, op)?);
    (extents(old.ty)[0] == Extent::UNIT && old.in_bounds[0]).then_some(())?;
    row.mask = old.mask.map(|mask| vector::extract(b, mask, &[0.into()]));
    let wanted = if Transfer(op).is_read(b) { old.ty } else { row.ty };
    retarget(b, op, &row, |b, lanes| vector::shape_cast(b, lanes, wanted));
    Some(())
}

fn to_access(b: &mut Builder, op: Op) -> Option<()> {
    let window = Transfer(op).window(b);
    let is_dense = b.ty(window.base).strided()?.strides.last().is_none_or(|&stride| stride == 1);
    let is_plain = (window.is_lanewise(b) || b.ty(window.base).element() == window.ty)
        && window.map.is_minor_identity()
        && !window.in_bounds.contains(&false);
    let Window { base, indices, mask, ty, .. } = window;
    (b.ty(base).is_memref() && is_dense && is_plain && (mask.is_none() || ty.rank() == 1))
        .then_some(())?;
    let lanes = Transfer(op).vector(b);
    let new = match (b.cast::<TransferRead>(op).map(|read| read.padding(b)), mask) {
        (Some(_), None) => vector::Load::build(b, base, &indices, ty).0,
        (Some(padding), Some(mask)) => {
            let padding = vector::broadcast(b, padding, ty);
            vector::MaskedLoad::build(b, base, &indices, mask, padding).0
        }
        (None, None) => vector::Store::build(b, lanes, base, &indices).0,
        (None, Some(mask)) => vector::MaskedStore::build(b, base, &indices, mask, lanes).0,
    };
    b.replace_with(op, new);
    Some(())
}

/// Drops the dims of size 1 of a memref by a subview, and those of the vector that run along them.
fn without_unit_dims(b: &mut Builder, op: Op, only_inner: bool) -> Option<()> {
    let old = Some(Transfer(op).window(b))
        .filter(|it| it.is_lanewise(b) && it.map.is_minor_identity())?;
    let base = Some(b.ty(old.base)).filter(|ty| ty.is_memref() && ty.strided().is_some())?;
    let is_unit = |dim: usize| {
        base.shape()[dim] == 1
            && old.extent_along(dim) == Extent::UNIT
            && b.constant_int(old.indices[dim]) == Some(0)
    };
    let goes = |dim: usize| is_unit(dim) && (!only_inner || (dim..base.rank()).all(is_unit));
    // The inner form leaves the vector its first dim.
    let stays = |dim: usize| !goes(dim) || only_inner && old.map.position_of(dim) == Some(0);
    let kept: Vec<usize> = (0..base.rank()).filter(|&dim| stays(dim)).collect();
    let lanes: Vec<usize> = kept.iter().filter_map(|&dim| old.map.position_of(dim)).collect();
    (kept.len() < base.rank() && (old.mask.is_none() || !lanes.is_empty())).then_some(())?;
    let shape: Extents = lanes.iter().map(|&dim| extents(old.ty)[dim]).collect();
    let (all, ty) = (
        Slice::leading(&shaped::typed_dims(b, old.base)),
        vector::type_of(&shape, old.ty.element()),
    );
    let sizes: Vec<i64> = kept.iter().map(|&dim| base.shape()[dim]).collect();
    let mut window = Window {
        base: shaped::extract_slice_as(b, old.base, &all, &sizes),
        indices: kept.iter().map(|&dim| old.indices[dim]).collect(),
        map: AffineMap::minor_identity(kept.len(), lanes.len()),
        in_bounds: lanes.iter().map(|&dim| old.in_bounds[dim]).collect(),
        mask: None,
        ty,
    };
    window.mask = old.mask.map(|mask| vector::shape_cast(b, mask, window.mask_type()));
    let wanted = if Transfer(op).is_read(b) { old.ty } else { ty };
    retarget(b, op, &window, |b, lanes| vector::shape_cast(b, lanes, wanted));
    Some(())
}
