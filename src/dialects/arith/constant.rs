//! `arith.constant`, and short ways to build one.

use crate::dialects::scalar;
use crate::ir::{
    Attr, Builder, Folded, Ir, Mixed, Op, Type, Types, Value, Values, Verdict, is, kind, op,
    require,
};

op! {
    Constant "arith.constant" {
        attributes { value: kind::Any }
        inferred { result: One(is::ANY) }
        traits: CONSTANT,
        format: "attr-dict $value",
        infer: |_, spec| Some(Types::from_elem(spec.attrs.get("value")?.ty()?, 1)),
        verify: verify,
        fold: |ir, op| Some(Folded::Constant(Constant(op).value(ir))),
    }
}

fn verify(ir: &Ir, op: Op) -> Verdict {
    let (value, ty) = (Constant(op).value(ir), ir.ty(ir.result(op)));
    require!(value.ty() == Some(ty), "needs a value of its result type, {ty}");
    require!(!ty.is_integer() || ty.is_signless(), "cannot be {ty}: integers must be signless");
    match value {
        Attr::Int(..) | Attr::Float(..) => {}
        Attr::Opaque(..) if ty.bits() > Some(128) => {}
        Attr::Dense(dense) if dense.is_splat() => {}
        Attr::Dense(_) | Attr::Resource(..) | Attr::Opaque(..) if ty.is_shaped() => {
            require!(!ty.is_scalable(), "of a scalable vector must be the same in all lanes");
        }
        _ => return Err("needs an integer, a float or elements as its value".into()),
    }
    Ok(())
}

/// Whether a fold may give a constant of type `ty`. Folds work in 128 bits.
pub fn can_fold_to(ty: Type) -> bool {
    (!ty.is_integer() || ty.is_signless()) && !(ty.is_shaped() && ty.element().bits() > Some(128))
}

pub fn constant(b: &mut Builder, value: Attr) -> Value {
    Constant::build(b, value).result(b)
}

pub fn index(b: &mut Builder, value: i64) -> Value {
    constant(b, Attr::index(value))
}

/// The scalar, vector or tensor of type `ty` with the pattern `bits` in every lane.
pub fn splat(b: &mut Builder, bits: u128, ty: Type) -> Value {
    constant(b, Attr::splat(bits, ty))
}

pub fn zero(b: &mut Builder, ty: Type) -> Value {
    splat(b, 0, ty)
}

/// `value` in every lane of a type with integer or index elements.
pub fn int(b: &mut Builder, value: i64, ty: Type) -> Value {
    splat(b, i128::from(value) as u128, ty)
}

/// The float nearest to `value` in every lane of a type with float elements.
pub fn float(b: &mut Builder, value: f64, ty: Type) -> Value {
    let kind = ty.element().float_kind().expect("the caller gives a float type");
    splat(b, scalar::float::from_f64(value, kind), ty)
}

/// An index quantity as a value.
pub fn value_of(b: &mut Builder, quantity: impl Into<Mixed>) -> Value {
    match quantity.into() {
        Mixed::Static(known) => index(b, known),
        Mixed::Dynamic(value) => value,
    }
}

pub fn values_of(b: &mut Builder, quantities: &[Mixed]) -> Values {
    quantities.iter().map(|&quantity| value_of(b, quantity)).collect()
}
