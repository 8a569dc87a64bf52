//! Tensors that a loop updates in place, whose accesses are compared like those to a memref.
//!
//! That is exact if the tensor is *threaded*: each version is used only until the next one is made.

use super::Access;
use crate::dialects::scf::Loop;
use crate::dialects::{shaped, tensor, vector};
use crate::ir::{Ir, Op, Value};

/// The life of one carried tensor in a trip.
#[derive(Default)]
pub struct Threaded {
    /// In source order.
    pub(super) accesses: Vec<Access>,
    /// The results of the writes.
    pub versions: Vec<Value>,
    /// The loops that carry it, with its position, inner ones first.
    pub carriers: Vec<(Loop, usize)>,
}

/// The operand that `op` gives a new version of.
pub fn updated_tensor(ir: &Ir, op: Op) -> Option<Value> {
    let writes = ir.is::<tensor::InsertSlice>(op)
        || ir.is::<tensor::Insert>(op)
        || ir.cast::<vector::Transfer>(op).is_some_and(|it| !it.is_read(ir));
    (writes && !ir.results(op).is_empty()).then(|| ir.operands(op)[1])
}

impl Threaded {
    /// The value that a sequential loop carries at `position`, if it is such a tensor.
    pub fn of(ir: &Ir, target: Loop, position: usize) -> Option<Self> {
        let (root, mut threaded) = (target.iter_args(ir)[position], Self::default());
        (ir.ty(root).is_tensor() && ir.ty(root).is_ranked()).then_some(())?;
        threaded.follow(ir, target, position, root)?;
        Some(threaded)
    }

    fn follow(&mut self, ir: &Ir, carrier: Loop, position: usize, root: Value) -> Option<()> {
        let (body, mut current) = (carrier.body(ir), carrier.iter_args(ir)[position]);
        let mut unseen = ir.uses(current).len();
        for op in ir.body_ops(body) {
            let count = |op| ir.operands(op).iter().filter(|&&used| used == current).count();
            let inner = ir.cast::<Loop>(op).filter(|it| it.is_sequential(ir) && count(op) == 1);
            let is_write = updated_tensor(ir, op) == Some(current);
            if !is_write && inner.is_none() {
                for user in ir.descendants(op).filter(|&user| count(user) > 0) {
                    unseen -= count(user);
                    if !ir.is::<shaped::Dim>(user) {
                        self.accesses.push(Access::of_tensor(ir, user, root, false)?);
                    }
                }
                continue;
            }
            (unseen == 1).then_some(())?;
            if let Some(inner) = inner {
                let at = inner.inits(ir).iter().position(|&init| init == current)?;
                self.follow(ir, inner, at, root)?;
                current = ir.results(inner)[at];
            } else {
                self.accesses.push(Access::of_tensor(ir, op, root, true)?);
                current = ir.result(op);
                self.versions.push(current);
            }
            unseen = ir.uses(current).len();
        }
        self.carriers.push((carrier, position));
        (unseen == 1 && carrier.yielded(ir)[position] == current).then_some(())
    }
}
