//! Which of the values that depend only on constants are stored.
//!
//! A value's *worth* is the bytes of stored constants that went into it, each counted once, and
//! never more than its own size. Padding adds to it. A value may be stored if it is not much larger
//! than its worth: a transposed weight is, while a dequantized or broadcast one is not.
//!
//! For each value that run-time code uses, the *cut* starts as that value. A member that may not be
//! stored gives way to what it is computed from. So does one that repeats data of another member,
//! as the two nibbles of a packed byte do, until the cut as a whole is no larger than its worth.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::constants::{byte_count, is_computable};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{Pack, Structured};
use crate::dialects::{tensor, vector};
use crate::ir::{Attr, Ir, Module, Op, Traits, Value};
use crate::transforms::excerpt::Excerpt;

/// Any constant may grow by this many bytes, and by a quarter.
const SLACK_BYTES: i64 = 4 << 10;
/// Padding may double a constant, or add this many bytes.
const PADDING_BYTES: i64 = 1 << 20;

/// Stored or padded constants, each with its worth.
type Sources = BTreeSet<(Value, i64)>;

struct Node {
    /// The position of its op in [`Graph::ops`].
    position: usize,
    bytes: i64,
    worth: i64,
    sources: Sources,
    /// Whether it only repeats elements, which its users do best themselves.
    is_repetition: bool,
}

/// The ops under one root that depend only on constants.
pub struct Graph<'i> {
    ir: &'i Ir,
    /// In source order.
    ops: Vec<Op>,
    nodes: FxHashMap<Value, Node>,
    /// `ops`, and those in them.
    covered: FxHashSet<Op>,
}

fn allowance(worth: i64) -> i64 {
    worth + worth / 4 + SLACK_BYTES
}

fn total(sources: &Sources) -> i64 {
    sources.iter().map(|(_, worth)| worth).sum()
}

impl<'i> Graph<'i> {
    pub fn new(module: &Module, ir: &'i Ir, root: Op) -> Self {
        let (ops, nodes, covered) = Default::default();
        let mut graph = Self { ir, ops, nodes, covered };
        // Constants are at the top of the function, wherever `root` is.
        let outside = ir.captures(root).into_iter().filter_map(|value| ir.defining_op(value));
        let outside = outside.filter(|&op| ir.has(op, Traits::CONSTANT));
        // Ops under a mask mean something else than outside it, and those in a foreign op may too.
        let is_sealed = |op| ir.has(op, Traits::FOREIGN) || ir.is::<vector::Mask>(op);
        let is_missing = |op| matches!(ir.attr(op, "value"), Some(it @ Attr::Resource(..)) if module.elements(it).is_none());
        for op in outside.chain(ir.descendants(root).skip(1)) {
            let are_known = |values: &[Value]| values.iter().all(|it| graph.nodes.contains_key(it));
            if are_known(ir.operands(op))
                && !graph.covered.contains(&op)
                && is_computable(ir, op)
                && are_known(&ir.captures(op))
                && !is_missing(op)
                && !ir.ancestry(op).any(is_sealed)
            {
                graph.add(op);
            }
        }
        graph
    }

    pub fn into_ops(self) -> Vec<Op> {
        self.ops
    }

    fn add(&mut self, op: Op) {
        let ir = self.ir;
        let needs: Vec<&Node> = ir.needs(op).iter().map(|value| &self.nodes[value]).collect();
        let sources: Sources = needs.iter().flat_map(|node| &node.sources).copied().collect();
        let inherited = total(&sources).min(needs.iter().map(|node| node.worth).sum());
        let is_repetition = self.is_repetition(op);
        for &value in ir.results(op) {
            let bytes = byte_count(ir.ty(value)).unwrap_or_default();
            let (worth, sources) = match self.own_worth(op, bytes) {
                Some(worth) => (worth, Sources::from_iter((worth > 0).then_some((value, worth)))),
                None => (inherited.min(bytes), sources.clone()),
            };
            let position = self.ops.len();
            self.nodes.insert(value, Node { position, bytes, worth, sources, is_repetition });
        }
        self.ops.push(op);
        self.covered.extend(ir.descendants(op));
    }

    /// The worth of a result of `op` that has `bytes`, unless it is that of what `op` needs.
    fn own_worth(&self, op: Op, bytes: i64) -> Option<i64> {
        let ir = self.ir;
        if ir.has(op, Traits::CONSTANT) {
            return Some(if self.is_splat(ir.result(op)) { 0 } else { bytes });
        }
        let &[source] = &self.tensor_inputs(op)[..] else { return None };
        let (node, is_splat) = (&self.nodes[&source], self.is_splat(source));
        // Weights that happen to be all equal are still weights.
        let worth = if is_splat { node.bytes } else { node.worth };
        let padding = bytes - node.bytes;
        let pads = ir.is::<Pack>(op) || ir.is::<tensor::Pad>(op);
        if pads && (1..=node.bytes.max(PADDING_BYTES)).contains(&padding) {
            return Some(worth * bytes / node.bytes.max(1));
        }
        is_splat.then_some(worth.min(bytes))
    }

