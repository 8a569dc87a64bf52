//! Reductions: values that a loop only ever combines with others, by one associative operation.
//!
//! The running value is followed from use to use. Each must be its only one, and be a step with the
//! same combiner, or an inner loop or a branch through which the value can be followed in turn. So
//! nothing sees a partial result, and the inputs can be combined in any grouping that the combiner
//! allows. A [`Cell`] is the same in memory: an element that no other access of the loop may meet.

use super::bounds;
use super::dependence::{Dependences, ElementAccess};
use super::effects;
use crate::diagnostic::Result;
use crate::dialects::affine::AppliedMap;
use crate::dialects::arith::{self, FastMath, Overflow};
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{affine, vector};
use crate::ir::{Block, Builder, Ir, Op, Traits, Type, Use, Value};

/// The ops that a running value passes through in one iteration, in inner loops and branches too.
#[derive(Clone)]
pub struct Reduction {
    pub combiner: Combiner,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// The operand that is combined into the running value.
    pub input: Use,
    /// Whether the input is subtracted from a sum.
    pub subtracts: bool,
}

impl Reduction {
    /// The flags that any of the steps has.
    pub fn fastmath(&self, ir: &Ir) -> FastMath {
        self.steps.iter().map(|step| arith::fastmath(ir, step.input.op)).collect()
    }

    /// The bits of the value that a partial result starts from.
    pub fn identity(&self, ir: &Ir, ty: Type) -> u128 {
        self.combiner.identity_under(ty, self.fastmath(ir))
    }

    /// Builds the combination of two partial results.
    pub fn combine(&self, b: &mut Builder, left: Value, right: Value) -> Value {
        self.combiner.combine_under(b, left, right, self.fastmath(b))
    }

    /// Whether the order of the inputs does not matter, or the payload says that it may change.
    pub fn is_reorderable(&self, ir: &Ir, ty: Type) -> bool {
        self.steps
            .iter()
            .all(|step| self.combiner.may_reorder(ty, arith::fastmath(ir, step.input.op)))
    }

    /// Records in the steps that a script has asked for another order.
    pub fn mark_reassociated(&self, ir: &mut Ir) {
        for op in self.steps.iter().map(|step| step.input.op) {
            arith::set_fastmath(ir, op, arith::fastmath(ir, op) | FastMath::REASSOC);
        }
    }

    /// Drops the promises of no overflow, which partial results in another order may not keep. Nor
    /// need a start value that meets no term.
    pub fn allow_reordering(&self, ir: &mut Ir) {
        for op in self.steps.iter().map(|step| step.input.op) {
            arith::set_overflow(ir, op, Overflow::empty());
            let flags = arith::fastmath(ir, op);
            if !flags.is_empty() {
                arith::set_fastmath(ir, op, self.combiner.lasting(flags));
            }
        }
    }
}

/// The reduction of the value that a sequential loop carries at `position`.
pub fn carried(ir: &Ir, target: Loop, position: usize) -> Option<Reduction> {
    in_block(ir, *target.iter_args(ir).get(position)?, target.body(ir), position)
}

/// The reduction that takes `running` to operand `position` of the terminator of `block`.
pub fn in_block(ir: &Ir, running: Value, block: Block, position: usize) -> Option<Reduction> {
    let mut chain = Chain { ir, combiner: None, steps: vec![] };
    chain.through_block(running, block, position)?;
    Some(Reduction { combiner: chain.combiner?, steps: chain.steps })
}

/// [`carried`], or the refusal of a loop that carries something else.
pub fn require_carried(ir: &Ir, target: Loop, position: usize) -> Result<Reduction> {
    carried(ir, target, position).ok_or_else(|| {
        let (running, next) = (target.iter_args(ir)[position], target.yielded(ir)[position]);
        let message =
            format!("each iteration depends on the last through carried value {position}");
        let mut error = ir.error(target, format!("{message}, which is not a reduction"));
        if let Some(definer) = ir.defining_op(next) {
            error = error.at(ir.span(definer), "its next value");
        }
        error.help(match ir.ty(running).is_tensor() {
            true => "`bufferize` first, so that the accesses to the tensor can be compared",
            false => {
                "a reduction is only ever used by one kind of add, mul, min, max, and, or or xor"
            }
        })
    })
}

