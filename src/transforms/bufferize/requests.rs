//! What a payload or a script asks of its buffers, beyond the values of its tensors.

use super::types::buffer_type;
use super::versions::Versions;
use crate::dialects::bufferization::{BUFFER_LAYOUT, MaterializeInDestination, ToTensor};
use crate::dialects::scf::Loop;
use crate::dialects::shaped;
use crate::dialects::{func, memref, tensor};
use crate::ir::{Attr, Builder, DYNAMIC, Ir, Module, Op, Shape, Strided, Traits, Value};

/// Lets C pass any strides and offset for the tensor arguments of public functions.
pub fn allow_any_layout(module: &mut Module) {
    for (unit, function) in func::definitions(module).collect::<Vec<_>>() {
        let ir = module.unit_mut(unit);
        for (position, ty) in function.inputs(ir).iter().enumerate() {
            let is_open = function.argument_attr(ir, position, BUFFER_LAYOUT).is_none();
            if function.is_public(ir) && ty.is_tensor() && ty.is_ranked() && is_open {
                let any =
                    Strided { offset: DYNAMIC, strides: Shape::from_elem(DYNAMIC, ty.rank()) };
                function.set_argument_attr(ir, position, BUFFER_LAYOUT, any.into());
            }
        }
    }
}

/// Spells out each write to a memref that the payload makes by way of a tensor.
///
/// `materialize_in_destination` into a tensor from a `writable` memref must reach that memref. To
/// every transform a tensor is a value, whose origin it may lose. So this comes before them all, and
/// follows each such op by one whose destination is the memref itself.
pub fn expose_memref_writes(module: &mut Module) {
    for unit in module.functions() {
        let mut ops = module.unit(unit).find::<MaterializeInDestination>(module.unit(unit).root());
        ops.retain(|&op| {
            op.result(module.unit(unit)).is_some() && !is_exposed(module.unit(unit), op)
        });
        if ops.is_empty() {
            continue;
        }
        let ir = module.unit_mut(unit);
        let versions = Versions::without_calls(ir);
        for op in ops {
            let Some((buffer, views)) = backing(ir, &versions, op.dest(ir)) else { continue };
            let (result, after) = (ir.result(op), ir.point_after(op.0));
            let b = &mut ir.at(after);
            let dest =
                views.into_iter().rev().try_fold(buffer, |whole, op| same_view(b, op, whole));
            if let Some(dest) = dest.filter(|&it| b.ty(it).is_ranked() == b.ty(result).is_ranked())
            {
                let write = MaterializeInDestination::build(b, result, dest, None);
                b.set_attr(write, "writable", Attr::Unit);
            }
        }
    }
}

/// Whether `op` is followed by its write already, as in text that we have printed.
fn is_exposed(ir: &Ir, op: MaterializeInDestination) -> bool {
    let is_view = |&later: &Op| ir.has(later, Traits::VIEW) || ir.has(later, Traits::CONSTANT);
    let mut later = std::iter::successors(ir.next(op), |&op| ir.next(op));
    let write = later.find(|later| !is_view(later)).and_then(|it| ir.cast(it));
    write.is_some_and(|write: MaterializeInDestination| {
        let is_borrowed =
            |it: Op| ir.cast::<ToTensor>(it).is_some_and(|it| it.writable(ir).is_some());
        let root = crate::analysis::effects::root_buffer(ir, write.dest(ir));
        write.source(ir) == ir.result(op)
            && ir.ty(root).is_memref()
            && ir.users(root).any(is_borrowed)
    })
}

/// The writable memref that `tensor` would lie in, and the views that lead back to all of it.
fn backing(ir: &Ir, versions: &Versions, mut tensor: Value) -> Option<(Value, Vec<Op>)> {
    let mut views = vec![];
    loop {
        tensor = versions.first(tensor);
        let Some(op) = ir.defining_op(tensor) else {
            let around = ir.cast::<Loop>(ir.block_owner(ir.home(tensor)?)?)?;
            let position = around.iter_args(ir).iter().position(|&carried| carried == tensor)?;
            tensor = around.inits(ir)[position];
            continue;
        };
        if let Some(borrow) = ir.cast::<ToTensor>(op) {
            return borrow.writable(ir).map(|_| (borrow.buffer(ir), views));
        }
        views.push(ir.has(op, Traits::VIEW).then_some(op)?);
        tensor = ir.operands(op)[0];
    }
}

/// The view of the memref `whole` that `op` takes of a tensor, if a memref can have it.
fn same_view(b: &mut Builder, op: Op, whole: Value) -> Option<Value> {
    let from = b.ty(b.operands(op)[0]);
    let (own, is_ranked) = (b.ty(whole), b.ty(whole).is_ranked() && from.is_ranked());
    let whole = shaped::cast(
        b,
        whole,
        if is_ranked { memref::with_sizes(own, from.shape()) } else { buffer_type(from) },
    );
    let own = b.ty(whole);
    let is_possible = match b.cast::<tensor::CollapseShape>(op) {
        Some(collapse) => memref::is_collapsible(own, &collapse.reassociation(b)) == Some(true),
        None if b.is::<tensor::Reshape>(op) => own.layout().is_none(),
        None => own.strided().is_some(),
    };
    is_possible.then(|| super::rewrite::view_of(b, op, whole))?
}
