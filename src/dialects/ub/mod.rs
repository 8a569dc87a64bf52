//! The `ub` dialect: undefined values and undefined behaviour.

use crate::ir::{Builder, EnumDef, OpDef, Type, Value, is, kind, op};

pub static OPS: &[&OpDef] = &[Poison::DEF, Unreachable::DEF];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    /// A value whose every lane is undefined.
    Poison "ub.poison" {
        optional { value: kind::Any }
        results { result: One(is::ANY) }
        traits: PURE,
        format: "attr-dict (`<` $value^ `>`)? `:` type($result)",
    }

    Unreachable "ub.unreachable" {
        traits: TERMINATOR,
        format: "attr-dict",
    }
}

pub fn poison(b: &mut Builder, ty: Type) -> Value {
    Poison::build(b, ty).result(b)
}
