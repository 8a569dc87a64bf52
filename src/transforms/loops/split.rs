//! Index-set splitting: consecutive loops over parts of one range. The order of the iterations
//! stays, so any point is legal, and the work lies in finding useful ones.

use super::domain::{self, Limits, isolate, mentions, most_local, variable};
use super::{Counted, is_if, legalize};
use crate::analysis::bounds::{self, Bounds, Sum};
use crate::analysis::dependence::{Access, Dependences, ElementAccess, stride};
use crate::diagnostic::Result;
use crate::dialects::affine::Extremum;
use crate::dialects::memref::{ExtractAlignedPointerAsIndex, ExtractStridedMetadata};
use crate::dialects::scf::Loop;
use crate::ir::{AffineOp, DYNAMIC, Dense, Ir, Mixed, Op, Value, ValueMap, Values};
use crate::transforms::structured::SplitPoint;

/// The loops before, in and after a part of the range. Those that never run are left out.
pub struct Pieces {
    pub before: Option<Op>,
    /// It holds the original ops.
    pub main: Option<Op>,
    pub after: Option<Op>,
}

impl Pieces {
    fn all(&self) -> Vec<Op> {
        [self.before, self.main, self.after].into_iter().flatten().collect()
    }
}

/// Cuts the trips within `part` out of the loop. Its limits must be a whole number of steps from
/// the loop's start.
fn cut(ir: &mut Ir, mut target: Counted, part: &Limits) -> Result<Pieces> {
    let mut others = [None, None];
    for (side, extremum) in [Extremum::Max, Extremum::Min].into_iter().enumerate() {
        let sums = [&part.lower, &part.upper][side];
        if sums.is_empty() {
            continue;
        }
        let (range, b) = (target.range(ir), &mut ir.before(target));
        let point = domain::build_extremum(b, sums, extremum);
        let (mut early, mut late) = (Limits::of(b, &range), Limits::of(b, &range));
        early.upper.push(point.clone());
        late.lower.push(point);
        let (early, late) = (early.build(b, range.step), late.build(b, range.step));
        let mut place = if side == 0 { ir.before(target) } else { ir.after(target) };
        let copy = Counted(Loop(place.clone_op(target, &mut ValueMap::default())));
        let [first, second] = if side == 0 { [copy, target] } else { [target, copy] };
        for (at, result) in Values::from_slice(ir.results(first)).into_iter().enumerate() {
            ir.replace_uses(result, ir.results(second)[at]);
            ir.set_operand(second.init_use(ir, at), result);
        }
        let loops = [first.set_range(ir, &early)?, second.set_range(ir, &late)?];
        (others[side], target) = (Some(loops[side]), loops[1 - side]);
    }
    let mut pruned = |piece: Option<Counted>| -> Result<Option<Op>> {
        let Some(piece) = piece else { return Ok(None) };
        Ok(super::prune_bounds(ir, piece)?.map(Op::from))
    };
    Ok(Pieces {
        before: pruned(others[0])?,
        main: pruned(Some(target))?,
        after: pruned(others[1])?,
    })
}

fn cut_and_prune(ir: &mut Ir, target: Counted, part: &Limits) -> Result<Pieces> {
    let pieces = cut(ir, target, part)?;
    pieces.all().into_iter().try_for_each(|piece| super::prune(ir, piece))?;
    let live = |piece: Option<Op>| ir.follow(piece?).pop();
    Ok(Pieces { before: live(pieces.before), main: live(pieces.main), after: live(pieces.after) })
}

/// Cuts a loop in two after a number of trips.
pub fn split(ir: &mut Ir, op: Op, point: SplitPoint) -> Result<Pieces> {
    let target = Counted::normalize(ir, op)?;
    let (range, b) = (target.range(ir), &mut ir.before(target));
    let [start, end, step] =
        [range.start(b), range.end(b), range.step].map(|it| bounds::sum(b, it));
    let trips = match point {
        SplitPoint::After(trips) => match b.constant_int(trips) {
            Some(trips) => target.within_reach(b, trips).into(),
            None => bounds::sum(b, trips),
        },
        SplitPoint::Multiple(..=0) => return Err(b.error(target, "`multiple` must be positive")),
        SplitPoint::Multiple(group) => {
            let all = Sum::binary(AffineOp::CeilDiv, end - start.clone(), step.clone());
            Sum::binary(AffineOp::FloorDiv, all, group.into()) * group
        }
    };
    if mentions(&trips, |value| !ir.is_available(value, target)) {
        return Err(ir.error(target, "the number of trips is not known before the loop"));
    }
    let upper = vec![start + Sum::binary(AffineOp::Mul, trips, step)];
    cut_and_prune(ir, target, &Limits { lower: vec![], upper })
}

