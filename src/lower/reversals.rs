//! A loop that runs backwards reverses each vector that it loads, and again each that it stores.
//! Arithmetic treats all lanes alike, so it can do without both.

use rustc_hash::FxHashMap;

use crate::analysis::effects;
use crate::dialects::arith;
use crate::dialects::vector::{Broadcast, Shuffle};
use crate::ir::{Ir, Op, Traits, Value, ValueMap};
use crate::rewrite::erase_dead;

/// Replaces each reversal of what was computed from reversals by the same on their sources.
pub fn cancel_reversals(ir: &mut Ir) {
    // For a vector, one with the same lanes in the opposite order.
    let mut mirrors: FxHashMap<Value, Value> = FxHashMap::default();
    for op in ir.walk(ir.root()) {
        if let Some(source) = reversed(ir, op) {
            match mirrors.get(&source) {
                Some(&mirror) => ir.replace_uses(ir.result(op), mirror),
                None => _ = mirrors.insert(ir.result(op), source),
            }
        } else if !mirrors.is_empty() && has_mirror(ir, op, &mirrors) {
            let mut operands = ValueMap::default();
            for &operand in ir.operands(op) {
                operands.insert(operand, mirrors.get(&operand).copied().unwrap_or(operand));
            }
            let copy = ir.after(op).clone_op(op, &mut operands);
            mirrors.insert(ir.result(op), ir.result(copy));
        }
    }
    if !mirrors.is_empty() {
        erase_dead(ir, ir.root());
    }
}

/// The vector whose lanes `op` puts in the opposite order.
fn reversed(ir: &Ir, op: Op) -> Option<Value> {
    let shuffle = ir.cast::<Shuffle>(op)?;
    let &[lanes] = ir.ty(shuffle.v1(ir)).shape() else { return None };
    let is_reversed = |&(source, start): &(Value, i64)| {
        let picks = (start..start + ir.ty(source).shape()[0]).rev();
        shuffle.mask(ir).iter().copied().eq(picks)
    };
    [(shuffle.v1(ir), 0), (shuffle.v2(ir), lanes)].into_iter().find(is_reversed).map(|it| it.0)
}

/// Whether `op` works lane by lane on vectors with mirrors. Both orders may be needed, so it
/// must be about one instruction.
fn has_mirror(ir: &Ir, op: Op, mirrors: &FxHashMap<Value, Value>) -> bool {
    let is_uniform = |&value: &Value| {
        let source = ir.defined_by::<Broadcast>(value).map_or(value, |it| it.source(ir));
        !ir.ty(source).is_vector() || ir.constant(value).and_then(|it| it.splat_bits()).is_some()
    };
    let operands = ir.operands(op);
    ir.has(op, Traits::ELEMENTWISE)
        && arith::OPS.contains(&ir.def(op))
        && effects::is_speculatable(ir, op)
        && *ir.def(op) != arith::REMF
        && ir.results(op).len() == 1
        && operands.iter().any(|it| mirrors.contains_key(it))
        && operands.iter().all(|it| mirrors.contains_key(it) || is_uniform(it))
}
