//! The `vector` ops that make and move lanes.

use super::{Emitter, handlers, unknown};
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::vector;
use crate::ir::{Mixed, Op, Type};

handlers! {
    vector::Broadcast => broadcast,
    vector::Extract => extract,
    vector::Insert => insert,
    vector::FromElements => from_elements,
    vector::ToElements => to_elements,
    vector::Shuffle => shuffle,
    vector::Interleave => interleave,
    vector::Deinterleave => deinterleave,
    vector::ScalableExtract => scalable_extract,
    vector::ScalableInsert => scalable_insert,
    vector::BitCast => |e, op| e.finish(op, &[e.ll.reinterpret(e.get(op.source(e.ir)), result(e, op))]),
    vector::Step => |e, op| e.finish(op, &[e.ll.step(result(e, op))]),
    vector::Vscale => |e, op| e.finish(op, &[e.ll.vscale()]),
    vector::CreateMask => |e, op| mask(e, op.0),
    vector::ConstantMask => |e, op| mask(e, op.0),
}

fn result(e: &Emitter, op: impl Into<Op>) -> Ty {
    types::of(e.result_type(op))
}

fn broadcast(e: &mut Emitter, op: vector::Broadcast) -> Result<()> {
    let (source, ty) = (e.get(op.source(e.ir)), result(e, op));
    let (from, to) = (e.ir.ty(op.source(e.ir)).shape(), e.result_type(op).shape());
    let spread = match source.ty {
        held if held == ty => source,
        held if !held.is_vector() => source.splat(ty),
        held if held == held.times(1) => source.lane(0).splat(ty),
        _ if ty.is_scalable() => return Err(unknown(e.ir, op.0)),
        _ => {
            let pick = |lane: u32| {
                let dims = from.iter().rev().zip(to.iter().rev());
                let step = |(pick, stride, rest): (i64, i64, i64), (size, wide): (&i64, &i64)| {
                    (pick + rest % wide % size * stride, stride * size, rest / wide)
                };
                dims.fold((0, 1, lane.into()), step).0 as u32
            };
            source.shuffle(source, (0..ty.count()).map(pick))
        }
    };
    e.finish(op, &[spread])
}

/// The flat lane at which the part of a `whole` at `position` starts.
fn start<'l>(e: &Emitter<'_, 'l>, whole: Type, position: &[Mixed]) -> Val<'l> {
    let dims = whole.shape().iter().zip(whole.scalable_dims()).enumerate();
    dims.fold(e.ll.index(0), |outer, (dim, (&size, &is_scalable))| {
        let size = if is_scalable { e.ll.vscale() * size } else { e.ll.index(size) };
        let outer = if dim == 0 { outer } else { outer * size };
        position.get(dim).map_or(outer, |&index| outer + e.index(index))
    })
}

/// `start`, if it is a constant from which all lanes of `part` lie in fixed `whole`.
fn fixed_start(start: Val, part: Ty, whole: Ty) -> Option<u32> {
    let start = u32::try_from(start.as_constant()?).ok()?;
    (!whole.is_scalable() && start <= whole.count().checked_sub(part.count())?).then_some(start)
}

/// The address of lane `start` of `whole` in `slot`, kept low enough for `part` to fit.
fn in_slot<'l>(slot: Val<'l>, start: Val<'l>, part: Ty, whole: Ty) -> Val<'l> {
    let last = slot.ll.lane_count(whole) - slot.ll.lane_count(part);
    slot.advance(start.frozen().apply("umin", &[last.at_least(0)]), whole.lane_bytes().into())
}

fn extract_at<'l>(whole: Val<'l>, start: Val<'l>, part: Ty) -> Val<'l> {
    match fixed_start(start, part, whole.ty) {
        _ if !part.is_vector() => whole.lane_at(start),
        _ if part == whole.ty => whole,
        Some(start) => whole.slice(start, part.count()),
        None => in_slot(whole.spill(), start, part, whole.ty).load(part),
    }
}

fn insert_at<'l>(whole: Val<'l>, start: Val<'l>, part: Val<'l>) -> Val<'l> {
    let (count, length) = (whole.ty.count(), part.ty.count());
    match fixed_start(start, part.ty, whole.ty) {
        _ if !part.ty.is_vector() => whole.with_lane(start, part),
        _ if part.ty == whole.ty => part,
        Some(start) => {
            let pick = |lane: u32| {
                lane.checked_sub(start).filter(|&it| it < length).map_or(lane, |it| count + it)
            };
            whole.shuffle(part.slice(0, count), (0..count).map(pick))
        }
        None => {
            let slot = whole.spill();
            in_slot(slot, start, part.ty, whole.ty).store(part);
            slot.load(whole.ty)
        }
    }
}

fn extract(e: &mut Emitter, op: vector::Extract) -> Result<()> {
    let start = start(e, e.ir.ty(op.source(e.ir)), &op.position(e.ir));
    e.finish(op, &[extract_at(e.get(op.source(e.ir)), start, result(e, op))])
}

fn insert(e: &mut Emitter, op: vector::Insert) -> Result<()> {
    let start = start(e, e.result_type(op), &op.position(e.ir));
    e.finish(op, &[insert_at(e.get(op.dest(e.ir)), start, e.get(op.value_to_store(e.ir)))])
}

