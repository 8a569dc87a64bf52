//! The forms on buffers of ops without regions.

use super::Rewriter;
use crate::dialects::bufferization::{AllocTensor, MaterializeInDestination, ToTensor};
use crate::dialects::interfaces::Destination;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{arith, cf, func, memref, tensor};
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Op, OpDef, OpSpec, Traits, Value, Values};
use crate::transforms::bufferize::plan::{Delivery, Home};
use crate::transforms::bufferize::types::{buffer_type, operand, tensors};

/// The memref op that takes the same operands as a tensor op, and does the same.
pub fn twin(def: &OpDef) -> Option<&'static OpDef> {
    let twins = [
        (tensor::Dim::DEF, memref::Dim::DEF),
        (tensor::Rank::DEF, memref::Rank::DEF),
        (tensor::Extract::DEF, memref::Load::DEF),
        (tensor::Insert::DEF, memref::Store::DEF),
    ];
    twins.into_iter().find(|twin| twin.0 == def).map(|twin| twin.1)
}

impl Rewriter<'_> {
    pub(super) fn replace(&mut self, b: &mut Builder, op: Op) {
        if b.has(op, Traits::TERMINATOR) {
            return self.terminator(b, op);
        }
        // `leave_regions` takes these, once all of them have their sources.
        if b.is::<tensor::ParallelInsertSlice>(op) {
            return;
        }
        let results = Values::from_slice(b.results(op));
        let is_alias = results.iter().filter(|&&result| self.bind_alias(b, result)).count() > 0;
        if b.is::<func::Call>(op) || b.is::<func::CallIndirect>(op) {
            let own: Vec<_> = tensors(b, &results).collect();
            for (_, result) in own {
                let known = self.buffers.get(&result).copied();
                self.retype(b, result);
                self.buffers.extend(known.map(|buffer| (result, buffer)));
            }
        } else if let Some(def) = twin(b.def(op)) {
            let spec = OpSpec::new(def).operands(b.operands(op));
            let new = b.op(spec);
            take_over(b, op, new);
        } else if b.is::<tensor::InsertSlice>(op) || b.is::<MaterializeInDestination>(op) {
            self.insert(b, op);
        } else if !Destination::operands(b, op).is_empty() {
            without_tensor_results(b, op);
        } else if is_alias {
            b.erase(op);
        } else if let Some(buffer) = self.build_result(b, op) {
            self.bind(b, results[0], buffer);
            let heir = b.defining_op(buffer);
            b.forward(op, heir.as_slice());
            b.erase(op);
        }
    }

    /// Replaces an op that puts its first operand into its second, or a slice of it.
    pub(super) fn insert(&mut self, b: &mut Builder, op: Op) {
        let (source, dest) = (b.operands(op)[0], b.operands(op)[1]);
        if self.plan.deliveries.get(&operand(op, 0)) != Some(&Delivery::Settled) {
            let target = match b.is::<MaterializeInDestination>(op) {
                true => dest,
                false => {
                    let (slice, shape) = (Slice::of(b, op), b.ty(source).shape());
                    shaped::extract_slice_as(b, dest, &slice, shape)
                }
            };
            let copy = memref::Copy::build(b, source, target);
            b.forward(op, &[copy.0]);
        }
        b.erase(op);
    }

    /// The buffer of a new tensor or of a view; `None` for an op that only reads.
    fn build_result(&mut self, b: &mut Builder, op: Op) -> Option<Value> {
        let result = *b.results(op).first().filter(|&&result| b.ty(result).is_tensor())?;
        let source = match b.cast::<AllocTensor>(op) {
            Some(alloc) => alloc.copy(b),
            None => b.cast(op).map(|borrow: ToTensor| borrow.buffer(b)).or_else(|| {
                let source = *b.operands(op).first()?;
                view_of(b, op, source)
            }),
        };
        let Some(&Home::New(id)) = self.plan.homes.get(&result) else { return source };
        Some(match source {
            Some(source) => self.copy(b, source, id),
            None => {
                let (ty, sizes) =
                    (buffer_type(b.ty(result)), Values::from_slice(b.operand_group(op, 0)));
                self.storage.temporary(b, ty, &sizes, self.plan.demands[id.0])
            }
        })
    }

    fn terminator(&mut self, b: &mut Builder, op: Op) {
        for index in 0..b.operands(op).len() {
            if let Some(Delivery::Into(target)) = self.plan.deliveries.get(&operand(op, index)) {
                let source = b.operands(op)[index];
                memref::Copy::build(b, source, self.buffers[target]);
            }
        }
        if let Some(branch) = b.cast::<cf::Branch>(op) {
            let first = branch.forwarded_range(b, 0);
            let operands = [
                &b.operands(op)[..first.start],
                &b.operands(op)[first].repeat(b.successors(op).len()),
            ]
            .concat();
            b.set_operands(op, &operands);
        }
    }
}

/// The memref twin of a slice or reshape, as a view of `source`.
pub fn view_of(b: &mut Builder, op: Op, source: Value) -> Option<Value> {
    let ty = b.ty(b.result(op));
    if b.is::<tensor::ExtractSlice>(op) {
        let slice = Slice::of(b, op);
        Some(shaped::extract_slice_as(b, source, &slice, ty.shape()))
    } else if let Some(collapse) = b.cast::<tensor::CollapseShape>(op) {
        let groups = collapse.reassociation(b);
        let ones = memref::with_sizes(b.ty(source), &vec![1; b.ty(source).rank()]);
        let source = if groups.is_empty() { shaped::cast(b, source, ones) } else { source };
        Some(shaped::collapse_shape(b, source, &groups))
    } else if let Some(expand) = b.cast::<tensor::ExpandShape>(op) {
        // The memref op must list each size just as its type has it.
        let listed = expand.mixed_output_shape(b).into_iter().zip(ty.shape());
        let size = |(given, &known)| {
            if known == DYNAMIC { arith::value_of(b, given).into() } else { Mixed::Static(known) }
        };
        let sizes: Vec<Mixed> = listed.map(size).collect();
        let groups = expand.reassociation(b);
        Some(shaped::expand_shape(b, source, &groups, &sizes))
    } else {
        let shape = b.cast::<tensor::Reshape>(op)?.shape(b);
        Some(memref::Reshape::build(b, source, shape, buffer_type(ty)).result(b))
    }
}

/// Replaces `op`, whose tensor results are no longer used, by `new`, which has its other results.
fn take_over(ir: &mut Ir, op: Op, new: Op) {
    let kept: Values =
        ir.results(op).iter().copied().filter(|&result| !ir.ty(result).is_tensor()).collect();
    for (position, old) in kept.into_iter().enumerate() {
        ir.replace_uses(old, ir.results(new)[position]);
    }
    ir.forward(op, &[new]);
    ir.erase(op);
}

/// Replaces `op` by one that lacks its tensor results, which are no longer used.
pub fn without_tensor_results(ir: &mut Ir, op: Op) -> Op {
    let mut spec = ir.spec(op);
    spec.results.retain(|ty| !ty.is_tensor());
    if spec.results.len() == ir.results(op).len() {
        return op;
    }
    let new = ir.before(op).op(spec);
    for index in 0..ir.regions(op).len() {
        ir.move_blocks(ir.regions(op)[index], ir.regions(new)[index]);
    }
    take_over(ir, op, new);
    new
}
