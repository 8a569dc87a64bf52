//! A scalar sum that keeps its order waits for each of its additions. A fused multiply-add takes up
//! to twice as long as one of those, while a product of its own is computed ahead.

use crate::dialects::arith::{self, FastMath};
use crate::dialects::scf;
use crate::ir::{Ir, Op};

/// Takes `contract` from the additions through which a loop carries such a sum.
pub fn keep_products_apart(ir: &mut Ir) {
    for at in ir.find::<scf::For>(ir.root()) {
        let steps: Vec<Op> =
            at.iter_args(ir).iter().filter_map(|&sum| ir.single_user(sum)).collect();
        for first in steps {
            let mut step = Some(first);
            while let Some(op) = step.filter(|&op| is_ordered_addition(ir, op)) {
                arith::set_fastmath(ir, op, arith::fastmath(ir, op) - FastMath::CONTRACT);
                step = ir.single_user(ir.result(op));
            }
        }
    }
}

fn is_ordered_addition(ir: &Ir, op: Op) -> bool {
    [&arith::ADDF, &arith::SUBF].contains(&ir.def(op))
        && ir.ty(ir.result(op)).is_float()
        && !arith::fastmath(ir, op).contains(FastMath::REASSOC)
}
