//! Ops that repeat, reorder or reinterpret lanes.

use smallvec::SmallVec;

use super::elements::POISON_INDEX;
use super::extent::{
    Extent, Extents, FIXED_VECTOR, SCALAR_OR_VECTOR, VECTOR_WITH_DIMS, extents, same_element,
    type_of,
};
use crate::ir::{
    Attr, AttrKind, Builder, Dense, Folded, Ir, Op, OpSpec, Type, Types, Value, Verdict, is, kind,
    op, require,
};

op! {
    /// Repeats a scalar or vector along new leading dims and along its dims of size 1.
    Broadcast "vector.broadcast" {
        operands { source: One(SCALAR_OR_VECTOR) }
        results { vector: One(is::VECTOR) }
        traits: PURE,
        format: "$source attr-dict `:` type($source) `to` type($vector)",
        verify: verify_broadcast,
        fold: fold_rearranged,
    }

    /// Dim `i` of the result is dim `permutation[i]` of the operand.
    Transpose "vector.transpose" {
        operands { vector: One(is::VECTOR) }
        attributes { permutation: kind::I64s }
        inferred { result: One(is::VECTOR) }
        traits: PURE,
        format: "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
        infer: infer_transpose,
        verify: verify_transpose,
        fold: fold_transpose,
    }

    /// The same lanes, in row-major order, under another shape.
    ShapeCast "vector.shape_cast" {
        operands { source: One(is::VECTOR) }
        results { result: One(is::VECTOR) }
        traits: PURE,
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_shape_cast,
        fold: fold_shape_cast,
    }

    /// The same bits, with each innermost row cut into elements of another type.
    BitCast "vector.bitcast" {
        operands { source: One(is::VECTOR) }
        results { result: One(is::VECTOR) }
        traits: PURE,
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_bitcast,
        fold: fold_round_trip,
    }

    /// Picks along the first dim of `v1` followed by `v2`.
    Shuffle "vector.shuffle" {
        operands { v1: One(FIXED_VECTOR), v2: One(FIXED_VECTOR) }
        attributes { mask: kind::I64s }
        inferred { vector: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)",
        infer: infer_shuffle,
        verify: verify_shuffle,
        fold: fold_shuffle,
    }

    /// Alternates the lanes of two vectors along the last dim.
    Interleave "vector.interleave" {
        operands { lhs: One(is::VECTOR), rhs: One(is::VECTOR) }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        format: "$lhs `,` $rhs attr-dict `:` type($lhs, $rhs) `->` type($result)",
        infer: infer_interleave,
        verify: |ir, op| {
            super::extent::expect_type(ir, "operands", Interleave(op).rhs(ir), ir.ty(Interleave(op).lhs(ir)))
        },
    }

    /// The even and the odd lanes of the last dim.
    Deinterleave "vector.deinterleave" {
        operands { source: One(VECTOR_WITH_DIMS) }
        inferred { res1: One(VECTOR_WITH_DIMS), res2: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        format: "$source attr-dict `:` type($source) `->` type($res1, $res2)",
        infer: infer_deinterleave,
        verify: verify_deinterleave,
    }
}

impl Transpose {
    pub fn order(self, ir: &Ir) -> SmallVec<[usize; 4]> {
        self.permutation(ir).iter().map(|&dim| dim as usize).collect()
    }
}

/// `source` as a `ty`, with no op if it is one already. So too [`shape_cast`] and [`transpose`].
pub fn broadcast(b: &mut Builder, source: Value, ty: Type) -> Value {
    if b.ty(source) == ty { source } else { Broadcast::build(b, source, ty).vector(b) }
}

pub fn shape_cast(b: &mut Builder, source: Value, ty: Type) -> Value {
    if b.ty(source) == ty { source } else { ShapeCast::build(b, source, ty).result(b) }
}

pub fn transpose(b: &mut Builder, source: Value, order: &[usize]) -> Value {
    if order.is_sorted() {
        return source;
    }
    let permutation: Vec<i64> = order.iter().map(|&dim| dim as i64).collect();
    Transpose::build(b, source, &permutation).result(b)
}

/// A vector of shape `shape` whose dim `dims[i]` is dim `i` of `source`, repeated along the others.
pub fn spread(b: &mut Builder, source: Value, dims: &[usize], shape: &[Extent]) -> Value {
    let element = b.ty(source).element();
    let Some(&first) = dims.iter().min() else {
        return broadcast(b, source, type_of(shape, element));
    };
    let mut order: Vec<usize> = (0..dims.len()).collect();
    order.sort_by_key(|&at| dims[at]);
    let sorted = transpose(b, source, &order);
    let extent = |dim| if dims.contains(&dim) { shape[dim] } else { Extent::UNIT };
    let with_gaps: Extents = (first..shape.len()).map(extent).collect();
    let with_gaps = shape_cast(b, sorted, type_of(&with_gaps, element));
    broadcast(b, with_gaps, type_of(shape, element))
}

fn verify_broadcast(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = (ir.ty(Broadcast(op).source(ir)), ir.ty(ir.result(op)));
    same_element(from, to)?;
    let (source, result) = (extents(from), extents(to));
    let mut trailing = source.iter().rev().zip(result.iter().rev());
    let fits = trailing.all(|(source, result)| source == result || *source == Extent::UNIT);
    require!(fits && source.len() <= result.len(), "cannot stretch {from} to {to}");
    Ok(())
}

fn is_permutation(order: &[i64], rank: usize) -> bool {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..rank as i64)
}

