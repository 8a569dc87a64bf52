//! Unrolls a loop, and merges the copies of each loop inside it.

use rustc_hash::FxHashSet;

use super::copies::copy_trip;
use super::domain::{self, Limits};
use super::imperfect::moves_freely;
use super::tensors::detach;
use super::unroll::{Unrolled, forward_to_copies, in_groups};
use super::{Counted, carry_cells, copy_branches, copy_loop, is_if};
use crate::analysis::bounds::Sum;
use crate::analysis::dependence::Pace;
use crate::analysis::effects;
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;
use crate::dialects::affine::Extremum;
use crate::dialects::arith;
use crate::dialects::scf::Loop;
use crate::ir::{Block, Builder, Ir, Op, Traits, Value, ValueMap, Values};

/// Runs `factor` trips of the loop side by side, so that they share its inner loops. They go op by
/// op if they may, which lets them share loads, and else take turns between one loop and the next.
pub fn unroll_and_jam(ir: &mut Ir, op: Op, factor: usize) -> Result<Unrolled> {
    let target = Counted::normalize(ir, op)?;
    let width = i64::try_from(factor).unwrap_or(i64::MAX);
    let (cells, pace) = target.check_dependences(ir, |ir, dependences| {
        let cells = reduction::cells(ir, target.0, dependences);
        cells.iter().for_each(|cell| dependences.ignore(&cell.accesses));
        // Within a stretch, ops on tensors would move like any that have no effects.
        let slowest = if dependences.include_tensors() { Pace::ByOp } else { Pace::ByStretch };
        if dependences.against_lockstep(width, &[], Pace::ByOp).is_none() {
            return Ok((cells, Pace::ByOp));
        }
        match dependences.against_lockstep(width, &[], slowest) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed by jamming")),
            None => Ok((cells, Pace::ByStretch)),
        }
    })?;
    let (mut target, mut tensors) = (carry_cells(ir, target, &cells), vec![]);
    for position in (0..ir.results(target).len()).rev() {
        if let Some((without, tensor)) = detach(ir, target, position) {
            target = without;
            tensors.push(tensor);
        }
    }
    let jammed = jam_trips(ir, target, factor, pace)?;
    tensors.into_iter().rev().for_each(|tensor| tensor.attach(ir));
    let now = |op| ir.follow(op)[0];
    Ok(Unrolled { main: now(jammed.main), rest: jammed.rest.map(now) })
}

fn jam_trips(ir: &mut Ir, target: Counted, factor: usize, pace: Pace) -> Result<Unrolled> {
    let (split, serial) = plan_carried(ir, target)?;
    split.iter().flatten().for_each(|reduction| reduction.allow_reordering(ir));
    let (body, arguments, yielded) = (target.body(ir), target.iter_args(ir), target.yielded(ir));

    in_groups(ir, target, factor, |b, inductions, carried| {
        let mut trips = vec![ValueMap::default(); factor];
        for (at, trip) in trips.iter_mut().enumerate() {
            trip.insert(target.induction(b), inductions[at]);
            for (position, reduction) in split.iter().enumerate() {
                let Some(reduction) = reduction else { continue };
                let ty = b.ty(carried[position]);
                let start = match at {
                    0 => carried[position],
                    _ => arith::splat(b, reduction.identity(b, ty), ty),
                };
                trip.insert(arguments[position], start);
            }
        }
        let jammed: Vec<Op> =
            b.body_ops(body).into_iter().filter(|op| !serial.contains(op)).collect();
        jam_all(b, &jammed, &mut trips, pace)?;
        let mut next = Values::from_slice(carried);
        for (at, trip) in trips.iter_mut().enumerate() {
            let in_order = (0..next.len()).filter(|&position| split[position].is_none());
            in_order.for_each(|position| trip.insert(arguments[position], next[position]));
            for op in b.body_ops(body).into_iter().filter(|op| serial.contains(op)) {
                b.clone_op(op, trip);
            }
            for (position, value) in trip.get_all(&yielded).into_iter().enumerate() {
                next[position] = match &split[position] {
                    Some(reduction) if at > 0 => reduction.combine(b, next[position], value),
                    _ => value,
                };
            }
        }
        forward_to_copies(b, target.into(), &trips);
        Ok(next)
    })
}

