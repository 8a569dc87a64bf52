//! The verifier: what descriptors declare, then each op's own checks, then dominance and symbols.

mod declared;
mod dominance;

use rustc_hash::FxHashSet;

use super::interfaces::SymbolUser;
use crate::diagnostic::Result;
use crate::ir::{Edit, Ir, Mark, Module, Op, OpRef, OpSpec, Traits, UnitId, Verdict};
use crate::pool;
use dominance::Dominance;
pub use dominance::post_order;

/// Checks a whole module, and reports the first fault in a fixed order.
pub fn module(module: &Module) -> Result<()> {
    let units: Vec<UnitId> = [UnitId::OUTER].into_iter().chain(module.functions()).collect();
    let in_each = |check: &(dyn Fn(UnitId) -> Result<()> + Sync)| {
        // Waking threads costs more than checking a small module.
        let fault = if units.len() < 16 {
            units.iter().find_map(|&unit| check(unit).err())
        } else {
            pool::map(&units, |&unit| check(unit)).into_iter().find_map(Result::err)
        };
        fault.map_or(Ok(()), Err)
    };
    in_each(&|unit| all(module.unit(unit)))?;
    unique_symbols(module)?;
    let symbols = module.symbols();
    in_each(&|unit| {
        let ir = module.unit(unit);
        ir.descendants(ir.root()).try_for_each(|op| {
            let Some(user) = ir.def(op).interface::<SymbolUser>() else { return Ok(()) };
            blame(ir, op, user.0(module, &symbols, OpRef { unit, op }))
        })
    })
}

/// Checks everything in one arena, but for references to symbols.
pub fn all(ir: &Ir) -> Result<()> {
    ops(ir, &ir.walk(ir.root()))
}

/// Checks the ops that the edits since `mark` may have broken.
pub fn touched(ir: &Ir, mark: Mark) -> Result<()> {
    let mut suspects = ir.touched_since(mark);
    for at in 0..suspects.len() {
        suspects
            .extend(ir.parent(suspects[at]).filter(|_| ir.has(suspects[at], Traits::TERMINATOR)));
    }
    // A constant that has moved means the same, but may no longer come before its users.
    let mut users = vec![];
    for edit in ir.edits_since(mark) {
        if let Edit::Detached(moved, _) = *edit
            && !ir.is_erased(moved)
        {
            let list = if ir.has(moved, Traits::CONSTANT) { &mut users } else { &mut suspects };
            ir.results(moved).iter().for_each(|&result| list.extend(ir.users(result)));
        }
    }
    suspects.sort_unstable();
    suspects.dedup();
    ops(ir, &suspects)?;
    let mut dominance = Dominance::default();
    users.retain(|user| suspects.binary_search(user).is_err());
    users.iter().try_for_each(|&op| blame(ir, op, dominance.check_operands(ir, op)))
}

/// Accessors trust what descriptors declare, so that is checked for all ops before any op's own
/// verifier looks at its neighbours.
pub fn ops(ir: &Ir, ops: &[Op]) -> Result<()> {
    ops.iter().try_for_each(|&op| blame(ir, op, declared::check(ir, op)))?;
    let mut dominance = Dominance::default();
    ops.iter().try_for_each(|&op| blame(ir, op, dominance.check_operands(ir, op)))?;
    let mut spec = OpSpec::new(ir.def(ir.root()));
    ops.iter().try_for_each(|&op| {
        blame(ir, op, ir.def(op).verify.map_or(Ok(()), |verify| verify(ir, op)))?;
        blame(ir, op, declared::check_inferred(ir, op, &mut spec))
    })
}

/// The same for ops in a region that has no proper owner yet, but one that passes `is_stand_in`.
/// What depends on that owner is left for later.
pub fn unplaced(ir: &Ir, new: &[Op], is_stand_in: impl Fn(Op) -> bool) -> Result<()> {
    let needs_parent = |op| !ir.def(op).parents.is_empty() || ir.has(op, Traits::TERMINATOR);
    let waits = |&op: &Op| needs_parent(op) && ir.parent(op).is_some_and(&is_stand_in);
    let placed: Vec<Op> = new.iter().copied().filter(|op| !waits(op)).collect();
    placed.iter().try_for_each(|&op| blame(ir, op, declared::check(ir, op)))?;
    // These look at the loops around them.
    let looks_out = |op| ir.def(op).dialect() == "affine" || ir.name(op) == "linalg.index";
    ops(ir, &placed.into_iter().filter(|&op| !looks_out(op)).collect::<Vec<_>>())
}

#[inline]
fn blame(ir: &Ir, op: Op, verdict: Verdict) -> Result<()> {
    verdict.map_err(|fault| ir.error(op, format!("`{}` {fault}", ir.name(op))))
}

fn unique_symbols(module: &Module) -> Result<()> {
    let outer = module.outer();
    let mut seen = FxHashSet::default();
    for op in outer.descendants(outer.root()) {
        let table = outer.parent(op).filter(|&table| outer.has(table, Traits::SYMBOL_TABLE));
        let at = module.resolve(OpRef { unit: UnitId::OUTER, op });
        if let (Some(table), Some(name)) = (table, module.symbol_name(at))
            && !seen.insert((table, name))
        {
            return Err(module.unit(at.unit).error(at.op, format!("`@{name}` is defined twice")));
        }
    }
    Ok(())
}
