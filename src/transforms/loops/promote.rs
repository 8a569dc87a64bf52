//! Gives a load or store in a nest a dense buffer of its own, which other nests fill and empty.
//!
//! The buffer is indexed by the nest's iterations. A *neighbour* is an access to the element that
//! this one touches a few iterations away, as in a stencil or a recurrence. Neighbours share the
//! buffer, which then has a *halo*: thin slabs beyond the box of the iterations.

use super::domain::{Limits, build_extremum, lift_indices, loops_between, variable};
use super::place::Place;
use super::{Counted, legalize};
use crate::analysis::bounds::{Sum, Term};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::self_overlap::SelfOverlap;
use crate::diagnostic::Result;
use crate::dialects::affine::Extremum;
use crate::dialects::scf::Loop;
use crate::ir::{Builder, Ir, Op, Point, ValueMap, Values};

/// The most iterations that lie between neighbours.
const WIDEST_HALO: i64 = 16;

pub struct Staged {
    /// The access, which now touches the buffer.
    pub op: Op,
    /// The nests that copy the whole box.
    pub copies: Vec<Op>,
}

struct Member {
    access: ElementAccess,
    /// The anchor touches the same element this many iterations later, in each loop that moves it.
    offsets: Vec<i64>,
}

/// The buffer has a dim for each loop from `above` inwards that moves the access. Dim `i` is the
/// `order[i]`th of those loops.
pub fn promote(ir: &mut Ir, access: ElementAccess, above: Op, order: &[usize]) -> Result<Staged> {
    let nest = loops_between(ir, above, access.0)?;
    lift_indices(ir, above);
    let moving = moving_loops(ir, access, &nest)?;
    let order: Vec<usize> =
        if order.is_empty() { (0..moving.len()).collect() } else { order.into() };
    if order.len() != moving.len() || !(0..order.len()).all(|at| order.contains(&at)) {
        let message = format!("needs an order of the {} loops that move it", moving.len());
        return Err(ir.error(access, message));
    }
    let (anchor, mut members) = neighbours(ir, access, &moving);
    // The copies use the anchor's subscripts.
    moving_loops(ir, anchor, &nest)?;
    let (writes, is_load) =
        (anchor.stored(ir).is_some(), |it: &Member| it.access.stored(ir).is_none());
    let reads_old = members.iter().filter(|it| is_load(it)).any(|load| {
        let ahead = load.offsets.iter().find(|&&offset| offset != 0);
        !writes || ahead.map_or(ir.is_before(load.access, anchor), |&offset| offset > 0)
    });
    let dims: Vec<Counted> = order.iter().map(|&at| moving[at]).collect();
    for member in &mut members {
        member.offsets = order.iter().map(|&at| member.offsets[at]).collect();
    }
    check(ir, &nest, &dims, &members)?;

    let reach = |dim: usize, sign: i64| members.iter().map(|it| it.offsets[dim] * sign).max();
    let halo: Vec<[i64; 2]> =
        (0..dims.len()).map(|dim| [-1, 1].map(|sign| reach(dim, sign).unwrap_or(0))).collect();
    let original = Place::of(ir, anchor, nest[0].is_affine(ir));
    let buffer = Place::scratch(ir, &nest, &dims, &halo, ir.ty(original.memref).element())?;
    let whole: Vec<Limits> = dims.iter().map(|level| Limits::of(ir, &level.range(ir))).collect();

    // Where one of the loops has no trip, the program touches no element at all.
    let copy_box = |ir: &mut Ir, point: Point, limits: &[Limits], places| -> Result<Op> {
        let (b, mut loops) = (&mut ir.at(point), vec![]);
        b.location = b.location(above);
        copy(b, &dims, limits, places, &mut ValueMap::default(), &mut loops);
        loops.reverse();
        let mut doubtful = nest.clone();
        doubtful.retain(|level| limits != whole || !dims.contains(level));
        Counted::run_only_if_all_run(ir, Loop(loops[0]), &doubtful);
        legalize(ir, loops[0])?;
        Ok(loops[0])
    };
    let mut copies = vec![];
    if reads_old {
        copies.push(copy_box(ir, Point::Before(above), &whole, [&original, &buffer])?);
    }
    for slab in slabs(&members) {
        let b = &mut ir.before(above);
        let face = |limits: &Limits| Limits {
            lower: vec![build_extremum(b, &limits.lower, Extremum::Max)],
            upper: vec![build_extremum(b, &limits.upper, Extremum::Min)],
        };
        let faces: Vec<Limits> = whole.iter().map(face).collect();
        copy_box(ir, Point::Before(above), &slab.limits(&faces), [&original, &buffer])?;
    }
    if writes {
        let point = ir.point_after(above);
        copies.push(copy_box(ir, point, &whole, [&buffer, &original])?);
    }

    for Member { access, offsets } in members {
        buffer.shifted(&offsets).stand_in_for(ir, access);
    }
    Ok(Staged { op: ir.follow(access.0)[0], copies })
}

