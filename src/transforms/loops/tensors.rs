//! Lets a transform for memrefs work on a loop that carries a [`Threaded`] tensor.
//!
//! Meanwhile all accesses name one placeholder, and only their order says which version they mean.

use super::Counted;
use crate::analysis::dependence::{Threaded, updated_tensor};
use crate::dialects::scf::Loop;
use crate::dialects::tensor::Cast;
use crate::ir::{Builder, Ir, Op, Use, Value, Values};

/// Two casts that change nothing: before the loop, and after it.
pub struct Detached([Op; 2]);

/// Takes the tensor at `position` out of the loops that carry it, if it is threaded.
pub fn detach(ir: &mut Ir, target: Counted, position: usize) -> Option<(Counted, Detached)> {
    let Threaded { versions, carriers, .. } = Threaded::of(ir, target.0, position)?;
    let (init, result) = (target.inits(ir)[position], ir.results(target)[position]);
    let cast = |b: &mut Builder, source| b.value_as(Cast::DEF, &[source], b.ty(init));
    let placeholder = cast(&mut ir.before(target), init);
    let last = cast(&mut ir.after(target), placeholder);
    ir.replace_uses(result, last);
    versions.into_iter().for_each(|version| ir.replace_uses(version, placeholder));
    let mut outermost = target;
    for (carrier, at) in carriers {
        ir.replace_uses(carrier.iter_args(ir)[at], placeholder);
        ir.replace_uses(ir.results(carrier)[at], placeholder);
        let keep: Vec<bool> = (0..ir.results(carrier).len()).map(|other| other != at).collect();
        outermost = Counted(carrier.retain_iter_args(ir, &keep));
    }
    Some((outermost, Detached([ir.defining_op(placeholder)?, ir.defining_op(last)?])))
}

impl Detached {
    /// Threads the tensor through what now stands between the casts.
    pub fn attach(self, ir: &mut Ir) {
        let [first, last] = self.0;
        let between = std::iter::successors(ir.next(first), |&op| ir.next(op));
        let ops: Vec<Op> = between.take_while(|&op| op != last).collect();
        let (placeholder, init) = (ir.result(first), ir.operands(first)[0]);
        let result = thread(ir, &ops, placeholder, init);
        ir.replace(last, &[result]);
        ir.erase(first);
    }
}

fn thread(ir: &mut Ir, ops: &[Op], placeholder: Value, mut current: Value) -> Value {
    for &op in ops {
        let writes = ir.descendants(op).any(|op| updated_tensor(ir, op) == Some(placeholder));
        if let Some(inner) = ir.cast::<Loop>(op).filter(|_| writes) {
            let body = ir.body_ops(inner.body(ir));
            let carrying = inner.with_more_iter_args(ir, &[current], |b, held| {
                Values::from_slice(&[thread(b, &body, placeholder, held[0])])
            });
            current = ir.results(carrying)[ir.results(carrying).len() - 1];
            continue;
        }
        ir.replace_uses_if(placeholder, current, |ir, used: Use| ir.contains(op, used.op));
        if writes {
            current = ir.result(op);
        }
    }
    current
}
