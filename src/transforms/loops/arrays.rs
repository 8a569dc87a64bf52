//! Array privatization: each trip of a loop gets its own copy of an array that it writes before it
//! reads, so that the trips no longer depend on each other through it.
//!
//! A *fill* is a store that writes the same box in each trip, one element in each iteration of the
//! loops around it. Every other access must be *covered*: wherever it runs, some fill has written
//! its element earlier in that trip. So all trips write the same elements, and read no older value.

use super::domain::{Limits, isolate, lift_indices, loops_between, mentions, variable};
use super::place::Place;
use super::promote::copy;
use super::{Counted, legalize};
use crate::analysis::bounds::{Bounds, Sum};
use crate::analysis::dependence::{Dependences, ElementAccess};
use crate::analysis::self_overlap::SelfOverlap;
use crate::diagnostic::Result;
use crate::dialects::{memref, scf, shaped};
use crate::ir::{Builder, Ir, Op, Traits, Value, ValueMap, Values};
use crate::transforms::materialize::build_sums;

/// The proof that an access is covered takes time exponential in their number.
const MOST_FILLS: usize = 4;

struct Fill {
    store: ElementAccess,
    loops: Vec<Counted>,
    limits: Vec<Limits>,
    /// For each subscript, the loop that moves it, and the rest of it.
    subscripts: Vec<(Option<usize>, Sum)>,
}

struct Temporary {
    accesses: Vec<ElementAccess>,
    fills: Vec<Fill>,
}

/// The arrays get what the last trip leaves, unless nothing can read that. Returns the loop.
pub fn expand_arrays(ir: &mut Ir, op: Op) -> Result<Op> {
    let target = Counted::normalize(ir, op)?;
    lift_indices(ir, target.into());
    let temporaries: Vec<Temporary> = target.check_dependences(ir, |ir, dependences| {
        let mut arrays: Vec<Value> = dependences.accesses().iter().map(|it| it.memref).collect();
        arrays.sort_unstable();
        arrays.dedup();
        Ok(arrays.into_iter().filter_map(|it| temporary(ir, target, it, dependences)).collect())
    })?;
    if temporaries.is_empty() || target.range(ir).step.as_static().is_none() {
        let message = "no array is written anew in each iteration before it is read";
        return Err(ir.error(target, message));
    }
    temporaries.into_iter().try_for_each(|it| expand_array(ir, target, it))?;
    legalize(ir, target)?;
    Ok(target.into())
}

fn temporary(ir: &Ir, target: Counted, array: Value, all: &Dependences) -> Option<Temporary> {
    let (own, others): (Vec<_>, Vec<_>) = all.accesses().iter().partition(|it| it.memref == array);
    let accesses: Vec<ElementAccess> =
        own.iter().map(|it| ir.cast(it.op)).collect::<Option<_>>()?;
    (!ir.is_defined_in(array, target) && SelfOverlap::of(ir, array) == SelfOverlap::None)
        .then_some(())?;
    let mut fills: Vec<Fill> = accesses.iter().filter_map(|&it| Fill::of(ir, target, it)).collect();
    fills.truncate(MOST_FILLS);
    let is_covered = |(at, &access): (usize, &ElementAccess)| {
        let precedes = |fill: &Fill| accesses[..at].contains(&fill.store);
        let ways: Vec<Vec<Sum>> =
            fills.iter().map(|it| it.covers(ir, access, precedes(it))).collect();
        fills.iter().any(|fill| fill.store == access) || holds_any(ir, access.0, &ways, &mut vec![])
    };
    let is_alone = || own.iter().all(|one| others.iter().all(|other| !all.may_meet(one, other)));
    (accesses.iter().enumerate().all(is_covered) && is_alone())
        .then_some(Temporary { accesses, fills })
}

/// Whether all rows of one of `ways` are not negative wherever `op` runs and the `assumed` rows are
/// not. Each row of the first way that may be negative opens a case for the others.
fn holds_any(ir: &Ir, op: Op, ways: &[Vec<Sum>], assumed: &mut Vec<Sum>) -> bool {
    let known = assumed.iter().cloned().fold(Bounds::at(ir, op), Bounds::assuming);
    let open = |way: &[Sum]| way.iter().filter(|row| !known.is_nonnegative(row)).cloned().collect();
    let open: Vec<Vec<Sum>> = ways.iter().map(|way| open(way)).collect();
    let Some((first, others)) = open.split_first() else { return false };
    open.iter().any(Vec::is_empty)
        || first.iter().all(|row| {
            assumed.push(row.clone() * -1 - 1);
            let holds = holds_any(ir, op, others, assumed);
            assumed.pop();
            holds
        })
}

