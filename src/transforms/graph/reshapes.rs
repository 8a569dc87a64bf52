//! The normal form of reshapes, and the removal of unit dims.
//!
//! Any chain of reshapes reads the same elements in row-major order. It becomes at most one
//! `expand_shape`, to the coarsest shape that refines both of its ends, and one `collapse_shape`.

use std::ops::Range;

use super::dimwise::Dimwise;
use super::monomial::Monomial;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::{self, Structured};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{
    self, Cast, CollapseShape, Concat, Empty, ExpandShape, ExtractSlice, FromElements, InsertSlice,
    Reshape,
};
use crate::ir::{AffineMap, Builder, Ir, Mixeds, Op, OpDef, Type, TypeKind, Value, Values};
use crate::rewrite::Pattern;
use crate::transforms::canonicalize::linalg::is_structured;
use crate::transforms::structured::{self, form::Form};

/// A concatenation of more single columns than this stays one.
const MOST_INTERLEAVED: usize = 8;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(may_reshape, "compose-reshapes", compose),
    Pattern::on_any(is_structured, "blank-for-looked-up-init", blank_for_looked_up_init),
    Pattern::on_any(is_structured, "structured-unit-dims", structured_unit_dims),
    Pattern::on_any(Dimwise::is_kind, "dimwise-unit-dims", dimwise_unit_dims),
    Pattern::on(Concat::DEF, "interleave", interleave),
];

fn may_reshape(def: &OpDef) -> bool {
    [ExpandShape::DEF, CollapseShape::DEF, Reshape::DEF, ExtractSlice::DEF, InsertSlice::DEF]
        .contains(&def)
}

/// Whether `ty` is a ranked tensor that says nothing more of its layout.
pub fn is_plain_tensor(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Tensor { encoding: None, .. })
}

/// Whether `op` is a structured op whose shaped operands are all plain tensors.
pub fn is_on_plain_tensors(ir: &Ir, op: Op) -> bool {
    let suits = |&operand: &Value| is_plain_tensor(ir.ty(operand)) || !ir.ty(operand).is_shaped();
    ir.is::<Structured>(op) && ir.operands(op).iter().all(suits)
}

/// The tensor that `op` only gives another shape.
fn reshaped_source(ir: &Ir, op: Op) -> Option<Value> {
    let source = *ir.operands(op).first().filter(|_| may_reshape(ir.def(op)))?;
    let result = ir.result(op);
    let is_whole = |whole: Value| {
        ir.ty(source).rank() != ir.ty(result).rank() && Slice::of(ir, op).is_all_of(ir, whole)
    };
    let keeps_all = || match ir.def(op) {
        def if def == ExtractSlice::DEF => is_whole(source),
        def if def == InsertSlice::DEF => is_whole(InsertSlice(op).dest(ir)),
        _ => true,
    };
    (is_plain_tensor(ir.ty(source)) && is_plain_tensor(ir.ty(result)) && keeps_all())
        .then_some(source)
}

/// `value` before any casts between ranked tensors.
pub fn uncast(ir: &Ir, mut value: Value) -> Value {
    while let Some(cast) = ir.defined_by::<Cast>(value)
        && is_plain_tensor(ir.ty(ir.operands(cast)[0]))
    {
        value = ir.operands(cast)[0];
    }
    value
}

/// The coarsest shape of which two others are both collapses.
struct Refinement {
    sizes: Vec<Monomial>,
    /// For each of the two, the dim that each of `sizes` is part of.
    owners: [Vec<usize>; 2],
}

impl Refinement {
    fn of(shapes: [&[Monomial]; 2]) -> Option<Self> {
        let mut rest = shapes.map(|shape| shape.iter().rev().cloned().collect::<Vec<_>>());
        let mut found = Self { sizes: vec![], owners: [vec![], vec![]] };
        while rest.iter().any(|dims| !dims.is_empty()) {
            let [left, right] =
                rest.each_ref().map(|dims| dims.last().cloned().unwrap_or(1.into()));
            let size = match (left.over(&right), right.over(&left)) {
                (Some(_), _) if !rest[1].is_empty() => right,
                (_, Some(_)) if !rest[0].is_empty() => left,
                _ => return None,
            };
            for (side, dims) in rest.iter_mut().enumerate() {
                let rank = shapes[side].len();
                found.owners[side].push((rank - dims.len()).min(rank.saturating_sub(1)));
                if let Some(last) = dims.pop() {
                    dims.extend(last.over(&size).filter(|quotient| !quotient.is_one()));
                }
            }
            found.sizes.push(size);
        }
        Some(found)
    }

