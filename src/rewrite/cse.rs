//! Common subexpressions and dead code.
//!
//! Value numbering over a scoped hash table, which holds just the ops that dominate the current
//! one. An op that reads memory is also keyed by its stretch, which ends at each write, block and
//! region. Ops that write or allocate are never merged.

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

/// A function starts with room for up to this many ops in the table.
const RESERVED: usize = 112;

/// An op's hash and, if it reads memory, its stretch.
type Key = (u64, Option<u64>);

struct Seen {
    op: Op,
    /// The hash of what is in its regions, once another op has had the same key.
    inside: Option<u64>,
}

#[derive(Default)]
struct Merger {
    /// The ops that dominate the current one, by hash.
    seen: FxHashMap<Key, SmallVec<[Seen; 1]>>,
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
        if op == ir.root() {
            self.seen.reserve(ir.op_count().min(RESERVED));
        }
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
        let mut upcoming = ir.first_op(block);
        while let Some(op) = upcoming {
            upcoming = ir.next(op);
            let access = if ir.regions(op).is_empty() {
                effects::summary(ir, op)
            } else {
                self.regions(ir, op);
                self.stretch += 1;
                // Whether it has effects is asked only if there is another like it.
                Access::empty()
            };
            if access.intersects(Access::WRITE | Access::FREE) {
                self.stretch += 1;
            } else if !ir.results(op).is_empty() && !effects::gives_new_buffer(ir, op) {
                self.merge(ir, op, (!access.is_empty()).then_some(self.stretch));
            }
        }
    }

    fn merge(&mut self, ir: &mut Ir, op: Op, stretch: Option<u64>) {
        let mut hasher = FxHasher::default();
        (ir.def(op), ir.operands(op), ir.attrs(op), ir.ty(ir.result(op))).hash(&mut hasher);
        let key = (hasher.finish(), stretch);
        let alike = self.seen.entry(key).or_default();
        let mut inside = None;
        if !alike.is_empty() && !ir.regions(op).is_empty() {
            let allocates = ir.descendants(op).any(|inner| effects::gives_new_buffer(ir, inner));
            if allocates || !effects::summary(ir, op).is_empty() {
                return;
            }
            alike[0].inside = alike[0].inside.or_else(|| Some(hash_inside(ir, alike[0].op)));
            inside = Some(hash_inside(ir, op));
        }
        let is_equal = |earlier: &&Seen| {
            earlier.inside == inside && equivalent(ir, earlier.op, op, &mut ValueMap::default())
        };
        if let Some(earlier) = alike.iter().find(is_equal) {
            ir.replace_with(op, earlier.op);
            self.changed = true;
        } else {
            alike.push(Seen { op, inside });
            self.trail.push(key);
        }
    }
}

fn hash_inside(ir: &Ir, op: Op) -> u64 {
    let mut hasher = FxHasher::default();
    ir.descendants(op).for_each(|inner| ir.def(inner).hash(&mut hasher));
    ir.captures(op).hash(&mut hasher);
    hasher.finish()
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
