//! Which symbols need code, and how they fall into parts that compile independently.
//!
//! A depth-first search from the exports finds the symbols. A union-find joins each with those that
//! it names, so that they can be inlined, but not with a kernel, which is called through a hidden
//! symbol. The groups then fill parts in source order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::part::Mode;
use super::weights::Weights;
use super::{arena, kernels, ops};
use crate::diagnostic::Result;
use crate::dialects::{func, memref, scf};
use crate::ir::{Module, Op, OpRef, Symbols, UnitId};

/// A part is closed once it has this many ops. The split depends on nothing but the module, so
/// the output is the same on any number of threads.
const OPS_PER_PART: usize = 2000;

/// A function or a global that is exported, or that an exported function needs.
pub struct Symbol {
    pub at: OpRef,
    pub is_exported: bool,
    /// Whether any code names it.
    pub is_used: bool,
    pub ops: usize,
    pub has_temporaries: bool,
    /// What its buffers may take of its frame.
    pub buffer_bytes: i64,
    /// Whether it is one of the [`kernels`], which other parts may call.
    pub is_kernel: bool,
    /// Every cycle of calls has a call to a symbol that did not finish before the caller.
    pub finished: usize,
    /// Another of the symbols that it must be compiled with, on the way to the first of them.
    group: usize,
}

pub struct Plan<'m> {
    pub module: &'m Module,
    names: Symbols,
    pub symbols: Vec<Symbol>,
    positions: FxHashMap<OpRef, usize>,
    /// The kernel that stands for each.
    kernels: FxHashMap<OpRef, OpRef>,
    has_temporaries: bool,
    /// Whether any loop runs on threads.
    pub has_threads: bool,
    /// The constants that are kept apart from the code.
    pub weights: Weights<'m>,
}

/// The public functions that have a body.
pub fn public_functions(module: &Module) -> Vec<OpRef> {
    let public = func::definitions(module).filter(|(unit, it)| it.is_public(module.unit(*unit)));
    public.map(|(unit, _)| module.root_of(unit)).collect()
}

impl<'m> Plan<'m> {
    /// Exports the public functions and globals, whose names must differ across nested modules.
    pub fn for_library(module: &'m Module) -> Result<Self> {
        let outer = module.outer();
        let globals = outer.find::<memref::Global>(outer.root()).into_iter().filter(|global| {
            let is_public = global.sym_visibility(outer).is_none_or(|it| it == "public");
            is_public && global.initial_value(outer).is_some()
        });
        let mut roots = public_functions(module);
        roots.extend(globals.map(|global| OpRef { unit: UnitId::OUTER, op: global.0 }));
        let mut seen = FxHashSet::default();
        for &root in &roots {
            let name = module.symbol_name(root).unwrap_or_default();
            let problem = match () {
                () if !seen.insert(name) => "another nested module exports that name",
                () if name.starts_with("llvm.") || name.contains(char::is_control) => {
                    "object files cannot hold that name"
                }
                () => continue,
            };
            let message = format!("cannot export @{}: {problem}", name.escape_debug());
            let error = module.unit(root.unit).error(root.op, message);
            return Err(error.help("rename it, or make it `private`"));
        }
        Ok(Self::new(module, &roots, true))
    }

    /// With `merging`, equal kernels are compiled once.
    pub fn new(module: &'m Module, exported: &[OpRef], merging: bool) -> Self {
        let positions = FxHashMap::default();
        let mut plan = Self {
            module,
            names: module.symbols(),
            symbols: vec![],
            positions,
            kernels: kernels::find(module, exported, merging),
            has_temporaries: false,
            has_threads: false,
            weights: Weights::default(),
        };
        let mut finished = 0;
        for &root in exported {
            let mut path = Vec::from_iter(plan.discover(root));
            while let Some((user, named)) = path.last_mut() {
                let user = *user;
                if let Some(used) = named.pop() {
                    path.extend(plan.discover(used));
                    plan.note_use(user, plan.positions[&used]);
                } else {
                    (plan.symbols[user].finished, finished) = (finished, finished + 1);
                    path.pop();
                }
            }
            plan.symbols[plan.positions[&root]].is_exported = true;
        }
        plan
    }

