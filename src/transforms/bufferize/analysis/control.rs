//! Tensors that cross the edges of regions.
//!
//! A tensor that keeps its buffer across an edge is *tied* to it, and vanishes from the op's
//! operands and results. Any other crosses as a dense heap buffer that one block gives and the next
//! receives, so it is always plain who frees what.

use super::conflicts::Purpose;
use super::{Analysis, Tensor};
use crate::analysis::bounds;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{cf, func, tensor, vector};
use crate::ir::{Ir, Op, Traits, Value};
use crate::transforms::bufferize::places::Tile;
use crate::transforms::bufferize::plan::{Delivery, Home};
use crate::transforms::bufferize::rewrite::fits_on_stack;
use crate::transforms::bufferize::types::{blocks_of, cast_type, operand, tensor_uses, tensors};
use crate::transforms::bufferize::versions::exits;

/// Whether `op` only passes tensors into and out of its regions.
pub fn passes_tensors(ir: &Ir, op: Op) -> bool {
    let carries = ir.is::<scf::While>(op)
        || ir.is::<scf::Forall>(op)
        || ir.cast::<Loop>(op).is_some_and(|op| op.is_sequential(ir));
    let runs_once = ir.has(op, Traits::KNOWN_EFFECTS)
        && !ir.has(op, Traits::LOOP)
        && !ir.has(op, Traits::TERMINATOR)
        && tensor_uses(ir, op).next().is_none();
    carries || (runs_once && !ir.regions(op).is_empty())
}

