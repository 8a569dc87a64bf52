//! Whether the iterations of a loop may run at the same time.

use super::{Access, Dependences};
use crate::analysis::reduction::{self, Cell, Role};
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::dialects::tensor::ParallelInsertSlice;
use crate::ir::{Ir, Op, Value};

const RACE: &str = "would be a race between threads";

/// What must be arranged before a loop's iterations are independent.
#[derive(Default)]
pub struct Independence {
    /// Memrefs that must be found apart at run time.
    pub overlaps: Vec<(Value, Value)>,
    /// Reductions in memory, which must become carried values.
    pub cells: Vec<Cell>,
}

/// Says why the iterations of `target` depend on each other, unless they do only by reductions.
/// A loop that is declared parallel is believed unless its subscripts show a race.
pub fn independence(ir: &Ir, target: Loop) -> Result<Independence> {
    if !target.is_sequential(ir) {
        let mut dependences = Dependences::of_known(ir, target);
        let own = |insert: &ParallelInsertSlice| ir.enclosing::<Loop>(*insert) == Some(target);
        let inserts = ir.find::<ParallelInsertSlice>(target).into_iter().filter(own);
        dependences.accesses.extend(inserts.map(|insert| Access::of_insert(ir, insert)));
        return match dependences.carried(true) {
            Some(race) => Err(race.refusal(ir, RACE)),
            None => Ok(Independence::default()),
        };
    }
    for position in 0..ir.results(target).len() {
        reduction::require_carried(ir, target, position)?;
    }
    let mut dependences = Dependences::of(ir, target)?;
    let (overlaps, mut cells) =
        (dependences.overlaps(), reduction::cells(ir, target, &dependences));
    cells.retain(|cell| cell.role == Role::Reduction);
    cells.iter().for_each(|cell| dependences.ignore(&cell.accesses));
    match dependences.carried(false) {
        Some(race) => Err(race.refusal(ir, RACE)),
        None => Ok(Independence { overlaps, cells }),
    }
}

/// Whether `op` is a loop that `parallelize` accepts: its iterations share nothing but reductions,
/// provided that different buffers do not overlap.
pub fn is_parallel(ir: &Ir, op: Op) -> bool {
    ir.cast::<Loop>(op).is_some_and(|target| independence(ir, target).is_ok())
}
