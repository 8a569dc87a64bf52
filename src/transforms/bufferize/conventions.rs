//! What functions do with their tensor arguments, and the order in which that is found out.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::func;
use crate::ir::{Module, Op, OpRef, UnitId};

/// The default writes no argument, and returns only new buffers for the caller to free.
#[derive(Clone, Default)]
pub struct Convention {
    /// The positions of the arguments whose buffers it may write.
    pub written: FxHashSet<usize>,
    /// Those of them that a declared function may write without saying so. Its caller's own
    /// arguments must not serve for these.
    pub clobbered: FxHashSet<usize>,
    /// Those of them that are the destination of a `materialize_in_destination`.
    pub materialized: FxHashSet<usize>,
    /// For each result that is the buffer of an argument, that argument's position.
    pub returned: FxHashMap<usize, usize>,
}

/// What the analysis of one function knows about the others.
pub struct Context<'a> {
    /// Some caller cannot wait for its convention, so it must follow the default.
    pub is_fixed: bool,
    /// The convention of each direct call that has been found so far.
    pub calls: FxHashMap<Op, &'a Convention>,
}

#[derive(Default)]
pub struct CallGraph {
    units: Vec<UnitId>,
    calls: FxHashMap<UnitId, Vec<(Op, UnitId)>>,
    address_taken: FxHashSet<UnitId>,
    recursive: FxHashSet<UnitId>,
    conventions: FxHashMap<UnitId, Convention>,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let (symbols, mut graph) = (module.symbols(), Self::default());
        graph.units = module.functions();
        for &unit in &graph.units {
            let ir = module.unit(unit);
            let named = |op, name: &str| {
                let found = symbols.lookup(module, OpRef { unit, op }, name);
                found.map(|found| found.unit).filter(|&unit| unit != UnitId::OUTER)
            };
            let calls = ir.find::<func::Call>(ir.root()).into_iter();
            let calls = calls.filter_map(|call| Some((call.0, named(call.0, &call.callee(ir))?)));
            graph.calls.insert(unit, calls.collect());
            let constants = ir.find::<func::Constant>(ir.root()).into_iter();
            graph.address_taken.extend(constants.filter_map(|op| named(op.0, &op.value(ir))));
        }
        graph
    }

    /// All functions, in groups that need only the conventions of earlier groups. Those on or
    /// between cycles of calls count as recursive, and get the default convention.
    pub fn waves(&mut self) -> Vec<Vec<UnitId>> {
        let callees = |unit: &UnitId| self.calls[unit].iter().map(|call| call.1);
        let edges =
            || self.units.iter().flat_map(|unit| callees(unit).map(|callee| (*unit, callee)));
        let mut left: FxHashSet<UnitId> = self.units.iter().copied().collect();
        let mut waves = peel(&self.units, &mut left, edges());
        let callers =
            peel(&self.units, &mut left, edges().map(|(caller, callee)| (callee, caller)));
        waves.push(self.units.iter().copied().filter(|unit| left.contains(unit)).collect());
        waves.extend(callers.into_iter().rev());
        self.recursive = left;
        waves
    }

    pub fn is_recursive(&self, unit: UnitId) -> bool {
        self.recursive.contains(&unit)
    }

    pub fn context(&self, unit: UnitId) -> Context<'_> {
        let known = |&(call, callee): &(Op, UnitId)| Some((call, self.conventions.get(&callee)?));
        Context {
            is_fixed: self.is_recursive(unit) || self.address_taken.contains(&unit),
            calls: self.calls[&unit].iter().filter_map(known).collect(),
        }
    }

    pub fn record(&mut self, unit: UnitId, convention: Convention) {
        self.conventions.insert(unit, convention);
    }
}

/// Takes out of `left`, wave by wave, the functions with no edge to one that is still in it.
fn peel(
    units: &[UnitId],
    left: &mut FxHashSet<UnitId>,
    edges: impl Iterator<Item = (UnitId, UnitId)>,
) -> Vec<Vec<UnitId>> {
    let mut waiting: FxHashMap<UnitId, usize> = FxHashMap::default();
    let mut waiters: FxHashMap<UnitId, Vec<UnitId>> = FxHashMap::default();
    for (from, to) in edges.filter(|(from, to)| left.contains(from) && left.contains(to)) {
        *waiting.entry(from).or_default() += 1;
        waiters.entry(to).or_default().push(from);
    }
    let is_ready = |unit: &UnitId| left.contains(unit) && !waiting.contains_key(unit);
    let (mut wave, mut waves): (Vec<_>, _) =
        (units.iter().copied().filter(is_ready).collect(), vec![]);
    while !wave.is_empty() {
        let mut next = vec![];
        for unit in &wave {
            left.remove(unit);
            for waiter in waiters.remove(unit).unwrap_or_default() {
                let count = waiting.entry(waiter).or_default();
                *count -= 1;
                next.extend((*count == 0).then_some(waiter));
            }
        }
        waves.push(std::mem::replace(&mut wave, next));
    }
    waves
}