/// Refuses unless the members' loads may all come before the nest, and their stores after it.
fn check(ir: &mut Ir, nest: &[Counted], dims: &[Counted], members: &[Member]) -> Result<()> {
    let ops: Vec<Op> = members.iter().map(|member| member.access.0).collect();
    nest[0].check_dependences(ir, |ir, dependences| {
        if ops.len() > 1 {
            dependences.ignore_among(&ops);
        }
        let copied = || dims.iter().map(|level| variable(level.induction(ir)));
        let time = |op| match ops.contains(&op).then(|| ElementAccess(op).stored(ir)) {
            Some(Some(_)) => [1.into()].into_iter().chain(copied()).collect(),
            Some(None) => vec![(-1).into()],
            None => vec![0.into()],
        };
        match dependences.against_schedule(nest.len(), time) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed by the copy")),
            None => Ok(()),
        }
    })
}

/// The loops whose variables are in the subscripts, if the access runs once for each point of a box.
fn moving_loops(ir: &Ir, access: ElementAccess, nest: &[Counted]) -> Result<Vec<Counted>> {
    let (place, is_inside) = (Place::of(ir, access, true), |it| ir.is_defined_in(it, nest[0]));
    let is_induction = |value| nest.iter().any(|level| level.induction(ir) == value);
    let is_fixed = |level: &Counted| {
        let range = level.range(ir);
        let mut bounds = range.lower.operands.iter().chain(&range.upper.operands);
        bounds.all(|&value| !is_inside(value)) && range.step.as_static().is_some()
    };
    let mut moving = nest.to_vec();
    moving.retain(|level| place.subscripts.operands.contains(&level.induction(ir)));
    let is_box = ir.ancestry(access).nth(nest.len()) == Some(nest[0].into())
        && nest.iter().all(is_fixed)
        && !moving.is_empty()
        && !is_inside(place.memref)
        && place.subscripts.operands.iter().all(|&it| is_induction(it) || !is_inside(it));
    is_box.then_some(moving).ok_or_else(|| {
        ir.error(access, "needs an affine access that runs for each point of a rectangular nest")
    })
}

/// `access` and its neighbours in its block, and their anchor: the first store, or else `access`.
fn neighbours(ir: &Ir, access: ElementAccess, moving: &[Counted]) -> (ElementAccess, Vec<Member>) {
    let own = Place::of(ir, access, true);
    let around = |anchor: ElementAccess| -> Vec<Member> {
        let origin = Place::of(ir, anchor, true).sums(ir);
        let member = |access: ElementAccess| {
            let place = Some(Place::of(ir, access, true)).filter(|it| it.memref == own.memref)?;
            Some(Member { access, offsets: offsets(ir, &origin, &place.sums(ir), moving)? })
        };
        let block = ir.block_of(access).into_iter().flat_map(|block| ir.ops(block));
        block.filter_map(|op| ir.cast(op)).filter_map(member).collect()
    };
    let is_store = |member: &&Member| member.access.stored(ir).is_some();
    let anchor = around(access).iter().find(is_store).map_or(access, |store| store.access);
    let members = around(anchor);
    let shares = members.iter().any(|member| member.access == access)
        && members.iter().filter(is_store).all(|it| it.offsets.iter().all(|&offset| offset == 0))
        && moving.iter().all(|level| level.range(ir).step == 1.into())
        && SelfOverlap::of(ir, own.memref) == SelfOverlap::None;
    match shares {
        true => (anchor, members),
        false => (access, vec![Member { access, offsets: vec![0; moving.len()] }]),
    }
}

