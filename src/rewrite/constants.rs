//! Keeps one copy of each constant, at the top of its function.

use rustc_hash::FxHashMap;

use crate::ir::{Attr, Block, Ir, Op, OpDef, Traits, Type};

#[derive(Default)]
pub(super) struct ConstantPool(FxHashMap<(Block, &'static OpDef, Attr, Type), Op>);

impl ConstantPool {
    /// Merges constant `op` with an equal one, or else moves it up.
    pub fn adopt(&mut self, ir: &mut Ir, op: Op) -> Option<()> {
        let is_scope =
            |&outer: &Op| ir.has(outer, Traits::ISOLATED) || ir.has(outer, Traits::FOREIGN);
        let outermost = ir.ancestry(op).find(|&op| ir.parent(op).as_ref().is_none_or(is_scope))?;
        let top = ir.entry(ir.region_of(ir.block_of(outermost)?)?)?;
        let value = ir.result(op);
        // Users' own attributes would be lost in a merge.
        (ir.attrs(op).iter().len() <= 1).then_some(())?;
        let key = (top, ir.def(op), ir.constant(value)?, ir.ty(value));
        let kept = self.0.entry(key).or_insert(op);
        if ir.is_erased(*kept) {
            *kept = op;
        }
        let kept = *kept;
        let in_place = if kept == op {
            let follows_constant = ir.previous(op).is_none_or(|op| ir.has(op, Traits::CONSTANT));
            ir.block_of(op) == Some(top) && follows_constant
        } else {
            ir.is_available(ir.result(kept), op)
        };
        if !in_place {
            ir.insert(kept, ir.start_of(top));
        }
        if kept != op {
            ir.replace_with(op, kept);
        }
        Some(())
    }
}
