//! Loop-invariant code motion.

use crate::analysis::bounds;
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects::{self, Effect};
use crate::dialects::func::Func;
use crate::dialects::interfaces::Destination;
use crate::dialects::scf::Loop;
use crate::ir::{Access, Ir, Op, Point, Value};
use crate::transforms::loops::Range;

/// Moves the ops whose result is the same on each trip to before the loop.
pub fn hoist_invariants(ir: &mut Ir, at: Loop) -> bool {
    let mut facts = None;
    let mut changed = false;
    let body = at.body(ir);
    for op in ir.body_ops(body) {
        // Any other value that `op` can see comes from outside the loop, or from inside `op`.
        let is_fixed = |&value: &Value| ir.home(value) != Some(body);
        let invariant = || ir.descendants(op).all(|inner| ir.operands(inner).iter().all(is_fixed));
        if ir.results(op).is_empty() || !invariant() || makes_buffer(ir, op) {
            continue;
        }
        let movable = effects::is_speculatable(ir, op) || {
            let (runs, changes) = facts.get_or_insert_with(|| {
                let changes = effects::effects(ir, at).filter(Effect::changes_memory);
                (surely_runs(ir, at), changes.collect::<Vec<_>>())
            });
            let is_undisturbed = |read: Effect| {
                let disturbed = |buffer| changes.iter().any(|change| change.may_touch(ir, buffer));
                read.access == Access::READ && !read.buffer.is_none_or(disturbed)
            };
            // What can trap must not overtake a print or an assertion.
            (*runs || is_safe_load(ir, op, at))
                && changes.iter().all(|change| change.buffer.is_some())
                && effects::effects(ir, op).all(is_undisturbed)
        };
        if movable {
            ir.insert(op, Point::Before(at.0));
            changed = true;
        }
    }
    changed
}

/// Whether `op` loads an element that exists even if loop `at` has no trip: one that is in the bounds
/// of a host's buffer, which the program cannot free.
fn is_safe_load(ir: &Ir, op: Op, at: Loop) -> bool {
    let Some((memref, subscripts)) = ir.cast::<ElementAccess>(op).map(|load| load.place(ir)) else {
        return false;
    };
    let function = ir.cast::<Func>(ir.root()).filter(|function| function.is_public(ir));
    function.is_some_and(|function| ir.arguments(ir.body(function)).contains(&memref))
        && effects::is_accessible(ir, at.0, memref, &bounds::of_map(ir, &subscripts))
}

pub(super) fn is_invariant(ir: &Ir, at: Loop, value: Value) -> bool {
    !ir.is_defined_in(value, at)
}

/// Whether the op makes a buffer, or a tensor that later ops will update in place. Outside the
/// loop each trip would need a copy of it.
fn makes_buffer(ir: &Ir, op: Op) -> bool {
    let is_updated = |&result: &Value| {
        ir.ty(result).is_tensor()
            && (!Destination::operands(ir, op).is_empty()
                || ir.operands(op).iter().all(|&value| !ir.ty(value).is_tensor())
                || ir.uses(result).iter().any(|&used| effects::may_update(ir, used)))
    };
    ir.results(op).iter().any(is_updated)
        || ir.descendants(op).any(|inner| effects::gives_new_buffer(ir, inner))
}

/// Whether the loop has at least one trip whenever it is reached.
pub fn surely_runs(ir: &Ir, at: Loop) -> bool {
    let has_trip = |axis| Range::from(axis).is_at_least(ir, at.0, 1);
    at.axes(ir).is_some_and(|axes| axes.into_iter().all(has_trip))
}
