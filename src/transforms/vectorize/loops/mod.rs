//! `super_vectorize`: each lane of a vector does one trip.
//!
//! Lanes past the upper bound are off. They load and store nothing, divide by 1, and give each
//! reduction its identity *before* the combiner, so that the new loop is still a reduction.

mod level;
mod scan;

use rustc_hash::FxHashMap;

pub(super) use self::level::trips_left;
use self::level::{Carried, Level, Nest};
use self::scan::Scan;
use super::widen::{Dims, Tile, Widener};
use crate::analysis::dependence::Pace;
use crate::analysis::reduction;
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Value, Values};
use crate::rewrite;
use crate::transforms::loops::{Counted, carry_cells, legalize, make_sequential};

/// The most lanes that all sizes together may ask for.
const MOST_LANES: i64 = 1 << 12;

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
        // Carrying its cells may have replaced the loops inside it.
        for inner in &mut levels[at + 1..] {
            inner.target = Counted(Loop(ir.follow(inner.target.into())[0]));
        }
    }
    levels.iter_mut().try_for_each(|level| classify_carried(ir, level))?;
    let outer = levels[0].target.into();
    let nest = Nest { steps: reduction_steps(ir, &levels), levels };
    let mut body = Widener::new(&nest, Tile::default(), Dims::new());
    body.op(&mut ir.before(outer), outer)?;
    let results: Values = ir.results(outer).iter().map(|&old| body.wide(old).value).collect();
    ir.replace(outer, &results);
    let new = ir.follow(outer)[0];
    rewrite::erase_dead(ir, new);
    legalize(ir, new)?;
    Ok(new)
}

fn reduction_steps(ir: &mut Ir, levels: &[Level]) -> FxHashMap<Op, (usize, u128)> {
    let mut steps = FxHashMap::default();
    for carried in levels.iter().flat_map(|level| &level.carried) {
        let Carried::Reduction(reduction) = carried else { continue };
        reduction.allow_reordering(ir);
        for step in &reduction.steps {
            let (op, input) = (step.input.op, step.input.index as usize);
            let neutral =
                if step.subtracts { 0 } else { reduction.identity(ir, ir.ty(ir.result(op))) };
            steps.insert(op, (input, neutral));
        }
    }
    steps
}

fn choose_levels(ir: &mut Ir, op: Op, sizes: &[usize]) -> Result<Vec<Level>> {
    let mut target = Counted::normalize(ir, op)?;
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
        match dependences.against_lockstep(lanes, inner_widths, Pace::AtOnce) {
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

fn classify_carried(ir: &mut Ir, level: &mut Level) -> Result<()> {
    for (position, argument) in level.target.iter_args(ir).into_iter().enumerate() {
        let target = level.target.0;
        level.carried.push(match reduction::require_carried(ir, target, position) {
            _ if ir.uses(argument).is_empty() => Carried::Last,
            Ok(reduction) => Carried::Reduction(reduction),
            Err(refusal) => Carried::Scan(Scan::of(ir, target, position).ok_or(refusal)?),
        });
    }
    let scans = level.carried.iter().filter_map(|it| match it {
        Carried::Scan(scan) => Some(scan),
        _ => None,
    });
    // The term of one may be the running value of another, whose step must then come earlier still.
    for _ in scans.clone() {
        scans.clone().for_each(|scan| scan.prepare(ir));
    }
    let is_shared = |scan: &Scan| scans.clone().filter(|other| other.step == scan.step).count() > 1;
    match scans.clone().find(|scan| !scan.is_prepared(ir) || is_shared(scan)) {
        Some(scan) => {
            Err(ir.error(scan.step, "this running total and another depend on each other"))
        }
        None => Ok(()),
    }
}
