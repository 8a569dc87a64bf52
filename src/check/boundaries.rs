//! Inputs with sizes on both sides of each size at which lowered code takes another course.
//!
//! Such a size is a constant that the code compares with, clamps to, divides by or steps by. Which
//! size of the input it meets is not worked out: each gets its turn. Sizes that must grow together,
//! as a window's input and output do, are found by growing each a little on the interpreter.

use std::collections::BTreeSet;

use super::data::Style;
use super::plan::Plan;
use super::search::{Case, Search};
use crate::dialects::arith;
use crate::dialects::func::Call;
use crate::dialects::scalar::integer;
use crate::dialects::{scf, vector};
use crate::ir::{Ir, Module, Op, UnitId, Value};

/// How far a size is grown to see what must grow with it.
const PROBE: i64 = 16;
const MOST_AXES: usize = 8;
const LARGEST: i64 = 1 << 26;
/// A larger boundary may be one of an element count, which several sizes reach together.
const LONGEST_ROW: i64 = 1024;
/// A count of elements that is worth several threads.
const THREADED: i64 = 1 << 19;
/// How many inputs have all their sizes at boundaries, which reaches code under several tests.
const MIXTURES: usize = 40;

pub struct Candidate {
    pub plan: Plan,
    /// About how many steps it takes.
    pub cost: u64,
}

/// One way to grow the first input.
struct Axis {
    size: i64,
    /// How much each variable grows while that size grows by [`PROBE`].
    slopes: Vec<i64>,
    /// The power of the size by which the steps grow.
    exponent: i32,
}

/// The most telling come first: each boundary has its turn before any has another.
pub fn candidates(search: &mut Search, base: &Case, lowered: &Module) -> Vec<Candidate> {
    let mut sizes = base.plan.values();
    search.rng.shuffle(&mut sizes);
    let axes: Vec<Axis> = sizes
        .into_iter()
        .take(MOST_AXES)
        .filter_map(|size| Axis::probe(search, base, size))
        .collect();
    let (limits, all) = (limits(lowered, search.unit), 0..axes.len());
    let mut queues: Vec<Vec<Vec<(usize, i64)>>> = vec![];
    for &limit in limits.iter().rev().filter(|_| !axes.is_empty()) {
        let singles = |size| all.clone().map(move |axis| vec![(axis, size)]);
        let pairs = all.clone().flat_map(|late| (0..late).map(move |early| [early, late]));
        let pairs = pairs.filter(|_| limit > LONGEST_ROW);
        let mut queue: Vec<_> =
            pairs.map(|it| it.map(|axis| (axis, limit.isqrt() + 3)).into()).collect();
        queue.extend(singles(limit + 1));
        queue.push(all.clone().map(|axis| (axis, limit + 1)).collect());
        queue.extend([limit, 2 * limit + 3, limit - 1].into_iter().flat_map(singles));
        queues.push(queue);
    }
    let short: Vec<i64> = limits.iter().copied().filter(|&limit| limit <= 128).collect();
    let mut mixture = |_| {
        let mut draw = |axis| Some((axis, search.rng.choice(&short)? + search.rng.i64(0..=1)));
        all.clone().filter_map(&mut draw).collect()
    };
    queues.push((0..if axes.len() > 1 { MIXTURES } else { 0 }).map(&mut mixture).collect());

    let longest = queues.iter().map(Vec::len).max().unwrap_or(0);
    let in_turn = (0..longest).flat_map(|turn| queues.iter().filter_map(move |it| it.get(turn)));
    let mut seen = BTreeSet::new();
    in_turn
        .filter(|&sizes| seen.insert(sizes))
        .map(|sizes| grown(search, base, &axes, sizes))
        .collect()
}

