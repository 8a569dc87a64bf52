//! Fetches the next rows of an input while a loop is busy computing or writing. The hardware
//! prefetcher runs only as far ahead as the loads do, and such a loop holds them back.

use rustc_hash::FxHashSet;

use crate::analysis::bounds::{self, Term};
use crate::analysis::effects;
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{Transfer, Window};
use crate::dialects::{affine, arith, machine, memref};
use crate::ir::{Builder, Dense, Ir, Mixed, Op, Value};
use crate::target::CACHE_LINE_BYTES;

/// No trip fetches more lines than this, whatever the rules say.
const MOST_LINES: usize = 64;
/// How many steps of an outer loop ahead a loop fetches that runs down the rows.
const STEPS_AHEAD: i64 = 2;
/// Into every level of the cache.
const LOCALITY: i64 = 3;

pub struct Rules<'a> {
    /// The names of the ops that keep a loop busy.
    pub slow: &'a [&'a str],
    /// How far ahead a loop fetches that has no next row.
    pub bytes: i64,
    /// With more lines than this in a trip, the prefetches would cost more than they hide. A
    /// non-temporal loop waits for memory anyway, and has time for twice as many.
    pub lines: usize,
}

/// Says whether it added any prefetch to the loops in `root`.
pub fn prefetch_inputs(ir: &mut Ir, root: Op, rules: &Rules) -> bool {
    let mut changed = false;
    for at in ir.find::<scf::For>(root) {
        let (ops, is_nontemporal) = (ir.body_ops(at.body(ir)), machine::is_nontemporal(ir, at.0));
        let is_slow =
            |&op: &Op| machine::is_nontemporal(ir, op) || rules.slow.contains(&ir.name(op));
        if !is_nontemporal && !ops.iter().any(is_slow) && !is_second_pass(ir, at) {
            continue;
        }
        let most = rules.lines.min(MOST_LINES / 2) * if is_nontemporal { 2 } else { 1 };
        let reads =
            ops.iter().filter_map(|&op| ir.cast::<Transfer>(op)).filter(|read| read.is_read(ir));
        let ahead = |read: Transfer| lines_ahead(ir, at, &read.window(ir), rules.bytes, most + 1);
        let (mut lines, mut seen) =
            (Vec::from_iter(reads.filter_map(ahead).flatten()), FxHashSet::default());
        lines.retain(|line| seen.insert(line.key(ir)));
        if (1..=most).contains(&lines.len()) {
            let b = &mut ir.before(ir.terminator(at.body(ir)));
            lines.iter().for_each(|line| line.fetch(b));
            ir.remark(at, || "prefetches its inputs".into());
            changed = true;
        }
    }
    changed
}

/// Whether the loop sums an input that the loop before it has just brought into the cache.
fn is_second_pass(ir: &Ir, at: scf::For) -> bool {
    let inputs = |at: scf::For| {
        let buffers = effects::effects(ir, at).filter_map(|effect| effect.buffer);
        buffers.filter(|&buffer| effects::is_argument(ir, buffer)).collect::<Vec<_>>()
    };
    let mut before = std::iter::successors(ir.previous(at), |&op| ir.previous(op));
    !ir.results(at).is_empty()
        && before
            .find_map(|op| ir.cast(op))
            .map(inputs)
            .is_some_and(|seen| inputs(at).iter().any(|input| seen.contains(input)))
}

/// The element of `base` at `indices` plus constant `offsets`.
struct Line {
    base: Value,
    indices: Vec<(Value, i64)>,
}

impl Line {
    /// Equal for elements so near that they mostly share a cache line.
    fn key(&self, ir: &Ir) -> (Value, Vec<bounds::Sum>) {
        let mut sums: Vec<_> =
            self.indices.iter().map(|&(index, offset)| bounds::sum(ir, index) + offset).collect();
        if let Some(last) = sums.last_mut() {
            last.constant /= lanes_in_line(ir, self.base);
        }
        (self.base, sums)
    }

    fn fetch(&self, b: &mut Builder) {
        let indices: Vec<Mixed> = self
            .indices
            .iter()
            .map(|&(index, offset)| affine::add(b, index.into(), offset.into()))
            .collect();
        let indices = arith::values_of(b, &indices);
        memref::Prefetch::build(b, self.base, &indices, false, LOCALITY, true);
    }
}

fn lanes_in_line(ir: &Ir, base: Value) -> i64 {
    (CACHE_LINE_BYTES / Dense::element_bytes(ir.ty(base)) as i64).max(1)
}

/// The lines that `window` will be at on the next trip of the outermost loop that moves it across
/// rows; for a 1-D input that is read only once, those `bytes` further on. It stops at
/// `too_many` in each direction.
fn lines_ahead(
    ir: &Ir,
    at: scf::For,
    window: &Window,
    bytes: i64,
    too_many: usize,
) -> Option<Vec<Line>> {
    let (&last, rows) = window.indices.split_last()?;
    let factor =
        |index: Value, at: scf::For| bounds::sum(ir, index).factor(&Term::Value(at.induction(ir)));
    let runs_down = machine::is_nontemporal(ir, at.0)
        && factor(last, at) == 0
        && rows.iter().any(|&row| factor(row, at) == 1);
    let is_plain = window.map.is_minor_identity() && factor(last, at) == 1;
    let is_input = ir.ty(window.base).is_memref() && effects::is_argument(ir, window.base);
    (is_input && (is_plain || runs_down)).then_some(())?;
    let around: Vec<scf::For> = ir.ancestry(at).skip(1).filter_map(|op| ir.cast(op)).collect();
    let mut ahead = vec![0; window.indices.len()];
    if runs_down {
        let outer = *around.iter().find(|&&outer| factor(last, outer) == 1)?;
        ahead[rows.len()] =
            Loop(outer.0).axis(ir, 0)?.step.as_static()?.checked_mul(STEPS_AHEAD)?;
    } else if let Some(&outer) =
        around.iter().rfind(|&&outer| rows.iter().any(|&row| factor(row, outer) != 0))
    {
        let step = Loop(outer.0).axis(ir, 0)?.step.as_static()?;
        ahead
            .iter_mut()
            .zip(rows)
            .for_each(|(ahead, &row)| *ahead = factor(row, outer).wrapping_mul(step));
    } else {
        around.is_empty().then_some(())?;
        ahead[rows.len()] = bytes / CACHE_LINE_BYTES * lanes_in_line(ir, window.base);
    }
    let width = window.extent_along(rows.len()).size;
    let height = rows.len().checked_sub(1).map_or(1, |dim| window.extent_along(dim).size);
    let height = height.min(too_many as i64);
    let columns = (0..width).step_by(lanes_in_line(ir, window.base) as usize).take(too_many);
    let line = |(row, column): (i64, i64)| {
        let mut offsets = ahead.clone();
        offsets
            .iter_mut()
            .rev()
            .zip([column, row])
            .for_each(|(offset, more)| *offset = offset.wrapping_add(more));
        Line { base: window.base, indices: window.indices.iter().copied().zip(offsets).collect() }
    };
    Some(
        (0..height)
            .flat_map(|row| columns.clone().map(move |column| (row, column)))
            .map(line)
            .collect(),
    )
}
