//! Scalar expansion: the values that a loop carries move to memory, with an element for each
//! iteration of the loops around it, which are then free to move inside it.

use super::domain::{loops_between, mentions};
use super::place::Place;
use super::{Counted, legalize};
use crate::analysis::dependence::{Dependences, ElementAccess};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Value};
use crate::rewrite::erase_dead;

/// Expands along the loops from `along` inwards, or else along the one around `op`, if any. A value that
/// ends up in an element which nothing else touches meanwhile is kept there, and needs no buffer.
pub fn expand(ir: &mut Ir, op: Op, along: Option<Op>) -> Result<Op> {
    let mut target = Counted::normalize(ir, op)?;
    let along = along.or_else(|| Some(ir.enclosing::<Loop>(target)?.0));
    let nest = match along.filter(|&along| along != op) {
        Some(along) => loops_between(ir, along, target.into())?,
        None => vec![],
    };
    let inits = target.inits(ir);
    if inits.is_empty() || !inits.iter().all(|&init| ir.ty(init).is_scalar()) {
        return Err(ir.error(target, "needs a loop that carries scalars, and nothing else"));
    }
    for position in (0..inits.len()).rev() {
        let (init, result) = (target.inits(ir)[position], ir.results(target)[position]);
        let destination = destination(ir, target, result, &nest);
        let place = match destination {
            Some(store) => Place::of(ir, store, target.is_affine(ir)),
            None if nest.is_empty() => Place::variable(ir, target, ir.ty(init)),
            None => Place::scratch(ir, &nest, &nest, &[], ir.ty(init))?,
        };
        if !holds_already(ir, &place, init, target) {
            place.store(&mut ir.before(target), init);
        }
        if let Some(store) = destination.filter(|store| store.stored(ir) == Some(result)) {
            ir.erase(store);
        }
        let last = place.load(&mut ir.after(target));
        ir.replace_uses(result, last);
        target = keep_in(ir, target, position, &place);
    }
    let outermost = nest.first().copied().unwrap_or(target);
    erase_dead(ir, outermost.into());
    legalize(ir, outermost)?;
    Ok(target.into())
}

/// A store after the loop of something made from `result`, to an element that is free until then.
fn destination(ir: &Ir, target: Counted, result: Value, nest: &[Counted]) -> Option<ElementAccess> {
    let (mut ops, mut derived) = (vec![Op::from(target)], vec![result]);
    while let Some(op) = ir.next(*ops.last()?) {
        ops.push(op);
        if !ir.operands(op).iter().any(|operand| derived.contains(operand)) {
            continue;
        }
        derived.extend(ir.results(op));
        let Some(store) = ir.cast::<ElementAccess>(op) else { continue };
        let place = Place::of(ir, store, true);
        let moves_with = |level: &Counted| {
            place.sums(ir).iter().any(|sum| mentions(sum, |it| it == level.induction(ir)))
        };
        let mut needed = place.subscripts.operands.iter().chain([&place.memref]);
        if store.stored(ir).is_some_and(|stored| ir.ty(stored) == ir.ty(result))
            && needed.all(|&value| ir.is_available(value, target))
            && nest.iter().all(moves_with)
        {
            let dependences = Dependences::among(ir, &ops).ok()?;
            let (own, others) = dependences.accesses().split_last()?;
            let is_doubtful = |pair: &(Value, Value)| [pair.0, pair.1].contains(&own.outside);
            let is_free = !others.iter().any(|other| dependences.may_meet(own, other))
                && !dependences.overlaps().iter().any(is_doubtful);
            return is_free.then_some(store);
        }
    }
    None
}

/// Whether `init` was loaded from `place`, and nothing has been written since.
fn holds_already(ir: &Ir, place: &Place, init: Value, target: Counted) -> bool {
    let Some(load) = ir.defined_by::<ElementAccess>(init) else { return false };
    let (source, later) = (Place::of(ir, load, true), |&op: &Op| ir.next(op));
    let mut between =
        std::iter::successors(Some(load.0), later).take_while(|&op| op != target.into());
    ir.block_of(load) == ir.block_of(target)
        && (source.memref, source.sums(ir)) == (place.memref, place.sums(ir))
        && between.all(|op| effects::effects(ir, op).all(|effect| !effect.changes_memory()))
}

/// Loads and stores a carried value in the innermost loop that works on it.
fn keep_in(ir: &mut Ir, target: Counted, position: usize, place: &Place) -> Counted {
    let (argument, next) = (target.iter_args(ir)[position], target.yielded(ir)[position]);
    let inner = ir.defining_op(next).and_then(|op| Counted::already(ir, op)).and_then(|inner| {
        let at = inner.carried_position(ir, next)?;
        let is_private = [argument, next].iter().all(|&value| ir.uses(value).len() == 1);
        (is_private && inner.inits(ir)[at] == argument).then_some((inner, at))
    });
    let body = target.body(ir);
    if let Some((inner, at)) = inner {
        ir.replace_uses(next, argument);
        keep_in(ir, inner, at, place);
    } else {
        place.store(&mut ir.before(ir.terminator(body)), next);
        let held = place.load(&mut ir.at(ir.start_of(body)));
        ir.replace_uses(argument, held);
    }
    let keep: Vec<bool> = (0..target.inits(ir).len()).map(|at| at != position).collect();
    Counted(target.retain_iter_args(ir, &keep))
}
