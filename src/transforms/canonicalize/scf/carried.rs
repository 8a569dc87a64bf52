//! Simplifies the values that a sequential loop carries.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::dialects::interfaces::{Size, Sizes};
use crate::dialects::scf::Loop;
use crate::dialects::{shaped, tensor};
use crate::ir::{Builder, DYNAMIC, Definition, Ir, Op, Traits, Use, Value};
use crate::transforms::loops::{Range, is_if};

/// Drops the carried values that never change or that repeat another, and gives the users of a
/// result that every trip sets to one outside value that value.
pub fn forward_invariant(b: &mut Builder, op: Op) -> Option<()> {
    let target = Loop(op);
    let (inits, arguments, yielded) = (target.inits(b), target.iter_args(b), target.yielded(b));
    let (mut keep, mut changed) = (vec![true; inits.len()], false);
    let mut firsts = rustc_hash::FxHashMap::default();
    for at in 0..inits.len() {
        let (result, first) =
            (b.results(op)[at], *firsts.entry((inits[at], yielded[at])).or_insert(at));
        let (inside, outside) = if yielded[at] == arguments[at] || yielded[at] == inits[at] {
            (inits[at], inits[at])
        } else if first < at && keep[first] {
            (arguments[first], b.results(op)[first])
        } else {
            let is_settled = !b.uses(result).is_empty() && !b.is_defined_in(yielded[at], op);
            if is_settled
                && target.axis(b, 0).is_some_and(|axis| Range::from(axis).is_at_least(b, op, 1))
            {
                b.replace_uses(result, yielded[at]);
                changed = true;
            }
            continue;
        };
        b.replace_uses(arguments[at], inside);
        b.replace_uses(result, outside);
        keep[at] = false;
    }
    if keep.contains(&false) {
        target.retain_iter_args(b, &keep);
        return Some(());
    }
    changed.then_some(())
}

/// Drops the carried values that feed nothing but each other.
pub fn drop_dead(b: &mut Builder, op: Op) -> Option<()> {
    b.results(op).iter().find(|&&result| b.uses(result).is_empty())?;
    let (target, live) = (Loop(op), live_values(b, Loop(op)));
    let (inits, arguments) = (target.inits(b), target.iter_args(b));
    let keep: Vec<bool> = arguments.iter().map(|argument| live.contains(argument)).collect();
    keep.contains(&false).then_some(())?;
    // What still uses a dead value is dead too, and goes next.
    (0..keep.len()).filter(|&at| !keep[at]).for_each(|at| b.replace_uses(arguments[at], inits[at]));
    target.retain_iter_args(b, &keep);
    Some(())
}

/// The values in `target` on which its effects or its used results rest.
fn live_values(ir: &Ir, target: Loop) -> FxHashSet<Value> {
    let sequential = |op| ir.cast::<Loop>(op).filter(|inner| inner.is_sequential(ir));
    let mut pending: Vec<Value> = ir.results(target).to_vec();
    pending.retain(|&result| !ir.uses(result).is_empty());
    for op in ir.descendants(target).skip(1) {
        let passes_on = ir.has(op, Traits::TERMINATOR)
            && ir.parent(op).is_some_and(|outer| sequential(outer).is_some() || is_if(ir, outer));
        if let Some(inner) = sequential(op) {
            pending.extend(inner.bound_operands(ir));
        } else if !passes_on && (!ir.regions(op).is_empty() || !effects::is_removable(ir, op)) {
            pending.extend(ir.operands(op));
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let owner = ir.owner(value);
        let Some(owner) = owner.filter(|&owner| ir.contains(target, owner) && live.insert(value))
        else {
            continue;
        };
        if let Some(inner) = sequential(owner) {
            let Some(at) = inner.carried_position(ir, value) else { continue };
            pending.extend([inner.inits(ir)[at], inner.iter_args(ir)[at], inner.yielded(ir)[at]]);
        } else if let Definition::Result(_, at) = ir.definition(value) {
            let branches = ir.regions(owner).iter().filter(|_| is_if(ir, owner));
            let ends = branches.filter_map(|&region| Some(ir.terminator(ir.entry(region)?)));
            pending.extend(ends.map(|end| ir.operands(end)[at as usize]));
            pending.extend(ir.operands(owner));
        }
    }
    live
}

/// Carries a tensor with the sizes that a cast before the loop forgot, if each trip keeps them.
pub fn carry_uncast(b: &mut Builder, op: Op) -> Option<()> {
    let (target, sizes) = (Loop(op), b.def(op).interface::<Sizes>()?);
    let uncast = |(at, init): (usize, Value)| {
        let (source, result) = (b.defined_by::<tensor::Cast>(init)?.source(b), b.results(op)[at]);
        let (known, vague) = (b.ty(source), b.ty(init));
        let is_kept = |dim: usize| {
            known.shape()[dim] == vague.shape()[dim]
                || vague.shape()[dim] == DYNAMIC
                    && matches!(sizes.0(b, op, result, dim), Some(Size::SameAs(..)))
        };
        let is_sharper = known.is_ranked() && vague.is_ranked() && known.shape() != vague.shape();
        (is_sharper && (0..known.rank()).all(is_kept)).then_some((at, source))
    };
    let (at, source) = target.inits(b).into_iter().enumerate().find_map(uncast)?;
    let (body, known, used) = (target.body(b), b.ty(source), target.init_use(b, at));
    b.set_operand(used, source);
    for (value, point) in
        [(target.iter_args(b)[at], b.start_of(body)), (b.results(op)[at], b.point_after(op))]
    {
        let vague = b.ty(value);
        b.set_type(value, known);
        let cast = shaped::cast(&mut b.moved_to(point), value, vague);
        b.replace_uses_if(value, cast, |ir, used| Some(used.op) != ir.defining_op(cast));
    }
    let (end, next) = (b.terminator(body), target.yielded(b)[at]);
    let next = shaped::cast(&mut b.before(end), next, known);
    b.set_operand(Use { op: end, index: at as u32 }, next);
    Some(())
}
