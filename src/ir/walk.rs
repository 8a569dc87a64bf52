//! Moving up and down the tree of ops.

use super::{Access, Block, Definition, Ir, Op, Value, View};

type Pending = smallvec::SmallVec<[Op; 8]>;

impl Ir {
    /// `root` and all ops in it, in source order, outer ops first. Lazy, and without recursion.
    pub fn descendants(&self, root: impl Into<Op>) -> impl Iterator<Item = Op> {
        let root = root.into();
        let (mut upcoming, mut pending) = (Some(root), Pending::new());
        std::iter::from_fn(move || {
            let op = upcoming?;
            upcoming = self.next(op).filter(|_| op != root);
            if !self.regions(op).is_empty() {
                upcoming = self.enter(op, upcoming, &mut pending);
            }
            upcoming = upcoming.or_else(|| pending.pop());
            Some(op)
        })
    }

    /// The first op in `op`, or else `next`. What is left for later goes on `pending`.
    #[inline(never)]
    fn enter(&self, op: Op, mut next: Option<Op>, pending: &mut Pending) -> Option<Op> {
        let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
        for first in blocks.rev().filter_map(|&block| self.first_op(block)) {
            next.replace(first).inspect(|&later| pending.push(later));
        }
        next
    }

    /// [`descendants`](Self::descendants) as a list that survives edits. Reversed, it has inner
    /// ops before outer ones and users before definitions.
    pub fn walk(&self, root: impl Into<Op>) -> Vec<Op> {
        let (root, mut ops) = (root.into(), vec![]);
        ops.reserve(if root == self.root() { self.op_count() } else { 0 });
        ops.extend(self.descendants(root));
        ops
    }

    /// The `V`s among `root` and the ops in it.
    pub fn find<V: View>(&self, root: impl Into<Op>) -> Vec<V> {
        self.descendants(root).filter_map(|op| self.cast(op)).collect()
    }

    /// `op`, then the ops around it, innermost first.
    pub fn ancestry(&self, op: impl Into<Op>) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(op.into()), |&op| self.parent(op))
    }

    /// The nearest `V` around `op`.
    pub fn enclosing<V: View>(&self, op: impl Into<Op>) -> Option<V> {
        self.ancestry(op).skip(1).find_map(|outer| self.cast(outer))
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn contains(&self, outer: impl Into<Op>, inner: impl Into<Op>) -> bool {
        let outer = outer.into();
        self.ancestry(inner).any(|op| op == outer)
    }

    /// The op of `block` that is or contains `op`.
    pub fn ancestor_in(&self, block: Block, op: impl Into<Op>) -> Option<Op> {
        self.ancestry(op).find(|&op| self.block_of(op) == Some(block))
    }

    /// The op in whose region `value` is defined.
    pub fn op_around(&self, value: Value) -> Option<Op> {
        self.block_owner(self.home(value)?)
    }

    /// The op that has `value` as a result, or as an argument of one of its blocks.
    pub fn owner(&self, value: Value) -> Option<Op> {
        self.defining_op(value).or_else(|| self.op_around(value))
    }

    /// Whether `value` is defined in a region of `op`.
    pub fn is_defined_in(&self, value: Value, op: impl Into<Op>) -> bool {
        let owner = self.op_around(value);
        owner.is_some_and(|owner| self.contains(op, owner))
    }

    /// Whether `op` may use `value`, judged by nesting and order alone: values from other blocks
    /// of a region count only if they come from its entry block.
    pub fn is_available(&self, value: Value, op: impl Into<Op>) -> bool {
        let op = op.into();
        let Some(home) = self.home(value) else { return false };
        let Some(user) = self.ancestor_in(home, op) else {
            let region = self.region_of(home).filter(|&region| self.entry(region) == Some(home));
            let mut blocks = self.ancestry(op).filter_map(|op| self.block_of(op));
            return region.is_some() && blocks.any(|block| self.region_of(block) == region);
        };
        match self.definition(value) {
            Definition::Result(definer, _) => self.is_before(definer, user),
            Definition::Argument(..) => true,
        }
    }

    /// The values that ops in `op`'s regions use from outside it, each once, in order of use.
    pub fn captures(&self, op: impl Into<Op>) -> Vec<Value> {
        let op = op.into();
        let mut seen = rustc_hash::FxHashSet::default();
        let used = self.descendants(op).skip(1).flat_map(|inner| self.operands(inner)).copied();
        used.filter(|&value| seen.insert(value) && !self.is_defined_in(value, op)).collect()
    }

    /// All that `op` needs: its operands, then its [`captures`](Self::captures).
    pub fn needs(&self, op: Op) -> Vec<Value> {
        [self.operands(op), &self.captures(op)].concat()
    }

    /// Each operand of `op` with what its descriptor says that the op does to its elements.
    pub fn accesses(&self, op: Op) -> impl Iterator<Item = (Value, Access)> {
        self.def(op).operands.iter().enumerate().flat_map(move |(index, group)| {
            self.operand_group(op, index).iter().map(|&value| (value, group.constraint.access))
        })
    }
}
