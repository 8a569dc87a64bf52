//! Masks that are a box: on below a bound in every dim.

use super::extent::{Extent, each_extent};
use crate::dialects::arith;
use crate::ir::{
    Builder, Ir, Mixed, Mixeds, Op, Type, Value, Values, Verdict, is, kind, op, require,
};

/// A bound that covers its dim whatever `vscale` is.
pub const WHOLE: Mixed = Mixed::Static(i64::MAX);

op! {
    /// Bounds are signed, and clamped to the run-time size of their dims.
    CreateMask "vector.create_mask" {
        operands { bounds: Many(is::INDEX) }
        results { result: One(is::MASK) }
        traits: PURE,
        format: "$bounds attr-dict `:` type($result)",
        verify: |ir, op| verify_bound_count(ir.ty(ir.result(op)), ir.operands(op).len()),
    }

    /// A scalable dim is all on or all off.
    ConstantMask "vector.constant_mask" {
        attributes { mask_dim_sizes: kind::I64s }
        results { result: One(is::MASK) }
        traits: PURE,
        format: "$mask_dim_sizes attr-dict `:` type($result)",
        verify: verify_constant_mask,
    }
}

/// The dims that a mask of type `ty` has bounds for: a 0-D mask has one.
fn bounded_dims(ty: Type) -> impl Iterator<Item = Extent> {
    each_extent(ty).chain((ty.rank() == 0).then_some(Extent::UNIT))
}

/// The mask of type `ty` with these bounds, which may be [`WHOLE`].
pub fn create_mask(b: &mut Builder, bounds: &[Mixed], ty: Type) -> Value {
    let operand = |(&bound, extent): (&Mixed, Extent)| {
        let bound = if bound == WHOLE { extent.lanes(b) } else { bound };
        arith::value_of(b, bound)
    };
    let bounds: Values = bounds.iter().zip(bounded_dims(ty)).map(operand).collect();
    CreateMask::build(b, &bounds, ty).result(b)
}

/// The bounds of `mask`, if it is a box. A constant that covers its dim comes as [`WHOLE`].
pub fn mask_bounds(ir: &Ir, mask: Value) -> Option<Mixeds> {
    let dims = bounded_dims(ir.ty(mask));
    if let Some(created) = ir.defined_by::<CreateMask>(mask) {
        let bound = |(&bound, extent): (&Value, Extent)| match ir.mixed(bound) {
            Mixed::Static(known) if known >= extent.size && !extent.scalable => WHOLE,
            _ if extent.scalable && scaled_size(ir, bound) >= Some(extent.size) => WHOLE,
            other => other,
        };
        let mut bounds = Mixeds::new();
        ir.operands(created).iter().zip(dims).for_each(|pair| bounds.push(bound(pair)));
        return Some(bounds);
    }
    if let Some(constant) = ir.defined_by::<ConstantMask>(mask) {
        let bound =
            |(&size, dim): (&i64, Extent)| if size == dim.size { WHOLE } else { size.into() };
        return Some(constant.mask_dim_sizes(ir).iter().zip(dims).map(bound).collect());
    }
    let bound = if ir.constant(mask)?.splat_bits()? == 0 { 0.into() } else { WHOLE };
    Some(dims.map(|_| bound).collect())
}

/// `n`, if `value` is `n * vscale` with `n` too small to overflow.
fn scaled_size(ir: &Ir, value: Value) -> Option<i64> {
    let is_vscale = |value| ir.defined_by::<super::Vscale>(value).is_some();
    if is_vscale(value) {
        return Some(1);
    }
    let product = ir.defining_op(value).filter(|&op| *ir.def(op) == arith::MULI)?;
    let &[left, right] = ir.operands(product) else { return None };
    let (_, factor) = [(left, right), (right, left)].into_iter().find(|pair| is_vscale(pair.0))?;
    ir.constant_int(factor).filter(|&factor| factor <= i32::MAX.into())
}

fn verify_bound_count(ty: Type, count: usize) -> Verdict {
    let expected = ty.rank().max(1);
    require!(count == expected, "needs {expected} bounds for {ty}, not {count}");
    Ok(())
}

fn verify_constant_mask(ir: &Ir, op: Op) -> Verdict {
    let (ty, sizes) = (ir.ty(ir.result(op)), ConstantMask(op).mask_dim_sizes(ir));
    verify_bound_count(ty, sizes.len())?;
    for (&size, dim) in sizes.iter().zip(bounded_dims(ty)) {
        require!((0..=dim.size).contains(&size), "has bound {size} in a dim of {} lanes", dim.size);
        require!(
            !dim.scalable || size == 0 || size == dim.size,
            "must leave a scalable dim all on or all off"
        );
    }
    require!(
        !sizes.contains(&0) || sizes.iter().all(|&size| size == 0),
        "needs all bounds to be 0 if one is"
    );
    Ok(())
}
