//! Rewrites on tensors that leave the analysis few kinds of op, and good destinations.

mod blocks;
mod destinations;
mod elimination;
mod expand;
mod shared;

use super::types::values_of;
use super::versions::Versions;
use crate::diagnostic::Result;
use crate::dialects::interfaces::Size;
use crate::dialects::{arith, shaped, tensor, vector};
use crate::ir::{Ir, Op, Type, TypeKind};
use crate::rewrite::{cse, erase_dead};
use crate::transforms::{masks, structured};
pub use elimination::eliminate_empty_tensors;

pub fn prepare(ir: &mut Ir) -> Result<()> {
    let root = ir.root();
    let has_tensor = |ir: &Ir, op: Op| {
        ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).is_tensor())
    };
    for mask in ir.find::<vector::Mask>(root) {
        if !ir.is_erased(mask) && ir.descendants(mask).any(|op| has_tensor(ir, op)) {
            masks::decompose_mask(ir, mask.0)?;
        }
    }
    check_elements(ir)?;
    structured::decompose(ir, root)?;
    expand::expand_all(ir)?;
    resolve_dims(ir);
    // Equal indices must be one value for equal slices to be seen as such.
    cse(ir, root);
    destinations::make_private(ir);
    erase_dead(ir, root);
    eliminate_empty_tensors(ir);
    shared::confine_all(ir);
    erase_dead(ir, root);
    blocks::pass_explicitly(ir);
    Ok(())
}

fn check_elements(ir: &Ir) -> Result<()> {
    let is_storable =
        |ty: Type| ty.is_scalar() || ty.is_vector() || matches!(ty.kind(), TypeKind::Complex(_));
    for op in ir.descendants(ir.root()) {
        let mut types = values_of(ir, op).map(|value| ir.ty(value));
        if let Some(ty) = types.find(|ty| ty.is_tensor() && !is_storable(ty.element())) {
            return Err(ir.error(op, format!("no memref can hold the elements of {ty}")));
        }
    }
    Ok(())
}

/// Asks each size of the first tensor that has it, so that no later one is kept for its shape.
fn resolve_dims(ir: &mut Ir) {
    let versions = Versions::without_calls(ir);
    for op in ir.find::<tensor::Dim>(ir.root()) {
        let (source, Some(dim)) = (op.source(ir), shaped::Dim(op.0).constant_dim(ir)) else {
            continue;
        };
        let early = versions.sized_like(ir, source);
        if !matches!(Size::of(ir, early, dim), Size::SameAs(same, _) if same == source) {
            let b = &mut ir.before(op);
            let size = shaped::dim(b, early, dim);
            let size = arith::value_of(b, size);
            b.replace(op, &[size]);
        }
    }
}
