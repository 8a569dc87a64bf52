//! Cutting lowered code into the sections that a profile times.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::dialects::{func, machine, scf};
use crate::ir::{Access, Block, Ir, Module, Op, OpRef, Symbols, Traits, UnitId};

/// The code from one lap to the next.
pub struct Section {
    /// The location of its first piece of work.
    pub location: u32,
    /// The locations of all that it computes or moves.
    pub members: IndexSet<u32>,
}

/// Puts laps into the function `entry`, and gives its sections; the first is the call itself. With
/// `is_deep` there are laps in the payload's own loops too, where those hold several nests.
pub fn add_timers(module: &mut Module, entry: UnitId, is_deep: bool) -> Vec<Section> {
    let ir = module.unit(entry);
    let call = Section { location: ir.location(ir.root()), members: IndexSet::new() };
    let (symbols, seen) = (module.symbols(), FxHashSet::from_iter([entry]));
    let mut timers =
        Timers { module, symbols, is_deep, sections: vec![call], seen, pending: vec![entry] };
    while let Some(unit) = timers.pending.pop() {
        timers.inside(unit, timers.module.unit(unit).root());
    }
    let ir = timers.module.unit_mut(entry);
    for end in ir.find::<func::Return>(ir.root()) {
        machine::Lap::build(&mut ir.before(end), 0);
    }
    timers.sections
}

struct Timers<'m> {
    module: &'m mut Module,
    symbols: Symbols,
    is_deep: bool,
    sections: Vec<Section>,
    /// The functions that have laps, or are `pending`.
    seen: FxHashSet<UnitId>,
    pending: Vec<UnitId>,
}

impl Timers<'_> {
    fn inside(&mut self, unit: UnitId, op: Op) {
        let ir = self.module.unit(unit);
        let blocks: Vec<Block> =
            ir.regions(op).iter().flat_map(|&it| ir.blocks(it)).copied().collect();
        blocks.into_iter().for_each(|block| self.block(unit, block));
    }

    fn block(&mut self, unit: UnitId, block: Block) {
        // The location of the section that is surely running, and whether it has stored a result.
        let mut open: Option<(u32, bool)> = None;
        for op in self.module.unit(unit).body_ops(block) {
            let ir = self.module.unit(unit);
            if let Some(callee) = self.callee_with_loops(unit, op) {
                self.pending.extend(self.seen.insert(callee).then_some(callee));
                open = None;
            } else if self.is_container(unit, op) {
                self.inside(unit, op);
                open = None;
            } else if let members @ [_, ..] = &self.members(unit, op)[..] {
                let is_nest = !ir.regions(op).is_empty() || ir.is::<func::Call>(op);
                let location = ir.location(op);
                // A lap would spill the registers of unrolled code, so that goes on to its store.
                let running = open.filter(|&(running, has_stored)| {
                    !is_nest && (running == location || !has_stored)
                });
                let stores = is_nest || effects::summary(ir, op).contains(Access::WRITE);
                open = Some((running.map_or(location, |running| running.0), stores));
                if running.is_none() {
                    let number = self.sections.len() as i64;
                    machine::Lap::build(&mut self.module.unit_mut(unit).before(op), number);
                    self.sections.push(Section { location, members: IndexSet::new() });
                }
                self.sections.last_mut().expect("the call is a section").members.extend(members);
            }
        }
    }

    fn callee(&self, unit: UnitId, op: Op) -> Option<OpRef> {
        let ir = self.module.unit(unit);
        self.symbols.lookup(self.module, OpRef { unit, op }, &ir.cast::<func::Call>(op)?.callee(ir))
    }

    /// The outlined nest that `op` calls. Laps inside would keep it from being shared with its equals.
    fn kernel(&self, unit: UnitId, op: Op) -> Option<OpRef> {
        let is_kernel = |&at: &OpRef| {
            self.module.symbol_name(at).is_some_and(|name| name.starts_with(machine::KERNEL))
        };
        self.callee(unit, op).filter(is_kernel)
    }

    /// The locations of the work in `op`, and in the kernels that it calls.
    fn members(&self, unit: UnitId, op: Op) -> Vec<u32> {
        let ir = self.module.unit(unit);
        let of = |inner| match self.kernel(unit, inner) {
            Some(kernel) => self.members(kernel.unit, kernel.op),
            None => Vec::from_iter(is_work(ir, inner).then(|| ir.location(inner))),
        };
        ir.descendants(op).flat_map(of).collect()
    }

    /// The payload's function that `op` calls, if that has nests or calls of its own to time.
    fn callee_with_loops(&self, unit: UnitId, op: Op) -> Option<UnitId> {
        let callee = self.callee(unit, op).filter(|_| self.kernel(unit, op).is_none())?;
        let ir = self.module.unit(callee.unit);
        let is_long = |op| ir.has(op, Traits::LOOP) || ir.is::<func::Call>(op);
        (callee.op == ir.root() && ir.descendants(callee.op).any(is_long)).then_some(callee.unit)
    }

    /// Whether the nests in `op` are timed apart. Those in a loop over tiles are one fused op.
    fn is_container(&self, unit: UnitId, op: Op) -> bool {
        let ir = self.module.unit(unit);
        if !ir.has(op, Traits::LOOP) {
            return ir
                .descendants(op)
                .skip(1)
                .any(|inner| ir.has(inner, Traits::LOOP) || ir.is::<func::Call>(inner));
        }
        let is_written = [".for", ".while"].iter().any(|end| ir.origin(op).kind().ends_with(end));
        let is_part = |&inner: &Op| {
            let is_nest = !ir.regions(inner).is_empty() && ir.location(inner) != ir.location(op);
            is_nest
                || self.kernel(unit, inner).is_some()
                || self.callee_with_loops(unit, inner).is_some()
        };
        let parts = || ir.ops(ir.body(op)).filter(is_part).map(|inner| ir.location(inner));
        self.is_deep
            && is_written
            && ir.is::<scf::For>(op)
            && parts().collect::<FxHashSet<_>>().len() > 1
    }
}

/// Whether `op` computes on data or moves it. Constants and index arithmetic are shared among
/// nests, so their locations say nothing.
fn is_work(ir: &Ir, op: Op) -> bool {
    let is_data = |&value: &_| {
        ir.ty(value).is_vector() && !ir.ty(value).element().is_index() || ir.ty(value).is_float()
    };
    ir.has(op, Traits::ELEMENTWISE) && ir.results(op).iter().any(is_data)
        || ir.is::<machine::Dot>(op)
        || moves_data(ir, op)
}

fn moves_data(ir: &Ir, op: Op) -> bool {
    let data = Access::READ | Access::WRITE;
    effects::own_effects(ir, op).any(|effect| effect.access.intersects(data))
}
