//! The `index` dialect. Each op has an `arith` op that does the same; see [`to_arith`].

use super::arith::{self, CmpI, CmpIPredicate};
use super::scalar::row::{UNIFORM, joined, one};
use super::scalar::{self, Elementwise, integer};
use crate::ir::{
    Attr, AttrKind, Builder, Constraint, EnumDef, Folded, Op, OpDef, Traits, Type, Types, Value,
    Values, is, keyword_enum, kind, op, require,
};

pub static OPS: &[&OpDef] =
    joined!(&[Constant::DEF, BoolConstant::DEF, SizeOf::DEF, Cmp::DEF], ROWS);
pub static ENUMS: &[&EnumDef] = &[Predicate::DEF];

/// The `arith` op with the same meaning.
struct Twin(&'static OpDef);

const BINARY: OpDef = OpDef {
    operands: &[one("lhs", is::INDEX), one("rhs", is::INDEX)],
    results: &[one("result", is::INDEX)],
    format: Some("$lhs `,` $rhs attr-dict"),
    ..UNIFORM
};

const INTEGER: Constraint =
    Constraint::new("an integer or index", |ty| ty.is_integer() || ty.is_index());

const CAST: OpDef = OpDef {
    operands: &[one("input", INTEGER)],
    results: &[one("output", INTEGER)],
    format: Some("$input attr-dict `:` type($input) `to` type($output)"),
    infer: None,
    verify: Some(|ir, op| {
        let (from, to) = (ir.ty(ir.operands(op)[0]), ir.ty(ir.result(op)));
        require!(
            from.is_index() != to.is_index(),
            "must cast to or from index, not {from} to {to}"
        );
        Ok(())
    }),
    ..UNIFORM
};

macro_rules! twins {
    ($($row:ident $name:literal $family:ident $twin:ident;)*) => {
        $(pub static $row: OpDef = OpDef {
            name: $name,
            traits: arith::$twin.traits.difference(Traits::ELEMENTWISE),
            interfaces: &[arith::$twin.interfaces[0], &Twin(&arith::$twin)],
            ..$family
        };)*

        const ROWS: &[&OpDef] = &[$(&$row),*];
    };
}

twins! {
    ADD "index.add" BINARY ADDI;
    SUB "index.sub" BINARY SUBI;
    MUL "index.mul" BINARY MULI;
    DIVS "index.divs" BINARY DIVSI;
    DIVU "index.divu" BINARY DIVUI;
    CEILDIVS "index.ceildivs" BINARY CEILDIVSI;
    CEILDIVU "index.ceildivu" BINARY CEILDIVUI;
    FLOORDIVS "index.floordivs" BINARY FLOORDIVSI;
    REMS "index.rems" BINARY REMSI;
    REMU "index.remu" BINARY REMUI;
    MAXS "index.maxs" BINARY MAXSI;
    MAXU "index.maxu" BINARY MAXUI;
    MINS "index.mins" BINARY MINSI;
    MINU "index.minu" BINARY MINUI;
    SHL "index.shl" BINARY SHLI;
    SHRS "index.shrs" BINARY SHRSI;
    SHRU "index.shru" BINARY SHRUI;
    AND "index.and" BINARY ANDI;
    OR "index.or" BINARY ORI;
    XOR "index.xor" BINARY XORI;
    CASTS "index.casts" CAST INDEX_CAST;
    CASTU "index.castu" CAST INDEX_CASTUI;
}

keyword_enum! {
    /// Spelt `#index<cmp_predicate eq>`, and numbered as [`CmpIPredicate`] is.
    Predicate "index.cmp_predicate" {
        Eq "eq" = 0, Ne "ne" = 1, Slt "slt" = 2, Sle "sle" = 3, Sgt "sgt" = 4, Sge "sge" = 5,
        Ult "ult" = 6, Ule "ule" = 7, Ugt "ugt" = 8, Uge "uge" = 9,
    }
}

op! {
    Constant "index.constant" {
        attributes { value: kind::Index }
        inferred { result: One(is::INDEX) }
        traits: CONSTANT,
        format: "attr-dict $value",
        infer: |_, _| Some(Types::from_elem(Type::INDEX, 1)),
        fold: |ir, op| Some(Folded::Constant(Attr::index(Constant(op).value(ir)))),
    }

    BoolConstant "index.bool.constant" {
        attributes { value: kind::Bool }
        inferred { result: One(is::I1) }
        traits: CONSTANT,
        format: "attr-dict $value",
        infer: |_, _| Some(Types::from_elem(Type::I1, 1)),
        fold: |ir, op| Some(Folded::Constant(Attr::bool(BoolConstant(op).value(ir)))),
    }

    /// The width of `index` in bits.
    SizeOf "index.sizeof" {
        inferred { result: One(is::INDEX) }
        traits: CONSTANT,
        format: "attr-dict",
        infer: |_, _| Some(Types::from_elem(Type::INDEX, 1)),
        fold: |_, _| Some(Folded::Constant(Attr::index(Type::INDEX.bits()?.into()))),
    }

    Cmp "index.cmp" {
        operands { lhs: One(is::INDEX), rhs: One(is::INDEX) }
        attributes { pred: Predicate }
        inferred { result: One(is::I1) }
        traits: PURE,
        interfaces: [Elementwise::new(&[integer::compare])],
        format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
        infer: |_, _| Some(Types::from_elem(Type::I1, 1)),
        fold: scalar::fold,
    }
}

/// The `arith` op that does what an arithmetic or cast op of this dialect does.
pub fn twin(def: &OpDef) -> Option<&'static OpDef> {
    def.interface::<Twin>().map(|twin| twin.0)
}

/// Builds the `arith` op that does what `op` does, if `op` is of this dialect and there is one.
pub fn to_arith(b: &mut Builder, op: Op) -> Option<Value> {
    if !OPS.contains(&b.def(op)) {
        return None;
    }
    let (operands, result) = (Values::from_slice(b.operands(op)), b.result(op));
    if let Some(constant) = b.constant(result) {
        return Some(arith::constant(b, constant));
    }
    if let Some(compare) = b.cast::<Cmp>(op) {
        let predicate = CmpIPredicate::read(&Attr::i64(compare.pred(b) as i64))?;
        let (lhs, rhs) = (compare.lhs(b), compare.rhs(b));
        return Some(CmpI::build(b, lhs, rhs, predicate).result(b));
    }
    let is_signless = |&value: &Value| (is::SIGNLESS_OR_INDEX.accepts)(b.ty(value));
    let def =
        twin(b.def(op)).filter(|_| operands.iter().all(is_signless) && is_signless(&result))?;
    Some(b.value_as(def, &operands, b.ty(result)))
}
