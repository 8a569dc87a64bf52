//! What tensors and memrefs share: sizes, slices and reshapes, built for either kind of value.

mod dim;
mod reshape;
mod slice;

pub use dim::{Dim, dim, dims, dynamic_sizes, typed_dims};
pub(super) use dim::{fold_dim, fold_rank, listed_size, verify_dim, verify_dynamic_sizes};
pub use reshape::{
    Groups, Reassociation, collapse_shape, collapsed_shape, expand_shape, groups, is_regrouping,
    undoes,
};
pub(super) use reshape::{
    collapsed_size, expanded_size, fold_reshape, verify_groups, verify_output_shape,
    verify_shape_operand,
};
pub use slice::{Slice, Window, extract_slice, extract_slice_as, insert_slice};
pub(super) use slice::{Sliced, slice_size, verify_lists, verify_slice};

use super::interfaces::{Size, Sizes};
use super::{memref, tensor};
use crate::ir::{
    Builder, DYNAMIC, Folded, Ir, Op, OpSpec, Type, TypeKind, Types, Value, Verdict, require,
};

/// `value` as the compatible type `ty`, through a `tensor.cast` or `memref.cast` if it differs.
pub fn cast(b: &mut Builder, value: Value, ty: Type) -> Value {
    if b.ty(value) == ty {
        return value;
    }
    b.value_as(if ty.is_tensor() { tensor::Cast::DEF } else { memref::Cast::DEF }, &[value], ty)
}

/// One element of a tensor or memref.
pub fn read_element(b: &mut Builder, source: Value, indices: &[Value]) -> Value {
    let def = if b.ty(source).is_tensor() { tensor::Extract::DEF } else { memref::Load::DEF };
    b.value(def, &[&[source], indices].concat())
}

/// Whether two sizes, offsets or strides can be the same at run time.
pub fn compatible(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether two shaped types can have the same shape at run time.
pub fn compatible_shapes(a: Type, b: Type) -> bool {
    let dims_agree = || a.shape().iter().zip(b.shape()).all(|(&x, &y)| compatible(x, y));
    !a.is_ranked() || !b.is_ranked() || (a.rank() == b.rank() && dims_agree())
}

/// The product of two sizes, offsets or strides. Zero times anything is zero.
pub fn product(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// The sum of two sizes or offsets.
pub fn sum(a: i64, b: i64) -> i64 {
    a.checked_add(b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}

/// A ranked tensor or memref like `ty` with another shape. A memref gets the identity layout.
pub fn with_shape(ty: Type, shape: &[i64]) -> Type {
    let (shape, element) = (shape.into(), ty.element());
    Type::new(match ty.kind() {
        TypeKind::Tensor { encoding, .. } => {
            TypeKind::Tensor { shape, element, encoding: encoding.clone() }
        }
        TypeKind::UnrankedTensor { .. } => TypeKind::Tensor { shape, element, encoding: None },
        _ => TypeKind::MemRef { shape, element, layout: None, space: ty.space().cloned() },
    })
}

pub(super) fn infer_element_of_first(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some([ir.ty(*spec.operands.first()?).element()][..].into())
}

pub(super) fn infer_like_dest(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some([ir.ty(*spec.group("dest").first()?)][..].into())
}

pub(super) fn infer_index(_: &Ir, _: &OpSpec) -> Option<Types> {
    Some([Type::INDEX][..].into())
}

/// Checks an access to the element of `shaped` at `indices`, which reads or writes `scalar`.
pub(super) fn verify_access(ir: &Ir, shaped: Value, indices: &[Value], scalar: Value) -> Verdict {
    verify_indices(ir, shaped, indices)?;
    same_type("the element", ir.ty(shaped).element(), ir.ty(scalar))
}

pub(super) fn verify_indices(ir: &Ir, shaped: Value, indices: &[Value]) -> Verdict {
    let ty = ir.ty(shaped);
    require!(
        indices.len() == ty.rank(),
        "needs {} indices for {ty}, not {}",
        ty.rank(),
        indices.len()
    );
    Ok(())
}

pub(super) fn same_type(what: &str, expected: Type, found: Type) -> Verdict {
    require!(expected == found, "needs {what} to have type {expected}, not {found}");
    Ok(())
}

pub(super) fn same_element(a: Type, b: Type) -> Verdict {
    require!(a.element() == b.element(), "needs {a} and {b} to have the same element type");
    Ok(())
}

pub(super) fn same_shape(a: Type, b: Type) -> Verdict {
    require!(compatible_shapes(a, b), "needs {a} and {b} to have the same shape");
    Ok(())
}

/// The types of the first operand and the first result.
pub(super) fn conversion(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(ir.operands(op)[0]), ir.ty(ir.result(op)))
}

/// The sizes of a result that has the shape of the op's first operand.
pub(super) const SIZES_OF_SOURCE: Sizes =
    Sizes(|ir, op, _, dim| Some(Size::SameAs(ir.operands(op)[0], dim)));

/// Folds a cast to its operand's own type, and one that undoes another of its kind.
pub(super) fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operands(op)[0];
    let inner = ir.defining_op(source).filter(|&inner| ir.def(inner) == ir.def(op));
    let mut candidates = std::iter::once(source).chain(inner.map(|inner| ir.operands(inner)[0]));
    candidates.find(|&value| ir.ty(value) == ir.ty(ir.result(op))).map(Folded::Value)
}
