//! Tensors that cross the edges of functions: arguments, results and calls.

use rustc_hash::FxHashMap;

use super::conflicts::Purpose;
use super::{Analysis, Owner, Tensor};
use crate::dialects::func;
use crate::ir::{Op, Use};
use crate::transforms::bufferize::conventions::Convention;
use crate::transforms::bufferize::plan::{Delivery, Demand, Home};
use crate::transforms::bufferize::types::{cast_type, is_dense, operand, tensor_uses, tensors};
use crate::transforms::bufferize::versions::exits;

impl Analysis<'_> {
    pub(super) fn enter_function(&mut self, function: func::Func) {
        let (ir, is_fixed) = (self.ir, self.context.is_fixed);
        let attribute = |position, name| function.argument_attr(ir, position, name);
        let Some(entry) = ir.entry(function.body(ir)) else {
            let writes = |&position: &usize| {
                attribute(position, "bufferization.access")
                    .is_some_and(|access| matches!(access.as_str(), Some("write" | "read-write")))
            };
            self.plan.convention.written = (0..function.inputs(ir).len()).filter(writes).collect();
            return;
        };
        for (position, argument) in tensors(ir, ir.arguments(entry)) {
            let allowed =
                attribute(position, "bufferization.writable").and_then(|flag| flag.as_bool());
            let writable = !is_fixed && allowed != Some(false);
            let tensor = self.new_buffer(ir.ty(argument), Owner::Caller { position, writable });
            self.define(argument, tensor);
        }
        self.receive_arguments(function.0);
    }

    /// Finds the results that are always the buffer of one argument.
    pub(super) fn leave_function(&mut self, function: func::Func) {
        let ir = self.ir;
        let results = function.outputs(ir).iter().enumerate();
        for (position, _) in results.filter(|(_, ty)| ty.is_tensor() && !self.context.is_fixed) {
            let returns: Vec<Use> =
                exits(ir, function.0).map(|exit| operand(exit, position)).collect();
            let mut arguments = returns.iter().map(|&used| {
                let tensor = self.tensor_at(used);
                let Owner::Caller { position, .. } =
                    self.buffers[self.places.buffer(tensor.place).0].owner
                else {
                    return None;
                };
                (self.places.is_root(tensor.place) && is_dense(tensor.ty)).then_some(position)
            });
            if let Some(Some(first)) = arguments.next()
                && arguments.all(|other| other == Some(first))
            {
                self.plan.convention.returned.insert(position, first);
                self.plan
                    .deliveries
                    .extend(returns.into_iter().map(|used| (used, Delivery::Settled)));
            }
        }
    }

    pub(super) fn call(&mut self, op: Op) {
        let (ir, default) = (self.ir, Convention::default());
        let convention = self.context.calls.get(&op).copied().unwrap_or(&default);
        let is_written = |used: &Use| convention.written.contains(&(used.index as usize));
        let (written, read): (Vec<Use>, Vec<Use>) = tensor_uses(ir, op).partition(is_written);
        let mut passed: FxHashMap<Use, Tensor> =
            read.into_iter().map(|used| (used, self.with_layout(used, is_dense))).collect();
        for used in written {
            let own = self.tensor_at(used);
            let tensor = if is_dense(own.ty) {
                self.overwrite(used, own.place, Purpose::Destination)
            } else {
                self.substitute(used)
            };
            self.demand(tensor, Demand::Dense);
            passed.insert(used, Tensor { has_contents: true, ..tensor });
        }
        for (position, result) in tensors(ir, ir.results(op)) {
            let Some(used) =
                convention.returned.get(&position).map(|&argument| operand(op, argument))
            else {
                self.receive(result);
                continue;
            };
            self.plan.homes.insert(result, Home::Operand(used));
            self.define(
                result,
                Tensor { ty: cast_type(passed[&used].ty, ir.ty(result)), ..passed[&used] },
            );
        }
    }
}