struct Chain<'a> {
    ir: &'a Ir,
    combiner: Option<Combiner>,
    steps: Vec<Step>,
}

impl Chain<'_> {
    fn through_block(&mut self, running: Value, block: Block, position: usize) -> Option<()> {
        let end = Use { op: self.ir.terminator(block), index: position as u32 };
        (self.follow(running, block)? == end).then_some(())
    }

    /// Follows `value` through the steps in `block`, and gives the use at which they end.
    fn follow(&mut self, mut value: Value, block: Block) -> Option<Use> {
        let ir = self.ir;
        loop {
            let mut uses = ir
                .uses(value)
                .iter()
                .filter_map(|&used| Some((used, ir.ancestor_in(block, used.op)?)));
            let (used, user) = uses.next()?;
            if ir.is::<scf::If>(user) || ir.is::<affine::If>(user) {
                let is_inside = |(used, outer): (Use, Op)| outer == user && used.op != user;
                (is_inside((used, user)) && uses.all(is_inside)).then_some(())?;
                value = self.through_branches(value, user)?;
                continue;
            }
            (used.op == user && uses.next().is_none()).then_some(())?;
            if let Some(inner) = ir.cast::<Loop>(user).filter(|inner| inner.is_sequential(ir)) {
                let position = used.index.checked_sub(inner.init_use(ir, 0).index)? as usize;
                self.through_block(inner.iter_args(ir)[position], inner.body(ir), position)?;
                value = ir.results(inner)[position];
            } else if let Some((combiner, step)) = step(ir, used) {
                (*self.combiner.get_or_insert(combiner) == combiner).then_some(())?;
                self.steps.push(step);
                value = ir.result(user);
            } else {
                return Some(used);
            }
        }
    }

    fn through_branches(&mut self, value: Value, branches: Op) -> Option<Value> {
        let ir = self.ir;
        let mut position = None;
        for &region in ir.regions(branches) {
            let block = ir.entry(region)?;
            let end = self.follow(value, block)?;
            (end.op == ir.terminator(block) && *position.get_or_insert(end.index) == end.index)
                .then_some(())?;
        }
        ir.results(branches).get(position? as usize).copied()
    }
}

/// The step in which the running value is `used`.
fn step(ir: &Ir, used: Use) -> Option<(Combiner, Step)> {
    let (op, def) = (used.op, ir.def(used.op));
    let subtracts = *def == arith::SUBF || *def == arith::SUBI;
    let combiner = match () {
        _ if subtracts => (used.index == 0).then_some(Combiner::Add),
        _ if let Some(lanes) = ir.cast::<vector::Reduction>(op) => {
            (used.index == 1).then(|| lanes.kind(ir))
        }
        _ if let Some(lanes) = ir.cast::<vector::MultiReduction>(op) => {
            (used.index == 1).then(|| lanes.kind(ir))
        }
        _ => Combiner::of(def).filter(|_| !ir.ty(ir.result(op)).is_tensor()),
    }?;
    Some((combiner, Step { input: Use { op, index: 1 - used.index }, subtracts }))
}

/// An element that every iteration of a loop uses, and that may as well be a carried value.
pub struct Cell {
    /// The loads and stores, in order. Only `for` loops stand between them and the loop.
    pub accesses: Vec<Op>,
    pub role: Role,
    /// The steps between them, if the role is [`Role::Reduction`].
    pub reduction: Option<Reduction>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reduction,
    /// Each iteration writes it before reading it.
    Temporary,
    /// Each iteration needs what the one before has left.
    Recurrence,
}

