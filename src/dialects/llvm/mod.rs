//! The ops of the `llvm` dialect that C front ends leave among affine loops.

use crate::ir::{Attr, EnumDef, Folded, Ir, Op, OpDef, is, op};

pub static OPS: &[&OpDef] = &[Undef::DEF, Poison::DEF];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    /// What a variable holds before it is assigned.
    Undef "llvm.mlir.undef" {
        results { result: One(is::ANY) }
        traits: PURE,
        format: "attr-dict `:` type($result)",
        fold: fold_to_zero,
    }

    Poison "llvm.mlir.poison" {
        results { result: One(is::ANY) }
        traits: PURE,
        format: "attr-dict `:` type($result)",
        fold: fold_to_zero,
    }
}

/// Any value will do, and every transform knows constants.
fn fold_to_zero(ir: &Ir, op: Op) -> Option<Folded> {
    let ty = ir.ty(ir.result(op));
    let is_number = ty.element().is_float() || ty.element().is_signless();
    (is_number && (ty.is_scalar() || ty.is_vector())).then(|| Folded::Constant(Attr::splat(0, ty)))
}
