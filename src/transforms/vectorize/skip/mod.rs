//! `skip_ahead`: recurrences that seldom change their state, such as an argmax or a search.
//!
//! A block of iterations is *idle* if each of them, given the state at the start of the block,
//! would leave that state as it is and go on. By induction the block then does nothing, so it is
//! skipped; any other block runs as scalar code. The test is vector code, and the result is exact
//! for any body: ties, NaNs and the two zeros need no rules of their own.
//!
//! Lanes after the first that is not idle see a state that they would never get, so all that
//! depends on the state must be safe to speculate.

mod counted;
mod search;

use rustc_hash::FxHashSet;

use super::widen::{FrontEnd, Wide, Widener, require_scalars};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpI, CmpIPredicate, FastMath, Overflow, Select};
use crate::dialects::linalg::Structured;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf;
use crate::dialects::vector::MultiReduction;
use crate::ir::{Builder, Ir, Op, Type, Value};

/// The most iterations in one block.
const MOST_LANES: i64 = 1 << 10;

/// The front end of a body that holds nothing special.
struct Plain;

impl FrontEnd for Plain {}

/// Makes `op` skip its idle blocks of `lanes` iterations, and gives the op that runs the others.
pub fn skip_ahead(ir: &mut Ir, op: Op, lanes: i64) -> Result<Op> {
    if !(2..=MOST_LANES).contains(&lanes) {
        return Err(ir.error(op, format!("a block must have from 2 to {MOST_LANES} iterations")));
    }
    if let Some(write) = effects::effects(ir, op).find(|it| it.op != op && it.changes_memory()) {
        let message =
            format!("`{}` has effects, so no iteration can be skipped", ir.name(write.op));
        return Err(ir.error(write.op, message));
    }
    match (ir.cast::<scf::While>(op), ir.cast::<Structured>(op)) {
        (Some(search), _) => search::skip(ir, search, lanes).map(|()| op),
        (_, Some(structured)) => counted::skip_in_op(ir, structured, lanes),
        _ => counted::skip_in_loop(ir, op, lanes),
    }
}

/// Refuses unless what `owner` computes from `state` may be computed from any other state.
fn require_speculatable(ir: &Ir, owner: Op, state: &[Value]) -> Result<()> {
    require_scalars(ir, owner, state)?;
    let (mut pending, mut seen) = (state.to_vec(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in ir.users(value).filter_map(|user| ir.ancestor_in(ir.body(owner), user)) {
            if !effects::is_speculatable(ir, user) {
                let message =
                    format!("`{}` depends on earlier iterations, and may trap", ir.name(user));
                return Err(ir.error(user, message));
            }
            pending.extend(ir.results(user).iter().filter(|&&result| seen.insert(result)));
        }
    }
    Ok(())
}

/// Keeps poison out of `test`, whose speculated lanes may overflow where the program would not.
fn keep_defined(ir: &mut Ir, test: Op) -> Result<()> {
    for op in ir.walk(test).into_iter().filter(|&op| op != test) {
        if !ir.results(op).iter().any(|&result| ir.ty(result).is_vector()) {
            continue;
        }
        arith::set_overflow(ir, op, Overflow::empty());
        arith::set_fastmath(ir, op, arith::fastmath(ir, op) - FastMath::NNAN - FastMath::NINF);
        if effects::may_give_poison(ir, op) {
            let message =
                format!("`{}` may have no value in the lanes that are tested ahead", ir.name(op));
            return Err(ir.error(op, message));
        }
    }
    Ok(())
}

/// The lanes in which `next` may differ from `state`, two values of the body.
fn changes(body: &Widener, b: &mut Builder, state: Value, next: Value) -> Wide {
    match b.defined_by::<Select>(next) {
        Some(select) if select.false_value(b) == state => return body.wide(select.condition(b)),
        Some(select) if select.true_value(b) == state => {
            return body.negated(b, &body.wide(select.condition(b)));
        }
        _ => {}
    }
    let sides = [state, next].map(|side| body.wide(side));
    let dims = body.joined(sides.iter().map(|side| &side.dims));
    let [old, new] = sides.map(|side| {
        let (value, ty) = (body.tile.arrange(b, &side, &dims), b.ty(state));
        let Some(kind) = ty.float_kind() else { return value };
        b.value_as(&arith::BITCAST, &[value], body.tile.ty(&dims, Type::integer(kind.bits())))
    });
    Wide { value: CmpI::build(b, old, new, CmpIPredicate::Ne).result(b), dims }
}

/// Whether one of `events` happens in a lane that is on.
fn any(body: &Widener, b: &mut Builder, events: Vec<Wide>) -> Value {
    let no = arith::int(b, 0, Type::I1);
    let either = events.into_iter().reduce(|x, y| body.apply(b, &arith::ORI, &[x, y]));
    let Some(either) = either else { return no };
    let dims = body.tile.wide(&either.dims);
    let either = body.or_when_off(b, &either, &dims, 0).value;
    if dims.is_empty() {
        return either;
    }
    MultiReduction::build(b, either, no, Combiner::Or, &[0]).dest(b)
}