impl Analysis<'_> {
    pub(super) fn enter_regions(&mut self, op: Op) {
        let ir = self.ir;
        let tied = ir.cast::<Loop>(op).map_or(vec![], |counted| self.tie_inits(counted));
        for used in tensor_uses(ir, op) {
            if !tied.iter().any(|&(argument, _)| self.plan.homes[&argument] == Home::Operand(used))
            {
                let now = self.now;
                self.give(used, |buffer| buffer.last_use <= now);
            }
        }
        tied.into_iter().for_each(|(argument, tensor)| self.define(argument, tensor));
        self.receive_arguments(op);
    }

    /// Defines the tensor arguments of `op`'s blocks that have no place yet.
    pub(super) fn receive_arguments(&mut self, op: Op) {
        let ir = self.ir;
        for (_, argument) in blocks_of(ir, op).flat_map(|block| tensors(ir, ir.arguments(block))) {
            if !self.tensors.contains_key(&argument) {
                self.receive(argument);
            }
        }
    }

    /// Ties to one buffer each carried tensor that keeps its sizes.
    fn tie_inits(&mut self, op: Loop) -> Vec<(Value, Tensor)> {
        let (ir, mut tied) = (self.ir, vec![]);
        let (arguments, inits, yielded) = (op.iter_args(ir), op.inits(ir), op.yielded(ir));
        for (position, argument) in tensors(ir, &arguments) {
            let (used, init) = (op.init_use(ir, position), inits[position]);
            let place = self.tensors[&init].place;
            let tensor = match yielded.get(position) {
                None => Tensor {
                    scope: Some(op.0),
                    ..self.overwrite(used, place, Purpose::Destination)
                },
                Some(&next) if next == argument => self.build_on(init),
                Some(&next) => match self.versions.at_entry(ir, next, op.0) {
                    first if first == argument => self.overwrite(used, place, Purpose::Destination),
                    // Buffers that take turns are passed round, and not copied.
                    first if arguments.contains(&first) && !fits_on_stack(ir.ty(next)) => continue,
                    _ if !same_sizes(ir, next, argument) && !same_sizes(ir, next, init) => continue,
                    _ => self.overwrite(used, place, Purpose::Scratch),
                },
            };
            let end = self.timeline.exit(op.0);
            let buffer = self.buffer_of(tensor);
            buffer.last_use = buffer.last_use.max(end);
            self.plan.homes.insert(argument, Home::Operand(used));
            tied.push((argument, tensor));
        }
        tied
    }

    /// Decides how the tensors of each terminator in `op` leave their block, and defines its
    /// results.
    pub(super) fn leave_regions(&mut self, op: Op) {
        let ir = self.ir;
        if op == ir.root() {
            self.leave_function(func::Func(op));
        } else if !passes_tensors(ir, op) {
            return;
        } else if let Some(forall) = ir.cast::<scf::Forall>(op) {
            self.leave_forall(forall);
        } else if let Some(counted) = ir.cast::<Loop>(op) {
            self.leave_loop(counted);
        } else if !ir.has(op, Traits::LOOP) {
            tensors(ir, ir.results(op)).for_each(|(position, _)| self.join(op, position));
        }
        for last in blocks_of(ir, op).filter_map(|block| ir.last_op(block)) {
            // All successors of a branch get the same tensors, so the first speaks for them.
            let branch = ir.cast::<cf::Branch>(last);
            let passed = branch.map_or(0..usize::MAX, |branch| branch.forwarded_range(ir, 0));
            for used in tensor_uses(ir, last).filter(|used| passed.contains(&(used.index as usize)))
            {
                if !self.plan.deliveries.contains_key(&used) {
                    self.give(used, |_| true);
                }
            }
        }
        for (_, result) in tensors(ir, ir.results(op)) {
            if !self.tensors.contains_key(&result) {
                self.receive(result);
            }
        }
    }

    /// Defines `result` as living where `tensor` does.
    fn tie(&mut self, result: Value, tensor: Value) {
        let same = self.build_on(tensor);
        let (ty, scope) = (cast_type(same.ty, self.ir.ty(result)), same.scope);
        // The shared output of a parallel loop goes back to the code around it.
        let scope =
            if scope == self.ir.defining_op(result) { self.scopes.last().copied() } else { scope };
        self.plan.homes.insert(result, Home::With(tensor));
        self.define(result, Tensor { ty, scope, has_contents: true, ..same });
    }

    fn leave_forall(&mut self, op: scf::Forall) {
        let ir = self.ir;
        let target = |write| {
            let dest = tensor::ParallelInsertSlice(write).dest(ir);
            (operand(write, 0), self.tile(dest, Tile::of_slice(ir, write)))
        };
        let moves: Vec<_> = ir.ops(op.writes(ir)).map(target).collect();
        self.deliver(&moves);
        ir.results(op)
            .iter()
            .zip(op.shared_outs(ir))
            .for_each(|(&result, shared)| self.tie(result, shared));
    }

    fn leave_loop(&mut self, op: Loop) {
        let (ir, arguments) = (self.ir, op.iter_args(self.ir));
        let is_tied = |(_, argument): &(usize, Value)| self.plan.homes[argument] != Home::Received;
        let tied: Vec<_> = tensors(ir, &arguments).filter(is_tied).collect();
        let last = ir.terminator(op.body(ir));
        let target = |&(position, argument): &(usize, Value)| {
            (operand(last, position), self.tensors[&argument].place)
        };
        for (used, _) in self.deliver(&tied.iter().map(target).collect::<Vec<_>>()) {
            self.plan.deliveries.insert(used, Delivery::Into(arguments[used.index as usize]));
        }
        tied.into_iter()
            .for_each(|(position, argument)| self.tie(ir.results(op)[position], argument));
    }

    /// Ties a result of an op that runs its regions at most once, if a buffer from outside suits
    /// it.
    fn join(&mut self, op: Op, position: usize) {
        let (ir, result) = (self.ir, self.ir.results(op)[position]);
        let yields: Vec<_> = exits(ir, op).map(|exit| operand(exit, position)).collect();
        // Nothing is ever put inside a mask, so the buffer of what it yields is from outside.
        let masked = ir.cast::<vector::Mask>(op).map(|mask| mask.yielded(ir)[position]);
        let stays = |outer: &Value| {
            yields.iter().all(|&used| self.tensor_at(used).place == self.tensors[outer].place)
        };
        let delivery = if let Some(outer) = masked.or(self.versions.previous(result).filter(stays))
        {
            self.tie(result, outer);
            Delivery::Settled
        } else if fits_on_stack(ir.ty(result)) {
            let tensor = self.new_home(result);
            self.define(result, tensor);
            Delivery::Into(result)
        } else {
            return;
        };
        self.plan.deliveries.extend(yields.into_iter().map(|used| (used, delivery)));
    }
}

fn same_sizes(ir: &Ir, first: Value, second: Value) -> bool {
    let ty = ir.ty(first);
    ty.is_ranked()
        && (0..ty.rank()).all(|dim| bounds::dim(ir, first, dim) == bounds::dim(ir, second, dim))
}
