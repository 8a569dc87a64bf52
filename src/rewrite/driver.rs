//! Applies rewrites, folds and dead-code removal until nothing changes.
//!
//! A greedy worklist algorithm. Each op is erased if dead, else folded, else given to the first
//! pattern that matches. A pattern runs in a transaction, so one that gives up leaves nothing
//! behind, and the edit log of one that fires says which ops to visit again.
//!
//! The result is a fixed point: it ends only after a sweep over all ops in which nothing fired. A
//! budget in proportion to the number of ops turns a set that loops into an error.

use std::collections::BTreeMap;

use super::constants::ConstantPool;
use super::{PatternSet, Rewrite};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::dialects::{arith, vector};
use crate::ir::{Attr, Builder, Edit, Folded, Ir, Mark, Op, Traits, Value};

/// A set that fires more often than this, for the ops that it started with, does not converge.
const REWRITES_PER_OP: usize = 64;
const REWRITES_AT_LEAST: usize = 20_000;
/// How many of the last rewrites are tallied for the message.
const TALLIED: usize = 200;

/// Rewrites `root` and all in it to a fixed point. Says whether anything changed.
pub fn apply<R: Rewrite + ?Sized>(ir: &mut Ir, root: Op, set: &PatternSet<R>) -> Result<bool> {
    let mut driver = Driver {
        set,
        scope: Scope::new(ir, root),
        worklist: vec![],
        queued: Default::default(),
        found: vec![],
        constants: ConstantPool::default(),
        fired: 0,
        limit: 0,
        tally: BTreeMap::new(),
    };
    let (inputs, mut changed) = (read_only_inputs(ir, root), false);
    // The worklist follows direct neighbours only, but analyses see further: so sweep again.
    loop {
        let fired = driver.fired;
        changed |= driver.sweep(ir)?;
        if driver.fired == fired {
            break;
        }
    }
    // A copy of an argument may have folded to the argument itself, which is the caller's.
    for (position, input) in inputs.into_iter().filter(|_| changed) {
        if effects::is_updated(ir, input) {
            Func(root).set_argument_attr(ir, position, "bufferization.writable", Attr::bool(false));
        }
    }
    Ok(changed)
}

/// The tensor arguments that `root` does not update, with their positions, if it is a function.
fn read_only_inputs(ir: &Ir, root: Op) -> Vec<(usize, Value)> {
    let entry = ir.cast::<Func>(root).and_then(|function| ir.entry(function.body(ir)));
    let arguments = entry.iter().flat_map(|&entry| ir.arguments(entry)).copied().enumerate();
    arguments.filter(|&(_, it)| ir.ty(it).is_tensor() && !effects::is_updated(ir, it)).collect()
}

/// Replaces `op` by what its descriptor folds it to, and gives that value.
pub fn fold(b: &mut Builder, op: Op) -> Option<Value> {
    let folder = b.def(op).fold.filter(|_| !b.has(op, Traits::CONSTANT))?;
    let &[result] = b.results(op) else { return None };
    let value = match folder(b, op)? {
        Folded::Value(value) if value == result || b.ty(value) != b.ty(result) => return None,
        Folded::Value(value) => value,
        Folded::Constant(attr) if attr.ty() != Some(b.ty(result)) => return None,
        Folded::Constant(_) if !arith::can_fold_to(b.ty(result)) => return None,
        Folded::Constant(attr) => arith::constant(b, attr),
    };
    b.replace(op, &[value]);
    Some(value)
}

/// The ops that the driver may rewrite: the root, whatever replaces it, and all in those.
struct Scope {
    root: Op,
    /// Ops from this index on are the driver's own work.
    first_new: usize,
    /// The new ops that stand outside the root.
    beside: Vec<Op>,
}

impl Scope {
    fn new(ir: &Ir, root: Op) -> Self {
        Self { root, first_new: ir.op_count(), beside: vec![] }
    }

    fn holds(&self, ir: &Ir, op: Op) -> bool {
        self.root == ir.root()
            || ir.ancestry(op).any(|op| op == self.root || op.index() >= self.first_new)
    }

    fn ops(&self, ir: &Ir) -> Vec<Op> {
        if self.root == ir.root() {
            return ir.walk(self.root);
        }
        let tops = self.beside.iter().copied().chain([self.root]).filter(|&op| !ir.is_erased(op));
        tops.flat_map(|top| ir.descendants(top)).collect()
    }
}

/// One bit for each op. On a large function, a hash set would miss the cache on each visit.
#[derive(Default)]
struct OpSet(Vec<u64>);

impl OpSet {
    /// Says whether `op` was in the set before.
    fn set(&mut self, op: Op, is_in: bool) -> bool {
        let (word, bit) = (op.index() / 64, 1u64 << (op.index() % 64));
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        let old = self.0[word];
        self.0[word] = if is_in { old | bit } else { old & !bit };
        old & bit != 0
    }
}

