//! Buffers that last as long as the program.

use super::Alignment;
use crate::dialects::builtin::verify_visibility;
use crate::dialects::interfaces::SymbolUser;
use crate::dialects::shaped::same_type;
use crate::ir::{Attr, Constraint, Ir, Module, Op, OpRef, Symbols, Verdict, kind, op, require};

const STATIC: Constraint =
    Constraint::new("a memref of static shape", |ty| ty.is_memref() && ty.has_static_shape());

op! {
    /// Declares a buffer. Its `initial_value` is elements, or a unit attribute for
    /// `uninitialized`; with none it is defined elsewhere.
    Global "memref.global" {
        attributes { sym_name: kind::Str, ty as "type": kind::TypeAttr }
        optional {
            sym_visibility: kind::Str,
            initial_value: kind::Any,
            constant: kind::Unit,
            alignment: Alignment,
        }
        traits: ,
        format: "@global_visibility (`constant` $constant^)? symbol($sym_name) \
                 `:` $type @global_value attr-dict",
        verify: verify_global,
    }

    /// The buffer of a `memref.global`.
    GetGlobal "memref.get_global" {
        attributes { name: kind::Symbol }
        results { result: One(STATIC) }
        traits: PURE,
        interfaces: [SymbolUser(verify_reference)],
        format: "$name `:` type($result) attr-dict",
    }
}

fn verify_global(ir: &Ir, op: Op) -> Verdict {
    verify_visibility(Global(op).sym_visibility(ir).as_deref())?;
    let ty = Global(op).ty(ir);
    require!((STATIC.accepts)(ty), "needs a memref type of static shape, not {ty}");
    let Some(value) = Global(op).initial_value(ir).filter(|value| *value != Attr::Unit) else {
        return Ok(());
    };
    let held =
        value.ty().filter(|held| held.is_shaped()).ok_or("needs elements as its initial value")?;
    require!(
        held.shape() == ty.shape() && held.element() == ty.element(),
        "needs an initial value with the shape and element type of {ty}, not {held}"
    );
    Ok(())
}

fn verify_reference(module: &Module, symbols: &Symbols, at: OpRef) -> Verdict {
    let ir = module.unit(at.unit);
    let name = GetGlobal(at.op).name(ir);
    let declared = symbols.lookup(module, at, &name).and_then(|found| {
        let ir = module.unit(found.unit);
        Some(ir.cast::<Global>(found.op)?.ty(ir))
    });
    let declared =
        declared.ok_or_else(|| format!("names `@{name}`, which is not a `memref.global`"))?;
    same_type("its result", declared, ir.ty(ir.result(at.op)))
}
