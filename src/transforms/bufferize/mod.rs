//! One-shot bufferization: tensors become memrefs, updated in place wherever that is right.
//!
//! 1. [`prepare`] reduces each function to a few kinds of tensor op, with good destinations.
//! 2. [`analysis`] walks it once, callees first, and writes a [`Plan`](plan::Plan): which operands
//!    get a buffer of their own, and how buffers cross the edges of regions and functions.
//! 3. [`rewrite`] carries the plan out, places each temporary and frees it.

mod analysis;
mod constants;
mod conventions;
mod insertion;
mod places;
mod plan;
mod prepare;
mod requests;
mod rewrite;
mod timeline;
mod types;
mod versions;

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::ir::{Module, UnitId};
use crate::pool;
use conventions::CallGraph;
pub use prepare::eliminate_empty_tensors;
pub use requests::{allow_any_layout, expose_memref_writes};

/// Turns every tensor in the functions of `module` into a memref.
pub fn bufferize(module: &mut Module) -> Result<()> {
    super::globals::lower_globals(module)?;
    let has_tensors = |&unit: &UnitId| {
        let ir = module.unit(unit);
        ir.is::<Func>(ir.root()) && types::mentions_tensors(ir)
    };
    let units = pool::map(module.functions(), |unit| has_tensors(&unit).then_some(unit));
    let units: Vec<UnitId> = units.into_iter().flatten().collect();
    if units.is_empty() {
        return Ok(());
    }
    module.for_units(&units, |_, ir| prepare::prepare(ir)).into_iter().collect::<Result<()>>()?;
    constants::move_to_globals(module, &units);

    let mut graph = CallGraph::new(module);
    let mut plans: FxHashMap<_, _> = units.iter().map(|&unit| (unit, None)).collect();
    for wave in graph.waves() {
        let analyze =
            |&unit: &UnitId| (unit, analysis::analyze(module.unit(unit), &graph.context(unit)));
        let analyzed = pool::map(wave.iter().filter(|unit| plans.contains_key(unit)), analyze);
        for (unit, plan) in analyzed {
            let plan = plan?;
            graph.record(unit, plan.convention.clone());
            plans.insert(unit, Some(plan));
        }
    }
    let rewritten = module.for_units(&units, |unit, ir| {
        plans[&unit]
            .as_ref()
            .map_or(Ok(()), |plan| rewrite::rewrite(ir, plan, graph.is_recursive(unit)))
    });
    rewritten.into_iter().collect()
}
