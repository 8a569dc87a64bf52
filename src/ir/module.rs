//! A whole program: one arena for each function, so that functions change independently.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Attr, Ir, Mark, Op, OpDef, OpSpec, Point, Remark, Resource, Traits};
use crate::pool;

/// Stands in the outer arena where a function with an arena of its own belongs.
pub static LINK: OpDef = OpDef::named("builtin.link");

/// One arena of a [`Module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(pub u32);

impl UnitId {
    /// The arena of the root op, and of all that is in no function.
    pub const OUTER: Self = Self(0);
}

/// An op anywhere in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OpRef {
    pub unit: UnitId,
    pub op: Op,
}

#[derive(Clone)]
pub struct Module {
    units: Vec<Ir>,
    /// For each unit, the [`LINK`] op that stands for it; for the outer one, its root.
    links: Vec<Op>,
    /// The open ones, outermost first.
    transactions: Vec<Transaction>,
    /// The data of `dense_resource` attributes, by name.
    pub resources: Arc<BTreeMap<Arc<str>, Resource>>,
}

#[derive(Clone)]
struct Transaction {
    /// Where it began in each unit that it has touched.
    touched: BTreeMap<UnitId, Mark>,
    /// As they were when it began.
    resources: Arc<BTreeMap<Arc<str>, Resource>>,
}

impl Module {
    /// A module around `outer`, whose root is the top-level op.
    pub fn new(outer: Ir) -> Self {
        let links = vec![outer.root()];
        Self { units: vec![outer], links, transactions: vec![], resources: Arc::default() }
    }

    /// Puts the root of `function` at `point` of the outer arena.
    pub fn add_function(&mut self, mut function: Ir, point: Point) -> UnitId {
        if self.outer().is_listening() {
            function.listen();
        }
        let unit = UnitId(self.units.len() as u32);
        let location = function.location(function.root());
        let outer = self.unit_mut(UnitId::OUTER);
        let link =
            outer.create(OpSpec::new(&LINK).attr("unit", Attr::i64(unit.0.into())), location);
        outer.insert(link, point);
        self.units.push(function);
        self.links.push(link);
        unit
    }

    /// The [`LINK`] op of a function. Erasing or moving it erases or moves the function.
    pub fn link(&self, unit: UnitId) -> Op {
        self.links[unit.0 as usize]
    }

    pub fn root(&self) -> OpRef {
        self.root_of(UnitId::OUTER)
    }

    pub fn root_of(&self, unit: UnitId) -> OpRef {
        OpRef { unit, op: self.unit(unit).root() }
    }

    pub fn outer(&self) -> &Ir {
        self.unit(UnitId::OUTER)
    }

    pub fn unit(&self, unit: UnitId) -> &Ir {
        &self.units[unit.0 as usize]
    }

    pub fn unit_mut(&mut self, unit: UnitId) -> &mut Ir {
        let ir = &mut self.units[unit.0 as usize];
        for open in &mut self.transactions {
            open.touched.entry(unit).or_insert_with(|| ir.begin());
        }
        ir
    }

    /// Runs `job` on each of `units` in parallel, once each, and gives the results in unit order.
    pub fn for_units<T: Send>(
        &mut self,
        units: &[UnitId],
        job: impl Fn(UnitId, &mut Ir) -> T + Sync,
    ) -> Vec<T> {
        if units.len() <= 1 {
            return units.iter().map(|&unit| job(unit, self.unit_mut(unit))).collect();
        }
        let mut chosen = vec![false; self.units.len()];
        for &unit in units {
            self.unit_mut(unit);
            chosen[unit.0 as usize] = true;
        }
        let picked = self.units.iter_mut().enumerate().filter(|(index, _)| chosen[*index]);
        let run = |(index, ir): (usize, &mut Ir)| {
            ir.warm();
            let outcome = job(UnitId(index as u32), ir);
            // Its memory serves the next function while it is still in the cache.
            ir.forget_memo();
            outcome
        };
        pool::map(picked, run)
    }

    /// The op itself, or for a [`LINK`] the function that it stands for.
    pub fn resolve(&self, at: OpRef) -> OpRef {
        let ir = self.unit(at.unit);
        let linked = (*ir.def(at.op) == LINK).then(|| ir.attr(at.op, "unit")?.as_int()).flatten();
        linked.map_or(at, |unit| self.root_of(UnitId(unit as u32)))
    }

    pub fn parent(&self, at: OpRef) -> Option<OpRef> {
        let inside = self.unit(at.unit).parent(at.op).map(|op| OpRef { op, ..at });
        let around = || self.outer().parent(self.link(at.unit));
        inside.or_else(|| around().map(|op| OpRef { unit: UnitId::OUTER, op }))
    }

    /// The live ops that stand for `at`; see [`Ir::follow`].
    pub fn follow(&self, at: OpRef) -> Vec<OpRef> {
        if self.outer().is_erased(self.link(at.unit)) {
            return vec![];
        }
        self.unit(at.unit).follow(at.op).into_iter().map(|op| OpRef { op, ..at }).collect()
    }

