//! Gives a load or store in a nest a dense buffer of its own, which another nest fills or empties.

use super::domain::{lift_indices, loops_between, variable};
use super::place::Place;
use super::{Counted, legalize};
use crate::analysis::bounds::Sum;
use crate::analysis::dependence::ElementAccess;
use crate::diagnostic::Result;
use crate::dialects::{arith, scf};
use crate::ir::{Builder, Ir, Op, ValueMap, Values};

pub struct Staged {
    /// The access, which now touches the buffer.
    pub op: Op,
    /// The loops that copy, outermost first.
    pub loops: Vec<Op>,
}

/// The buffer has a dim for each loop from `above` inwards that moves the access. Dim `i` is the
/// `order[i]`th of those loops.
pub fn stage(ir: &mut Ir, access: ElementAccess, above: Op, order: &[usize]) -> Result<Staged> {
    let nest = loops_between(ir, above, access.0)?;
    lift_indices(ir, above);
    let moving = moving_loops(ir, access, &nest)?;
    let is_order = order.len() == moving.len() && (0..order.len()).all(|at| order.contains(&at));
    let dims: Vec<Counted> = match order {
        [] => moving,
        _ if is_order => order.iter().map(|&at| moving[at]).collect(),
        _ => {
            let message = format!("needs an order of the {} loops that move it", moving.len());
            return Err(ir.error(access, message));
        }
    };
    let stored = access.stored(ir);
    nest[0].check_dependences(ir, |ir, dependences| {
        let copied = dims.iter().map(|level| variable(level.induction(ir)));
        let own: Vec<Sum> = match stored {
            Some(_) => [1.into()].into_iter().chain(copied).collect(),
            None => vec![(-1).into()],
        };
        let time = |op| if op == access.0 { own.clone() } else { vec![0.into()] };
        match dependences.against_schedule(nest.len(), time) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed by the copy")),
            None => Ok(()),
        }
    })?;
    let original = Place::of(ir, access, nest[0].is_affine(ir));
    let buffer = Place::scratch(ir, &nest, &dims, ir.ty(original.memref).element())?;

    let b = &mut if stored.is_some() { ir.after(above) } else { ir.before(above) };
    let (from, to) = if stored.is_some() { (&buffer, &original) } else { (&original, &buffer) };
    let mut loops = vec![];
    copy(b, &dims, [from, to], &mut ValueMap::default(), &mut loops);
    loops.reverse();
    // Where one of the other loops has no trip, the program does not touch these elements.
    let mut doubtful: Vec<Counted> = nest.iter().copied().filter(|it| !dims.contains(it)).collect();
    doubtful.retain(|level| !level.range(ir).is_at_least(ir, above, 1));
    let (first, b) = (loops[0], &mut ir.before(loops[0]));
    let tests: Values = doubtful.iter().map(|level| level.range(b).has_trips(b)).collect();
    if let Some(runs) = arith::all(b, tests) {
        scf::If::around(ir, first, runs, |_| Values::new());
    }

    let b = &mut ir.before(access);
    let op = match stored {
        Some(value) => buffer.store(b, value),
        None => {
            let loaded = buffer.load(b);
            b.defining_op(loaded).expect("a load gives it")
        }
    };
    ir.replace_with(access, op);
    legalize(ir, first)?;
    Ok(Staged { op, loops })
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

/// Builds loops like `dims` around a copy of one element.
fn copy(
    b: &mut Builder,
    dims: &[Counted],
    places: [&Place; 2],
    copies: &mut ValueMap,
    loops: &mut Vec<Op>,
) {
    let Some((level, deeper)) = dims.split_first() else {
        let element = places[0].renamed(b, copies).load(b);
        places[1].renamed(b, copies).store(b, element);
        return;
    };
    let (range, is_affine) = (level.range(b), level.is_affine(b));
    let new = range.create_loop(b, is_affine, &[], |b, induction, _| {
        copies.insert(level.induction(b), induction);
        copy(b, deeper, places, copies, loops);
        Values::new()
    });
    loops.push(new.0);
}