fn with_unit_step(ir: &mut Ir, op: Op) -> Result<Counted> {
    let target = Counted::normalize(ir, op)?;
    domain::lift_indices(ir, target.into());
    match target.range(ir).step {
        Mixed::Static(1) => Ok(target),
        _ => Err(ir.error(target, "the loop's step must be 1")),
    }
}

/// Cuts out the interior of a loop, in which all conditions on its variable are met. If it has no
/// such condition, cuts out the one trip that writes an element which all the others read.
pub fn separate(ir: &mut Ir, op: Op) -> Result<Pieces> {
    let target = with_unit_step(ir, op)?;
    let mut part = interior(ir, target);
    if part == Limits::default() {
        let pivot = pivot(ir, target).ok_or_else(|| {
            ir.error(target, "no condition or dependence sets some iterations of this loop apart")
        })?;
        part = Limits { lower: vec![pivot.clone()], upper: vec![pivot + 1] };
    }
    cut_and_prune(ir, target, &part)
}

fn interior(ir: &Ir, target: Counted) -> Limits {
    let mut part = Limits::default();
    for branch in ir.descendants(target).filter(|&op| is_if(ir, op)) {
        let Some((rows, _)) = bounds::branch_condition(ir, branch) else { continue };
        let rows = rows.iter().filter_map(|row| isolate(row, target.induction(ir)));
        let rows = rows.filter(|row| is_known_before(ir, &row.1, target));
        rows.for_each(|(factor, rest)| part.add_row(factor, rest));
    }
    part
}

fn is_known_before(ir: &Ir, sum: &Sum, target: Counted) -> bool {
    !mentions(sum, |value| ir.is_defined_in(value, target))
        && Bounds::at(ir, target).is_defined(sum)
}

/// The trip in which a write that moves with the loop meets a read that does not.
fn pivot(ir: &Ir, target: Counted) -> Option<Sum> {
    let (dependences, induction) = (Dependences::of_known(ir, target.0), target.induction(ir));
    let meeting = |write: &Access, read: &Access| {
        write.spans.iter().zip(&read.spans).find_map(|(moving, fixed)| {
            let (moving, fixed) = (&moving.as_ref()?.start, &fixed.as_ref()?.start);
            let (factor @ (1 | -1), rest) = isolate(moving, induction)? else { return None };
            Some((fixed.clone() - rest) * factor).filter(|trip| is_known_before(ir, trip, target))
        })
    };
    let accesses = dependences.accesses();
    accesses.iter().filter(|access| access.writes).find_map(|write| {
        let mut reads = accesses.iter().filter(|read| !read.writes && read.root == write.root);
        reads.find_map(|read| meeting(write, read).filter(|_| dependences.may_meet(write, read)))
    })
}

/// Splits each loop in `op` whose range changes with it into the part that all its trips share and
/// the rest. In a tile, that parts a triangle into a rectangle and a small triangle.
pub fn split_inner(ir: &mut Ir, op: Op) -> Result<bool> {
    let target = Counted::normalize(ir, op)?;
    domain::lift_indices(ir, target.into());
    split_in(ir, target.into(), &mut vec![target])
}

/// `varying` holds the outer loop, and those between it and `op` whose ranges change with it.
fn split_in(ir: &mut Ir, op: Op, varying: &mut Vec<Counted>) -> Result<bool> {
    let mut changed = false;
    for inner in ir.body_ops(ir.body(op)) {
        let Some(inner) = Counted::already(ir, inner) else { continue };
        let part = shared_part(ir, inner, varying);
        let splits = part != Limits::default() && inner.range(ir).step == 1.into();
        changed |= splits;
        for piece in if splits { cut(ir, inner, &part)?.all() } else { vec![inner.into()] } {
            let (piece, depth) = (Counted::normalize(ir, piece)?, varying.len());
            let limits = Limits::of(ir, &piece.range(ir));
            if limits.all().any(|bound| varies(ir, bound, varying)) {
                varying.push(piece);
            }
            changed |= split_in(ir, piece.into(), varying)?;
            varying.truncate(depth);
        }
    }
    Ok(changed)
}

