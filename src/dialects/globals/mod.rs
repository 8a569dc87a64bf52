//! Tensors and numbers that outlive a call: the globals of MLIR's `ml_program` dialect and of
//! IREE's `util`. The two differ only in spelling, so the rest of the compiler sees [`Variable`],
//! [`Load`] and [`Store`].

use super::builtin::verify_visibility;
use super::interfaces::SymbolUser;
use super::shaped::compatible_shapes;
use crate::diagnostic::Result;
use crate::ir::{
    Attr, EnumDef, Ir, Module, Op, OpDef, OpRef, Symbols, Type, Verdict, View, is, kind, op,
    require,
};

pub static OPS: &[&OpDef] = &[
    ProgramGlobal::DEF,
    ProgramLoad::DEF,
    ProgramLoadConst::DEF,
    ProgramStore::DEF,
    UtilGlobal::DEF,
    UtilLoad::DEF,
    UtilStore::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];

/// The op in which IREE gives globals their first values.
const INITIALIZER: &str = "util.initializer";

op! {
    ProgramGlobal "ml_program.global" {
        attributes { sym_name: kind::Str, ty as "type": kind::TypeAttr }
        optional { sym_visibility: kind::Str, is_mutable: kind::Unit, value: kind::Any }
        traits: ,
        format: "@visibility (`mutable` $is_mutable^)? symbol($sym_name) (`(` $value^ `)`)? \
                 `:` $type attr-dict",
        verify: |ir, op| {
            let has_value = ProgramGlobal(op).value(ir).is_some();
            require!(has_value || Variable(op).is_mutable(ir), "needs a value, or to be `mutable`");
            verify_visibility(ProgramGlobal(op).sym_visibility(ir).as_deref())
        },
    }

    ProgramLoad "ml_program.global_load" {
        attributes { global: kind::Symbol }
        results { result: One(is::ANY) }
        traits: ,
        interfaces: [SymbolUser(verify_access)],
        format: "$global `:` type($result) attr-dict",
    }

    ProgramLoadConst "ml_program.global_load_const" {
        attributes { global: kind::Symbol }
        results { result: One(is::ANY) }
        traits: PURE,
        interfaces: [SymbolUser(verify_access)],
        format: "$global `:` type($result) attr-dict",
    }

    ProgramStore "ml_program.global_store" {
        operands { value: One(is::ANY) }
        attributes { global: kind::Symbol }
        traits: ,
        interfaces: [SymbolUser(verify_access)],
        format: "$global `=` $value `:` type($value) attr-dict",
    }

    UtilGlobal "util.global" {
        attributes { sym_name: kind::Str, ty as "type": kind::TypeAttr }
        optional { sym_visibility: kind::Str, is_mutable: kind::Unit, initial_value: kind::Any }
        traits: ,
        format: "@visibility (`mutable` $is_mutable^)? symbol($sym_name) @properties attr-dict \
                 @type_or_value",
        verify: |ir, op| verify_visibility(UtilGlobal(op).sym_visibility(ir).as_deref()),
    }

    UtilLoad "util.global.load" {
        attributes { global: kind::Symbol }
        optional { is_immutable: kind::Unit }
        results { result: One(is::ANY) }
        traits: ,
        interfaces: [SymbolUser(verify_access)],
        format: "(`immutable` $is_immutable^)? $global attr-dict `:` type($result)",
    }

    UtilStore "util.global.store" {
        operands { value: One(is::ANY) }
        attributes { global: kind::Symbol }
        traits: ,
        interfaces: [SymbolUser(verify_access)],
        format: "$value `,` $global attr-dict `:` type($value)",
    }
}

