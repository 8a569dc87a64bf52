//! Vectorizes loops: each lane of a vector does one trip.
//!
//! Lanes past the upper bound are off. They load and store nothing, divide by 1, and give each
//! reduction its identity *before* the combiner, so that the new loop is still a reduction.

mod control;
mod lanes;
mod memory;
mod ops;

use rustc_hash::FxHashMap;

use super::loops::{Counted, carry_cells, legalize, make_sequential};
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Value, Values};
use lanes::{Lanes, Scope};

/// The most lanes that all sizes together may ask for.
const MOST_LANES: i64 = 1 << 12;

/// A loop whose trips become one dim of the vectors.
#[derive(Clone)]
struct Level {
    target: Counted,
    lanes: i64,
    /// For each carried value, its reduction; `None` if only its last value is wanted.
    carried: Vec<Option<Reduction>>,
}

/// Builds the new loop beside the old one.
struct Vectorizer {
    levels: Vec<Level>,
    /// What each value in the old loop became. Any other is the same in all lanes.
    values: FxHashMap<Value, Lanes>,
    /// For each step of a reduction, its input's position and the bits that off lanes get there.
    steps: FxHashMap<Op, (usize, u128)>,
}

/// Vectorizes the loop `op` by `sizes[0]`, the one loop in it by `sizes[1]`, and so on.
/// A size of 0 leaves a loop as it is. Returns the outermost of the new loops.
pub fn super_vectorize(ir: &mut Ir, op: Op, sizes: &[usize]) -> Result<Op> {
    let mut levels = choose_levels(ir, op, sizes)?;
    // Inner loops first: a cell that leaves an inner loop may be a cell of the outer one too.
    for at in (0..levels.len()).rev() {
        let widths: Vec<(Value, i64)> = levels[at + 1..]
            .iter()
            .map(|inner| (inner.target.induction(ir), inner.lanes))
            .collect();
        prepare(ir, &mut levels[at], &widths)?;
    }
    levels.iter_mut().try_for_each(|level| find_reductions(ir, level))?;
    let mut steps = FxHashMap::default();
    for reduction in levels.iter().flat_map(|level| level.carried.iter().flatten()) {
        reduction.allow_reordering(ir);
        for step in &reduction.steps {
            let (op, input) = (step.input.op, step.input.index as usize);
            let neutral =
                if step.subtracts { 0 } else { reduction.identity(ir, ir.ty(ir.result(op))) };
            steps.insert(op, (input, neutral));
        }
    }
    let outer = levels[0].target.into();
    let mut vectorizer = Vectorizer { levels, values: FxHashMap::default(), steps };
    let b = &mut ir.before(outer);
    vectorizer.op(b, &mut Scope::default(), outer)?;
    let results = Values::from_slice(b.results(outer));
    let results = vectorizer.uniform(&results).expect("no vectors are left outside the loop");
    ir.replace(outer, &results);
    let new = ir.follow(outer)[0];
    legalize(ir, new)?;
    Ok(new)
}

fn choose_levels(ir: &mut Ir, op: Op, sizes: &[usize]) -> Result<Vec<Level>> {
    let mut target = Counted::new(ir, op)?;
    let total = sizes.iter().try_fold(1usize, |total, &size| total.checked_mul(size.max(1)));
    let (Some(last), true) = (
        sizes.iter().rposition(|&size| size > 0),
        total.is_some_and(|total| total <= MOST_LANES as usize),
    ) else {
        return Err(
            ir.error(op, format!("the sizes must give from 1 to {MOST_LANES} lanes in all"))
        );
    };
    for inner in ir.find::<Loop>(target) {
        if !ir.is_erased(inner) && !inner.is_sequential(ir) && !inner.runs_on_threads(ir) {
            make_sequential(ir, inner)?;
        }
    }
    let mut levels = vec![];
    for (depth, &size) in sizes[..=last].iter().enumerate() {
        if depth > 0 {
            target = target.only_inner(ir)?;
        }
        if size > 0 {
            levels.push(Level { target, lanes: size as i64, carried: vec![] });
        }
    }
    Ok(levels)
}

/// Checks that the trips of `level` may run in lanes, and makes its cells carried values.
fn prepare(ir: &mut Ir, level: &mut Level, inner_widths: &[(Value, i64)]) -> Result<()> {
    let (target, lanes) = (level.target, level.lanes);
    let cells = target.check_dependences(ir, |ir, dependences| {
        let cells = reduction::cells(ir, target.0, dependences);
        cells.iter().for_each(|cell| dependences.ignore(&cell.accesses));
        match dependences.against_lockstep(lanes, inner_widths, true) {
            None => Ok(cells),
            Some(broken) => {
                let consequence = format!("keeps {lanes} iterations from running at once");
                Err(broken.refusal(ir, &consequence).help("vectorize another loop of the nest"))
            }
        }
    })?;
    level.target = carry_cells(ir, target, &cells);
    Ok(())
}

fn find_reductions(ir: &Ir, level: &mut Level) -> Result<()> {
    // Carrying the cells of an outer loop may have replaced this one.
    level.target = Counted(Loop(ir.follow(level.target.into())[0]));
    for (position, argument) in level.target.iter_args(ir).into_iter().enumerate() {
        let is_read = !ir.uses(argument).is_empty();
        let reduction = is_read.then(|| reduction::require_carried(ir, level.target.0, position));
        level.carried.push(reduction.transpose()?);
    }
    Ok(())
}
