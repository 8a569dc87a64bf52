//! Ops that move lanes or make masks, in terms of simpler ones.

use super::{lanes, part, positions, replace_by_rows};
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Select};
use crate::dialects::ub;
use crate::dialects::vector::{
    self, BitCast, Broadcast, ConstantMask, CreateMask, Deinterleave, ExtractStridedSlice,
    FromElements, Gather, InsertStridedSlice, Interleave, ScalableExtract, ScalableInsert,
    ShapeCast, Shuffle, Step, ToElements, Transpose, extents,
};
use crate::ir::{Builder, Dense, Mixed, Op, OpDef, Strided, Traits, Type, Value, Values};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Transpose::DEF, "transpose-to-shuffle", transpose_to_shuffle),
    Pattern::on(Interleave::DEF, "interleave-by-rows", by_rows),
    Pattern::on(Deinterleave::DEF, "interleave-by-rows", by_rows),
    Pattern::on(Interleave::DEF, "interleave-to-shuffle", interleave_to_shuffle),
    Pattern::on(BitCast::DEF, "bitcast-by-rows", by_rows),
    Pattern::on(Gather::DEF, "gather-by-rows", by_rows),
    Pattern::on(Broadcast::DEF, "broadcast-by-rows", broadcast_by_rows),
    Pattern::on(ShapeCast::DEF, "shape-cast-by-runs", shape_cast_by_runs),
    Pattern::on(CreateMask::DEF, "mask-by-rows", mask_by_rows),
    Pattern::on(ConstantMask::DEF, "mask-to-constant", mask_to_constant),
    Pattern::on(CreateMask::DEF, "mask-to-comparison", mask_to_comparison),
    Pattern::on(FromElements::DEF, "from-elements-by-rows", from_elements_by_rows),
    Pattern::on(ToElements::DEF, "to-elements-by-rows", to_elements_by_rows),
];

pub(super) fn is_elementwise(def: &OpDef) -> bool {
    def.has(Traits::ELEMENTWISE)
}

fn transpose_to_shuffle(b: &mut Builder, op: Op) -> Option<()> {
    let (source, ty, order) = (Transpose(op).vector(b), b.ty(b.result(op)), Transpose(op).order(b));
    let count = lanes(ty).filter(|_| !ty.is_scalable())?;
    let (from, to) =
        (Strided::row_major(b.ty(source).shape()).strides, Strided::row_major(ty.shape()).strides);
    let origin = |lane: i64| {
        (0..ty.rank()).map(|dim| lane / to[dim] % ty.shape()[dim] * from[order[dim]]).sum()
    };
    let flat = vector::shape_cast(b, source, Type::vector(&[count], ty.element()));
    let shuffled =
        Shuffle::build(b, flat, flat, &(0..count).map(origin).collect::<Vec<i64>>()).vector(b);
    let result = vector::shape_cast(b, shuffled, ty);
    b.replace(op, &[result]);
    Some(())
}

fn interleave_to_shuffle(b: &mut Builder, op: Op) -> Option<()> {
    let (ty, lhs, rhs) = (b.ty(b.result(op)), Interleave(op).lhs(b), Interleave(op).rhs(b));
    let count = lanes(ty).filter(|_| b.ty(lhs).rank() == 1 && !ty.is_scalable())?;
    let picked: Vec<i64> = (0..count).map(|lane| lane / 2 + lane % 2 * count / 2).collect();
    let new = Shuffle::build(b, lhs, rhs, &picked);
    b.replace_with(op, new);
    Some(())
}

/// Applies an op that works along the last dim to each row by itself.
fn by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let ty = Some(b.ty(b.result(op))).filter(|ty| ty.rank() > 1 && lanes(*ty).is_some())?;
    let mut wholes: Vec<Value> = (0..b.results(op).len()).map(|_| ub::poison(b, ty)).collect();
    for row in positions(ty, 1)? {
        let mut spec = b.spec(op);
        spec.results.fill(vector::type_of(&extents(ty)[1..], ty.element()));
        for operand in &mut spec.operands {
            if b.ty(*operand).is_vector() {
                *operand = vector::extract(b, *operand, &row);
            }
        }
        let done = b.op(spec);
        for (position, whole) in wholes.iter_mut().enumerate() {
            *whole = vector::insert(b, b.results(done)[position], *whole, &row);
        }
    }
    b.replace(op, &wholes);
    Some(())
}

fn from_elements_by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let elements = b.operands(op).to_vec();
    let mut rows = elements.chunks(elements.len() / *b.ty(b.result(op)).shape().first()? as usize);
    replace_by_rows(b, op, |b, _, ty| {
        FromElements::build(b, rows.next().unwrap_or_default(), ty).dest(b)
    })
}

