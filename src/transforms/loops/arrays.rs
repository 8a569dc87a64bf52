//! Array privatization: each trip of a loop gets its own copy of an array that it writes before it
//! reads, so that the trips no longer depend on each other through it.

use super::domain::{Limits, build_sums, isolate, lift_indices, loops_between, mentions, variable};
use super::place::Place;
use super::stage::copy;
use super::{Counted, legalize};
use crate::analysis::bounds::{self, Bounds, Sum};
use crate::analysis::dependence::{Dependences, ElementAccess};
use crate::analysis::self_overlap::SelfOverlap;
use crate::diagnostic::Result;
use crate::dialects::{memref, scf};
use crate::ir::{Builder, Ir, Op, Traits, Value, ValueMap, Values};

/// An array whose first access in a trip is a store that fills a box, within which all others lie.
struct Temporary {
    store: ElementAccess,
    /// The loops around that store.
    loops: Vec<Counted>,
    /// Each access, with the iteration of `loops` in which the store writes its element.
    accesses: Vec<(ElementAccess, Vec<Sum>)>,
}

/// The arrays get what the last trip leaves, unless nothing can read that. Returns the loop.
pub fn expand_arrays(ir: &mut Ir, op: Op) -> Result<Op> {
    let target = Counted::new(ir, op)?;
    lift_indices(ir, target.into());
    let temporaries = target.check_dependences(ir, |ir, dependences| {
        let (mut seen, mut found) = (vec![], vec![]);
        for access in dependences.accesses() {
            if !seen.contains(&access.memref) {
                seen.push(access.memref);
                let store = ir.cast(access.op).filter(|_| access.writes);
                found.extend(store.and_then(|store| temporary(ir, target, store, dependences)));
            }
        }
        Ok(found)
    })?;
    if temporaries.is_empty() || target.range(ir).step.as_static().is_none() {
        return Err(
            ir.error(target, "no array is written anew in each iteration before it is read")
        );
    }
    temporaries.into_iter().try_for_each(|it| expand_array(ir, target, it))?;
    legalize(ir, target)?;
    Ok(target.into())
}

fn temporary(
    ir: &Ir,
    target: Counted,
    store: ElementAccess,
    dependences: &Dependences,
) -> Option<Temporary> {
    let place = Place::of(ir, store, true);
    let loops = loops_between(ir, target.into(), store.0).ok()?.split_off(1);
    let is_fixed = |sum: &Sum| !mentions(sum, |value| ir.is_defined_in(value, target));
    let limits: Vec<Limits> = loops.iter().map(|it| Limits::of(ir, &it.range(ir))).collect();
    let is_box = ir.ancestry(store).nth(loops.len() + 1) == Some(target.into())
        && loops.iter().all(|level| level.range(ir).step == 1.into())
        && limits.iter().flat_map(Limits::all).all(is_fixed)
        && !ir.is_defined_in(place.memref, target)
        && SelfOverlap::of(ir, place.memref) == SelfOverlap::None;
    is_box.then_some(())?;

    let (written, mut accesses) = (place.sums(ir), vec![]);
    let own = dependences.accesses().iter().find(|access| access.op == store.0)?;
    for other in dependences.accesses() {
        if other.memref != place.memref {
            (!dependences.may_meet(own, other)).then_some(())?;
            continue;
        }
        let access = ir.cast::<ElementAccess>(other.op)?;
        let (sums, known) = (Place::of(ir, access, true).sums(ir), Bounds::at(ir, access));
        let mut iteration: Vec<Option<Sum>> = vec![None; loops.len()];
        for (written, sum) in written.iter().zip(&sums) {
            if is_fixed(written) {
                (written == sum).then_some(())?;
                continue;
            }
            let (at, offset) = loops.iter().enumerate().find_map(|(at, level)| {
                let (factor, rest) = isolate(written, level.induction(ir))?;
                (factor == 1 && is_fixed(&rest)).then_some((at, rest))
            })?;
            let index = sum.clone() - offset;
            let is_inside = limits[at].rows(&index).iter().all(|row| known.is_nonnegative(row));
            (is_inside && iteration[at].replace(index).is_none()).then_some(())?;
        }
        let is_early = loops.first().is_some_and(|&outer| ir.contains(outer, access));
        (!is_early || sums == written).then_some(())?;
        accesses.push((access, iteration.into_iter().collect::<Option<_>>()?));
    }
    Some(Temporary { store, loops, accesses })
}

fn expand_array(ir: &mut Ir, target: Counted, temporary: Temporary) -> Result<()> {
    let Temporary { store, loops, accesses } = temporary;
    let original = Place::of(ir, store, target.is_affine(ir));
    let nest = [&[target], &loops[..]].concat();
    let buffer = Place::scratch(ir, &nest, &nest, &[], ir.ty(original.memref).element())?;
    if is_read_elsewhere(ir, target, original.memref) {
        let limits: Vec<Limits> = loops.iter().map(|it| Limits::of(ir, &it.range(ir))).collect();
        let (range, b) = (target.range(ir), &mut ir.after(target));
        let (has_trips, mut copies, mut made) = (range.has_trips(b), ValueMap::default(), vec![]);
        let copy_back = |b: &mut Builder| {
            // The buffer's subscript rounds down to a whole step.
            let end = range.end(b);
            let last = [bounds::sum(b, end) - 1];
            copies.insert(target.induction(b), build_sums(b, &last).build_values(b)[0]);
            copy(b, &loops, &limits, [&buffer, &original], &mut copies, &mut made);
            Values::new()
        };
        let branch = scf::If::create(b, has_trips, &[], copy_back, |_| Values::new());
        legalize(ir, branch)?;
    }
    for (access, iteration) in accesses {
        let (b, mut copies) = (&mut ir.before(access), ValueMap::default());
        for (level, index) in loops.iter().zip(iteration) {
            let induction = level.induction(b);
            if index != variable(induction) {
                copies.insert(induction, build_sums(b, &[index]).build_values(b)[0]);
            }
        }
        buffer.renamed(b, &copies).stand_in_for(b, access);
    }
    Ok(())
}

fn is_read_elsewhere(ir: &Ir, target: Counted, array: Value) -> bool {
    let is_local = ir.defining_op(array).is_some_and(|op| ir.has(op, Traits::ALLOCATES));
    !is_local || ir.users(array).any(|op| !ir.contains(target, op) && !ir.is::<memref::Dealloc>(op))
}