macro_rules! either_dialect {
    ($($(#[$doc:meta])* $view:ident: $($op:ident)|+;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $view(pub Op);

        impl From<$view> for Op {
            fn from(view: $view) -> Self {
                view.0
            }
        }

        impl View for $view {
            fn of(ir: &Ir, op: Op) -> Option<Self> {
                ($(ir.is::<$op>(op))||+).then_some(Self(op))
            }
        }
    )*};
}

either_dialect! {
    /// Declares a global.
    Variable: ProgramGlobal | UtilGlobal;
    /// Its result is what a global holds.
    Load: ProgramLoad | ProgramLoadConst | UtilLoad;
    /// Puts its operand in a global.
    Store: ProgramStore | UtilStore;
}

impl Variable {
    /// The global that the load or store `access` names, in the module's outer arena.
    pub fn of_access(module: &Module, symbols: &Symbols, access: OpRef) -> Option<Self> {
        let name = ProgramLoad(access.op).global(module.unit(access.unit));
        let found = symbols.lookup(module, access, &name)?;
        module.unit(found.unit).cast(found.op).filter(|_| found.unit == module.root().unit)
    }

    pub fn name(self, ir: &Ir) -> String {
        ProgramGlobal(self.0).sym_name(ir)
    }

    pub fn ty(self, ir: &Ir) -> Type {
        ProgramGlobal(self.0).ty(ir)
    }

    pub fn is_mutable(self, ir: &Ir) -> bool {
        ProgramGlobal(self.0).is_mutable(ir).is_some()
    }

    /// What it holds at first, or why the file does not say. A mutable one with no value holds 0.
    pub fn first_value(self, ir: &Ir) -> Result<Attr> {
        let (ty, name) = (self.ty(ir), self.name(ir));
        let refuse = |why: &str| ir.error(self, format!("`@{name}` {why}"));
        let element = ty.element().as_lanes().element();
        if !(ty.is_scalar() || ty.is_tensor() && ty.is_ranked() && element.is_scalar()) {
            return Err(refuse(&format!("has type {ty}, and no number or ranked tensor")));
        }
        if self.is_mutable(ir) && ty.is_tensor() && !ty.has_static_shape() {
            return Err(refuse("is mutable, so it needs a static shape"));
        }
        let fits = |held: Type| {
            (held.is_tensor(), held.element()) == (ty.is_tensor(), ty.element())
                && compatible_shapes(held, ty)
        };
        let is_unset = |value: &Attr| matches!(value, Attr::Opaque(text, _) if text.starts_with("#util.uninitialized"));
        let given = ir.attr(self, "value").or(ir.attr(self, "initial_value"));
        let siblings = ir.block_of(self).into_iter().flat_map(|block| ir.ops(block));
        match given.filter(|value| !is_unset(value)) {
            _ if self.is_mutable(ir) && siblings.clone().any(|op| ir.name(op) == INITIALIZER) => {
                Err(refuse(&format!("may be set by a `{INITIALIZER}`, which is never run")))
            }
            Some(Attr::Opaque(text, _)) if text.starts_with('#') => {
                Err(refuse("has its elements outside the file")
                    .help("export the model with its weights inside, or pass them as arguments"))
            }
            Some(value) if value.ty().is_some_and(fits) => Ok(value.clone()),
            None if self.is_mutable(ir) => Ok(Attr::zero(ty)),
            _ => Err(refuse(&format!("has no value of type {ty}"))),
        }
    }
}

fn verify_access(module: &Module, symbols: &Symbols, at: OpRef) -> Verdict {
    let (ir, outer) = (module.unit(at.unit), module.outer());
    let name = ProgramLoad(at.op).global(ir);
    let variable = Variable::of_access(module, symbols, at)
        .ok_or_else(|| format!("names `@{name}`, which is not a global"))?;
    let (is_mutable, ty) = (variable.is_mutable(outer), variable.ty(outer));
    let is_initial = || ir.ancestry(at.op).any(|op| ir.name(op) == INITIALIZER);
    require!(is_mutable || !ir.is::<Store>(at.op) || is_initial(), "needs `@{name}` to be mutable");
    require!(!is_mutable || !ir.is::<ProgramLoadConst>(at.op), "cannot read the mutable `@{name}`");
    let moved = ir.ty(ir.operands(at.op).first().copied().unwrap_or_else(|| ir.result(at.op)));
    let is_alike = moved.is_tensor() && ty.is_tensor() && moved.element() == ty.element();
    let fits = moved == ty || is_alike && compatible_shapes(moved, ty);
    require!(fits, "has type {moved}, but `@{name}` has type {ty}");
    Ok(())
}