fn to_elements_by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let source = Some(ToElements(op).source(b)).filter(|&source| b.ty(source).rank() > 1)?;
    let mut elements = vec![];
    for position in positions(b.ty(source), 1)? {
        let row = part(b, source, &position);
        let lanes = ToElements::build(b, row);
        elements.extend_from_slice(b.results(lanes));
    }
    b.replace(op, &elements);
    Some(())
}

/// Leaves only broadcasts of scalars.
fn broadcast_by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let (source, ty) = (Broadcast(op).source(b), b.ty(b.result(op)));
    let from = Some(b.ty(source)).filter(|from| from.is_vector())?;
    if from.element_count() == Some(1) && !from.is_scalable() {
        let only = vector::extract(b, source, &vec![0.into(); from.rank()]);
        let repeated = vector::broadcast(b, only, ty);
        b.replace(op, &[repeated]);
        return Some(());
    }
    replace_by_rows(b, op, |b, row, row_type| {
        let own = if from.shape()[0] == 1 { 0.into() } else { row };
        let row = part(b, source, &[own][..usize::from(from.rank() == ty.rank())]);
        vector::broadcast(b, row, row_type)
    })
}

/// Moves the longest runs of lanes that lie within one row on both sides.
fn shape_cast_by_runs(b: &mut Builder, op: Op) -> Option<()> {
    let (source, ty) = (ShapeCast(op).source(b), b.ty(b.result(op)));
    let (count, from, is_scalable) = (lanes(ty)?, b.ty(source), ty.is_scalable());
    let (&width, &new_width) = (from.shape().last()?, ty.shape().last()?);
    let run = (1..=width).rfind(|run| width % run == 0 && new_width % run == 0)?;
    let (rows, new_rows) = (positions(from, from.rank() - 1)?, positions(ty, ty.rank() - 1)?);
    let run_type = Type::scalable_vector(&[run], &[is_scalable], ty.element());
    let mut whole = ub::poison(b, ty);
    for start in (0..count).step_by(run as usize) {
        let row = part(b, source, &rows[(start / width) as usize]);
        let (place, offset) = (&new_rows[(start / new_width) as usize], start % new_width);
        whole = if is_scalable {
            let piece = ScalableExtract::build(b, row, start % width, run_type).result(b);
            let row = part(b, whole, place);
            let row = ScalableInsert::build(b, piece, row, offset).result(b);
            if place.is_empty() { row } else { vector::insert(b, row, whole, place) }
        } else {
            let piece = ExtractStridedSlice::build(b, row, vec![start % width], vec![run], vec![1]);
            let place = place.iter().filter_map(|at| at.as_static()).chain([offset]).collect();
            let piece = piece.result(b);
            InsertStridedSlice::build(b, piece, whole, place, vec![1]).result(b)
        };
    }
    b.replace(op, &[whole]);
    Some(())
}

fn mask_by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let (bounds, mut sides) = (CreateMask(op).bounds(b), None);
    replace_by_rows(b, op, |b, row, ty| {
        let (on, off) = *sides.get_or_insert_with(|| {
            (CreateMask::build(b, &bounds[1..], ty).result(b), arith::zero(b, ty))
        });
        let is_inside = arith::compare(b, row, CmpIPredicate::Slt, bounds[0]);
        b.value(Select::DEF, &[is_inside, on, off])
    })
}

fn mask_to_constant(b: &mut Builder, op: Op) -> Option<()> {
    let (ty, sizes) = (b.ty(b.result(op)), ConstantMask(op).mask_dim_sizes(b));
    let is_on = |lane: Vec<Mixed>| {
        lane.iter().zip(sizes.iter()).all(|(at, &size)| at.as_static() < Some(size)) && sizes[0] > 0
    };
    let bits = positions(ty, ty.rank())?.into_iter().map(|lane| is_on(lane).into());
    let constant = arith::constant(b, Dense::from_bits(ty, bits).into());
    b.replace(op, &[constant]);
    Some(())
}

fn mask_to_comparison(b: &mut Builder, op: Op) -> Option<()> {
    let ty = Some(b.ty(b.result(op))).filter(|ty| ty.rank() == 1)?.with_element(Type::INDEX);
    let (bound, numbers) = (b.operands(op)[0], Step::build(b, ty).result(b));
    let bound = vector::broadcast(b, bound, ty);
    let new = CmpI::build(b, numbers, bound, CmpIPredicate::Slt);
    b.replace_with(op, new);
    Some(())
}

/// Builds the elementwise `op` on `operands`, for a result of type `ty`.
pub(super) fn rebuilt(b: &mut Builder, op: Op, operands: Values, ty: Type) -> Value {
    let mut spec = b.spec(op).results(&[ty]);
    spec.operands = operands;
    let new = b.op(spec);
    b.result(new)
}
