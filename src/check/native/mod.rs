//! Native code under test: unchecked, on buffers that lie against unreadable pages, and in a
//! process of its own, so that a crash or a hang is an outcome like any other.

mod call;
mod dither;
mod process;
mod unscheduled;

use std::time::Duration;

use rustc_hash::FxHashSet;

use self::call::{Compiled, Setting};
pub use self::process::Ending;
pub use self::unscheduled::{Unscheduled, case, sample};
use super::compare::Behaviour;
use super::search::Case;
use crate::diagnostic::Result;
use crate::dialects::{arith, func, memref, vector};
use crate::interpreter::Placement;
use crate::ir::{Ir, Module, Op, OpRef, Traits, Type};
use crate::runtime::Builtin;
use crate::target::Target;

/// The processor time after which a call counts as hung: this, and as much again for so many of the
/// original's steps.
const PATIENCE: Duration = Duration::from_secs(2);
const STEPS_PER_PATIENCE: u64 = 10_000_000;
/// What new heap memory is filled with. As a float it is NaN.
const JUNK: u8 = 0xff;

/// One function, compiled.
pub struct Code {
    compiled: Compiled,
    varies: bool,
    /// Whether a call may leave something in a global for the next.
    has_state: bool,
    /// Whether it may count on its arguments starting on a boundary.
    needs_alignment: bool,
}

fn reads_clock(module: &Module) -> bool {
    let names =
        module.functions().into_iter().filter_map(|it| module.symbol_name(module.root_of(it)));
    names.filter_map(Builtin::named).any(Builtin::reads_clock)
}

/// Whether an address, or arithmetic on one, is returned, stored or printed. A test of one is not.
fn shows_address(ir: &Ir) -> bool {
    let sources = ir.find::<memref::ExtractAlignedPointerAsIndex>(ir.root());
    let (mut pending, mut seen) =
        (Vec::from_iter(sources.into_iter().map(Op::from)), FxHashSet::default());
    while let Some(op) = pending.pop() {
        for &used in ir.results(op).iter().flat_map(|&result| ir.uses(result)) {
            let is_stored = ir.is::<memref::Store>(used.op) && used.index == 0;
            if is_stored || ir.is::<func::Return>(used.op) || ir.is::<vector::Print>(used.op) {
                return true;
            }
            let computes = ir.has(used.op, Traits::ELEMENTWISE) && !ir.is::<arith::CmpI>(used.op);
            pending.extend((computes && seen.insert(used.op)).then_some(used.op));
        }
    }
    false
}

/// Whether what `module` gives may differ from run to run: native code has real times and addresses.
fn varies(module: &Module) -> bool {
    reads_clock(module) || module.functions().into_iter().any(|it| shows_address(module.unit(it)))
}

/// Whether native code can say what `module` computes.
pub fn is_repeatable(module: &Module) -> bool {
    cfg!(feature = "llvm") && !varies(module)
}

impl Code {
    pub fn unchecked(lowered: &Module, target: &Target, name: &str) -> Result<Self> {
        Self::new(lowered, target, name, false)
    }

    fn new(lowered: &Module, target: &Target, name: &str, check_bounds: bool) -> Result<Self> {
        let is_variable = |OpRef { unit, op }| {
            let ir = lowered.unit(unit);
            ir.cast::<memref::Global>(op).is_some_and(|global| global.constant(ir).is_none())
        };
        let promises_alignment = |OpRef { unit, op }| {
            let ir = lowered.unit(unit);
            ir.attr(op, "alignment").is_some()
                && ir.operands(op).iter().any(|&it| ir.ty(it).is_memref())
        };
        Ok(Self {
            compiled: Compiled::new(lowered, target, name, check_bounds)?,
            varies: varies(lowered),
            has_state: lowered.descendants(lowered.root()).any(is_variable),
            needs_alignment: lowered.descendants(lowered.root()).any(promises_alignment),
        })
    }

    /// If so, what it computes cannot be compared.
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// Whether the arguments can be laid out as `case` has them.
    pub fn takes(&self, case: &Case) -> bool {
        let fits = |(placement, ty): (&Placement, &Type)| match placement {
            Placement::Dense => true,
            Placement::Spaced => !self.needs_alignment,
            Placement::Shared(_) => ty.layout().is_none() && !self.needs_alignment,
        };
        case.plan.placements.iter().zip(self.compiled.inputs()).all(fits)
    }

    /// Runs `cases` until one ends the process. `parameters` are those of the original.
    pub fn run(
        &self,
        cases: &[&Case],
        parameters: &[Type],
    ) -> Result<Vec<Result<Behaviour, Ending>>> {
        let calls = cases.iter().map(|case| {
            let limit =
                PATIENCE.mul_f64(1.0 + case.behaviour.steps as f64 / STEPS_PER_PATIENCE as f64);
            // Each side of the buffers is guarded in one of two calls.
            let is_repeated = !self.has_state && !self.needs_alignment;
            let guards_start = self.needs_alignment || is_repeated && case.plan.seed % 4 == 0;
            let placements = &case.plan.placements;
            (
                &case.arguments[..],
                Setting { placements, guards_start, is_repeated, limit, junk: JUNK },
            )
        });
        let (calls, mut runs): (Vec<_>, _) = (calls.collect(), vec![]);
        for batch in calls.chunks(if self.has_state { 1 } else { usize::MAX }) {
            runs.extend(self.compiled.run(batch, parameters)?);
        }
        Ok(runs)
    }
}
