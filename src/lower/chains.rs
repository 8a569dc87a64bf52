//! A scalar sum that keeps its order waits for each of its additions. A fused multiply-add takes up
//! to twice as long as one of those, while a product of its own is computed ahead.

use std::iter::successors;

use crate::dialects::arith::{self, FastMath};
use crate::dialects::scf;
use crate::ir::{Ir, Op, Values};

/// Takes `contract` from the additions through which a loop carries such a sum.
pub fn keep_products_apart(ir: &mut Ir) {
    for at in ir.find::<scf::For>(ir.root()) {
        let end = ir.terminator(at.body(ir));
        for (sum, next) in at.iter_args(ir).into_iter().zip(Values::from_slice(ir.operands(end))) {
            let step = |value| ir.single_user(value).filter(|&op| is_ordered_addition(ir, op));
            let mut chain: Vec<Op> = successors(step(sum), |&op| step(ir.result(op))).collect();
            chain.truncate(
                chain.iter().position(|&op| ir.result(op) == next).map_or(0, |at| at + 1),
            );
            for op in chain {
                arith::set_fastmath(ir, op, arith::fastmath(ir, op) - FastMath::CONTRACT);
            }
        }
    }
}

fn is_ordered_addition(ir: &Ir, op: Op) -> bool {
    [&arith::ADDF, &arith::SUBF].contains(&ir.def(op))
        && ir.ty(ir.result(op)).is_float()
        && !arith::fastmath(ir, op).contains(FastMath::REASSOC)
}