/// Whether LLVM's own intrinsics take a part at `position`, which they scale as MLIR does.
fn is_aligned_part(position: i64, part: Ty, whole: Ty) -> bool {
    let count = i64::from(part.count());
    position >= 0 && position % count == 0 && position + count <= whole.count().into()
}

fn scaled_position<'l>(e: &Emitter<'_, 'l>, position: i64, part: Ty) -> Val<'l> {
    if part.is_scalable() { e.ll.vscale() * position } else { e.ll.index(position) }
}

fn scalable_extract(e: &mut Emitter, op: vector::ScalableExtract) -> Result<()> {
    let (whole, position, ty) = (e.get(op.source(e.ir)), op.pos(e.ir), result(e, op));
    let part = if is_aligned_part(position, ty, whole.ty) {
        e.ll.intrinsic("vector.extract", &[ty, whole.ty], &[whole, e.ll.index(position)], ty)
    } else {
        extract_at(whole, scaled_position(e, position, ty), ty)
    };
    e.finish(op, &[part])
}

fn scalable_insert(e: &mut Emitter, op: vector::ScalableInsert) -> Result<()> {
    let (whole, part, position) =
        (e.get(op.dest(e.ir)), e.get(op.value_to_store(e.ir)), op.pos(e.ir));
    let changed = if is_aligned_part(position, part.ty, whole.ty) {
        let arguments = [whole, part, e.ll.index(position)];
        e.ll.intrinsic("vector.insert", &[whole.ty, part.ty], &arguments, whole.ty)
    } else {
        insert_at(whole, scaled_position(e, position, part.ty), part)
    };
    e.finish(op, &[changed])
}

fn from_elements(e: &mut Emitter, op: vector::FromElements) -> Result<()> {
    let lanes = (0..).zip(e.parts(&op.elements(e.ir)));
    let empty = e.ll.zero(result(e, op));
    e.finish(op, &[lanes.fold(empty, |all, (at, lane)| all.with_lane(e.ll.index(at), lane))])
}

fn to_elements(e: &mut Emitter, op: vector::ToElements) -> Result<()> {
    let source = e.get(op.source(e.ir));
    e.finish(op, &(0..source.ty.count()).map(|lane| source.lane(lane)).collect::<Vals>())
}

fn shuffle(e: &mut Emitter, op: vector::Shuffle) -> Result<()> {
    let ([first, second], rows) = ([op.v1(e.ir), op.v2(e.ir)].map(|it| e.get(it)), op.mask(e.ir));
    let (row, length) = (result(e, op).count() / rows.len() as u32, first.ty.count());
    let width = length.max(second.ty.count());
    // A poison position may take any lane.
    let lanes = rows.iter().flat_map(|&picked| (picked.max(0) as u32 * row..).take(row as usize));
    let picks = lanes.map(|lane| if lane < length { lane } else { lane - length + width });
    e.finish(op, &[first.slice(0, width).shuffle(second.slice(0, width), picks)])
}

fn interleave(e: &mut Emitter, op: vector::Interleave) -> Result<()> {
    let (left, right, ty) = (e.get(op.lhs(e.ir)), e.get(op.rhs(e.ir)), result(e, op));
    e.finish(op, &[e.ll.intrinsic("vector.interleave2", &[ty], &[left, right], ty)])
}

fn deinterleave(e: &mut Emitter, op: vector::Deinterleave) -> Result<()> {
    let (source, ty) = (e.get(op.source(e.ir)), result(e, op));
    e.finish(
        op,
        &e.ll.call_intrinsic("vector.deinterleave2", &[source.ty], &[source], None, &[ty; 2]),
    )
}

fn mask(e: &mut Emitter, op: Op) -> Result<()> {
    let (ll, ty, shape) = (e.ll, result(e, op), e.result_type(op).shape());
    let bounds = vector::mask_bounds(e.ir, e.ir.result(op)).ok_or_else(|| unknown(e.ir, op))?;
    let mask = match e.indices(&bounds)[..] {
        [bound] => first_lanes(bound, ty),
        _ if ty.is_scalable() => return Err(unknown(e.ir, op)),
        ref bounds => {
            let (mut all, mut inner) = (ll.int(ty, -1), 1);
            for (&bound, &size) in bounds.iter().zip(shape).rev() {
                let along = first_lanes(bound, ty.times(size as u32));
                all = all
                    & along.shuffle(along, (0..ty.count()).map(|lane| lane / inner % size as u32));
                inner *= size as u32;
            }
            all
        }
    };
    e.finish(op, &[mask])
}

/// The mask of type `ty` whose first `bound` lanes are on. `bound` may be any `i64`.
pub fn first_lanes(bound: Val, ty: Ty) -> Val {
    let (ll, count) = (bound.ll, ty.count());
    if ty.is_scalable() && bound.is_always(i64::MAX) {
        return ll.int(ty, -1);
    }
    if ty.is_scalable() {
        let range = [ll.index(0), bound.at_least(0)];
        return ll.intrinsic("get.active.lane.mask", &[ty, Ty::I64], &range, ty);
    }
    let clamped = bound.at_least(0).at_most(i64::from(count));
    if ll.target.has("avx512bw") && (8..=64).contains(&count) && !bound.is_constant() {
        let bits = ll.intrinsic("x86.bmi.bzhi.64", &[], &[ll.index(-1), clamped], Ty::I64);
        return bits.unsigned(Ty::int(count)).bitcast(ty);
    }
    ll.step(ty.of(Ty::I32)).lt(clamped.signed(Ty::I32).splat(ty))
}