/// The load and the steps from which `store` updates its own element, with no write in between.
pub fn update(ir: &Ir, store: ElementAccess) -> Option<(Op, Reduction)> {
    let element = |access: ElementAccess| {
        let (memref, subscripts) = access.place(ir);
        (memref, bounds::of_map(ir, &subscripts))
    };
    let (own, block) = (element(store), ir.block_of(store)?);
    let keeps = |&op: &Op| {
        effects::effects(ir, op).all(|it| !it.changes_memory() || !it.may_touch(ir, own.0))
    };
    let earlier = std::iter::successors(ir.previous(store), |&op| ir.previous(op));
    let loads = earlier.take_while(keeps).filter_map(|op| ir.cast::<ElementAccess>(op));
    loads.filter(|&load| element(load) == own).find_map(|load| {
        let mut chain = Chain { ir, combiner: None, steps: vec![] };
        let end = chain.follow(ir.result(load), block)?;
        (end.op == store.0 && store.stored(ir) == Some(ir.operand(end))).then_some(())?;
        Some((load.0, Reduction { combiner: chain.combiner?, steps: chain.steps }))
    })
}

/// Those of [`all_cells`] that leave the iterations independent.
pub fn cells(ir: &Ir, target: Loop, dependences: &Dependences) -> Vec<Cell> {
    let mut cells = all_cells(ir, target, dependences);
    cells.retain(|cell| cell.role != Role::Recurrence);
    cells
}

/// The cells of a sequential loop, given that the memrefs in [`Dependences::overlaps`] are apart.
pub fn all_cells(ir: &Ir, target: Loop, dependences: &Dependences) -> Vec<Cell> {
    let is_for = |op| ir.cast::<Loop>(op).is_some_and(|inner| inner.is_sequential(ir));
    let mut groups: Vec<(_, Vec<Op>)> = vec![];
    for access in ir.find::<ElementAccess>(target) {
        let (memref, subscripts) = access.place(ir);
        let place = (memref, subscripts.normalized(ir));
        if place.1.operands.iter().chain([&memref]).any(|&value| ir.is_defined_in(value, target))
            || !ir.ancestry(access).skip(1).take_while(|&op| op != target.0).all(is_for)
        {
            continue;
        }
        match groups.iter_mut().find(|group| group.0 == place) {
            Some(group) => group.1.push(access.0),
            None => groups.push((place, vec![access.0])),
        }
    }
    let cell = |((memref, subscripts), accesses): (_, Vec<Op>)| {
        let is_direct = |&op: &Op| ir.parent(op) == Some(target.0);
        let reduction = in_memory(ir, &accesses);
        let role = match ElementAccess(accesses[0]).stored(ir) {
            Some(_) if is_direct(&accesses[0]) => Role::Temporary,
            None if reduction.is_some() => Role::Reduction,
            _ => Role::Recurrence,
        };
        (accesses.iter().any(is_direct) || may_rewrite(ir, target, memref, &subscripts))
            .then_some(())?;
        let (own, others): (Vec<_>, Vec<_>) =
            dependences.accesses().iter().partition(|access| accesses.contains(&access.op));
        let store = own.into_iter().find(|access| access.writes)?;
        // The element is held for the whole loop, so also in trips in which this store does not run.
        let mut held = store.clone();
        held.op = ir.terminator(target.body(ir));
        let is_alone = !others.into_iter().any(|other| dependences.may_meet(&held, other));
        is_alone.then_some(Cell { accesses, role, reduction })
    };
    groups.into_iter().filter_map(cell).collect()
}

/// Whether an element may be read and written back around `target` even if no trip touches it.
fn may_rewrite(ir: &Ir, target: Loop, memref: Value, subscripts: &AppliedMap) -> bool {
    !ir.ancestry(target).any(|op| ir.has(op, Traits::PARALLEL))
        && effects::is_accessible(ir, target.0, memref, &bounds::of_map(ir, subscripts))
}

/// The steps, if `accesses` are pairs of a load and a store of what one kind of step makes of it.
fn in_memory(ir: &Ir, accesses: &[Op]) -> Option<Reduction> {
    let mut chain = Chain { ir, combiner: None, steps: vec![] };
    let mut is_update = |pair: &[Op]| {
        let &[load, store] = pair else { return None };
        let end = chain.follow(*ir.results(load).first()?, ir.block_of(load)?)?;
        let stored = ElementAccess(store).stored(ir)?;
        (end.op == store && stored == ir.operands(store)[end.index as usize]).then_some(())
    };
    accesses.chunks(2).all(|pair| is_update(pair).is_some()).then_some(())?;
    Some(Reduction { combiner: chain.combiner?, steps: chain.steps })
}
