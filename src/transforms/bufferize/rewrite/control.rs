//! The forms on buffers of ops with regions.

use super::ops::without_tensor_results;
use super::{Rewriter, before};
use crate::dialects::scf::{self, Loop};
use crate::ir::{Builder, Ir, Op, Traits, Value, Values};
use crate::transforms::bufferize::plan::Home;
use crate::transforms::bufferize::types::{blocks_of, buffer_type, tensors};
use crate::transforms::bufferize::versions::exits;

impl Rewriter<'_> {
    pub(super) fn enter_regions(&mut self, b: &mut Builder, op: Op) {
        let arguments: Vec<_> =
            blocks_of(b, op).flat_map(|block| tensors(b, b.arguments(block))).collect();
        for (_, argument) in arguments {
            if !self.bind_alias(b, argument) {
                self.retype(b, argument);
            }
        }
        for result in Values::from_slice(b.results(op)) {
            if let Some(Home::New(id)) = self.plan.homes.get(&result) {
                let ty = buffer_type(b.ty(result));
                let buffer = self.storage.temporary(b, ty, &[], self.plan.demands[id.0]);
                self.bind(b, result, buffer);
            }
        }
    }

    pub(super) fn leave_regions(&mut self, ir: &mut Ir, op: Op) {
        if let Some(forall) = ir.cast::<scf::Forall>(op) {
            for write in ir.ops(forall.writes(ir)).collect::<Vec<_>>() {
                self.insert(&mut before(ir, write), write);
            }
        }
        let results = Values::from_slice(ir.results(op));
        let is_received = |result: &Value| self.plan.homes.get(result) == Some(&Home::Received);
        let stays: Vec<bool> = results
            .iter()
            .map(|result| is_received(result) || !ir.ty(*result).is_tensor())
            .collect();
        for &result in &results {
            if !self.bind_alias(&mut ir.before(op), result)
                && self.plan.homes.get(&result) == Some(&Home::Received)
            {
                ir.set_type(result, buffer_type(ir.ty(result)));
            }
        }
        let staying = |values: &[Value]| -> Values {
            values
                .iter()
                .zip(&stays)
                .filter(|(_, stays)| **stays)
                .map(|(&value, _)| value)
                .collect()
        };
        let new = match ir.cast::<Loop>(op) {
            _ if !stays.contains(&false) => op,
            Some(counted) => counted.retain_iter_args(ir, &stays).0,
            None => {
                // The body of a structured op yields elements, with or without results.
                for exit in exits(ir, op).filter(|_| !ir.has(op, Traits::LOOP)).collect::<Vec<_>>()
                {
                    ir.set_operands(exit, &staying(ir.operands(exit)));
                }
                without_tensor_results(ir, op)
            }
        };
        for (old, &result) in staying(&results).into_iter().zip(ir.results(new)) {
            if self.plan.homes.get(&old) == Some(&Home::Received) {
                self.buffers.insert(old, result);
                self.storage.keep(result);
            }
        }
    }
}
