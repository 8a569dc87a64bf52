//! Removes the `affine` dialect: first loops and accesses, and at the very end index arithmetic.

use crate::diagnostic::Result;
use crate::dialects::affine::{self, Apply, DelinearizeIndex, LinearizeIndex, Max, Min};
use crate::dialects::arith;
use crate::ir::{Ir, Op};
use crate::transforms::loops::to_scf;

/// Leaves only `affine.apply`, `affine.min` and `affine.max`, which the bounds analysis reads.
pub fn lower_loops(ir: &mut Ir, root: Op) -> Result<()> {
    for op in ir.walk(root) {
        let digits = ir.cast::<DelinearizeIndex>(op).map(|split| split.applied(ir));
        match digits.or_else(|| Some(ir.cast::<LinearizeIndex>(op)?.applied(ir))) {
            Some(applied) => {
                let values = applied.build_values(&mut ir.before(op));
                ir.replace(op, &values);
            }
            None => _ = to_scf(ir, op)?,
        }
    }
    Ok(())
}

/// Turns what [`lower_loops`] leaves into `arith` ops.
pub fn lower_indices(ir: &mut Ir, root: Op) {
    for op in ir.walk(root) {
        let (applied, extremum) = match () {
            _ if let Some(apply) = ir.cast::<Apply>(op) => (apply.applied(ir), &arith::MINSI),
            _ if let Some(min) = ir.cast::<Min>(op) => (min.applied(ir), &arith::MINSI),
            _ if let Some(max) = ir.cast::<Max>(op) => (max.applied(ir), &arith::MAXSI),
            _ => continue,
        };
        let b = &mut ir.before(op);
        let results = affine::expand(b, &applied).into_iter();
        let value = results.reduce(|left, right| b.value(extremum, &[left, right]));
        ir.replace(op, value.as_slice());
    }
}
