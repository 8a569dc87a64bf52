//! The signature of a bufferized function.

use crate::dialects::bufferization::BUFFER_LAYOUT;
use crate::dialects::func::Func;
use crate::ir::{Attr, Ir, Value};
use crate::transforms::bufferize::conventions::Convention;
use crate::transforms::bufferize::types::{buffer_type, values_of};

/// Puts memrefs in the function's type and in the types of function values. A tensor is a value,
/// so the buffer of one that is written overlaps no other, which `llvm.noalias` records.
pub fn retype(ir: &mut Ir, convention: &Convention) {
    let function = Func(ir.root());
    // A copy in the dense layout goes back to the caller unless it is known to be only read.
    for (position, ty) in function.inputs(ir).iter().enumerate() {
        let is_staged = function.argument_attr(ir, position, BUFFER_LAYOUT).is_some();
        if ty.is_tensor() && is_staged && !convention.written.contains(&position) {
            function.set_argument_attr(ir, position, "bufferization.writable", Attr::bool(false));
        }
    }
    let values = ir.descendants(function).flat_map(|op| values_of(ir, op));
    for value in values.filter(|&value| ir.ty(value).signature().is_some()).collect::<Vec<Value>>()
    {
        ir.set_type(value, buffer_type(ir.ty(value)));
    }
    ir.set_attr(function, "function_type", Attr::Type(buffer_type(function.function_type(ir))));
    for &position in &convention.written {
        function.set_argument_attr(ir, position, "llvm.noalias", Attr::Unit);
    }
}
