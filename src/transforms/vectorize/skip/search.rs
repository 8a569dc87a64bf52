//! Idle blocks of an `scf.while`. A loop before it moves its counter past them.
//!
//! Lanes past the exit may name elements that the program never reads. So a block is tested only
//! if all its accesses lie inside their buffers, whatever the loop's own condition says.

use super::{Plain, any, changes, keep_defined};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{Extent, WHOLE};
use crate::dialects::{scf, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Block, Builder, Ir, Type, Use, Value, Values};
use crate::rewrite::erase_dead;
use crate::transforms::motion::make_available;
use crate::transforms::vectorize::widen::{Axis, Tile, Widener, require_scalars};

/// Larger steps are not those of a search through neighbours.
const LARGEST_STEP: u64 = 1 << 10;

/// The carried value that each trip moves by a constant.
struct Counter {
    position: usize,
    step: i64,
}

fn blocks(ir: &Ir, search: scf::While) -> [Block; 2] {
    [search.before(ir), search.after(ir)].map(|region| ir.entry(region).expect("it has a block"))
}

impl Counter {
    fn of(ir: &Ir, search: scf::While) -> Option<Self> {
        let [before, after] = blocks(ir, search);
        let passed = &ir.operands(ir.terminator(before))[1..];
        let step_of = |position: usize| {
            let (mut value, mut step) = (ir.operands(ir.terminator(after))[position], 0i64);
            while value != ir.arguments(before)[position] {
                if let Some(at) = ir.arguments(after).iter().position(|&it| it == value) {
                    value = passed[at];
                    continue;
                }
                let op = ir.defining_op(value)?;
                let sign = [(&arith::ADDI, 1), (&arith::SUBI, -1)]
                    .into_iter()
                    .find(|it| it.0 == ir.def(op))?
                    .1;
                step = step.checked_add(ir.constant_int(ir.operands(op)[1])?.checked_mul(sign)?)?;
                value = ir.operands(op)[0];
            }
            let ty = ir.ty(value);
            let is_wide = ty.is_index() || matches!(ty.bits(), Some(32 | 64));
            (is_wide && (1..=LARGEST_STEP).contains(&step.unsigned_abs()))
                .then_some(Self { position, step })
        };
        (0..ir.arguments(before).len()).find_map(step_of)
    }
}

pub(super) fn skip(ir: &mut Ir, search: scf::While, lanes: i64) -> Result<()> {
    let counter = Counter::of(ir, search)
        .ok_or_else(|| ir.error(search, "no carried value counts by a constant step"))?;
    let inits = search.inits(ir);
    require_scalars(ir, search.0, &inits)?;
    let is_load = |op| ir.is::<ElementAccess>(op) || ir.is::<tensor::Extract>(op);
    let is_safe = |op| {
        is_load(op)
            || ir.is::<scf::If>(op)
            || ir.regions(op).is_empty() && effects::is_speculatable(ir, op)
    };
    if let Some(op) = ir.descendants(search).skip(1).find(|&op| !is_safe(op)) {
        return Err(ir.error(op, format!("`{}` cannot run ahead of the loop's exit", ir.name(op))));
    }
    let (b, start) = (&mut ir.before(search), inits[counter.position]);
    let ty = b.ty(start);
    let start = arith::cast(b, start, Type::INDEX, true);
    let ahead = scf::While::build(b, &[start], &[Type::INDEX]);
    b.fill_region(ahead, 0, &[Type::INDEX], |b, first| {
        let is_idle = test_block(b, search, &counter, (first[0], lanes))?;
        Result::<_>::Ok(scf::Condition::build(b, is_idle, first))
    })?;
    b.fill_region(ahead, 1, &[Type::INDEX], |b, first| {
        let distance = arith::index(b, lanes * counter.step);
        let next = b.value(&arith::ADDI, &[first[0], distance]);
        scf::Yield::build(b, &[next]);
    });
    let reached = arith::cast(b, b.result(ahead), ty, true);
    ir.set_operand(Use { op: search.0, index: counter.position as u32 }, reached);
    keep_defined(ir, ahead.0)?;
    erase_dead(ir, ahead.0);
    Ok(())
}

/// Builds the test that the `lanes` trips from `first` on can be looked at, and are idle.
fn test_block(
    b: &mut Builder,
    search: scf::While,
    counter: &Counter,
    (first, lanes): (Value, i64),
) -> Result<Value> {
    let [before, after] = blocks(b, search);
    let (state, inits) = (Values::from_slice(b.arguments(before)), search.inits(b));
    let mut tile = Tile::default();
    tile.axes.push(Axis { extent: Extent::fixed(lanes), offset: 0.into(), active: WHOLE });
    let body = &mut Widener::new(&Plain, tile, [0][..].into());
    let count = Dim(0) * counter.step + body.uniform_symbol(b, first.into());
    // A narrow counter must not wrap, in this block or on the way to the next.
    let limit = 1i64 << (b.ty(state[counter.position]).bits().unwrap_or(64).min(60) - 1);
    let reach =
        body.uniform_symbol(b, first.into()) * counter.step.signum() + lanes * counter.step.abs();
    let is_narrow = b.ty(state[counter.position]) == Type::I32;
    body.assumed = Some(is_narrow.then(|| -reach + (limit - 1)).into_iter().collect());

    let (no, mut outcome) = (arith::int(b, 0, Type::I1), Ok(()));
    let test = |b: &mut Builder| {
        body.bind_uniform(&state, &inits);
        body.bind_index(b, state[counter.position], count);
        outcome = body.speculate(b, before);
        let passed = Values::from_slice(b.operands(b.terminator(before)));
        b.arguments(after)
            .iter()
            .zip(&passed[1..])
            .for_each(|(&to, &from)| body.bind_same(to, from));
        outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| body.speculate(b, after));
        if outcome.is_err() {
            return [no][..].into();
        }
        let mut events = vec![body.negated(b, &body.wide(passed[0]))];
        for (at, &old) in state.iter().enumerate().filter(|it| it.0 != counter.position) {
            events.push(changes(body, b, old, b.operands(b.terminator(after))[at]));
        }
        let (is_busy, yes) = (any(body, b, events), arith::int(b, 1, Type::I1));
        [b.value(&arith::XORI, &[is_busy, yes])][..].into()
    };
    let guard = scf::If::create(b, no, &[Type::I1], test, |_| [no][..].into());
    outcome?;

    // The assumptions are built where all that they need is at hand, and then moved out.
    let end = b.terminator(guard.then_block(b));
    let inside = &mut b.before(end);
    let mut tests = vec![];
    for fact in body.assumed.take().unwrap_or_default() {
        let value = body.at(inside, &fact, |_| 0);
        tests.push(arith::compare(inside, value, CmpIPredicate::Sge, 0));
    }
    let holds = arith::all(inside, tests).unwrap_or_else(|| arith::int(inside, 1, Type::I1));
    if !make_available(b, &[holds], guard.0) {
        return Err(b.error(search, "where a load goes depends on another load"));
    }
    b.set_operands(guard, &[holds]);
    Ok(b.result(guard))
}