struct Driver<'a, R: ?Sized> {
    set: &'a PatternSet<'a, R>,
    scope: Scope,
    worklist: Vec<Op>,
    queued: OpSet,
    /// Only for its memory.
    found: Vec<Op>,
    constants: ConstantPool,
    fired: usize,
    limit: usize,
    tally: BTreeMap<&'a str, usize>,
}

impl<'a, R: Rewrite + ?Sized> Driver<'a, R> {
    fn sweep(&mut self, ir: &mut Ir) -> Result<bool> {
        let ops = self.scope.ops(ir);
        if self.limit == 0 {
            self.limit = REWRITES_AT_LEAST + REWRITES_PER_OP * ops.len();
        }
        self.worklist.reserve(ops.len());
        ops.into_iter().rev().for_each(|op| self.push(op));
        let mut changed = false;
        while let Some(op) = self.worklist.pop() {
            self.queued.set(op, false);
            if ir.is_erased(op) || ir.block_of(op).is_none() {
                continue;
            }
            let mark = ir.begin();
            let outcome = self.visit(ir, op);
            if !ir.edits_since(mark).is_empty() {
                changed = true;
                self.requeue(ir, mark);
            }
            ir.commit(mark);
            if let Some(name) = outcome? {
                self.count(ir, op, name)?;
            }
        }
        Ok(changed)
    }

    /// Simplifies `op` one step, and names the rewrite that did it.
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Result<Option<&'a str>> {
        if ir.is_unused(op) && effects::is_removable(ir, op) {
            ir.erase(op);
            return Ok(None);
        }
        let masked = vector::masking(ir, op).is_some();
        if ir.has(op, Traits::CONSTANT) {
            self.constants.adopt(ir, op);
            if ir.is_erased(op) {
                return Ok(None);
            }
        } else if masked {
            // A mask changes what the ops in it mean, so they are rewritten only through it.
            return Ok(None);
        } else if fold(&mut ir.before(op), op).is_some() {
            return Ok(Some("fold"));
        }
        for rewrite in self.set.for_op(ir.def(op)) {
            let mark = ir.begin();
            let outcome = rewrite.apply(&mut ir.before(op), op);
            if let Ok(true) = outcome {
                ir.commit(mark);
                tracing::debug!(pattern = rewrite.name(), op = ir.name(op), "fired");
                return Ok(Some(rewrite.name()));
            }
            ir.rollback(mark);
            outcome?;
        }
        Ok(None)
    }

    fn count(&mut self, ir: &Ir, op: Op, name: &'a str) -> Result<()> {
        self.fired += 1;
        if self.fired + TALLIED > self.limit {
            *self.tally.entry(name).or_default() += 1;
        }
        if self.fired < self.limit {
            return Ok(());
        }
        let names: Vec<String> = self.tally.keys().map(|name| format!("`{name}`")).collect();
        let message = format!("the rewrites do not converge: {} kept firing", names.join(", "));
        Err(ir.error(op, message).help("a pattern must not match what it or another one builds"))
    }

    fn push(&mut self, op: Op) {
        if !self.queued.set(op, true) {
            self.worklist.push(op);
        }
    }

    /// Queues the ops for which the edits since `mark` may have opened a rewrite.
    fn requeue(&mut self, ir: &Ir, mark: Mark) {
        let mut found = std::mem::take(&mut self.found);
        let mut lost_use = |value: Value| {
            // Patterns ask whether a value has no use or one; more than that changes nothing.
            if ir.uses(value).len() <= 1 {
                found.extend(ir.users(value).chain(ir.owner(value)));
            }
        };
        for edit in ir.edits_since(mark) {
            match edit {
                Edit::Operand(_, old) => lost_use(*old),
                Edit::Operands(_, old) => old.0.iter().copied().for_each(&mut lost_use),
                Edit::Erased(op) => ir.operands(*op).iter().copied().for_each(&mut lost_use),
                Edit::Created(op) if self.scope.root != ir.root() && !ir.is_erased(*op) => {
                    let outside = ir.parent(*op).is_some_and(|outer| !self.scope.holds(ir, outer));
                    self.scope.beside.extend(outside.then_some(*op));
                }
                _ => {}
            }
        }
        // Pushed last, the newest ops' operands are simplified before the ops that use them.
        for op in ir.touched_since(mark).into_iter().rev() {
            if ir.has(op, Traits::TERMINATOR) {
                found.extend(ir.parent(op));
            }
            if !ir.has(op, Traits::CONSTANT) {
                found.extend(ir.results(op).iter().flat_map(|&result| ir.users(result)));
            }
            found.push(op);
        }
        for op in found.drain(..) {
            if !ir.is_erased(op) && self.scope.holds(ir, op) {
                self.push(op);
            }
        }
        self.found = found;
    }
}
