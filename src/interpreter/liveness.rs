//! Where each tensor is used for the last time. From there on it can be updated in place, which
//! keeps a tiled loop from copying its whole result for each tile.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::{affine, memref, scf, vector};
use crate::ir::{Block, Ir, Op, Value};

#[derive(Default)]
pub struct Liveness {
    /// The ops that may move an operand out of its slot.
    pub last_uses: FxHashSet<(Op, Value)>,
    /// The values that are dead once an op has run.
    pub released: FxHashMap<Op, Vec<Value>>,
}

impl Liveness {
    pub fn new(ir: &Ir, function: Op) -> Self {
        let mut liveness = Self::default();
        for op in ir.descendants(function) {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            let values = blocks.flat_map(|&block| ir.arguments(block)).chain(ir.results(op));
            for &value in values.filter(|&&value| ir.ty(value).is_tensor()) {
                if let Some(home) = ir.home(value) {
                    liveness.mark(ir, value, home, &ir.users(value).collect::<Vec<_>>());
                }
            }
        }
        liveness
    }

    /// `block` runs at most once for each value that `value` takes, and nothing after it uses that.
    fn mark(&mut self, ir: &Ir, value: Value, block: Block, users: &[Op]) -> Option<()> {
        let outer: Vec<Op> =
            users.iter().map(|&user| ir.ancestor_in(block, user)).collect::<Option<_>>()?;
        let last = outer.iter().copied().reduce(|a, b| if ir.is_before(a, b) { b } else { a })?;
        self.released.entry(last).or_default().push(value);
        let within = users.iter().zip(&outer).filter(|(_, outer)| **outer == last);
        let within: Vec<Op> = within.map(|(&user, _)| user).collect();
        if within == [last] {
            self.last_uses.insert((last, value));
        } else if runs_one_region_once(ir, last) && !within.contains(&last) {
            for &region in ir.regions(last) {
                let [inner] = *ir.blocks(region) else { continue };
                let is_inside = |user: &Op| ir.ancestor_in(inner, *user).is_some();
                self.mark(
                    ir,
                    value,
                    inner,
                    &within.iter().copied().filter(is_inside).collect::<Vec<_>>(),
                );
            }
        }
        Some(())
    }
}

fn runs_one_region_once(ir: &Ir, op: Op) -> bool {
    ir.is::<scf::If>(op)
        || ir.is::<scf::IndexSwitch>(op)
        || ir.is::<scf::ExecuteRegion>(op)
        || ir.is::<affine::If>(op)
        || ir.is::<memref::AllocaScope>(op)
        || ir.is::<vector::Mask>(op)
}
