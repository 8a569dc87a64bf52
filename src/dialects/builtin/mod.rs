//! The `builtin` dialect.

use crate::ir::{EnumDef, Folded, Ir, Op, OpDef, Verdict, is, kind, op, require};

pub static OPS: &[&OpDef] = &[Module::DEF, UnrealizedConversionCast::DEF];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    Module "builtin.module" {
        optional { sym_name: kind::Str, sym_visibility: kind::Str }
        regions { body }
        traits: ISOLATED | SYMBOL_TABLE | NO_TERMINATOR | SINGLE_BLOCK,
        format: "(symbol($sym_name)^)? attr-dict-with-keyword $body",
        verify: verify_module,
    }

    /// Stands for a conversion that some later step is to make real.
    UnrealizedConversionCast "builtin.unrealized_conversion_cast" {
        operands { inputs: Many(is::ANY) }
        results { outputs: Many(is::ANY) }
        traits: PURE,
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
        verify: |ir, op| {
            require!(!ir.results(op).is_empty(), "needs at least one result");
            Ok(())
        },
        fold: fold_cast,
    }
}

fn verify_module(ir: &Ir, op: Op) -> Verdict {
    let body = ir.entry(Module(op).body(ir)).ok_or("needs a block")?;
    require!(ir.arguments(body).is_empty(), "takes no block arguments");
    for (name, _) in ir.attrs(op).iter() {
        let declared = Module::DEF.attributes.iter().any(|spec| spec.name == name);
        require!(declared || name.contains('.'), "needs a dialect prefix on attribute `{name}`");
    }
    verify_visibility(Module(op).sym_visibility(ir).as_deref())
}

/// Checks the `sym_visibility` of a symbol.
pub fn verify_visibility(visibility: Option<&str>) -> Verdict {
    match visibility {
        None | Some("public" | "private" | "nested") => Ok(()),
        Some(other) => Err(format!("must be public, private or nested, not `{other}`")),
    }
}

/// A cast that leads back to the type that a chain of casts started from is that value.
fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    let source = |op| match (ir.operands(op), ir.results(op)) {
        (&[input], [_]) => Some(input),
        _ => None,
    };
    let earlier = |&value: &_| source(ir.defined_by::<UnrealizedConversionCast>(value)?.0);
    // In a graph region casts may form a cycle.
    let mut chain = std::iter::successors(source(op), earlier).take(2);
    let result = ir.result(op);
    chain.find(|&value| value != result && ir.ty(value) == ir.ty(result)).map(Folded::Value)
}