    fn groups(&self, side: usize, rank: usize) -> Vec<Range<usize>> {
        let end = |dim: usize| self.owners[side].partition_point(|&owner| owner < dim);
        (0..rank).map(|dim| end(dim)..end(dim + 1)).collect()
    }
}

/// The scalar of a fill of an empty tensor.
pub fn fresh_fill(ir: &Ir, value: Value) -> Option<Value> {
    let fill = Structured(ir.defining_op(value).filter(|&op| *ir.def(op) == linalg::FILL)?);
    ir.defined_by::<Empty>(fill.inits(ir)[0]).map(|_| fill.inputs(ir)[0])
}

/// If all elements of `value` are alike, because it is empty or filled: one like it of `sizes`.
pub fn uniform_like(b: &mut Builder, value: Value, sizes: &[Monomial]) -> Option<Value> {
    let scalar = fresh_fill(b, value);
    (scalar.is_some() || b.defined_by::<Empty>(value).is_some()).then_some(())?;
    let sizes: Mixeds = sizes.iter().map(|size| size.build(b)).collect();
    let empty = tensor::empty(b, &sizes, b.ty(value).element());
    let filled = scalar.map(|scalar| linalg::fill(b, scalar, empty));
    Some(filled.map_or(empty, |fill| b.result(fill)))
}

/// `value` in the shape `sizes`, if that and its own have a common refinement.
pub fn reshaped(b: &mut Builder, mut value: Value, sizes: &[Monomial]) -> Option<Value> {
    let own = Monomial::shape_of(b, value);
    if own == sizes {
        return Some(value);
    }
    if let Some(uniform) = uniform_like(b, value, sizes) {
        return Some(uniform);
    }
    let middle = Refinement::of([&own, sizes])?;
    if middle.sizes.len() > own.len() {
        let built: Mixeds = middle.sizes.iter().map(|size| size.build(b)).collect();
        value = shaped::expand_shape(b, value, &middle.groups(0, own.len()), &built);
    }
    if middle.sizes.len() > sizes.len() {
        value = shaped::collapse_shape(b, value, &middle.groups(1, sizes.len()));
    }
    Some(value)
}

/// `value` with the shape and the type of `model`.
pub fn reshaped_like(b: &mut Builder, value: Value, model: Value) -> Option<Value> {
    let sizes = Monomial::shape_of(b, model);
    let value = reshaped(b, value, &sizes)?;
    Some(shaped::cast(b, value, b.ty(model)))
}

fn compose(b: &mut Builder, op: Op) -> Option<()> {
    let (source, result) = (uncast(b, reshaped_source(b, op)?), b.result(op));
    let sizes = match b.cast::<Reshape>(op) {
        Some(reshape) => {
            let listed = b.defined_by::<FromElements>(reshape.shape(b))?.elements(b);
            listed.into_iter().map(|size| Monomial::of(b, size)).collect()
        }
        None => Monomial::shape_of(b, result),
    };
    let is_regrouping = shaped::is_regrouping(b, op);
    let inner = b.defining_op(source).and_then(|inner| Some((inner, reshaped_source(b, inner)?)));
    let composed = inner.and_then(|(inner, origin)| {
        let middle = Refinement::of([&Monomial::shape_of(b, origin), &sizes])?.sizes.len();
        let is_normal = b.is::<CollapseShape>(op)
            && b.is::<ExpandShape>(inner)
            && middle == b.ty(source).rank();
        (!is_normal).then_some(origin)
    });
    let value = match composed {
        Some(origin) => reshaped(b, origin, &sizes)?,
        None if is_regrouping => uniform_like(b, source, &sizes)?,
        None => reshaped(b, source, &sizes)?,
    };
    shaped::compatible_shapes(b.ty(value), b.ty(result)).then_some(())?;
    let value = shaped::cast(b, value, b.ty(result));
    b.replace(op, &[value]);
    Some(())
}

fn without_units(b: &mut Builder, value: Value, kept: &[usize]) -> Option<Value> {
    let own = Monomial::shape_of(b, value);
    reshaped(b, value, &kept.iter().map(|&dim| own[dim].clone()).collect::<Vec<_>>())
}

