//! Masks that are known to be full or empty, and ops on masks that give simpler masks.

use crate::analysis::bounds;
use crate::dialects::arith;
use crate::dialects::interfaces::Destination;
use crate::dialects::scalar::Combiner;
use crate::dialects::vector::{
    self, CompressStore, CreateMask, ExpandLoad, Extent, Extract, Load, Mask, MaskedLoad,
    MaskedStore, POISON_INDEX, ShapeCast, Store, Transfer, TransferRead, Transpose, WHOLE,
    each_extent, extents, mask_bounds,
};
use crate::ir::{Arity, Builder, Dense, Mixed, Mixeds, Op, OpDef, Point, Type, Value, Values};
use crate::transforms::masks::{covers, is_empty, is_full, leaves_none, lower_mask};

fn replace_by_constant(b: &mut Builder, op: Op, on: bool) {
    let ty = b.ty(b.result(op));
    let constant = arith::int(b, on.into(), ty);
    b.replace(op, &[constant]);
}

fn replace_by_box(b: &mut Builder, op: Op, bounds: &[Mixed]) {
    let ty = b.ty(b.result(op));
    let mask = vector::create_mask(b, bounds, ty);
    b.replace(op, &[mask]);
}

/// A full or empty mask is a constant, and a bound that covers its dim is that dim's size.
pub(super) fn settle(b: &mut Builder, op: Op) -> Option<()> {
    let mask = b.result(op);
    let written = mask_bounds(b, mask)?;
    let mut proven = written.clone();
    let dims = each_extent(b.ty(mask)).chain([Extent::UNIT]);
    for (bound, dim) in proven.iter_mut().zip(dims) {
        if leaves_none(b, *bound) {
            replace_by_constant(b, op, false);
            return Some(());
        }
        if covers(b, *bound, dim) {
            *bound = WHOLE;
        }
    }
    if proven.iter().all(|&bound| bound == WHOLE) {
        replace_by_constant(b, op, true);
        return Some(());
    }
    (proven != written && b.is::<CreateMask>(op)).then(|| replace_by_box(b, op, &proven))
}

/// A row of a box is a box if the row is surely on, and empty if it is surely off.
pub(super) fn extract(b: &mut Builder, op: Op) -> Option<()> {
    let (mask, position) = (Extract(op).source(b), Extract(op).position(b));
    let is_mask = b.ty(mask).element() == Type::I1 && b.ty(mask).rank() > 0;
    let bounds =
        mask_bounds(b, mask).filter(|_| is_mask && !position.contains(&POISON_INDEX.into()))?;
    let is_on = |(&at, &bound): (&Mixed, &Mixed)| match (b.constant_int(at), bound) {
        (_, WHOLE) => Some(true),
        (Some(at), Mixed::Static(bound)) => Some(at < bound),
        _ => None,
    };
    let on: Vec<Option<bool>> = position.iter().zip(&bounds).map(is_on).collect();
    if on.contains(&Some(false))
        || bounds.iter().any(|bound| bound.as_static().is_some_and(|b| b <= 0))
    {
        replace_by_constant(b, op, false);
        return Some(());
    }
    (!on.contains(&None)).then_some(())?;
    match &bounds[position.len()..] {
        [] => replace_by_constant(b, op, true),
        remaining => replace_by_box(b, op, remaining),
    }
    Some(())
}

fn box_bounds(b: &Builder, mask: Value) -> Option<Mixeds> {
    (b.ty(mask).rank() > 0 && b.constant(mask).is_none()).then(|| mask_bounds(b, mask))?
}

pub(super) fn transpose(b: &mut Builder, op: Op) -> Option<()> {
    let bounds = box_bounds(b, Transpose(op).vector(b))?;
    let permuted: Mixeds = Transpose(op).order(b).iter().map(|&dim| bounds[dim]).collect();
    replace_by_box(b, op, &permuted);
    Some(())
}

/// Dims of one lane that are on come and go freely.
pub(super) fn shape_cast(b: &mut Builder, op: Op) -> Option<()> {
    let (source, result) = (ShapeCast(op).source(b), extents(b.ty(b.result(op))));
    let dims = extents(b.ty(source)).into_iter().zip(box_bounds(b, source)?);
    let mut wide = dims.filter(|&dim| dim != (Extent::UNIT, WHOLE)).peekable();
    let bound = |&extent: &Extent| match wide.next_if(|dim| dim.0 == extent) {
        Some((_, bound)) => Some(bound),
        None => (extent == Extent::UNIT).then_some(WHOLE),
    };
    let bounds: Mixeds = result.iter().map(bound).collect::<Option<_>>()?;
    (wide.next().is_none() && !bounds.is_empty()).then(|| replace_by_box(b, op, &bounds))
}