/// By how many iterations `origin` must advance to be `place`. Each loop in turn is solved for from
/// a subscript that mentions no other unsolved one, so an answer also shows that no two iterations
/// share an element.
fn offsets(ir: &Ir, origin: &[Sum], place: &[Sum], moving: &[Counted]) -> Option<Vec<i64>> {
    let terms: Vec<Term> = moving.iter().map(|level| Term::Value(level.induction(ir))).collect();
    let is_moving = |value| terms.contains(&Term::Value(value));
    let mut all = origin.iter().flat_map(Sum::terms);
    all.all(|(term, _)| terms.contains(term) || !term.mentions(&is_moving)).then_some(())?;
    let gaps = place.iter().zip(origin).map(|(place, origin)| place.above(origin, 0).as_const());
    let mut gaps: Vec<i64> = gaps.collect::<Option<_>>()?;
    let mut solved = vec![None; moving.len()];
    while solved.contains(&None) {
        let (row, dim) = origin.iter().enumerate().find_map(|(row, sum)| {
            let mut open =
                (0..terms.len()).filter(|&it| solved[it].is_none() && sum.factor(&terms[it]) != 0);
            Some((row, open.next()?)).filter(|_| open.next().is_none())
        })?;
        let offset = gaps[row].checked_div(origin[row].factor(&terms[dim]))?;
        (-WIDEST_HALO..=WIDEST_HALO).contains(&offset).then_some(())?;
        for (gap, sum) in gaps.iter_mut().zip(origin) {
            *gap = gap.checked_sub(sum.factor(&terms[dim]).checked_mul(offset)?)?;
        }
        solved[dim] = Some(offset);
    }
    gaps.iter().all(|&gap| gap == 0).then(|| solved.into_iter().flatten().collect())
}

/// What some loads read beyond one face of the box.
struct Slab {
    dim: usize,
    is_above: bool,
    /// The least and the most offset in each dim.
    offsets: Vec<(i64, i64)>,
}

/// Slabs that differ in one dim are merged: what lies between two elements on a line is in bounds.
fn slabs(members: &[Member]) -> Vec<Slab> {
    let mut slabs: Vec<Slab> = vec![];
    for Member { offsets, .. } in members {
        for dim in (0..offsets.len()).filter(|&dim| offsets[dim] != 0) {
            let (is_above, offsets) = (offsets[dim] > 0, offsets.iter().map(|&it| (it, it)));
            let is_in_line = |slab: &&mut Slab| {
                let apart = slab.offsets.iter().zip(offsets.clone()).filter(|it| *it.0 != it.1);
                (slab.dim, slab.is_above) == (dim, is_above) && apart.count() <= 1
            };
            match slabs.iter_mut().find(is_in_line) {
                Some(slab) => (slab.offsets.iter_mut().zip(offsets))
                    .for_each(|(all, own)| *all = (all.0.min(own.0), all.1.max(own.1))),
                None => slabs.push(Slab { dim, is_above, offsets: offsets.collect() }),
            }
        }
    }
    slabs
}

impl Slab {
    /// `faces` has one sum for each side of the box.
    fn limits(&self, faces: &[Limits]) -> Vec<Limits> {
        let widen = |(limits, &(least, most)): (&Limits, &(i64, i64))| Limits {
            lower: limits.shifted(&least.into()).lower,
            upper: limits.shifted(&most.into()).upper,
        };
        let mut limits: Vec<Limits> = faces.iter().zip(&self.offsets).map(widen).collect();
        let own = &mut limits[self.dim];
        match self.is_above {
            true => own.lower.extend_from_slice(&faces[self.dim].upper),
            false => own.upper.extend_from_slice(&faces[self.dim].lower),
        }
        limits
    }
}

/// Builds loops like `dims`, within `limits`, around a copy of one element. Lists them inside out.
pub(super) fn copy(
    b: &mut Builder,
    dims: &[Counted],
    limits: &[Limits],
    places: [&Place; 2],
    copies: &mut ValueMap,
    loops: &mut Vec<Op>,
) {
    let Some((level, deeper)) = dims.split_first() else {
        let element = places[0].renamed(b, copies).load(b);
        places[1].renamed(b, copies).store(b, element);
        return;
    };
    let (step, is_affine) = (level.range(b).step, level.is_affine(b));
    let new = limits[0].build(b, step).create_loop(b, is_affine, &[], |b, induction, _| {
        copies.insert(level.induction(b), induction);
        copy(b, deeper, &limits[1..], places, copies, loops);
        Values::new()
    });
    loops.push(new.0);
}