    fn is_splat(&self, value: Value) -> bool {
        self.ir.constant(value).is_some_and(|constant| constant.splat_bits().is_some())
    }

    fn tensor_inputs(&self, op: Op) -> Vec<Value> {
        let (ir, written) = (self.ir, Destination::operands(self.ir, op));
        let inputs = ir.operands(op).iter().enumerate().filter(|(at, _)| !written.contains(at));
        inputs.map(|(_, &value)| value).filter(|&value| ir.ty(value).is_tensor()).collect()
    }

    /// Whether `op` is a fill, a broadcast or an empty tensor, or a view of one.
    fn is_repetition(&self, op: Op) -> bool {
        let ir = self.ir;
        if let Some(structured) = ir.cast::<Structured>(op) {
            let count = |value| ir.ty(value).element_count();
            let is_smaller = |&input: &Value| count(input) < count(ir.result(op));
            let computes =
                |inner| !ir.has(inner, Traits::TERMINATOR) && !ir.has(inner, Traits::CONSTANT);
            return self.tensor_inputs(op).iter().all(is_smaller)
                && !ir.ops(structured.body(ir)).any(computes);
        }
        ir.is::<tensor::Empty>(op)
            || ir.is::<tensor::Splat>(op)
            || ir.has(op, Traits::VIEW) && self.nodes[&ir.operands(op)[0]].is_repetition
    }

    fn op_of(&self, value: Value) -> Op {
        self.ops[self.nodes[&value].position]
    }

    fn is_stored(&self, value: Value) -> bool {
        self.ir.has(self.op_of(value), Traits::CONSTANT)
    }

    fn may_store(&self, value: Value) -> bool {
        let (node, ty) = (&self.nodes[&value], self.ir.ty(value));
        let has_constants = !ty.is_integer() || ty.is_signless();
        has_constants && !node.is_repetition && (1..=allowance(node.worth)).contains(&node.bytes)
    }

    /// The values to store so that run-time code can have `used`.
    fn cut(&self, used: Value) -> Vec<Value> {
        let (mut pending, mut seen, mut cut) = (vec![used], FxHashSet::default(), vec![]);
        loop {
            while let Some(value) = pending.pop() {
                match () {
                    () if !seen.insert(value) => {}
                    () if self.is_stored(value) || self.may_store(value) => cut.push(value),
                    () => pending.extend(self.ir.needs(self.op_of(value))),
                }
            }
            let Some(at) = self.redundant(&cut) else { break };
            pending = self.ir.needs(self.op_of(cut.swap_remove(at)));
        }
        cut.retain(|&value| !self.is_stored(value));
        cut
    }

    /// If `cut` is too large as a whole, the position of its latest member that shares a source.
    fn redundant(&self, cut: &[Value]) -> Option<usize> {
        let nodes = || cut.iter().map(|value| &self.nodes[value]);
        let (mut all, mut shared) = (Sources::new(), Sources::new());
        shared
            .extend(nodes().flat_map(|node| &node.sources).filter(|&&source| !all.insert(source)));
        let bytes: i64 = nodes().filter(|node| node.worth > 0).map(|node| node.bytes).sum();
        let overlapping = nodes().enumerate().filter(|&(at, node)| {
            bytes > allowance(total(&all))
                && !self.is_stored(cut[at])
                && !node.sources.is_disjoint(&shared)
        });
        overlapping.min_by_key(|(_, node)| Reverse(node.position)).map(|(at, _)| at)
    }

    /// For each value to store, in source order, the ops that give it from those stored before.
    pub fn excerpts(&self) -> Vec<Excerpt> {
        let ir = self.ir;
        let values = || self.ops.iter().flat_map(|&op| ir.results(op)).copied();
        let used =
            values().filter(|&value| ir.users(value).any(|user| !self.covered.contains(&user)));
        let chosen: FxHashSet<Value> = used.flat_map(|value| self.cut(value)).collect();
        values()
            .filter(|value| chosen.contains(value))
            .map(|value| self.excerpt(value, &chosen))
            .collect()
    }

    /// Numbers and splats stay in the code, as they would in the program's own.
    fn excerpt(&self, output: Value, chosen: &FxHashSet<Value>) -> Excerpt {
        let is_computed = |value| match self.is_stored(value) {
            true => self.is_splat(value),
            false => !chosen.contains(&value),
        };
        Excerpt::of(self.ir, &[output], self.op_of(output), is_computed)
    }
}
