//! Vector ops that do without dims of one lane. `vector.shape_cast`s put those back.

use super::shapes::{is_elementwise, rebuilt};
use super::unmask;
use crate::dialects::vector::{
    self, ConstantMask, Contract, Extent, Extents, ExtractStridedSlice, Insert, InsertStridedSlice,
    IteratorType, Mask, Transpose, extents,
};
use crate::ir::{AffineMap, Builder, Ir, Op, Value, Values};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_elementwise, "drop-leading-unit-lanes", |b, op| {
        reshape_operands(b, op, |dims| {
            dims.into_iter().skip_while(|&dim| dim == Extent::UNIT).collect()
        })
    }),
    Pattern::on(ExtractStridedSlice::DEF, "drop-leading-unit-lanes", |b, op| {
        let op = ExtractStridedSlice(op);
        let rest = |list: Vec<i64>| Some(list.get(1..).filter(|rest| !rest.is_empty())?.to_vec());
        let lists = (rest(op.offsets(b))?, rest(op.sizes(b))?, rest(op.strides(b))?);
        let source = op.source(b);
        let row = only_row(b, source)?;
        let new = ExtractStridedSlice::build(b, row, lists.0, lists.1, lists.2).result(b);
        replace_reshaped(b, op.0, new)
    }),
    Pattern::on(InsertStridedSlice::DEF, "drop-leading-unit-lanes", insert_strided),
    Pattern::on(Insert::DEF, "drop-leading-unit-lanes", |b, op| {
        let (part, position) = (Insert(op).value_to_store(b), Insert(op).position(b));
        (position.len() > 1 && position[0] == 0.into()).then_some(())?;
        let dest = Insert(op).dest(b);
        let row = only_row(b, dest)?;
        let new = vector::insert(b, part, row, &position[1..]);
        replace_reshaped(b, op, new)
    }),
    Pattern::on(ConstantMask::DEF, "drop-leading-unit-lanes", |b, op| {
        let (ty, sizes) = (b.ty(b.result(op)), ConstantMask(op).mask_dim_sizes(b));
        let [Extent::UNIT, rest @ ..] = &extents(ty)[..] else { return None };
        let sizes: Vec<i64> = sizes[1..].iter().map(|size| size * sizes[0]).collect();
        (!rest.is_empty()).then_some(())?;
        let row = ConstantMask::build(b, &sizes, vector::type_of(rest, ty.element())).result(b);
        replace_reshaped(b, op, row)
    }),
    Pattern::on(Contract::DEF, "drop-leading-unit-lanes", contract),
    Pattern::on(Mask::DEF, "drop-leading-unit-lanes", |b, op| {
        leading_unit_dim(b, b.cast(Mask(op).only_op(b)?)?)?;
        unmask::<Contract>(b, op)
    }),
    Pattern::on_any(is_elementwise, "drop-unit-lanes", |b, op| {
        reshape_operands(b, op, |dims| {
            dims.into_iter().filter(|&dim| dim != Extent::UNIT).collect()
        })
    }),
    Pattern::on(Transpose::DEF, "drop-unit-lanes", transpose),
];

/// `value` without its dim `dim`, which has one lane.
fn without_dim(b: &mut Builder, value: Value, dim: usize) -> Value {
    let (mut shape, element) = (extents(b.ty(value)), b.ty(value).element());
    shape.remove(dim);
    vector::shape_cast(b, value, vector::type_of(&shape, element))
}

fn only_row(b: &mut Builder, value: Value) -> Option<Value> {
    matches!(extents(b.ty(value))[..], [Extent::UNIT, _, ..]).then(|| without_dim(b, value, 0))
}

fn replace_reshaped(b: &mut Builder, op: Op, value: Value) -> Option<()> {
    let ty = b.ty(b.result(op));
    let result = vector::shape_cast(b, value, ty);
    b.replace(op, &[result]);
    Some(())
}

/// Makes an elementwise op work in the shape that `simpler` gives, which keeps one dim at least.
fn reshape_operands(b: &mut Builder, op: Op, simpler: fn(Extents) -> Extents) -> Option<()> {
    let &[result] = b.results(op) else { return None };
    let ty = Some(b.ty(result)).filter(|ty| ty.is_vector() && ty.rank() > 1)?;
    let mut shape = Some(simpler(extents(ty))).filter(|shape| shape.len() < ty.rank())?;
    shape.resize(shape.len().max(1), Extent::UNIT);
    let mut operands = Values::from_slice(b.operands(op));
    for operand in &mut operands {
        let own = b.ty(*operand);
        if own.is_vector() {
            *operand = vector::shape_cast(b, *operand, vector::type_of(&shape, own.element()));
        }
    }
    let simple = rebuilt(b, op, operands, vector::type_of(&shape, ty.element()));
    replace_reshaped(b, op, simple)
}

fn insert_strided(b: &mut Builder, op: Op) -> Option<()> {
    let insert = InsertStridedSlice(op);
    let (mut part, mut dest, mut offsets) =
        (insert.value_to_store(b), insert.dest(b), insert.offsets(b));
    if let Some(row) = only_row(b, part) {
        part = row;
    } else {
        dest = only_row(b, dest)?;
        offsets.remove(0);
    }
    let strides = vec![1; b.ty(part).rank()];
    let new = InsertStridedSlice::build(b, part, dest, offsets, strides).result(b);
    replace_reshaped(b, op, new)
}

/// The first dim of the accumulator, if it has one lane and each operand has another dim.
fn leading_unit_dim(ir: &Ir, op: Contract) -> Option<usize> {
    let dims = op.operand_dims(ir);
    let dim = dims[2].first().copied().filter(|&dim| op.space(ir)[dim] == Extent::UNIT)?;
    dims.iter().all(|own| own[..] != [dim]).then_some(dim)
}

fn contract(b: &mut Builder, op: Op) -> Option<()> {
    let gone = leading_unit_dim(b, Contract(op))?;
    let (mut operands, mut dims) = (b.operands(op).to_vec(), Contract(op).operand_dims(b));
    for (operand, dims) in operands.iter_mut().zip(&mut dims) {
        if let Some(at) = dims.iter().position(|&dim| dim == gone) {
            *operand = without_dim(b, *operand, at);
            dims.remove(at);
        }
        dims.iter_mut().filter(|dim| **dim > gone).for_each(|dim| *dim -= 1);
    }
    let rank = Contract(op).space(b).len() - 1;
    let role =
        |dim| if dims[2].contains(&dim) { IteratorType::Parallel } else { IteratorType::Reduction };
    let roles = (0..rank).map(role).collect();
    let maps = dims.map(|dims| AffineMap::of_dims(rank, dims)).to_vec();
    let new = Contract::build(b, operands[0], operands[1], operands[2], maps, roles);
    let (kind, result) = (b.attr(op, "kind").cloned(), b.result(new));
    b.set_attr(new, "kind", kind);
    replace_reshaped(b, op, result)
}

fn transpose(b: &mut Builder, op: Op) -> Option<()> {
    let (source, mut order) = (Transpose(op).vector(b), Transpose(op).order(b));
    let gone = extents(b.ty(source)).iter().position(|&dim| dim == Extent::UNIT)?;
    (order.len() > 1).then_some(())?;
    order.retain(|dim| *dim != gone);
    order.iter_mut().filter(|dim| **dim > gone).for_each(|dim| *dim -= 1);
    let source = without_dim(b, source, gone);
    let turned = vector::transpose(b, source, &order);
    replace_reshaped(b, op, turned)
}
