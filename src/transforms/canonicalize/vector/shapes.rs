//! Chains of ops that only move lanes around.

use crate::dialects::vector::{
    self, Broadcast, Extent, Extract, ExtractMap, ExtractStridedSlice, FromElements, Insert,
    POISON_INDEX, ShapeCast, ToElements, Transpose, extents,
};
use crate::ir::{Builder, Ir, Mixed, Mixeds, Op, OpDef, Use, Value, Values};

/// Of two broadcasts or two shape casts in a row, the second does it all.
pub(super) fn merge_repeats(b: &mut Builder, op: Op) -> Option<()> {
    let inner = b.defining_op(b.operands(op)[0]).filter(|&inner| b.def(inner) == b.def(op))?;
    let source = b.operands(inner)[0];
    b.set_operand(Use { op, index: 0 }, source);
    Some(())
}

pub(super) fn merge_transposes(b: &mut Builder, op: Op) -> Option<()> {
    let inner = b.defined_by::<Transpose>(Transpose(op).vector(b))?;
    let (source, first) = (inner.vector(b), inner.order(b));
    let order: Vec<usize> = Transpose(op).order(b).iter().map(|&dim| first[dim]).collect();
    let merged = vector::transpose(b, source, &order);
    b.replace(op, &[merged]);
    Some(())
}

pub(super) fn only_moves_lanes(def: &OpDef) -> bool {
    [Transpose::DEF, ShapeCast::DEF, ExtractStridedSlice::DEF, ExtractMap::DEF].contains(&def)
}

fn splat_source(ir: &Ir, vector: Value) -> Option<Value> {
    let source = ir.defined_by::<Broadcast>(vector)?.source(ir);
    (!ir.ty(source).is_vector()).then_some(source)
}

fn replace_by_broadcast(b: &mut Builder, op: Op, source: Value) {
    let ty = b.ty(b.result(op));
    let repeated = vector::broadcast(b, source, ty);
    b.replace(op, &[repeated]);
}

pub(super) fn rearrange_splat(b: &mut Builder, op: Op) -> Option<()> {
    splat_source(b, b.operands(op)[0]).map(|scalar| replace_by_broadcast(b, op, scalar))
}

/// Moves the constant positions of an extract or insert into its attribute, if they are valid
/// there.
pub(super) fn static_position(b: &mut Builder, op: Op) -> Option<()> {
    let (whole, written) = match b.cast::<Insert>(op) {
        Some(insert) => (insert.dest(b), insert.position(b)),
        None => (Extract(op).source(b), Extract(op).position(b)),
    };
    let known = |(&at, &size): (&Mixed, &i64)| {
        b.constant_int(at).filter(|at| (0..size).contains(at)).map_or(at, Mixed::Static)
    };
    let position: Mixeds = written.iter().zip(b.ty(whole).shape()).map(known).collect();
    (position != written).then_some(())?;
    let new = match b.cast::<Insert>(op).map(|insert| insert.value_to_store(b)) {
        Some(part) => vector::insert(b, part, whole, &position),
        None => vector::extract(b, whole, &position),
    };
    replace_by_broadcast(b, op, new);
    Some(())
}

fn replace_by_extract(b: &mut Builder, op: Op, source: Value, position: &[Mixed]) {
    let part = vector::extract(b, source, position);
    replace_by_broadcast(b, op, part);
}

/// An extract may call a scalar a vector of one lane, or the reverse. Other patterns count on
/// this one to undo that first.
pub(super) fn exact_extract(b: &mut Builder, op: Op) -> Option<()> {
    let (source, mut position) = (Extract(op).source(b), Extract(op).position(b));
    let rank = b.ty(source).rank();
    (position.len() + b.ty(b.result(op)).rank() != rank).then_some(())?;
    position.resize(rank, 0.into());
    replace_by_extract(b, op, source, &position);
    Some(())
}

pub(super) fn merge_extracts(b: &mut Builder, op: Op) -> Option<()> {
    let inner = b.defined_by::<Extract>(Extract(op).source(b))?;
    let (source, position) =
        (inner.source(b), [inner.position(b), Extract(op).position(b)].concat());
    (position.len() <= b.ty(source).rank()).then(|| replace_by_extract(b, op, source, &position))
}

pub(super) fn extract_of_broadcast(b: &mut Builder, op: Op) -> Option<()> {
    let (wide, position) = (Extract(op).source(b), Extract(op).position(b));
    let source = b.defined_by::<Broadcast>(wide)?.source(b);
    let dims = extents(b.ty(source));
    let own = position.iter().skip(b.ty(wide).rank() - dims.len()).zip(&dims);
    let own: Mixeds =
        own.map(|(&at, &dim)| if dim == Extent::UNIT { 0.into() } else { at }).collect();
    if own.is_empty() && (b.ty(b.result(op)).is_vector() || !b.ty(source).is_vector()) {
        replace_by_broadcast(b, op, source);
    } else {
        replace_by_extract(b, op, source, &own);
    }
    Some(())
}

/// One lane of a transpose or shape cast is one lane of its operand.
pub(super) fn extract_of_reshape(b: &mut Builder, op: Op) -> Option<()> {
    let (reshaped, position) = (Extract(op).source(b), Extract(op).position(b));
    (position.len() == b.ty(reshaped).rank() && !position.contains(&POISON_INDEX.into()))
        .then_some(())?;
    let (source, lane): (Value, Mixeds) = if let Some(transpose) =
        b.defined_by::<Transpose>(reshaped)
    {
        let mut lane = position.clone();
        transpose.order(b).iter().zip(position).for_each(|(&dim, at)| lane[dim] = at);
        (transpose.vector(b), lane)
    } else {
        let source = b.defined_by::<ShapeCast>(reshaped)?.source(b);
        (!b.ty(source).is_scalable()).then_some(())?;
        let mut dims = position.iter().zip(b.ty(reshaped).shape());
        let mut linear = dims.try_fold(0, |all, (at, size)| Some(all * size + at.as_static()?))?;
        let mut lane = Mixeds::new();
        for size in b.ty(source).shape().iter().rev() {
            lane.insert(0, (linear % size).into());
            linear /= size;
        }
        (source, lane)
    };
    replace_by_extract(b, op, source, &lane);
    Some(())
}

pub(super) fn equal_elements(b: &mut Builder, op: Op) -> Option<()> {
    let elements = FromElements(op).elements(b);
    let first = *elements.first()?;
    elements.iter().all(|&other| other == first).then(|| replace_by_broadcast(b, op, first))
}

pub(super) fn known_elements(b: &mut Builder, op: Op) -> Option<()> {
    let (source, count) = (ToElements(op).source(b), b.results(op).len());
    let elements = match b.defined_by::<FromElements>(source) {
        Some(built) => built.elements(b),
        None => Values::from_elem(splat_source(b, source)?, count),
    };
    b.replace(op, &elements);
    Some(())
}
