//! The state of one function being emitted, and the walk over its blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::Loop;
use super::arena::Arena;
use super::llvm::{Function, Join, Label, Llvm, Ty, Val, Vals};
use super::memref::Memref;
use super::ops;
use super::part::Part;
use super::plan::Symbol;
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::dialects::memref::Alloca;
use crate::ir::{Block, Ir, Mixed, Op, Region, Traits, Type, Value};

/// LLVM's schedulers take quadratic time in the accesses between barriers, so a block that has more
/// ops than this gets some.
const LONG_BLOCK: usize = 1024;

pub struct Emitter<'a, 'l> {
    pub ll: &'l Llvm<'l>,
    pub ir: &'a Ir,
    pub part: &'a Part<'a, 'l>,
    pub symbol: &'a Symbol,
    /// The [parts](super::part::Mode::parts) of each value, and its [depth](Self::depth).
    values: FxHashMap<Value, (Vals<'l>, usize)>,
    /// The `scf.for`s around the current place, outermost first.
    pub loops: Vec<Loop<'l>>,
    /// The blocks that `cf` ops can jump to.
    pub targets: FxHashMap<Block, Join<'l>>,
    /// Under the JIT, the address of the host.
    pub host: Option<Val<'l>>,
    /// The block that returns after a failure, once one needs it.
    pub bail: Option<Label<'l>>,
    /// In a library, the block that fails with each message.
    pub failures: FxHashMap<Box<str>, Label<'l>>,
    pub results: Vec<Ty>,
    pub stack: Stack,
    pub arena: Option<Arena<'l>>,
    /// A slot whose address stands for the frame, once bounds checks need one.
    pub frame: Option<Val<'l>>,
    /// Whether a store has passed by the cache since the last fence.
    pub needs_fence: bool,
    /// Whether the function is one [scalar nest](super::scalar_nest).
    pub is_scalar_nest: bool,
}

/// What `memref.alloca` has done, and may do, at the current place.
#[derive(Clone, Copy, Default)]
pub struct Stack {
    /// Whether the function has any.
    pub is_used: bool,
    /// Whether the place can run again before its allocas are released.
    pub repeats: bool,
    /// Whether the stack has grown in the innermost scope.
    pub has_grown: bool,
    /// What the fixed frame holds so far.
    pub frame_bytes: i64,
}

impl<'a, 'l> Emitter<'a, 'l> {
    /// Starts the body of `function`, which stands for or serves `symbol`. Gives its parameters.
    pub fn begin(
        part: &'a Part<'a, 'l>,
        symbol: &'a Symbol,
        function: &Function<'l>,
    ) -> (Self, Vals<'l>) {
        let mut parameters = function.begin();
        let emitter = Self {
            ll: part.ll,
            ir: part.plan.module.unit(symbol.at.unit),
            part,
            symbol,
            values: FxHashMap::default(),
            loops: vec![],
            targets: FxHashMap::default(),
            host: part.mode.is_jit().then(|| parameters.remove(0)),
            bail: None,
            failures: FxHashMap::default(),
            results: function.signature.results.clone(),
            stack: Stack::default(),
            arena: None,
            frame: None,
            needs_fence: false,
            is_scalar_nest: false,
        };
        (emitter, parameters)
    }

