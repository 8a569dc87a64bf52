//! The ops of a function in source order, and which of them may run after which.

use crate::ir::{Ir, Op, Traits, Value};

#[derive(Clone, Copy)]
pub enum Event {
    Enter(Op),
    Exit(Op),
}

pub struct Timeline {
    pub events: Vec<Event>,
    /// For each op, the positions of its two events.
    times: Vec<[usize; 2]>,
}

impl Timeline {
    pub fn new(ir: &Ir) -> Self {
        let mut timeline = Self { events: vec![], times: vec![[0; 2]; ir.op_count()] };
        let mut open = vec![];
        for op in ir.descendants(ir.root()).map(Some).chain([None]) {
            let parent = op.and_then(|op| ir.parent(op));
            while let Some(done) = open.pop_if(|last: &mut Op| Some(*last) != parent) {
                timeline.times[done.index()][1] = timeline.events.len();
                timeline.events.push(Event::Exit(done));
            }
            let Some(op) = op else { break };
            timeline.times[op.index()][0] = timeline.events.len();
            timeline.events.push(Event::Enter(op));
            open.push(op);
        }
        timeline
    }

    pub fn enter(&self, op: Op) -> usize {
        self.times[op.index()][0]
    }

    pub fn exit(&self, op: Op) -> usize {
        self.times[op.index()][1]
    }
}

/// The outermost op in which `user` may run again and again on the same `value`: a loop, or an op
/// whose blocks may jump back. If there is none, `user` itself.
pub fn repeater(ir: &Ir, user: Op, value: Value) -> Op {
    let (home, mut outermost) = (ir.home(value), user);
    for op in ir.ancestry(user).take_while(|&op| ir.block_of(op) != home) {
        let Some(region) = ir.block_of(op).and_then(|block| ir.region_of(block)) else { break };
        let owner = ir.region_owner(region);
        if ir.has(owner, Traits::LOOP) || ir.blocks(region).len() > 1 {
            outermost = owner;
        }
    }
    outermost
}

/// Whether `op` runs at most one of its regions, once.
pub fn is_branching(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::SINGLE_BLOCK) && !ir.has(op, Traits::LOOP) && ir.regions(op).len() > 1
}

/// Whether two ops lie in different branches of one op.
pub fn are_exclusive(ir: &Ir, first: Op, second: Op) -> bool {
    ir.ancestry(first).any(|op| {
        let (Some(block), Some(parent)) = (ir.block_of(op), ir.parent(op)) else { return false };
        is_branching(ir, parent)
            && parent != second
            && ir.contains(parent, second)
            && ir.ancestor_in(block, second).is_none()
    })
}
