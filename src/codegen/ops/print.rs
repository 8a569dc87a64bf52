//! `vector.print`: through the host under the JIT, and through `printf` in a library.

use super::{Emitter, handlers};
use crate::codegen::host::Request;
use crate::codegen::llvm::{Llvm, Ty, Val, Vals};
use crate::codegen::small_floats::widen;
use crate::diagnostic::Result;
use crate::dialects::vector::Print;
use crate::ir::Type;

handlers! {
    Print => print,
}

fn print(e: &mut Emitter, op: Print) -> Result<()> {
    let (ll, ir) = (e.ll, e.ir);
    let source = op.source(ir).map(|source| (e.get(source), ir.ty(source)));
    let after = op.ending(ir);
    if e.host.is_some() {
        if source.is_some_and(|(_, ty)| ty.is_scalable()) {
            return Err(e.error(op.0, "cannot pass a scalable vector to the JIT's host"));
        }
        let slots = Vals::from_iter(source.map(|(value, _)| value.spill()));
        e.request(Request::Print { value: source.map(|(_, ty)| ty), after }, &slots);
        return Ok(());
    }
    match source {
        Some((_, ty)) if ty.element().is_integer() && ty.element().bits() > Some(64) => {
            return Err(e.error(op.0, "prints integers of over 64 bits only in the JIT"));
        }
        Some((value, ty)) if ty.is_vector() => {
            let lane = value.lane_reader();
            print_dims(ty, 0, ll.index(0), &|index| print_number(lane(index), ty.element()));
        }
        Some((value, ty)) => print_number(value, ty),
        None => {}
    }
    print_text(ll, &after);
    Ok(())
}

fn print_text<'l>(ll: &'l Llvm<'l>, text: &[u8]) {
    ll.call_variadic("printf", 1, &[ll.text(b"%s"), ll.text(text)]);
}

fn print_number(value: Val, ty: Type) {
    let (format, argument) = match ty {
        _ if ty.is_float() => ("%g", widen(value, ty).signed(Ty::F64)),
        _ if ty.is_unsigned() || ty.is_index() || ty == Type::I1 => {
            ("%lu", value.unsigned(Ty::I64))
        }
        _ => ("%ld", value.signed(Ty::I64)),
    };
    value.ll.call_variadic("printf", 1, &[value.ll.text(format.as_bytes()), argument]);
}

/// Prints, in brackets, part number `part` of those that dim `dim` of `ty` runs along.
fn print_dims<'l>(ty: Type, dim: usize, part: Val<'l>, print_lane: &dyn Fn(Val<'l>)) {
    let ll = part.ll;
    let size = ll.index(ty.shape().get(dim).copied().unwrap_or(1));
    let size = if ty.scalable_dims().get(dim) == Some(&true) { size * ll.vscale() } else { size };
    print_text(ll, b"( ");
    ll.repeat(size, &[], |index, _| {
        ll.when(index.gt(0), || print_text(ll, b", "));
        match dim + 1 < ty.rank() {
            true => print_dims(ty, dim + 1, part * size + index, print_lane),
            false => print_lane(part * size + index),
        }
        Vals::new()
    });
    print_text(ll, b" )");
}