pub(super) fn intersect(b: &mut Builder, op: Op) -> Option<()> {
    let (first, second) = (box_bounds(b, b.operands(op)[0])?, box_bounds(b, b.operands(op)[1])?);
    let smaller = |(x, y): (Mixed, Mixed)| match (x, y) {
        (WHOLE, other) | (other, WHOLE) => other,
        _ if bounds::at_most(b, x, y) => x,
        _ if bounds::at_most(b, y, x) => y,
        _ => {
            let both = arith::values_of(b, &[x, y]);
            b.value(&arith::MINSI, &both).into()
        }
    };
    let bounds: Mixeds = first.into_iter().zip(second).map(smaller).collect();
    replace_by_box(b, op, &bounds);
    Some(())
}

/// A shuffle of masks that are all on or all off is a constant.
pub(super) fn shuffle_of_splats(b: &mut Builder, op: Op) -> Option<()> {
    let (shuffle, ty) = (vector::Shuffle(op), b.ty(b.result(op)));
    let sources = [shuffle.v1(b), shuffle.v2(b)];
    let length = *b.ty(sources[0]).shape().first().filter(|_| ty.rank() == 1)?;
    let [first, second] = sources.map(|source| b.constant(source)?.splat_bits());
    let picked = |&pick: &i64| if pick < length { first } else { second };
    let bits: Vec<u128> = shuffle.mask(b).iter().map(picked).collect::<Option<_>>()?;
    let constant = arith::constant(b, Dense::from_bits(ty, bits).into());
    b.replace(op, &[constant]);
    Some(())
}

/// Whether any lane of a constant mask is on.
pub(super) fn any_of_constant(b: &mut Builder, op: Op) -> Option<()> {
    let any = vector::MultiReduction(op);
    let is_any = any.kind(b) == Combiner::Or && b.ty(any.acc(b)).element() == Type::I1;
    let mask = b.constant(any.source(b)).filter(|_| is_any && vector::masking(b, op).is_none())?;
    let is_on = match mask.splat_bits() {
        Some(bits) => bits != 0,
        // A constant that is no splat has a lane that is on.
        None => (!b.ty(any.acc(b)).is_vector()).then_some(true)?,
    };
    let acc = any.acc(b);
    if is_on {
        replace_by_constant(b, op, true)
    } else {
        b.replace(op, &[acc])
    }
    Some(())
}

/// A `vector.mask` goes if it holds nothing back, or everything, or has no op to act on.
pub(super) fn settle_region(b: &mut Builder, op: Op) -> Option<()> {
    let (mask, body) = (Mask(op).mask(b), b.body(op));
    let inner = b.body_ops(body);
    if is_full(b, mask) {
        let yielded = b.inline_block(body, &[], Point::Before(op));
        b.forward(op, &inner);
        b.replace(op, &yielded);
        return Some(());
    }
    (inner.is_empty() || is_empty(b, mask)).then(|| lower_mask(b, op).ok().map(drop))?
}

pub(super) fn has_own_mask(def: &OpDef) -> bool {
    vector::own_mask_group(def).is_some()
}

/// An access with no lane on does nothing, and one with all on needs no mask.
pub(super) fn settle_own(b: &mut Builder, op: Op) -> Option<()> {
    let group = vector::own_mask_group(b.def(op)).filter(|_| b.enclosing::<Mask>(op).is_none())?;
    let mask = *b.operand_group(op, group).first()?;
    if is_empty(b, mask) {
        let untouched = off_lanes(b, op)?;
        b.replace(op, &untouched);
        return Some(());
    }
    is_full(b, mask).then_some(())?;
    if b.def(op).operands[group].arity == Arity::Optional {
        b.set_operand_group(op, group, &[]);
        return Some(());
    }
    let &[base, ref indices @ .., _, vector] = &Values::from_slice(b.operands(op))[..] else {
        return None;
    };
    let ty = b.ty(vector);
    let is_row = ty.rank() == 1;
    let plain = if b.is::<MaskedLoad>(op) || (b.is::<ExpandLoad>(op) && is_row) {
        Load::build(b, base, indices, ty).0
    } else if b.is::<MaskedStore>(op) || (b.is::<CompressStore>(op) && is_row) {
        Store::build(b, vector, base, indices).0
    } else {
        return None;
    };
    // The plain ops ask more of the memref than the masked ones.
    b.def(plain).verify?(b, plain).ok()?;
    let alignment = b.attr(op, "alignment").cloned();
    b.set_attr(plain, "alignment", alignment);
    b.replace_with(op, plain);
    Some(())
}

/// The results of a masked access in which no lane is on.
fn off_lanes(b: &mut Builder, op: Op) -> Option<Values> {
    let Some(&result) = b.results(op).first() else { return Some(Values::new()) };
    let value = if let Some(tensor) = Destination::previous_version(b, result) {
        tensor
    } else if let Some(read) = b.cast::<TransferRead>(op) {
        let (padding, ty) = (read.padding(b), b.ty(result));
        Transfer(op).window(b).is_lanewise(b).then(|| vector::broadcast(b, padding, ty))?
    } else {
        *b.operands(op).last()?
    };
    Some([value][..].into())
}
