//! Common subexpressions and dead code.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::analysis::effects;
use crate::dialects::vector;
use crate::ir::{Access, Block, Ir, Op, Traits, ValueMap};

/// Erases the ops in `root` whose results are unused and which have no effect.
pub fn erase_dead(ir: &mut Ir, root: Op) -> bool {
    let mut changed = false;
    for op in ir.walk(root).into_iter().skip(1).rev() {
        if ir.is_unused(op) && effects::is_removable(ir, op) {
            ir.erase(op);
            changed = true;
        }
    }
    changed
}

/// Replaces each op in `root` by an equal one that has already run, then erases dead ops.
pub fn cse(ir: &mut Ir, root: Op) -> bool {
    let mut merger = Merger::default();
    merger.regions(ir, root);
    erase_dead(ir, root) | merger.changed
}

/// An op's hash and, if it reads memory, its stretch.
type Key = (u64, Option<u64>);

#[derive(Default)]
struct Merger {
    /// The ops that dominate the current one, by hash.
    seen: FxHashMap<Key, SmallVec<[Op; 1]>>,
    /// The hashes in `seen`, in the order that they went in.
    trail: Vec<Key>,
    /// Counts the stretches of code in which no memory changes. Loads merge only within one.
    stretch: u64,
    changed: bool,
}

impl Merger {
    fn regions(&mut self, ir: &mut Ir, op: Op) {
        // Ops under a mask mean something else than outside it, and those in a foreign op may too.
        let sealed = ir.has(op, Traits::ISOLATED)
            || ir.has(op, Traits::FOREIGN)
            || ir.is::<vector::Mask>(op);
        let outer = sealed.then(|| std::mem::take(&mut self.seen));
        for region in ir.regions(op).to_vec() {
            let start = self.trail.len();
            // The entry block dominates the others, which are not compared among themselves.
            for (index, block) in ir.blocks(region).to_vec().into_iter().enumerate() {
                let after_entry = self.trail.len();
                self.block(ir, block);
                if index > 0 {
                    self.forget(after_entry);
                }
            }
            self.forget(start);
        }
        if let Some(outer) = outer {
            self.seen = outer;
        }
    }

    fn forget(&mut self, keep: usize) {
        for hash in self.trail.drain(keep..).rev() {
            self.seen.get_mut(&hash).map(SmallVec::pop);
        }
    }

    fn block(&mut self, ir: &mut Ir, block: Block) {
        self.stretch += 1;
        for op in ir.ops(block).collect::<Vec<_>>() {
            let has_regions = !ir.regions(op).is_empty();
            if has_regions {
                self.regions(ir, op);
                self.stretch += 1;
                if ir.results(op).is_empty() {
                    continue;
                }
            }
            let access = effects::summary(ir, op);
            if access.intersects(Access::WRITE | Access::FREE) {
                self.stretch += 1;
                continue;
            }
            if ir.results(op).is_empty()
                || ir.descendants(op).any(|inner| effects::gives_new_buffer(ir, inner))
            {
                continue;
            }
            let mut hasher = FxHasher::default();
            (ir.def(op), ir.operands(op), ir.attrs(op), ir.ty(ir.result(op))).hash(&mut hasher);
            if has_regions {
                ir.descendants(op).for_each(|inner| ir.def(inner).hash(&mut hasher));
                ir.captures(op).hash(&mut hasher);
            }
            let hash = (hasher.finish(), (!access.is_empty()).then_some(self.stretch));
            let same_hash = self.seen.entry(hash).or_default();
            let equal = same_hash
                .iter()
                .find(|&&earlier| equivalent(ir, earlier, op, &mut ValueMap::default()));
            if let Some(&earlier) = equal {
                ir.replace_with(op, earlier);
                self.changed = true;
            } else {
                same_hash.push(op);
                self.trail.push(hash);
            }
        }
    }
}

/// Whether `right` does what `left` does, with `map` pairing the values defined inside them.
fn equivalent(ir: &Ir, left: Op, right: Op, map: &mut ValueMap) -> bool {
    let alike = ir.def(left) == ir.def(right)
        && ir
            .operands(left)
            .iter()
            .map(|&value| map.get(value))
            .eq(ir.operands(right).iter().copied())
        && ir.segments(left) == ir.segments(right)
        && ir.attrs(left) == ir.attrs(right)
        && ir.types(ir.results(left)) == ir.types(ir.results(right))
        && ir.regions(left).len() == ir.regions(right).len();
    alike
        && ir.regions(left).iter().zip(ir.regions(right)).all(|(&left, &right)| {
            match (ir.blocks(left), ir.blocks(right)) {
                ([], []) => true,
                (&[left], &[right]) => equivalent_blocks(ir, left, right, map),
                _ => false,
            }
        })
}

fn equivalent_blocks(ir: &Ir, left: Block, right: Block, map: &mut ValueMap) -> bool {
    map.insert_all(ir.arguments(left), ir.arguments(right));
    ir.types(ir.arguments(left)) == ir.types(ir.arguments(right))
        && ir.ops(left).count() == ir.ops(right).count()
        && ir.ops(left).zip(ir.ops(right)).all(|(left, right)| {
            map.insert_all(ir.results(left), ir.results(right));
            equivalent(ir, left, right, map)
        })
}