/// Decides how the jammed trips hand on each carried value. A reduction whose order may change is
/// split into one partial result for each trip. The others are computed last, one trip after
/// another, by the ops in the returned set.
fn plan_carried(ir: &Ir, target: Counted) -> Result<(Vec<Option<Reduction>>, FxHashSet<Op>)> {
    let (body, mut serial, mut split) = (target.body(ir), FxHashSet::default(), vec![]);
    for (position, argument) in target.iter_args(ir).into_iter().enumerate() {
        let reduction = reduction::carried(ir, target.0, position);
        split.push(reduction.filter(|reduction| reduction.is_reorderable(ir, ir.ty(argument))));
        let mut pending = if split[position].is_some() { vec![] } else { vec![argument] };
        while let Some(value) = pending.pop() {
            for user in ir.users(value).filter_map(|user| ir.ancestor_in(body, user)) {
                let has_loop = ir.descendants(user).any(|op| ir.is::<Loop>(op));
                if has_loop || !effects::summary(ir, user).is_empty() {
                    let message =
                        format!("`{}` needs a value that the trip before computes", ir.name(user));
                    return Err(ir
                        .error(user, message)
                        .at(ir.span(target), "carried by this loop")
                        .help(match ir.ty(argument).is_tensor() {
                            true => "`bufferize` first",
                            false => {
                                "a float reduction is split only if it has `fastmath<reassoc>`"
                            }
                        }));
                }
                if !ir.has(user, Traits::TERMINATOR) && serial.insert(user) {
                    pending.extend(ir.results(user));
                }
            }
        }
    }
    Ok((split, serial))
}

/// What `values` are in each trip, if they are the same in all.
fn shared(trips: &[ValueMap], values: &[Value]) -> Option<Values> {
    let first = trips[0].get_all(values);
    trips.iter().all(|trip| trip.get_all(values) == first).then_some(first)
}

fn gather(trips: &[ValueMap], values: &[Value]) -> Values {
    trips.iter().flat_map(|trip| trip.get_all(values)).collect()
}

/// The inverse of [`gather`].
fn scatter(trips: &mut [ValueMap], originals: &[Value], all: &[Value]) {
    for (trip, own) in trips.iter_mut().zip(all.chunks(originals.len().max(1))) {
        trip.insert_all(originals, own);
    }
}

/// Builds `op` for all `trips`.
fn jam(b: &mut Builder, op: Op, trips: &mut [ValueMap], pace: Pace) -> Result<()> {
    let (operands, results) =
        (Values::from_slice(b.operands(op)), Values::from_slice(b.results(op)));
    let merged = if let Some(inner) = b.cast::<Loop>(op).filter(|inner| inner.is_sequential(b)) {
        let Some(bounds) = shared(trips, inner.bound_operands(b)) else {
            return jam_ragged(b, inner, trips, pace);
        };
        let inits = gather(trips, &inner.inits(b));
        let body = |b: &mut Builder, induction, carried: &[Value]| {
            jam_trip(b, inner, induction, carried, trips, pace)
        };
        copy_loop(b, inner, &bounds, &inits, body)?.0
    } else if let Some(operands) = shared(trips, &operands).filter(|_| is_if(b, op)) {
        let types = b.types(&results).repeat(trips.len());
        copy_branches(b, op, &operands, &types, |b, block| jam_block(b, block, trips, pace))?
    } else {
        let allocates = b.descendants(op).any(|op| effects::gives_new_buffer(b, op));
        if !allocates && effects::is_removable(b, op) && shared(trips, &b.needs(op)).is_some() {
            let copy = b.clone_op(op, &mut trips[0]);
            trips.iter_mut().for_each(|trip| trip.insert_all(&results, b.results(copy)));
        } else {
            trips.iter_mut().for_each(|trip| _ = b.clone_op(op, trip));
        }
        return Ok(());
    };
    scatter(trips, &results, b.results(merged));
    b.forward(op, &[merged]);
    Ok(())
}

