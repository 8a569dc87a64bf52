//! Which of its arguments a function may write. A host must lend those mutably, or copy them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use crate::analysis::effects::first_buffer;
use crate::dialects::func::{Call, Func};
use crate::dialects::memref::{GetGlobal, Prefetch};
use crate::dialects::scf::{If, IndexSwitch};
use crate::ir::{Access, Definition, Ir, Op, OpRef, Traits, Value};

/// Calls are followed this deep, which also ends a recursion. Kernels and guards are at depth 1.
const DEEPEST_CALL: usize = 4;

/// For each argument of the function `at`, whether it is a buffer that it may write or free.
pub fn written_arguments(plan: &Plan, at: OpRef) -> Vec<bool> {
    let ir = plan.module.unit(at.unit);
    let all = || Func(at.op).inputs(ir).iter().map(|ty| ty.is_memref()).collect();
    Search { plan, known: FxHashMap::default() }.function(at, 0).unwrap_or_else(all)
}

struct Search<'p> {
    plan: &'p Plan<'p>,
    known: FxHashMap<OpRef, Vec<bool>>,
}

impl Search<'_> {
    /// `None` if it writes a buffer that could be any.
    fn function(&mut self, at: OpRef, depth: usize) -> Option<Vec<bool>> {
        let ir = self.plan.module.unit(at.unit);
        let (body, mut pending) = (ir.body(at.op), vec![]);
        for op in ir.descendants(at.op).filter(|&op| !ir.is::<Prefetch>(op)) {
            let Some(callee) = self.callee(OpRef { op, ..at }).filter(|_| depth < DEEPEST_CALL)
            else {
                pending.extend(changed_buffers(ir, op));
                continue;
            };
            if !self.known.contains_key(&callee) {
                let written = self.function(callee, depth + 1)?;
                self.known.insert(callee, written);
            }
            let operands = ir.operands(op).iter().zip(&self.known[&callee]);
            pending.extend(
                operands.filter_map(|(&operand, &is_written)| is_written.then_some(operand)),
            );
        }
        let mut written = vec![false; ir.arguments(body).len()];
        let mut seen = FxHashSet::default();
        while let Some(buffer) = pending.pop() {
            match ir.definition(first_buffer(ir, buffer)) {
                _ if !seen.insert(buffer) => {}
                Definition::Argument(block, index) if block == body => {
                    written[index as usize] = true
                }
                Definition::Result(op, _)
                    if ir.has(op, Traits::ALLOCATES) || ir.is::<GetGlobal>(op) => {}
                Definition::Result(op, index) if ir.is::<If>(op) || ir.is::<IndexSwitch>(op) => {
                    let ends = ir.regions(op).iter().map(|&it| ir.terminator(ir.blocks(it)[0]));
                    pending.extend(ends.map(|end| ir.operands(end)[index as usize]));
                }
                _ => return None,
            }
        }
        Some(written)
    }

    /// The function that `call` calls, if it is a call and that has a body.
    fn callee(&self, call: OpRef) -> Option<OpRef> {
        let module = self.plan.module;
        module.unit(call.unit).cast::<Call>(call.op)?;
        let callee = self.plan.named_by(call.unit, call.op)?;
        (!Func(callee.op).is_declaration(module.unit(callee.unit))).then_some(callee)
    }
}

/// The operands that `op` itself may write or free.
fn changed_buffers(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let is_unknown = !ir.has(op, Traits::KNOWN_EFFECTS);
    let changes = move |&(value, access): &(Value, Access)| {
        ir.ty(value).is_memref() && (is_unknown || access.intersects(Access::WRITE | Access::FREE))
    };
    ir.accesses(op).filter(changes).map(|(value, _)| value)
}
