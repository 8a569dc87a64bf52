//! The kinds of recurrence that are no plain reduction, but have a fast form all the same.

use super::dependence::ElementAccess;
use super::{effects, reduction};
use crate::dialects::arith::{self, Select};
use crate::dialects::linalg::Structured;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Block, Ir, Op, Value};

/// How many ops deep a selection is looked for.
const DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recurrence {
    /// Each iteration keeps the state or replaces it, as in an argmax.
    Selection,
    /// A running total that is also used on the way, and that allows another grouping.
    Scan,
    /// Elements that the data picks are updated, in any order.
    Histogram,
}

impl Recurrence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Selection => "selection",
            Self::Scan => "scan",
            Self::Histogram => "histogram",
        }
    }

    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (body, state) = match (ir.cast::<Structured>(op), ir.cast::<Loop>(op)) {
            (Some(op), _) => {
                (op.body(ir), ir.arguments(op.body(ir))[op.input_count(ir)..].to_vec())
            }
            (_, Some(op)) if op.is_sequential(ir) => (op.body(ir), op.iter_args(ir).to_vec()),
            _ => return None,
        };
        let next = ir.operands(ir.terminator(body));
        let reduction = |at: usize| reduction::in_block(ir, state[at], body, at);
        let all = |test: &dyn Fn(usize) -> bool| (0..state.len()).all(test);
        let is_free = |at| reduction(at).is_some_and(|it| it.is_reorderable(ir, ir.ty(state[at])));
        if all(&|at| reduction(at).is_some()) {
            return (ir.is::<Loop>(op) && !updates(ir, op).is_empty()).then_some(Self::Histogram);
        }
        let writes =
            effects::effects(ir, op).any(|effect| effect.op != op && effect.changes_memory());
        if !writes && all(&|at| keeps_or_replaces(ir, state[at], next[at], DEPTH)) {
            return Some(Self::Selection);
        }
        all(&|at| is_free(at) || running_total(ir, body, state[at], next[at]).is_some())
            .then_some(Self::Scan)
    }
}

/// Whether `next` is `state` in some iterations, by a choice or as a minimum or maximum.
fn keeps_or_replaces(ir: &Ir, state: Value, next: Value, depth: u32) -> bool {
    let Some(op) = ir.defining_op(next).filter(|_| depth > 0 && next != state) else {
        return next == state;
    };
    let choices: Vec<Value> = match Combiner::of(ir.def(op)) {
        Some(Combiner::Add | Combiner::Mul | Combiner::Xor) => return false,
        Some(_) => ir.operands(op).into(),
        None if ir.is::<Select>(op) => ir.operands(op)[1..].into(),
        None if ir.is::<scf::If>(op) => {
            let at = ir.results(op).iter().position(|&result| result == next).unwrap_or(0);
            let sides = ir.regions(op).iter().filter_map(|&region| ir.entry(region));
            sides.map(|side| ir.operands(ir.terminator(side))[at]).collect()
        }
        None => return false,
    };
    // A count under a condition changes too often.
    let is_update = |&choice: &Value| {
        let step = ir.defining_op(choice).filter(|&op| ir.operands(op).contains(&state));
        step.is_some_and(|op| {
            matches!(Combiner::of(ir.def(op)), Some(Combiner::Add | Combiner::Mul))
        })
    };
    !choices.iter().any(is_update)
        && choices.iter().any(|&choice| keeps_or_replaces(ir, state, choice, depth - 1))
}

/// The op of `body` that combines `running` with a term into `next`, its combiner, and that term,
/// if the terms may be grouped in any way.
pub fn running_total(
    ir: &Ir,
    body: Block,
    running: Value,
    next: Value,
) -> Option<(Op, Combiner, Value)> {
    let step = ir.defining_op(next).filter(|&op| ir.block_of(op) == Some(body))?;
    let (combiner, ty) = (Combiner::of(ir.def(step))?, ir.ty(running));
    let at = ir.operands(step).iter().position(|&operand| operand == running)?;
    let term = ir.operands(step)[1 - at];
    let suits = ty.is_scalar() && combiner.may_reorder(ty, arith::fastmath(ir, step));
    (suits && term != running).then_some((step, combiner, term))
}

/// A load, one combination that allows any order, and a store to the same element.
#[derive(Clone, Copy)]
pub struct Update {
    pub load: ElementAccess,
    pub step: Op,
    pub store: ElementAccess,
}

impl Update {
    pub fn ending_in(ir: &Ir, store: ElementAccess) -> Option<Self> {
        let stored = store.stored(ir)?;
        let step = ir.defining_op(stored).filter(|_| ir.uses(stored).len() == 1)?;
        let is_free =
            Combiner::of(ir.def(step))?.may_reorder(ir.ty(stored), arith::fastmath(ir, step));
        let old = |&operand: &Value| {
            let load = ir.defined_by::<ElementAccess>(operand)?;
            let is_alone = ir.uses(operand).len() == 1 && ir.block_of(load) == ir.block_of(store);
            (is_alone && load.place(ir) == store.place(ir)).then_some(load)
        };
        let load = ir.operands(step).iter().find_map(old).filter(|_| is_free)?;
        // Another write between the two could be lost, in the original as well.
        let between =
            std::iter::successors(Some(load.0), |&op| ir.next(op)).take_while(|&op| op != store.0);
        let memref = store.place(ir).0;
        let mut effects = between.flat_map(|op| effects::effects(ir, op));
        (!effects.any(|it| it.changes_memory() && it.buffer == Some(memref))).then_some(Self {
            load,
            step,
            store,
        })
    }
}

/// The updates in the loop `op` of elements that loaded data picks.
pub fn updates(ir: &Ir, op: Op) -> Vec<Update> {
    fn is_loaded(ir: &Ir, scope: Op, value: Value, depth: u32) -> bool {
        let Some(op) = ir.defining_op(value).filter(|&op| depth > 0 && ir.contains(scope, op))
        else {
            return false;
        };
        ir.is::<ElementAccess>(op)
            || ir.operands(op).iter().any(|&it| is_loaded(ir, scope, it, depth - 1))
    }
    let mut found: Vec<Update> = ir
        .find::<ElementAccess>(op)
        .into_iter()
        .filter_map(|it| Update::ending_in(ir, it))
        .collect();
    found.retain(|it| {
        it.store.place(ir).1.operands.iter().any(|&it| is_loaded(ir, op, it, 2 * DEPTH))
    });
    found
}
