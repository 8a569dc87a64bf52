//! Elementwise ops and accesses that change places with the ops that move lanes.

use crate::analysis::bounds::{self, Bounds};
use crate::dialects::vector::{self, Broadcast, Extract, Load, Store, Transpose, extents};
use crate::dialects::{affine, arith, memref};
use crate::ir::{Builder, Mixed, Op, Type, Value, Values};
use crate::rewrite::Pattern;

use super::shapes::{is_elementwise, rebuilt};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_elementwise, "sink-broadcasts", sink_broadcasts),
    Pattern::on_any(is_elementwise, "sink-transposes", sink_transposes),
    Pattern::on(Extract::DEF, "extract-of-elementwise", extract_of_elementwise),
    Pattern::on(Extract::DEF, "extract-of-load", extract_of_load),
    Pattern::on(Store::DEF, "store-of-broadcast", store_of_broadcast),
];

/// Builds `op` in the shape of `model`, on what `source` gives for each operand. A constant of
/// equal lanes takes that shape too.
fn computed_like(
    b: &mut Builder,
    op: Op,
    model: Type,
    source: impl Fn(&Builder, Value) -> Option<Value>,
) -> Option<Value> {
    let &[result] = b.results(op) else { return None };
    (model.is_vector() || !b.is::<vector::Fma>(op)).then_some(())?;
    let mut operands = Values::from_slice(b.operands(op));
    for operand in &mut operands {
        let ty = model.with_element(b.ty(*operand).element());
        if let Some(source) = source(b, *operand).filter(|&source| b.ty(source) == ty) {
            *operand = source;
        } else if b.ty(*operand).is_vector() {
            let bits = b.constant(*operand)?.splat_bits()?;
            *operand = arith::splat(b, bits, ty);
        }
    }
    let ty = model.with_element(b.ty(result).element());
    Some(rebuilt(b, op, operands, ty))
}

fn sink_broadcasts(b: &mut Builder, op: Op) -> Option<()> {
    let source = |b: &Builder, value| Some(b.defined_by::<Broadcast>(value)?.source(b));
    let model = b.ty(b.operands(op).iter().find_map(|&operand| source(b, operand))?);
    let once = computed_like(b, op, model, source)?;
    let ty = b.ty(b.result(op));
    let repeated = vector::broadcast(b, once, ty);
    b.replace(op, &[repeated]);
    Some(())
}

fn sink_transposes(b: &mut Builder, op: Op) -> Option<()> {
    let first = b.operands(op).iter().find_map(|&operand| b.defined_by::<Transpose>(operand))?;
    let (order, model) = (first.order(b), b.ty(first.vector(b)));
    let before = computed_like(b, op, model, |b, value| {
        Some(b.defined_by::<Transpose>(value).filter(|it| it.order(b) == order)?.vector(b))
    })?;
    let turned = vector::transpose(b, before, &order);
    b.replace(op, &[turned]);
    Some(())
}

/// The op whose one result only `extract` uses, and the position, if that selects no poison.
fn only_extracted(b: &Builder, extract: Extract) -> Option<(Op, Vec<Mixed>)> {
    let (source, position) = (extract.source(b), extract.position(b));
    let op = b.defining_op(source).filter(|&op| b.results(op).len() == 1)?;
    let is_inside = |(&at, dim): (&Mixed, vector::Extent)| {
        bounds::at_most(b, 0, at) && bounds::at_most(b, at, dim.size - 1)
    };
    (b.uses(source).len() == 1 && position.iter().zip(extents(b.ty(source))).all(is_inside))
        .then(|| (op, position.to_vec()))
}

fn extract_of_elementwise(b: &mut Builder, op: Op) -> Option<()> {
    let ((whole, position), ty) = (only_extracted(b, Extract(op))?, b.ty(b.result(op)));
    let is_static = position.iter().all(|at| at.as_static().is_some());
    (is_elementwise(b.def(whole)) && is_static && !b.is::<vector::Fma>(whole)).then_some(())?;
    let mut operands = Values::from_slice(b.operands(whole));
    for operand in &mut operands {
        if b.ty(*operand).is_vector() {
            *operand = vector::extract(b, *operand, &position);
        }
    }
    let part = rebuilt(b, whole, operands, ty);
    b.replace(op, &[part]);
    Some(())
}

fn extract_of_load(b: &mut Builder, op: Op) -> Option<()> {
    let ((load, position), ty) = (only_extracted(b, Extract(op))?, b.ty(b.result(op)));
    let load = b.cast::<Load>(load)?;
    let (base, mut indices, rank) = (load.base(b), load.indices(b), b.ty(load.result(b)).rank());
    (b.ty(base).element() == ty.element()).then_some(())?;
    let (first, b) = (indices.len().checked_sub(rank)?, &mut b.before(load));
    for (index, &at) in indices[first..].iter_mut().zip(&position) {
        let moved = affine::add(b, (*index).into(), at);
        *index = arith::value_of(b, moved);
        at.as_value().is_none_or(|at| b.is_available(at, load)).then_some(())?;
    }
    // As a vector, since a load may run past the end of its row.
    let lanes = if ty.is_vector() { ty } else { Type::vector(&[1], ty) };
    let is_in_row = first + position.len() < indices.len() || indices.len() <= 1;
    let part = match ty.is_vector() || !is_in_row {
        true => Load::build(b, base, &indices, lanes).result(b),
        false => memref::Load::build(b, base, &indices).result(b),
    };
    let part = if b.ty(part) == ty { part } else { vector::extract(b, part, &[0.into()]) };
    b.replace(op, &[part]);
    b.erase(load);
    Some(())
}

fn store_of_broadcast(b: &mut Builder, op: Op) -> Option<()> {
    let (lanes, base, indices) =
        (Store(op).value_to_store(b), Store(op).base(b), Store(op).indices(b));
    let (source, ty) = (b.defined_by::<Broadcast>(lanes)?.source(b), b.ty(lanes));
    let is_one = ty.element_count() == Some(1) && !ty.is_scalable();
    (is_one && b.ty(base).element() == ty.element() && b.uses(lanes).len() == 1).then_some(())?;
    // A vector may lie past the end of its row, and a scalar may not.
    if !b.ty(source).is_vector()
        && let [_, .., last] = indices[..]
    {
        let (at, size) = (bounds::sum(b, last), bounds::dim(b, base, indices.len() - 1));
        let known = Bounds::at(b, op);
        (known.is_nonnegative(&at) && known.at_most(&(at + 1), &size)).then_some(())?;
    }
    let new = match b.ty(source).is_vector() {
        true => Store::build(b, source, base, &indices).0,
        false => memref::Store::build(b, source, base, &indices).0,
    };
    b.replace_with(op, new);
    Some(())
}