fn structured_unit_dims(b: &mut Builder, op: Op) -> Option<()> {
    let has_unit = b.operands(op).iter().any(|&operand| b.ty(operand).shape().contains(&1));
    (has_unit && is_on_plain_tensors(b, op)).then_some(())?;
    if *b.def(op) != linalg::FILL {
        return structured::drop_unit_dims(b, op).ok().filter(|&new| new != op).map(drop);
    }
    // A fill stays one, as other patterns know it by its name.
    let (scalar, init) = (Structured(op).inputs(b)[0], Structured(op).inits(b)[0]);
    let shape = b.ty(init).shape();
    let kept: Vec<usize> = (0..shape.len()).filter(|&dim| shape[dim] != 1).collect();
    // The reshapes of a fresh fill fold into it, so its users decide its shape.
    b.defined_by::<Empty>(init).is_none().then_some(())?;
    let smaller = without_units(b, init, &kept)?;
    let fill = linalg::fill(b, scalar, smaller);
    let result = reshaped_like(b, b.result(fill), init)?;
    b.forward(op, &[fill.0]);
    b.replace(op, &[result]);
    Some(())
}

fn dimwise_unit_dims(b: &mut Builder, op: Op) -> Option<()> {
    let (op, result) = (b.cast::<Dimwise>(op)?, b.result(op));
    let (sources, shape) = (op.sources(b), b.ty(result).shape());
    let is_unit =
        |dim: usize| shape[dim] == 1 && sources.iter().all(|&it| b.ty(it).shape()[dim] == 1);
    let kept: Vec<usize> = (0..shape.len()).filter(|&dim| !is_unit(dim)).collect();
    (is_plain_tensor(b.ty(result)) && (1..shape.len()).contains(&kept.len())).then_some(())?;
    let sources: Values =
        sources.iter().map(|&source| without_units(b, source, &kept)).collect::<Option<_>>()?;
    let new = op.rebuild(b, &sources, &kept)?;
    let mut sizes = vec![Monomial::from(1); shape.len()];
    kept.iter().zip(Monomial::shape_of(b, new)).for_each(|(&dim, size)| sizes[dim] = size);
    let value = reshaped(b, new, &sizes)?;
    let value = shaped::cast(b, value, b.ty(result));
    let heir = b.defining_op(new)?;
    b.forward(op, &[heir]);
    b.replace(op, &[value]);
    Some(())
}

/// Single columns side by side are an elementwise op that selects by the column, and so can be fused.
fn interleave(b: &mut Builder, op: Op) -> Option<()> {
    let (inputs, result) = (Concat(op).inputs(b), b.result(op));
    let (ty, along) = (b.ty(result), Concat(op).dim(b) as usize);
    let are_columns = inputs.iter().all(|&input| b.ty(input).shape()[along] == 1);
    (is_plain_tensor(ty) && along + 1 == ty.rank() && are_columns).then_some(())?;
    (ty.element().is_scalar() && inputs.len() <= MOST_INTERLEAVED).then_some(())?;
    let rows = AffineMap::of_dims(ty.rank(), 0..along);
    let outer: Vec<usize> = (0..along).collect();
    let columns =
        inputs.iter().map(|&input| Some((without_units(b, input, &outer)?, rows.clone())));
    let columns = columns.collect::<Option<Vec<_>>>()?;
    let mut sizes = shaped::dims(b, inputs[0]);
    sizes[along] = (inputs.len() as i64).into();
    let init = tensor::empty(b, &sizes, ty.element());
    let form = Form::writing(columns, (init, AffineMap::identity(ty.rank())));
    let new = form.build(b, |b, elements| {
        let column = linalg::Index::create(b, along);
        let chosen = (1..inputs.len()).fold(elements[0], |earlier, at| {
            let is_this = arith::compare(b, column, CmpIPredicate::Eq, at as i64);
            b.value(arith::Select::DEF, &[is_this, elements[at], earlier])
        });
        [chosen][..].into()
    });
    let value = shaped::cast(b, b.result(new), ty);
    b.forward(op, &[new.0]);
    b.replace(op, &[value]);
    Some(())
}

/// An op cannot overwrite in place what its body looks up, as torch-mlir's `flip` asks. Once a
/// reshape stands between the two, that can no longer be seen.
fn blank_for_looked_up_init(b: &mut Builder, op: Op) -> Option<()> {
    let is_overwritten = |&at: &usize| {
        let init = b.operands(op)[at];
        let is_inside = |user| user != op && b.contains(op, user);
        b.ty(init).is_tensor() && Structured(op).overwrites(b, at) && b.users(init).any(is_inside)
    };
    let at = (0..b.operands(op).len()).find(is_overwritten)?;
    let init = b.operands(op)[at];
    let blank = crate::dialects::tensor::empty_like(b, init);
    b.set_operand(Structured(op).operand_use(at), blank);
    Some(())
}