impl Fill {
    fn of(ir: &Ir, target: Counted, store: ElementAccess) -> Option<Self> {
        store.stored(ir)?;
        let loops = loops_between(ir, target.into(), store.0).ok()?.split_off(1);
        let is_fixed = |sum: &Sum| !mentions(sum, |value| ir.is_defined_in(value, target));
        let limits: Vec<Limits> = loops.iter().map(|it| Limits::of(ir, &it.range(ir))).collect();
        let read = |sum: Sum| {
            let moved = loops.iter().enumerate().find_map(|(at, level)| {
                let (factor, rest) = isolate(&sum, level.induction(ir))?;
                (factor == 1).then_some((Some(at), rest))
            });
            Some(moved.unwrap_or((None, sum))).filter(|it| is_fixed(&it.1))
        };
        let sums = Place::of(ir, store, true).sums(ir).into_iter();
        let subscripts: Vec<(Option<usize>, Sum)> = sums.map(read).collect::<Option<_>>()?;
        let is_box = ir.ancestry(store).nth(loops.len() + 1) == Some(target.into())
            && loops.iter().all(|level| level.range(ir).step == 1.into())
            && limits.iter().flat_map(Limits::all).all(is_fixed)
            && (0..loops.len())
                .all(|at| subscripts.iter().filter(|it| it.0 == Some(at)).count() == 1);
        is_box.then_some(Self { store, loops, limits, subscripts })
    }

    /// Rows that are not negative where this has written the element of `access` before.
    fn covers(&self, ir: &Ir, access: ElementAccess, precedes: bool) -> Vec<Sum> {
        let (mut rows, mut lead) = (vec![], Sum::constant(if precedes { 0 } else { -1 }));
        for ((level, rest), sum) in self.subscripts.iter().zip(Place::of(ir, access, true).sums(ir))
        {
            let index = sum.above(rest, 0);
            let Some(level) = *level else {
                rows.extend([index.clone(), index * -1]);
                continue;
            };
            rows.extend(self.limits[level].rows(&index));
            if ir.contains(self.loops[level], access) {
                let behind = variable(self.loops[level].induction(ir)) - index;
                lead = lead + behind.clone();
                rows.push(behind);
            }
        }
        rows.extend((!precedes).then_some(lead));
        rows
    }
}

fn expand_array(ir: &mut Ir, target: Counted, temporary: Temporary) -> Result<()> {
    let Temporary { accesses, fills } = temporary;
    let (array, is_affine) = (accesses[0].place(ir).0, target.is_affine(ir));
    let sees_array = |&op: &Op| Counted::already(ir, op).is_some() && !ir.is_defined_in(array, op);
    let outermost = ir.ancestry(target).take_while(sees_array).last().unwrap_or(target.into());
    let sizes = shaped::dims(&mut ir.before(outermost), array);
    let slices = Place::slices(ir, target, &sizes, ir.ty(array).element())?;
    if is_read_elsewhere(ir, array, &accesses) {
        let (range, b) = (target.range(ir), &mut ir.after(target));
        let (has_trips, mut copies) = (range.has_trips(b), ValueMap::default());
        let copy_back = |b: &mut Builder| {
            let last = [range.last(b)];
            copies.insert(target.induction(b), build_sums(b, &last).build_values(b)[0]);
            for Fill { store, loops, limits, .. } in &fills {
                // The operands of its own subscripts may be computed inside the loop.
                let written = Place::of(b, *store, is_affine);
                let original = Place { subscripts: build_sums(b, &written.sums(b)), ..written };
                let places = [&slices.holding(&original), &original];
                copy(b, loops, limits, places, &mut copies, &mut vec![]);
            }
            Values::new()
        };
        let branch = scf::If::create(b, has_trips, &[], copy_back, |_| Values::new());
        legalize(ir, branch)?;
    }
    for access in accesses {
        let place = slices.holding(&Place::of(ir, access, is_affine));
        place.renamed(ir, &ValueMap::default()).stand_in_for(ir, access);
    }
    Ok(())
}

fn is_read_elsewhere(ir: &Ir, array: Value, accesses: &[ElementAccess]) -> bool {
    let is_local = ir.defining_op(array).is_some_and(|op| ir.has(op, Traits::ALLOCATES));
    let is_harmless = |op| {
        accesses.contains(&ElementAccess(op))
            || ir.is::<memref::Dealloc>(op)
            || ir.is::<shaped::Dim>(op)
    };
    !is_local || !ir.users(array).all(is_harmless)
}
