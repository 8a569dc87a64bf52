//! The signature of a bufferized function.

use crate::dialects::func::Func;
use crate::ir::{Attr, Attrs, Ir, Value};
use crate::transforms::bufferize::conventions::Convention;
use crate::transforms::bufferize::types::{buffer_type, values_of};

/// Puts memrefs in the function's type and in the types of function values. A tensor is a value,
/// so the buffer of one that is written overlaps no other, which `llvm.noalias` records.
pub fn retype(ir: &mut Ir, convention: &Convention) {
    let function = Func(ir.root());
    let values = ir.descendants(function).flat_map(|op| values_of(ir, op));
    for value in values.filter(|&value| ir.ty(value).signature().is_some()).collect::<Vec<Value>>()
    {
        ir.set_type(value, buffer_type(ir.ty(value)));
    }
    ir.set_attr(function, "function_type", Attr::Type(buffer_type(function.function_type(ir))));
    if convention.written.is_empty() {
        return;
    }
    let known = function.arg_attrs(ir).unwrap_or_default();
    let attributes = (0..function.inputs(ir).len()).map(|position| {
        let mut attrs = match known.get(position) {
            Some(Attr::Dictionary(attrs)) => Attrs::clone(attrs),
            _ => Attrs::default(),
        };
        if convention.written.contains(&position) {
            attrs.set("llvm.noalias", Attr::Unit);
        }
        Attr::Dictionary(attrs.into())
    });
    ir.set_attr(function, "arg_attrs", Attr::array(attributes));
}