    /// `root` and all ops in it, through functions, in source order, outer ops first.
    pub fn descendants(&self, root: OpRef) -> impl Iterator<Item = OpRef> {
        self.unit(root.unit).descendants(root.op).flat_map(move |op| {
            let at = self.resolve(OpRef { op, ..root });
            let function = (at.unit != root.unit).then(|| self.unit(at.unit).descendants(at.op));
            let inner = function.into_iter().flatten().skip(1).map(move |op| OpRef { op, ..at });
            std::iter::once(at).chain(inner)
        })
    }

    /// The functions that are or lie in `root` and have their own arena, in source order.
    pub fn functions_in(&self, root: OpRef) -> Vec<UnitId> {
        if root.unit != UnitId::OUTER {
            return (root == self.root_of(root.unit)).then_some(root.unit).into_iter().collect();
        }
        let units =
            self.outer().descendants(root.op).map(|op| self.resolve(OpRef { op, ..root }).unit);
        units.filter(|&unit| unit != UnitId::OUTER).collect()
    }

    pub fn functions(&self) -> Vec<UnitId> {
        self.functions_in(self.root())
    }

    /// The name that `at` defines, if it is a symbol.
    pub fn symbol_name(&self, at: OpRef) -> Option<&str> {
        self.unit(at.unit).attr(at.op, "sym_name")?.as_str()
    }

    /// An index of the symbols as they are now. It takes time in the number of symbols.
    pub fn symbols(&self) -> Symbols {
        let (outer, mut tables) = (self.outer(), FxHashMap::default());
        for op in outer.descendants(outer.root()) {
            let at = self.resolve(OpRef { unit: UnitId::OUTER, op });
            if let (Some(name), Some(table)) = (self.symbol_name(at), outer.parent(op)) {
                let table: &mut FxHashMap<_, _> = tables.entry(table).or_default();
                table.entry(name.into()).or_insert(at);
            }
        }
        Symbols { tables }
    }

    /// A copy outside any transaction, in which the ops of functions may have new ids.
    pub fn compacted(&self) -> Self {
        let copy = |(unit, ir): (usize, &Ir)| {
            if unit > 0 && ir.is_sparse() { ir.compacted() } else { ir.clone() }
        };
        let units = self.units.iter().enumerate().map(copy).collect();
        Self {
            units,
            links: self.links.clone(),
            transactions: vec![],
            resources: self.resources.clone(),
        }
    }

    pub fn remove_resource(&mut self, name: &str) {
        Arc::make_mut(&mut self.resources).remove(name);
    }

    /// Keeps remarks from now on.
    pub fn listen(&mut self) {
        self.units.iter_mut().for_each(Ir::listen);
    }

    pub fn remarks(&self) -> impl Iterator<Item = &Remark> {
        self.units.iter().flat_map(Ir::remarks)
    }

    /// Opens a transaction over all units. They nest, and close innermost first.
    pub fn begin(&mut self) {
        self.transactions
            .push(Transaction { touched: BTreeMap::new(), resources: self.resources.clone() });
    }

    /// The units that the innermost transaction may have changed, and where it began in each.
    pub fn touched(&self) -> Vec<(UnitId, Mark)> {
        self.transactions
            .last()
            .into_iter()
            .flat_map(|open| &open.touched)
            .map(|(&unit, &mark)| (unit, mark))
            .collect()
    }

    pub fn commit(&mut self) {
        self.close(Ir::commit);
    }

    pub fn rollback(&mut self) {
        if let Some(open) = self.transactions.last() {
            self.resources = open.resources.clone();
        }
        self.close(Ir::rollback);
    }

    fn close(&mut self, close: fn(&mut Ir, Mark)) {
        for (unit, mark) in self.transactions.pop().into_iter().flat_map(|open| open.touched) {
            close(&mut self.units[unit.0 as usize], mark);
        }
    }

    /// Runs `change`, and undoes it if it fails.
    pub fn transaction<T, E>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.begin();
        let outcome = change(self);
        if outcome.is_ok() {
            self.commit()
        } else {
            self.rollback()
        }
        outcome
    }
}

/// The symbols of a module by name, for each symbol table of the outer arena.
pub struct Symbols {
    tables: FxHashMap<Op, FxHashMap<Box<str>, OpRef>>,
}

impl Symbols {
    /// What `@name` means at `from`: a symbol of the nearest table at or around it.
    pub fn lookup(&self, module: &Module, from: OpRef, name: &str) -> Option<OpRef> {
        let outer = module.outer();
        let start = if from.unit == UnitId::OUTER { from.op } else { module.link(from.unit) };
        let table = outer.ancestry(start).find(|&op| outer.has(op, Traits::SYMBOL_TABLE))?;
        self.tables.get(&table)?.get(name).copied()
    }
}
