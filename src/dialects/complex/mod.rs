//! The `complex` dialect. The engines know only [`Create`], [`RE`] and [`IM`]: `decompose` writes
//! the other ops as arithmetic on the two parts.

use super::scalar::row::{FASTMATH, first_type, infer_bools, one, same_type};
use crate::ir::{
    Constraint, EnumDef, Folded, Ir, Op, OpDef, Traits, Type, TypeKind, Types, Verdict, is, kind,
    op, require,
};

pub static ENUMS: &[&EnumDef] = &[];

pub const DIALECT: &str = "complex";

const FLOAT: Constraint = Constraint::new("a float", Type::is_float);
const COMPLEX: Constraint =
    Constraint::new("a complex float", |ty| ty.complex_part().is_some_and(Type::is_float));

const UNARY: OpDef = OpDef {
    operands: &[one("complex", COMPLEX)],
    attributes: &[FASTMATH],
    results: &[one("result", is::ANY)],
    traits: Traits::PURE,
    format: Some("$complex (`fastmath` enum($fastmath)^)? attr-dict `:` type($complex)"),
    infer: Some(|ir, spec| Some(Types::from_elem(first_type(ir, spec)?, 1))),
    ..OpDef::named("")
};

const TO_FLOAT: OpDef = OpDef {
    infer: Some(|ir, spec| Some(Types::from_elem(first_type(ir, spec)?.complex_part()?, 1))),
    ..UNARY
};

const BINARY: OpDef = OpDef {
    operands: &[one("lhs", COMPLEX), one("rhs", COMPLEX)],
    format: Some("$lhs `,` $rhs (`fastmath` enum($fastmath)^)? attr-dict `:` type($lhs, $rhs)"),
    verify: Some(|ir, op| same_type(ir, ir.operands(op))),
    ..UNARY
};

const TEST: OpDef = OpDef {
    attributes: &[],
    format: Some("$lhs `,` $rhs attr-dict `:` type($lhs, $rhs)"),
    infer: Some(infer_bools),
    ..BINARY
};

const INTEGER_EXPONENT: OpDef = OpDef {
    operands: &[one("lhs", COMPLEX), one("rhs", Constraint::new("an integer", Type::is_signless))],
    format: Some(
        "$lhs `,` $rhs (`fastmath` enum($fastmath)^)? attr-dict `:` type($lhs) `,` type($rhs)",
    ),
    ..UNARY
};

const REAL: OpDef = OpDef { fold: Some(|ir, op| fold_part(ir, op, 0)), ..TO_FLOAT };
const IMAGINARY: OpDef = OpDef { fold: Some(|ir, op| fold_part(ir, op, 1)), ..TO_FLOAT };

macro_rules! table {
    ($($row:ident $name:literal $family:ident,)*) => {
        $(pub static $row: OpDef = OpDef { name: $name, ..$family };)*

        pub static OPS: &[&OpDef] = &[Bitcast::DEF, Constant::DEF, Create::DEF, $(&$row),*];
    };
}

table! {
    RE "complex.re" REAL, IM "complex.im" IMAGINARY,
    ABS "complex.abs" TO_FLOAT, ANGLE "complex.angle" TO_FLOAT,
    NEG "complex.neg" UNARY, CONJ "complex.conj" UNARY, SIGN "complex.sign" UNARY,
    SQRT "complex.sqrt" UNARY, RSQRT "complex.rsqrt" UNARY,
    EXP "complex.exp" UNARY, EXPM1 "complex.expm1" UNARY,
    LOG "complex.log" UNARY, LOG1P "complex.log1p" UNARY,
    SIN "complex.sin" UNARY, COS "complex.cos" UNARY,
    TAN "complex.tan" UNARY, TANH "complex.tanh" UNARY,
    ADD "complex.add" BINARY, SUB "complex.sub" BINARY,
    MUL "complex.mul" BINARY, DIV "complex.div" BINARY,
    POW "complex.pow" BINARY, POWI "complex.powi" INTEGER_EXPONENT, ATAN2 "complex.atan2" BINARY,
    EQ "complex.eq" TEST, NEQ "complex.neq" TEST,
}

op! {
    Create "complex.create" {
        operands { real: One(FLOAT), imaginary: One(FLOAT) }
        inferred { complex: One(COMPLEX) }
        traits: PURE,
        format: "$real `,` $imaginary attr-dict `:` type($complex)",
        infer: |ir, spec| Some(Types::from_elem(Type::new(TypeKind::Complex(first_type(ir, spec)?)), 1)),
        verify: |ir, op| same_type(ir, ir.operands(op)),
        fold: fold_create,
    }

    Constant "complex.constant" {
        attributes { value: kind::ArrayOf<kind::Any> }
        results { complex: One(Constraint::new("a complex number", |ty| ty.complex_part().is_some())) }
        traits: PURE,
        format: "$value attr-dict `:` type($complex)",
        verify: |ir, op| {
            let (parts, ty) = (Constant(op).value(ir), ir.ty(ir.result(op)));
            let fits = parts.len() == 2 && parts.iter().all(|part| part.ty() == ty.complex_part());
            require!(fits, "needs the two parts of a {ty}");
            Ok(())
        },
    }

    /// Between a complex number and a scalar whose low half is the real part.
    Bitcast "complex.bitcast" {
        operands { operand: One(is::ANY) }
        results { result: One(is::ANY) }
        traits: PURE,
        format: "$operand attr-dict `:` type($operand) `to` type($result)",
        verify: verify_bitcast,
    }
}

/// Whether `def` is of this dialect, and does more than join or take apart a number.
pub fn is_arithmetic(def: &OpDef) -> bool {
    def.name.starts_with("complex.") && ![Create::DEF, &RE, &IM].contains(&def)
}

fn fold_part(ir: &Ir, op: Op, part: usize) -> Option<Folded> {
    Some(Folded::Value(ir.operands(ir.defined_by::<Create>(ir.operands(op)[0])?)[part]))
}

fn fold_create(ir: &Ir, op: Op) -> Option<Folded> {
    let whole = |part: usize, def: &OpDef| {
        let taken = ir.defining_op(ir.operands(op)[part]).filter(|&op| ir.def(op) == def)?;
        Some(ir.operands(taken)[0])
    };
    whole(0, &RE).filter(|&found| whole(1, &IM) == Some(found)).map(Folded::Value)
}

fn verify_bitcast(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = (ir.ty(ir.operands(op)[0]), ir.ty(ir.result(op)));
    let holds = |whole: Type, complex: Type| {
        let bits = complex.complex_part().and_then(Type::bits);
        (whole.is_signless() || whole.is_float()) && whole.bits() == bits.map(|bits| 2 * bits)
    };
    require!(from == to || holds(from, to) || holds(to, from), "cannot cast {from} to {to}");
    Ok(())
}
