//! Tensors that cross the edges of functions: arguments, results and calls.

use rustc_hash::FxHashMap;

use super::conflicts::Purpose;
use super::{Analysis, Owner, Tensor};
use crate::diagnostic::Result;
use crate::dialects::func;
use crate::ir::{Attr, Ir, Op, Type, TypeKind, Use};
use crate::transforms::bufferize::conventions::Convention;
use crate::transforms::bufferize::plan::{Delivery, Demand, Home};
use crate::transforms::bufferize::types::{cast_type, is_dense, operand, tensor_uses, tensors};
use crate::transforms::bufferize::versions::exits;

impl Analysis<'_> {
    pub(super) fn enter_function(&mut self, function: func::Func) -> Result<()> {
        let (ir, is_fixed) = (self.ir, self.context.is_fixed);
        let attribute = |position, name| function.argument_attr(ir, position, name);
        require_dense_encodings(ir, function)?;
        let Some(entry) = ir.entry(function.body(ir)) else { return self.declare(function) };
        for (position, argument) in tensors(ir, ir.arguments(entry)) {
            let allowed =
                attribute(position, "bufferization.writable").and_then(|flag| flag.as_bool());
            let writable = !is_fixed && allowed != Some(false);
            let tensor = self.new_buffer(ir.ty(argument), Owner::Caller { position, writable });
            self.define(argument, tensor);
        }
        self.receive_arguments(function.0);
        Ok(())
    }

    /// As in MLIR, a function with no body may write any tensor, unless it says otherwise.
    fn declare(&mut self, function: func::Func) -> Result<()> {
        let (ir, convention) = (self.ir, &mut self.plan.convention);
        for (position, _) in function.inputs(ir).iter().enumerate().filter(|it| it.1.is_tensor()) {
            let access = function.argument_attr(ir, position, "bufferization.access");
            if !matches!(access.as_ref().and_then(Attr::as_str), Some("read" | "none")) {
                convention.written.insert(position);
                convention.clobbered.extend(access.is_none().then_some(position));
            }
        }
        if self.context.is_fixed && !convention.written.is_empty() {
            let error =
                ir.error(function, "a function that is used as a value may not write its tensors");
            return Err(error.help("give each of them `{bufferization.access = \"read\"}`"));
        }
        Ok(())
    }

    /// Notes that `op` must write the very buffer that its operand `used` lies in.
    pub(super) fn note_materialized(&mut self, used: Use) -> Result<()> {
        let (ir, tensor) = (self.ir, self.tensor_at(used));
        match self.buffer_of(tensor).owner {
            Owner::Caller { position, .. } => {
                _ = self.plan.convention.materialized.insert(position)
            }
            Owner::Memref { borrow, .. }
                if ir.is::<func::Call>(used.op) && borrow.writable(ir).is_some() =>
            {
                let message = "the callee's `materialize_in_destination` cannot reach the memref behind this tensor";
                return Err(ir
                    .error(used.op, message)
                    .help("pass the memref, and materialize in that"));
            }
            _ => {}
        }
        Ok(())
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

    pub(super) fn call(&mut self, op: Op) -> Result<()> {
        let (ir, default) = (self.ir, Convention::default());
        let convention = self.context.calls.get(&op).copied().unwrap_or(&default);
        let is_written = |used: &Use| convention.written.contains(&(used.index as usize));
        let (written, read): (Vec<Use>, Vec<Use>) = tensor_uses(ir, op).partition(is_written);
        let mut passed: FxHashMap<Use, Tensor> =
            read.into_iter().map(|used| (used, self.with_layout(used, is_dense))).collect();
        for used in written {
            let (own, position) = (self.tensor_at(used), used.index as usize);
            if convention.materialized.contains(&position) {
                self.note_materialized(used)?;
            }
            let is_named = !convention.clobbered.contains(&position);
            let tensor = if is_dense(own.ty) {
                self.overwrite(
                    used,
                    own.place,
                    if is_named { Purpose::Destination } else { Purpose::Scratch },
                )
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
        Ok(())
    }
}

/// MLIR passes a sparse tensor as several arrays, so C would not find the one buffer that we make.
fn require_dense_encodings(ir: &Ir, function: func::Func) -> Result<()> {
    let is_sparse = |ty: &&Type| {
        matches!(ty.kind(), TypeKind::Tensor { encoding: Some(encoding), .. }
            if encoding.to_string().starts_with("#sparse_tensor"))
    };
    let meets_c = function.is_public(ir) || function.is_declaration(ir);
    match function.inputs(ir).iter().chain(function.outputs(ir)).find(is_sparse) {
        Some(ty) if meets_c => {
            Err(ir.error(function, format!("no buffer has the sparse layout of {ty}")))
        }
        _ => Ok(()),
    }
}