fn varies(ir: &Ir, bound: &Sum, varying: &[Counted]) -> bool {
    mentions(bound, |value| varying.iter().any(|outer| outer.induction(ir) == value))
}

/// The tightest that the bounds of `inner` get in the `varying` loops, rounded inwards to even
/// offsets so that tiles of even sizes leave no odd strip.
fn shared_part(ir: &Ir, inner: Counted, varying: &[Counted]) -> Limits {
    let extreme = |bound: &Sum, sign: i64| {
        let mut bound = bound.clone();
        for outer in varying.iter().rev() {
            let (factor, rest) = isolate(&bound, outer.induction(ir))?;
            let limits = Limits::of(ir, &outer.range(ir));
            bound = match factor * sign > 0 {
                true => rest + (most_local(ir, &limits.upper).clone() - 1) * factor,
                false => rest + most_local(ir, &limits.lower).clone() * factor,
            };
        }
        let odd = bound.constant & 1;
        Some(bound + odd * sign).filter(|it| !mentions(it, |value| !ir.is_available(value, inner)))
    };
    let tightest = |sums: &[Sum], sign| {
        let moving = sums.iter().filter(|bound| varies(ir, bound, varying));
        moving.filter_map(|bound| extreme(bound, sign)).collect()
    };
    let own = Limits::of(ir, &inner.range(ir));
    Limits { lower: tightest(&own.lower, 1), upper: tightest(&own.upper, -1) }
}

/// Splits off the first trips of the loop around `op`, up to the one in which that access is at a
/// multiple of `bytes`, but never so many that fewer than `least` are left.
pub fn align(ir: &mut Ir, op: Op, bytes: i64, least: Option<u32>) -> Result<Pieces> {
    let access = ir.cast::<ElementAccess>(op);
    let access = access.ok_or_else(|| ir.error(op, "needs a scalar load or store"))?;
    let target = with_unit_step(ir, ir.parent(op).unwrap_or(op))?;
    let access = ir.follow(access.0).pop().map_or(access, ElementAccess);
    let ((memref, subscripts), induction) = (access.place(ir), target.induction(ir));
    let size = Dense::element_bytes(ir.ty(memref)).next_power_of_two() as i64;
    let is_contiguous = stride(ir, access, target.0) == Some(1);
    if !is_contiguous || bytes < size || bytes % size != 0 {
        let message =
            "needs an access that moves by one element, and bytes that hold whole elements";
        return Err(ir.error(op, message));
    }
    let (range, subscripts) = (target.range(ir), bounds::of_map(ir, &subscripts));
    let element = element_address(ir, target, memref, &subscripts, size);
    let b = &mut ir.before(target);
    let start = range.start(b);
    let start = bounds::sum(b, start);
    let first = element - variable(induction) + start.clone();
    let mut point = start + Sum::binary(AffineOp::Mod, first * -1, (bytes / size).into());
    if let Some(least) = least {
        let end = range.end(b);
        let latest = bounds::sum(b, end) - Sum::constant(least.into());
        point = domain::build_extremum(b, &[point, latest], Extremum::Min);
    }
    let pieces = cut(ir, target, &Limits { lower: vec![point], upper: vec![] })?;
    pieces.all().into_iter().try_for_each(|piece| legalize(ir, piece))?;
    Ok(pieces)
}

/// The address of an element of `size` bytes, divided by that size.
fn element_address(ir: &mut Ir, at: Counted, memref: Value, subscripts: &[Sum], size: i64) -> Sum {
    let outside = ir.ancestry(at).take_while(|&op| ir.is_available(memref, op)).last();
    let (layout, b) = (ir.ty(memref).strided(), &mut ir.before(outside.unwrap_or(at.into())));
    let pointer = ExtractAlignedPointerAsIndex::build(b, memref).aligned_pointer(b);
    let parts = ExtractStridedMetadata::build(b, memref);
    let mut address = Sum::binary(AffineOp::FloorDiv, variable(pointer), size.into());
    address = address + variable(parts.offset(b));
    for (dim, subscript) in subscripts.iter().enumerate() {
        let known = layout.as_ref().map(|it| it.strides[dim]).filter(|&stride| stride != DYNAMIC);
        let stride = known.map_or_else(|| variable(parts.strides(b)[dim]), Sum::constant);
        address = address + Sum::binary(AffineOp::Mul, subscript.clone(), stride);
    }
    address
}