fn jam_all(b: &mut Builder, ops: &[Op], trips: &mut [ValueMap], pace: Pace) -> Result<()> {
    let is_plain = |op: &Op| pace == Pace::ByStretch && b.regions(*op).is_empty();
    let stretches: Vec<&[Op]> = ops.chunk_by(|one, next| is_plain(one) && is_plain(next)).collect();
    for stretch in stretches {
        if let [op] = *stretch {
            jam(b, op, trips, pace)?;
            continue;
        }
        // What all trips compute alike may be the bound of an inner loop, and must stay one value.
        let mut own = vec![];
        for &op in stretch {
            let is_own = |&value: &Value| b.defining_op(value).is_some_and(|it| own.contains(&it));
            match moves_freely(b, op) && !b.operands(op).iter().any(is_own) {
                true => jam(b, op, trips, pace)?,
                false => own.push(op),
            }
        }
        trips.iter_mut().for_each(|trip| own.iter().for_each(|&op| _ = b.clone_op(op, trip)));
    }
    Ok(())
}

fn jam_block(b: &mut Builder, block: Block, trips: &mut [ValueMap], pace: Pace) -> Result<Values> {
    jam_all(b, &b.body_ops(block), trips, pace)?;
    Ok(gather(trips, b.operands(b.terminator(block))))
}

/// Builds the body of `inner` for all `trips`.
fn jam_trip(
    b: &mut Builder,
    inner: Loop,
    induction: Value,
    carried: &[Value],
    trips: &mut [ValueMap],
    pace: Pace,
) -> Result<Values> {
    trips.iter_mut().for_each(|trip| trip.insert(inner.inductions(b)[0], induction));
    scatter(trips, &inner.iter_args(b), carried);
    jam_block(b, inner.body(b), trips, pace)
}

/// Jams a loop whose bounds differ between `trips` over the range that they share. Before and after
/// that, each trip has a loop of its own.
fn jam_ragged(b: &mut Builder, inner: Loop, trips: &mut [ValueMap], pace: Pace) -> Result<()> {
    let Some(inner) = Counted::already(b, inner.0).filter(|it| it.range(b).step == 1.into()) else {
        let message =
            "the bounds of this inner loop change from trip to trip, and its step is not 1";
        return Err(b.error(inner, message));
    };
    let own: Vec<Limits> =
        trips.iter().map(|trip| Limits::of(b, &inner.range(b).renamed(trip))).collect();
    let all = |side: fn(&Limits) -> &Vec<Sum>| own.iter().flat_map(side).cloned().collect();
    let common = Limits { lower: all(|it| &it.lower), upper: all(|it| &it.upper) };
    let start = domain::build_extremum(b, &common.lower, Extremum::Max);
    let end = domain::build_extremum(b, &common.upper, Extremum::Min);

    let (count, is_affine) = (inner.inits(b).len(), inner.is_affine(b));
    let alone = |b: &mut Builder, trips: &[ValueMap], inits: &[Value], cut: &Limits| {
        let mut results = Values::new();
        for (at, (trip, own)) in trips.iter().zip(&own).enumerate() {
            let (lower, upper) = ([&own.lower[..], &cut.lower], [&own.upper[..], &cut.upper]);
            let range = Limits { lower: lower.concat(), upper: upper.concat() }.build(b, 1.into());
            let inits = &inits[at * count..][..count];
            if range.has_at_most(b, b.root(), 0) {
                results.extend_from_slice(inits);
                continue;
            }
            let new = range.create_loop(b, is_affine, inits, |b, induction, carried| {
                copy_trip(b, inner.body(b), induction.into(), carried, &mut trip.clone())
            });
            results.extend_from_slice(b.results(new));
        }
        results
    };
    let inits = gather(trips, &inner.inits(b));
    let inits = alone(b, trips, &inits, &Limits { lower: vec![], upper: vec![start.clone()] });
    let range = common.build(b, 1.into());
    let merged = range.try_create_loop(b, is_affine, &inits, |b, induction, carried| {
        jam_trip(b, inner.0, induction, carried, trips, pace)
    })?;
    let inits = Values::from_slice(b.results(merged));
    let results = alone(b, trips, &inits, &Limits { lower: vec![start, end], upper: vec![] });
    scatter(trips, b.results(inner), &results);
    b.forward(inner, &[merged.0]);
    Ok(())
}
