//! The [`rows!`] macro that declares elementwise ops, and the parts that their families share.

use crate::dialects::arith::{FastMath, Overflow};
use crate::ir::{
    Arity, AttrSpec, Constraint, Group, Ir, Op, OpDef, OpSpec, Presence, Traits, Type, TypeKind,
    Types, Value, Verdict, require,
};

/// Declares a static [`OpDef`] for each row, and a list of them all.
///
/// ```text
/// NAME "dialect.op" FAMILY [EXTRA_TRAITS] [meaning of each result], field: value of `Elementwise`;
/// ```
macro_rules! rows {
    ($list:ident; $($(#[$doc:meta])* $row:ident $name:literal $family:ident $(+ $extra:ident)*
        [$($meaning:expr),+ $(,)?] $(, $field:ident: $value:expr)*;)*) => {
        $($(#[$doc])*
        pub static $row: $crate::ir::OpDef = $crate::ir::OpDef {
            name: $name,
            traits: $family.traits$(.union($crate::ir::Traits::$extra))*,
            interfaces: &[{
                static ROW: $crate::dialects::scalar::Elementwise =
                    $crate::dialects::scalar::Elementwise {
                        $($field: $value,)*
                        ..$crate::dialects::scalar::Elementwise::new(&[$($meaning),+])
                    };
                &ROW
            }],
            ..$family
        };)*

        pub(super) const $list: &[&$crate::ir::OpDef] = &[$(&$row),*];
    };
}
pub(crate) use rows;

/// One constant list of descriptors from several.
macro_rules! joined {
    ($($list:expr),+ $(,)?) => {
        &$crate::dialects::scalar::row::join::<{ 0 $(+ $list.len())+ }>(&[$($list),+])
    };
}
pub(crate) use joined;

pub const fn join<const N: usize>(lists: &[&[&'static OpDef]]) -> [&'static OpDef; N] {
    let (mut all, mut list, mut start) = ([lists[0][0]; N], 0, 0);
    while list < lists.len() {
        let end = start + lists[list].len();
        all.split_at_mut(end).0.split_at_mut(start).1.copy_from_slice(lists[list]);
        (list, start) = (list + 1, end);
    }
    all
}

/// The element of a vector or tensor, and any other type itself.
fn lane(ty: Type) -> Type {
    if ty.is_memref() { ty } else { ty.element() }
}

pub const INTEGERS: Constraint =
    Constraint::new("a signless integer or index, or a vector or tensor of them", |ty| {
        lane(ty).is_signless() || lane(ty).is_index()
    });
pub const FIXED_INTEGERS: Constraint =
    Constraint::new("a signless integer, or a vector or tensor of them", |ty| {
        lane(ty).is_signless()
    });
pub const FLOATS: Constraint =
    Constraint::new("a float, or a vector or tensor of them", |ty| lane(ty).is_float());
pub const BOOLS: Constraint =
    Constraint::new("i1, or a vector or tensor of i1", |ty| lane(ty) == Type::I1);

pub const FASTMATH: AttrSpec = AttrSpec::new::<FastMath>("fastmath", Presence::Optional);
pub const OVERFLOW: AttrSpec = AttrSpec::new::<Overflow>("overflowFlags", Presence::Optional);

pub const fn one(name: &'static str, constraint: Constraint) -> Group {
    Group { name, arity: Arity::One, constraint }
}

/// What every family has. Operands and results all have one type unless a family says otherwise.
pub const UNIFORM: OpDef = OpDef {
    traits: Traits::PURE.union(Traits::ELEMENTWISE),
    infer: Some(|ir, spec| Some(Types::from_elem(first_type(ir, spec)?, spec.def.results.len()))),
    verify: Some(|ir, op| same_type(ir, ir.operands(op).iter().chain(ir.results(op)))),
    fold: Some(super::fold),
    ..OpDef::named("")
};

pub const INTEGER_BINARY: OpDef = OpDef {
    operands: &[one("lhs", INTEGERS), one("rhs", INTEGERS)],
    results: &[one("result", INTEGERS)],
    format: Some("$lhs `,` $rhs attr-dict `:` type($lhs, $rhs, $result)"),
    ..UNIFORM
};

/// An op that can trap must not run early.
pub const DIVISION: OpDef =
    OpDef { traits: Traits::KNOWN_EFFECTS.union(Traits::ELEMENTWISE), ..INTEGER_BINARY };

pub const FLOAT_UNARY: OpDef = OpDef {
    operands: &[one("operand", FLOATS)],
    attributes: &[FASTMATH],
    results: &[one("result", FLOATS)],
    format: Some("$operand (`fastmath` enum($fastmath)^)? attr-dict `:` type($operand, $result)"),
    ..UNIFORM
};

pub const FLOAT_BINARY: OpDef = OpDef {
    operands: &[one("lhs", FLOATS), one("rhs", FLOATS)],
    format: Some(
        "$lhs `,` $rhs (`fastmath` enum($fastmath)^)? attr-dict `:` type($lhs, $rhs, $result)",
    ),
    ..FLOAT_UNARY
};

pub fn first_type(ir: &Ir, spec: &OpSpec) -> Option<Type> {
    Some(ir.ty(*spec.operands.first()?))
}

/// The result type of a test: `i1` in the shape of the first operand.
pub fn infer_bools(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some(Types::from_elem(first_type(ir, spec)?.with_element(Type::I1), 1))
}

pub fn verify_test(ir: &Ir, op: Op) -> Verdict {
    same_type(ir, ir.operands(op))?;
    let expected = ir.ty(ir.operands(op)[0]).with_element(Type::I1);
    require!(ir.ty(ir.result(op)) == expected, "must give {expected} for these operands");
    Ok(())
}

pub fn same_type<'a>(ir: &Ir, values: impl IntoIterator<Item = &'a Value>) -> Verdict {
    let mut types = values.into_iter().map(|&value| ir.ty(value));
    let first = types.next();
    match (first, types.find(|&ty| Some(ty) != first)) {
        (Some(first), Some(other)) => Err(format!("mixes the types {first} and {other}")),
        _ => Ok(()),
    }
}

/// Whether the two differ at most in their element types.
pub fn is_same_container(a: Type, b: Type) -> bool {
    let encoding = |ty: Type| match ty.kind() {
        TypeKind::Tensor { encoding, .. } => encoding.as_ref(),
        _ => None,
    };
    let kind = |ty: Type| (ty.is_vector(), ty.is_tensor(), ty.is_memref(), ty.is_ranked());
    kind(a) == kind(b)
        && (a.shape(), a.scalable_dims()) == (b.shape(), b.scalable_dims())
        && encoding(a) == encoding(b)
}

/// Checks that every operand has the result's shape.
pub fn same_shape(ir: &Ir, op: Op) -> Verdict {
    let to = ir.ty(ir.result(op));
    for from in ir.types(ir.operands(op)) {
        require!(is_same_container(from, to), "cannot change the shape, as from {from} to {to}");
    }
    Ok(())
}
