//! What can be evaluated with no code.

use super::store;
use crate::analysis::constants::byte_count;
use crate::dialects::{arith, tensor};
use crate::ir::{Attr, Dense, Folded, Ir, Module, Op, Traits, UnitId, Value};

/// A resource up to this size is written out, so that folds see its elements.
const SMALL_RESOURCE_BYTES: usize = 16 << 10;

pub fn simplify(module: &mut Module, unit: UnitId, root: Op) -> bool {
    let mut changed = false;
    for op in module.unit(unit).walk(root).into_iter().skip(1) {
        let ir = module.unit(unit);
        let &[result] = ir.results(op) else { continue };
        if !ir.regions(op).is_empty() || byte_count(ir.ty(result)).is_none() {
            continue;
        }
        let constant = match ir.has(op, Traits::CONSTANT) {
            true => small_resource(module, ir, op),
            false => reshaped(ir, op).or_else(|| folded(ir, op)),
        };
        if let Some(constant) = constant {
            let ir = module.unit_mut(unit);
            store(ir, result, constant);
            ir.erase(op);
            changed = true;
        }
    }
    changed
}

fn small_resource(module: &Module, ir: &Ir, op: Op) -> Option<Attr> {
    let value @ Attr::Resource(_, ty) = &ir.cast::<arith::Constant>(op)?.value(ir) else {
        return None;
    };
    let elements = module.elements(value).filter(|it| it.byte_count() <= SMALL_RESOURCE_BYTES)?;
    // A resource may have bits set beside those of a narrow element.
    ty.element().bits()?.is_multiple_of(8).then(|| Dense::from_bytes(*ty, elements.to_vec()).into())
}

/// A constant with another shape shares its data.
fn reshaped(ir: &Ir, op: Op) -> Option<Attr> {
    (ir.is::<tensor::CollapseShape>(op) || ir.is::<tensor::ExpandShape>(op)).then_some(())?;
    ir.constant(ir.operands(op)[0])?.reshaped(ir.ty(ir.result(op)))
}

/// The folds of float arithmetic may differ from native code in the last place; no others do.
fn folded(ir: &Ir, op: Op) -> Option<Attr> {
    let is_float = |&value: &Value| ir.ty(value).element().is_float();
    let is_inexact = ir.has(op, Traits::ELEMENTWISE) && ir.results(op).iter().any(is_float);
    let is_known = ir.operands(op).iter().all(|&operand| ir.constant(operand).is_some());
    match ir.def(op).fold.filter(|_| is_known && !is_inexact)?(ir, op)? {
        Folded::Constant(constant) => Some(constant),
        Folded::Value(value) => ir.constant(value),
    }
    .filter(|constant| {
        let ty = ir.ty(ir.result(op));
        !matches!(constant, Attr::Opaque(..)) && constant.ty() == Some(ty) && arith::can_fold_to(ty)
    })
}
