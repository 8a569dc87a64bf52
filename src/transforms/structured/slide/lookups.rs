//! Brings a pipeline into one form: each op reads the stages before it by `tensor.extract`.

use super::start_value;
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::{self, Window};
use crate::dialects::{affine, arith, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Ir, Mixed, Op, Value};
use crate::transforms::motion::has_effects;
use crate::transforms::structured::arguments::as_structured;
use crate::transforms::structured::form::gather_inputs;
use crate::transforms::tidy::bypass_dims;
use crate::transforms::{pad_and_concat, tabulate};

/// Gives the stages in program order, and then the last op.
pub(super) fn prepare(ir: &mut Ir, last: Op, stages: &[Op]) -> Result<Vec<Structured>> {
    let mut ops: Vec<Op> = stages.iter().copied().filter(|&stage| stage != last).collect();
    let is_before =
        |&stage: &Op| ir.block_of(stage) == ir.block_of(last) && ir.is_before(stage, last);
    if let Some(&stage) = ops.iter().find(|stage| !is_before(stage)) {
        return Err(ir.error(stage, "a stage must stand before the last op, in the same block"));
    }
    ops.sort_by(|&x, &y| ir.is_before(y, x).cmp(&ir.is_before(x, y)));
    ops.dedup();
    let mut done: Vec<Structured> = vec![];
    for op in ops.into_iter().chain([last]) {
        let stage = with_lookups(ir, op, &done)?;
        let overwrites =
            (stage.input_count(ir)..ir.operands(stage).len()).all(|at| stage.overwrites(ir, at));
        if op != last && !overwrites && start_value(ir, stage).is_none() {
            return Err(
                ir.error(stage, "a stage must overwrite its output, or start from a `linalg.fill`")
            );
        }
        done.push(stage);
    }
    for &stage in &done[..done.len() - 1] {
        bypass_dims(ir, stage.0, &stage.inits(ir));
        let is_inside = |user: Op| {
            ir.is::<tensor::Extract>(user) && done.iter().any(|&op| ir.contains(op, user))
        };
        if let Some(user) = ir
            .results(stage)
            .iter()
            .flat_map(|&it| users(ir, it))
            .find(|&user| !is_inside(user) && !ir.is::<shaped::Dim>(user))
        {
            let error = ir.error(stage, "something outside the pipeline uses all of this stage");
            return Err(error.at(ir.span(user), "its user"));
        }
    }
    Ok(done)
}

/// The ops that use `tensor` or a slice of it, but for those slices.
fn users(ir: &Ir, tensor: Value) -> Vec<Op> {
    let behind = |user| if ir.is::<Window>(user) { users(ir, ir.result(user)) } else { vec![user] };
    ir.users(tensor).flat_map(behind).collect()
}

fn with_lookups(ir: &mut Ir, mut op: Op, stages: &[Structured]) -> Result<Structured> {
    if let Some(pad) = ir.cast::<tensor::Pad>(op) {
        let b = &mut ir.before(pad);
        let empty = pad_and_concat::padded_empty(b, pad);
        let padded = tabulate::from_pad(b, pad, empty);
        op = b.defining_op(padded).expect("a structured op gives it");
        ir.replace_with(pad, op);
    }
    let mut op = as_structured(ir, op)?;
    let outputs = op.indexing_maps(ir).split_off(op.input_count(ir));
    let are_alike = outputs.first().is_some_and(|first| outputs.iter().all(|map| map == first));
    if !are_alike || !op.is_on_tensors(ir) || has_effects(ir, op.0) {
        return Err(ir.error(
            op,
            "each op of a pipeline must compute tensors of one layout, and do nothing else",
        ));
    }
    let is_staged = |ir: &Ir, mut tensor: Value| {
        while let Some(window) = ir.defined_by::<Window>(tensor) {
            tensor = window.source(ir);
        }
        stages.iter().any(|&stage| ir.results(stage).contains(&tensor))
    };
    let staged: Vec<usize> =
        (0..op.input_count(ir)).filter(|&at| is_staged(ir, op.inputs(ir)[at])).collect();
    if !staged.is_empty() {
        op = gather_inputs(ir, op, &staged)
            .ok_or_else(|| ir.error(op, "only a stage gives one of this op's loops its size"))?;
    }
    for read in ir.find::<tensor::Extract>(op) {
        while let Some(window) =
            ir.defined_by::<Window>(read.tensor(ir)).filter(|_| is_staged(ir, read.tensor(ir)))
        {
            let (slice, b) = (window.slice(ir), &mut ir.before(read));
            let mut subscripts = slice.offsets.clone();
            for (dim, index) in window.kept_dims(b).into_iter().zip(read.indices(b)) {
                let operands = [slice.offsets[dim], slice.strides[dim], Mixed::from(index)];
                subscripts[dim] = affine::apply(b, Dim(0) + Dim(1) * Dim(2), &operands);
            }
            let operands = [&[window.source(b)], &arith::values_of(b, &subscripts)[..]].concat();
            ir.set_operands(read, &operands);
        }
    }
    Ok(op)
}

/// Erases `op` and the slices of its results, of which at most the sizes are still asked.
pub(super) fn erase_with_slices(ir: &mut Ir, op: Op) {
    for user in ir.results(op).iter().flat_map(|&it| ir.users(it)).collect::<Vec<_>>() {
        if ir.is::<Window>(user) {
            let b = &mut ir.before(user);
            let (window, ty) = (Window(user), b.ty(b.result(user)));
            let sizes: Vec<Mixed> =
                window.kept_dims(b).iter().map(|&dim| window.slice(b).sizes[dim]).collect();
            let like = tensor::empty(b, &sizes, ty.element());
            bypass_dims(ir, user, &[like]);
            erase_with_slices(ir, user);
        }
    }
    ir.erase(op);
}