fn infer_transpose(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let ty = ir.ty(*spec.operands.first()?);
    let (source, order) = (extents(ty), kind::I64s::read(spec.attrs.get("permutation")?)?);
    (ty.is_vector() && is_permutation(&order, source.len())).then_some(())?;
    let result: Extents = order.iter().map(|&dim| source[dim as usize]).collect();
    Some(Types::from_elem(type_of(&result, ty.element()), 1))
}

fn verify_transpose(ir: &Ir, op: Op) -> Verdict {
    let (ty, order) = (ir.ty(Transpose(op).vector(ir)), Transpose(op).permutation(ir));
    require!(is_permutation(&order, ty.rank()), "needs each dim of {ty} once, not {order:?}");
    Ok(())
}

fn verify_shape_cast(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = (ir.ty(ShapeCast(op).source(ir)), ir.ty(ir.result(op)));
    same_element(from, to)?;
    let lanes = |ty: Type| (ty.element_count(), ty.scalable_dims().iter().filter(|&&s| s).count());
    require!(lanes(from) == lanes(to), "needs as many lanes in {to} as in {from}");
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = (ir.ty(BitCast(op).source(ir)), ir.ty(ir.result(op)));
    let rows = |ty: Type| ty.shape().split_last().map(|(_, leading)| leading);
    require!(rows(from) == rows(to), "may change only the last dim, not {from} to {to}");
    let row_bits = |ty: Type| {
        Some(i128::from(ty.element().bits()?) * i128::from(*ty.shape().last().unwrap_or(&1)))
    };
    require!(row_bits(from) == row_bits(to), "needs rows of as many bits in {to} as in {from}");
    Ok(())
}

fn infer_shuffle(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let ty = ir.ty(*spec.operands.first()?);
    let picked = kind::I64s::read(spec.attrs.get("mask")?)?.len() as i64;
    let shape: Vec<i64> = [picked].into_iter().chain(ty.shape().iter().skip(1).copied()).collect();
    (ty.is_vector() && picked > 0).then(|| Types::from_elem(Type::vector(&shape, ty.element()), 1))
}

fn leading_size(ty: Type) -> i64 {
    ty.shape().first().copied().unwrap_or(1)
}