/// `base` with each axis in `sizes` at its size.
fn grown(search: &mut Search, base: &Case, axes: &[Axis], sizes: &[(usize, i64)]) -> Candidate {
    let (mut plan, mut cost) = (base.plan.clone(), base.behaviour.steps as f64);
    for &(axis, size) in sizes {
        let Axis { size: first, slopes, exponent } = &axes[axis];
        for (variable, slope) in plan.variables.iter_mut().zip(slopes) {
            variable.value += (slope * (size - first) + PROBE - 1).div_euclid(PROBE);
        }
        cost *= (size as f64 / *first as f64).powi(*exponent).max(1.0);
    }
    // Exact data show one lost term among thousands, and need no allowance.
    let is_short = sizes.iter().all(|&(_, size)| size < 64);
    let style = if is_short && search.rng.bool() { Style::Mixed } else { search.exact_style() };
    Candidate {
        plan: Plan { style, seed: search.rng.u64(..), ..plan.map(|it| it) },
        cost: cost as u64,
    }
}

impl Axis {
    fn probe(search: &mut Search, base: &Case, size: i64) -> Option<Self> {
        let (before, steps) = (&base.plan.variables, base.behaviour.steps.max(1));
        let attempt = |_| {
            let limit = (1000 * steps).min(search.patience / 8);
            let case = search.settle(base.plan.with(size, size + PROBE), 16, limit).ok()?;
            let slopes =
                case.plan.variables.iter().zip(before).map(|(new, old)| new.value - old.value);
            // The first input may have had room to spare, which a larger one cannot count on.
            let whole = |slope: i64| {
                if slope > PROBE / 2 { (slope + PROBE - 1) / PROBE * PROBE } else { slope }
            };
            let slopes: Vec<i64> = slopes.map(whole).collect();
            let has_grown =
                before.iter().zip(&slopes).any(|(old, &by)| old.value == size && by == PROBE);
            let growth = (case.behaviour.steps as f64 / steps as f64)
                .log((size + PROBE) as f64 / size as f64);
            let exponent = ((growth - 0.15).ceil() as i32).max(1);
            (has_grown && slopes.iter().all(|&slope| slope >= 0)).then_some(Self {
                size,
                slopes,
                exponent,
            })
        };
        (0..if size > 0 { 3 } else { 0 }).find_map(attempt)
    }
}

/// The sizes at which the function in `unit` may change course.
fn limits(lowered: &Module, unit: UnitId) -> BTreeSet<i64> {
    let calls = !lowered.unit(unit).find::<Call>(lowered.unit(unit).root()).is_empty();
    let mut limits = BTreeSet::new();
    for unit in if calls { lowered.functions() } else { vec![unit] } {
        let ir = lowered.unit(unit);
        for op in ir.descendants(ir.root()) {
            limits.extend(ir.is::<scf::Parallel>(op).then_some(THREADED));
            if decides(ir, op) {
                limits.extend(ir.operands(op).iter().filter_map(|&operand| magnitude(ir, operand)));
            }
        }
    }
    limits.retain(|limit| (2..LARGEST).contains(limit));
    limits
}

fn decides(ir: &Ir, op: Op) -> bool {
    use arith::*;
    let clamps_or_divides =
        [&MINSI, &MAXSI, &MINUI, &MAXUI, &DIVSI, &DIVUI, &REMSI, &REMUI, &FLOORDIVSI, &CEILDIVSI];
    ir.is::<CmpI>(op)
        || ir.is::<scf::For>(op)
        || ir.is::<scf::Parallel>(op)
        || clamps_or_divides.contains(&ir.def(op))
}

/// The magnitude of an integer constant, or of each lane of one.
fn magnitude(ir: &Ir, value: Value) -> Option<i64> {
    let value = ir.defined_by::<vector::Broadcast>(value).map_or(value, |op| op.source(ir));
    let element = Some(ir.ty(value).element()).filter(|element| !element.is_float())?;
    let number = integer::signed(ir.constant(value)?.splat_bits()?, element.bits()?.min(128));
    number.unsigned_abs().try_into().ok()
}