    pub fn body(&mut self, func: Func, arguments: &[Val<'l>]) -> Result<()> {
        let (ir, mut supported) = (self.ir, FxHashSet::default());
        for op in ir.descendants(func) {
            ops::require_known(ir, op)?;
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            for &value in blocks.flat_map(|&block| ir.arguments(block)).chain(ir.results(op)) {
                if supported.insert(ir.ty(value)) {
                    self.part.require_supported(ir, op, ir.ty(value))?;
                }
            }
            self.stack.is_used |= ir.is::<Alloca>(op) || ops::may_outlast_its_trip(ir, op);
        }
        self.plan_arena(func.0, self.ll.index(0));
        self.region(func.body(ir), arguments, ops::calls::emit_return)
    }

    /// Emits `region` from the current block on. `leave` emits the terminators that leave it.
    pub fn region(
        &mut self,
        region: Region,
        arguments: &[Val<'l>],
        mut leave: impl FnMut(&mut Self, Op) -> Result<()>,
    ) -> Result<()> {
        let (ir, order) = (self.ir, dominance_order(self.ir, region));
        for &block in &order[1..] {
            self.targets.insert(block, self.join(ir.arguments(block)));
        }
        let repeated = self.stack.repeats;
        for (position, &block) in order.iter().enumerate() {
            self.stack.repeats = repeated || position > 0;
            let arguments =
                if position > 0 { self.targets[&block].enter() } else { arguments.into() };
            let terminator = self.block(block, &arguments)?;
            match ops::handler(ir, terminator) {
                Some(emit) => emit(self, terminator)?,
                None => leave(self, terminator)?,
            }
        }
        self.stack.repeats = repeated;
        Ok(())
    }

    /// Emits `block` in line, but for its terminator, which it returns.
    pub fn block(&mut self, block: Block, arguments: &[Val<'l>]) -> Result<Op> {
        let (ir, terminator) = (self.ir, self.ir.terminator(block));
        self.bind(ir.arguments(block), arguments);
        for (position, op) in ir.ops(block).take_while(|&op| op != terminator).enumerate() {
            if position >= LONG_BLOCK && position.is_multiple_of(LONG_BLOCK / 4) {
                self.ll.barrier();
            }
            if self.starts_scalar_nest(op) { self.call_scalar_nest(op)? } else { self.op(op)? }
        }
        Ok(terminator)
    }

    /// Emits `block` in line, and gives the parts of what it yields.
    pub fn yielded(&mut self, block: Block, arguments: &[Val<'l>]) -> Result<Vals<'l>> {
        let terminator = self.block(block, arguments)?;
        if ops::handler(self.ir, terminator).is_some() {
            return Err(ops::unknown(self.ir, terminator));
        }
        Ok(self.parts(self.ir.operands(terminator)))
    }

    pub fn op(&mut self, op: Op) -> Result<()> {
        let emit = ops::handler(self.ir, op).ok_or_else(|| ops::unknown(self.ir, op))?;
        let around = self.ll.set_line(|| line_of(self.ir, op));
        emit(self, op)?;
        self.ll.set_line(|| around);
        if self.part.mode.checks_bounds() {
            self.freeze_results(op);
        }
        Ok(())
    }

    /// A branch on poison, or a test of it, would let LLVM drop any check. Floats reach neither but
    /// through an integer, and freezing them would keep a multiply and an add from fusing.
    fn freeze_results(&mut self, op: Op) {
        let ir = self.ir;
        if ir.has(op, Traits::CONSTANT) || !ir.regions(op).is_empty() {
            return;
        }
        for result in ir.results(op) {
            let is_integer = !ir.ty(*result).is_memref() && !ir.ty(*result).element().is_float();
            if let Some((parts, _)) = self.values.get_mut(result).filter(|_| is_integer) {
                parts[0] = parts[0].frozen();
            }
        }
    }

    /// A block that takes the parts of `values`.
    pub fn join(&self, values: &[Value]) -> Join<'l> {
        self.ll.join(values.iter().flat_map(|&value| self.part.mode.parts(self.ir.ty(value))))
    }

    pub fn is_bound(&self, value: Value) -> bool {
        self.values.contains_key(&value)
    }

    /// How many of the [`loops`](Self::loops) lie around the definition of `value`.
    pub fn depth(&self, value: Value) -> usize {
        self.values[&value].1
    }

    /// A scalar, vector or function.
    pub fn get(&self, value: Value) -> Val<'l> {
        self.values[&value].0[0]
    }

    pub fn index(&self, index: Mixed) -> Val<'l> {
        match index {
            Mixed::Static(known) => self.ll.index(known),
            Mixed::Dynamic(value) => self.get(value),
        }
    }

    pub fn indices(&self, list: &[Mixed]) -> Vals<'l> {
        list.iter().map(|&index| self.index(index)).collect()
    }

    /// The parts of all `values`, one after another.
    pub fn parts(&self, values: &[Value]) -> Vals<'l> {
        values.iter().flat_map(|value| self.values[value].0.iter().copied()).collect()
    }

    /// A ranked memref.
    pub fn memref(&self, value: Value) -> Memref<'l> {
        Memref::from_parts(self.ir.ty(value), &self.values[&value].0)
    }

    /// Splits the parts of several values by their `types`.
    pub fn split<'p>(&self, types: &[Type], mut parts: &'p [Val<'l>]) -> Vec<&'p [Val<'l>]> {
        let take = |&ty: &Type| {
            let count = if ty.is_memref() { self.part.mode.parts(ty).len() } else { 1 };
            parts.split_off(..count).expect("each value has all its parts")
        };
        types.iter().map(take).collect()
    }

    /// Gives `values` their `parts`. What a memref's type says replaces what its parts say.
    pub fn bind(&mut self, values: &[Value], parts: &[Val<'l>]) {
        let types = self.ir.types(values);
        for ((&value, &ty), parts) in values.iter().zip(&types).zip(self.split(&types, parts)) {
            let is_ranked = ty.is_memref() && ty.is_ranked();
            let parts = if is_ranked {
                Memref::from_parts(ty, parts).folded().parts()
            } else {
                parts.into()
            };
            self.values.insert(value, (parts, self.loops.len()));
        }
    }

    pub fn unbind(&mut self, values: &[Value]) {
        values.iter().for_each(|value| _ = self.values.remove(value));
    }

    /// Gives the results of `op` their `parts`.
    pub fn finish(&mut self, op: impl Into<Op>, parts: &[Val<'l>]) -> Result<()> {
        self.bind(self.ir.results(op), parts);
        Ok(())
    }

    /// The type of `op`'s first result.
    pub fn result_type(&self, op: impl Into<Op>) -> Type {
        self.ir.ty(self.ir.result(op))
    }

    /// Runs `build` as a scope whose allocas end with it.
    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if !self.stack.is_used {
            return build(self);
        }
        let (outer, saved) = (self.stack, self.ll.save_stack());
        (self.stack.repeats, self.stack.has_grown) = (false, false);
        let outcome = build(self)?;
        if self.stack.has_grown {
            self.ll.restore_stack(saved);
        }
        self.stack = Stack { frame_bytes: self.stack.frame_bytes, ..outer };
        Ok(outcome)
    }

    /// Runs `build` for a loop that is no such scope.
    pub fn repeating<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let repeated = std::mem::replace(&mut self.stack.repeats, true);
        let outcome = build(self);
        self.stack.repeats = repeated;
        outcome
    }
}

pub fn line_of(ir: &Ir, op: Op) -> u32 {
    ir.source().line_at(ir.location(op) as usize) as u32
}

/// The reachable blocks of `region`, each after those that dominate it.
fn dominance_order(ir: &Ir, region: Region) -> Vec<Block> {
    let entry = ir.blocks(region)[0];
    let successors = |block| ir.successors(ir.terminator(block)).iter().rev();
    let (mut seen, mut finished) = (FxHashSet::from_iter([entry]), vec![]);
    let mut path = vec![(entry, successors(entry))];
    while let Some((block, pending)) = path.last_mut() {
        match pending.find(|&&next| seen.insert(next)) {
            Some(&next) => path.push((next, successors(next))),
            None => {
                finished.push(*block);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished
}