fn verify_shuffle(ir: &Ir, op: Op) -> Verdict {
    let shuffle = Shuffle(op);
    let (first, second, mask) = (ir.ty(shuffle.v1(ir)), ir.ty(shuffle.v2(ir)), shuffle.mask(ir));
    same_element(first, second)?;
    require!(
        first.shape().get(1..) == second.shape().get(1..),
        "needs {first} and {second} to differ only in their first dim"
    );
    require!(!mask.is_empty(), "needs at least one index");
    let choices = leading_size(first).saturating_add(leading_size(second));
    for index in mask.iter() {
        require!((POISON_INDEX..choices).contains(index), "picks {index} out of only {choices}");
    }
    Ok(())
}

fn with_last_size(ty: Type, resize: impl Fn(i64) -> Option<i64>) -> Option<Type> {
    let mut dims = extents(ty);
    let last = dims.pop().unwrap_or(Extent::UNIT);
    dims.push(Extent { size: resize(last.size)?, ..last });
    ty.is_vector().then(|| type_of(&dims, ty.element()))
}

fn infer_interleave(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let doubled = with_last_size(ir.ty(*spec.operands.first()?), |size| size.checked_mul(2))?;
    Some(Types::from_elem(doubled, 1))
}

fn infer_deinterleave(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let halve = |size| (size % 2 == 0).then_some(size / 2);
    Some(Types::from_elem(with_last_size(ir.ty(*spec.operands.first()?), halve)?, 2))
}

fn verify_deinterleave(ir: &Ir, op: Op) -> Verdict {
    let ty = ir.ty(Deinterleave(op).source(ir));
    require!(ty.shape()[ty.rank() - 1] % 2 == 0, "needs an even last dim, not {ty}");
    Ok(())
}

/// For an op that only moves the lanes of its first operand: a splat stays a splat.
pub(super) fn fold_splat(ir: &Ir, op: Op) -> Option<Folded> {
    let bits = ir.constant(ir.operands(op)[0])?.splat_bits()?;
    Some(Folded::Constant(Attr::splat(bits, ir.ty(ir.result(op)))))
}

/// [`fold_splat`], for an op that does nothing when it keeps the type.
pub(super) fn fold_rearranged(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operands(op)[0];
    if ir.ty(source) == ir.ty(ir.result(op)) {
        return Some(Folded::Value(source));
    }
    fold_splat(ir, op)
}

/// For a cast: none at all, or one that undoes the cast before it.
fn fold_round_trip(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operands(op)[0];
    let before = ir.defining_op(source).filter(|&inner| ir.def(inner) == ir.def(op));
    let mut candidates = [source].into_iter().chain(before.map(|inner| ir.operands(inner)[0]));
    candidates.find(|&value| ir.ty(value) == ir.ty(ir.result(op))).map(Folded::Value)
}

fn fold_transpose(ir: &Ir, op: Op) -> Option<Folded> {
    if Transpose(op).permutation(ir).is_sorted() {
        return Some(Folded::Value(Transpose(op).vector(ir)));
    }
    fold_splat(ir, op)
}

fn fold_shape_cast(ir: &Ir, op: Op) -> Option<Folded> {
    fold_round_trip(ir, op).or_else(|| {
        let constant = ir.constant(ShapeCast(op).source(ir))?;
        let lanes = constant.as_dense()?.bytes().to_vec();
        Some(Folded::Constant(Dense::from_bytes(ir.ty(ir.result(op)), lanes).into()))
    })
}

fn fold_shuffle(ir: &Ir, op: Op) -> Option<Folded> {
    let shuffle = Shuffle(op);
    let (first, second, mask) = (shuffle.v1(ir), shuffle.v2(ir), shuffle.mask(ir));
    let is_copy = |&(source, start): &(Value, i64)| {
        ir.ty(source) == ir.ty(ir.result(op)) && mask.iter().zip(start..).all(|(&a, b)| a == b)
    };
    let copied = [(first, 0), (second, leading_size(ir.ty(first)))].into_iter().find(is_copy)?;
    Some(Folded::Value(copied.0))
}