    /// Keeps the large constants apart from the code, which is then not complete by itself.
    pub fn with_weights_apart(mut self) -> Self {
        let private = self.symbols.iter().filter(|symbol| !symbol.is_exported);
        self.weights = Weights::of(self.module, private.map(|symbol| symbol.at));
        self
    }

    /// The symbol of `what`, which the parts share. Two objects that can be linked into one program
    /// export different names, and so differ in this too.
    pub fn shared_name(&self, what: &str) -> String {
        let first = self.symbols.first().map_or("", |symbol| self.name(symbol));
        format!("lanecraft.{}.{what}", faster_hex::hex_string(first.as_bytes()))
    }

    /// Under bounds checks, temporaries are on a heap that notices their misuse.
    pub fn needs_arena(&self, mode: Mode) -> bool {
        self.has_temporaries && !mode.checks_bounds()
    }

    /// Adds `at` if it is new, and then gives its position and the symbols that it names.
    fn discover(&mut self, at: OpRef) -> Option<(usize, Vec<OpRef>)> {
        if self.positions.contains_key(&at) {
            return None;
        }
        let (position, ops) = (self.symbols.len(), self.module.unit(at.unit).walk(at.op));
        self.positions.insert(at, position);
        let has_temporaries =
            ops.iter().any(|&op| arena::freed_allocations(self.module.unit(at.unit), op).is_some());
        self.has_threads |= ops.iter().any(|&op| self.module.unit(at.unit).is::<scf::Parallel>(op));
        let buffer_bytes = ops::buffer_bytes(self.module.unit(at.unit), &ops);
        let (ops, named) = (ops.len(), ops.iter().filter_map(|&op| self.named_by(at.unit, op)));
        let named = named.collect();
        self.has_temporaries |= has_temporaries;
        let (is_exported, is_used) = (false, false);
        self.symbols.push(Symbol {
            at,
            is_exported,
            is_used,
            ops,
            has_temporaries,
            buffer_bytes,
            is_kernel: self.kernels.contains_key(&at),
            finished: 0,
            group: position,
        });
        Some((position, named))
    }

    fn note_use(&mut self, user: usize, used: usize) {
        self.symbols[used].is_used = true;
        if self.symbols[used].is_kernel {
            return;
        }
        let (one, other) = (self.leader(user), self.leader(used));
        for member in [one, other, user, used] {
            self.symbols[member].group = one.min(other);
        }
    }

    fn leader(&self, mut member: usize) -> usize {
        while self.symbols[member].group != member {
            member = self.symbols[member].group;
        }
        member
    }

    /// The function or global that `op` names.
    pub fn named_by(&self, unit: UnitId, op: Op) -> Option<OpRef> {
        let ir = self.module.unit(unit);
        let name = (ir.cast::<func::Call>(op).map(|call| call.callee(ir)))
            .or_else(|| ir.cast::<func::Constant>(op).map(|constant| constant.value(ir)))
            .or_else(|| ir.cast::<memref::GetGlobal>(op).map(|get| get.name(ir)))?;
        let found = self.names.lookup(self.module, OpRef { unit, op }, &name)?;
        Some(self.kernels.get(&found).copied().unwrap_or(found))
    }

    pub fn position(&self, at: OpRef) -> usize {
        self.positions[&at]
    }

    pub fn name(&self, symbol: &Symbol) -> &'m str {
        self.module.symbol_name(symbol.at).unwrap_or_default()
    }

    /// The positions of all symbols, as one part.
    pub fn whole(&self) -> Vec<usize> {
        (0..self.symbols.len()).collect()
    }

    /// At least one list of positions. No symbol names one of another list, but for kernels.
    pub fn parts(&self) -> Vec<Vec<usize>> {
        let mut by_group = self.whole();
        by_group.sort_by_cached_key(|&member| self.leader(member));
        let (mut parts, mut current, mut ops) = (vec![], vec![], 0);
        for group in by_group.chunk_by(|&one, &other| self.leader(one) == self.leader(other)) {
            if ops >= OPS_PER_PART {
                parts.push(std::mem::take(&mut current));
                ops = 0;
            }
            current.extend(group);
            ops += group.iter().map(|&member| self.symbols[member].ops).sum::<usize>();
        }
        parts.push(current);
        parts
    }
}
