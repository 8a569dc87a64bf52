//! Conversions between scalar types.

use std::cmp::Ordering;

use super::Rounding;
use crate::dialects::scalar::Law::Undoes;
use crate::dialects::scalar::integer::{resize_signed, resize_unsigned};
use crate::dialects::scalar::row::{
    FASTMATH, FIXED_INTEGERS, FLOATS, OVERFLOW, UNIFORM, one, rows, same_shape,
};
use crate::dialects::scalar::{Context, Fault, Outcome, float};
use crate::ir::{
    AttrSpec, Builder, Constraint, FloatKind, Ir, Op, OpDef, Presence, Type, Value, Verdict,
    require,
};

const ROUNDING: AttrSpec = AttrSpec::new::<Rounding>("roundingmode", Presence::Optional);

const INDEX_OR_INTEGERS: Constraint =
    Constraint::new("a signless integer or index, or a shaped type of them", |ty| {
        ty.element().is_signless() || ty.element().is_index()
    });
const BITS: Constraint =
    Constraint::new("a signless integer or float, or a shaped type of them", |ty| {
        ty.element().is_signless() || ty.element().is_float()
    });

macro_rules! between {
    ($from:expr, $to:expr) => {
        OpDef {
            operands: &[one("in", $from)],
            results: &[one("out", $to)],
            format: Some("$in attr-dict `:` type($in) `to` type($out)"),
            infer: None,
            verify: Some(same_shape),
            ..UNIFORM
        }
    };
}

const TO_FLOAT: OpDef = between!(FIXED_INTEGERS, FLOATS);
const TO_INTEGER: OpDef = between!(FLOATS, FIXED_INTEGERS);
const EXTEND: OpDef = OpDef { verify: Some(widens), ..between!(FIXED_INTEGERS, FIXED_INTEGERS) };

const TRUNCATE: OpDef = OpDef {
    attributes: &[OVERFLOW],
    format: Some("$in (`overflow` enum($overflowFlags)^)? attr-dict `:` type($in) `to` type($out)"),
    verify: Some(narrows),
    ..EXTEND
};

const EXTEND_FLOAT: OpDef = OpDef {
    attributes: &[FASTMATH],
    format: Some("$in (`fastmath` enum($fastmath)^)? attr-dict `:` type($in) `to` type($out)"),
    verify: Some(widens),
    ..between!(FLOATS, FLOATS)
};

const TRUNCATE_FLOAT: OpDef = OpDef {
    attributes: &[ROUNDING, FASTMATH],
    format: Some(
        "$in ($roundingmode^)? (`fastmath` enum($fastmath)^)? attr-dict \
         `:` type($in) `to` type($out)",
    ),
    verify: Some(narrows),
    ..EXTEND_FLOAT
};

const EXTEND_SCALED: OpDef = OpDef {
    operands: &[one("in", FLOATS), one("scale", FLOATS)],
    format: Some(
        "$in `,` $scale (`fastmath` enum($fastmath)^)? attr-dict \
         `:` type($in) `,` type($scale) `to` type($out)",
    ),
    ..EXTEND_FLOAT
};

const TRUNCATE_SCALED: OpDef = OpDef {
    operands: EXTEND_SCALED.operands,
    format: Some(
        "$in `,` $scale ($roundingmode^)? (`fastmath` enum($fastmath)^)? attr-dict \
         `:` type($in) `,` type($scale) `to` type($out)",
    ),
    ..TRUNCATE_FLOAT
};

const INDEX: OpDef = OpDef {
    verify: Some(|ir, op| {
        let (from, to) = elements(ir, op);
        require!(
            from.is_index() != to.is_index(),
            "must cast to or from index, not {from} to {to}"
        );
        same_shape(ir, op)
    }),
    ..between!(INDEX_OR_INTEGERS, INDEX_OR_INTEGERS)
};

const REINTERPRET: OpDef = OpDef {
    verify: Some(|ir, op| changes_width(ir, op, Ordering::Equal, "as wide as")),
    ..between!(BITS, BITS)
};

rows! {
    CAST_OPS;
    EXTSI "arith.extsi" EXTEND [resize_signed];
    EXTUI "arith.extui" EXTEND [resize_unsigned];
    TRUNCI "arith.trunci" TRUNCATE [resize_unsigned], laws: &[Undoes(&EXTSI), Undoes(&EXTUI)];
    INDEX_CAST "arith.index_cast" INDEX [resize_signed],
        laws: &[Undoes(&INDEX_CAST), Undoes(&INDEX_CASTUI)];
    INDEX_CASTUI "arith.index_castui" INDEX [resize_unsigned],
        laws: &[Undoes(&INDEX_CAST), Undoes(&INDEX_CASTUI)];
    BITCAST "arith.bitcast" REINTERPRET [|_, &[x, ..]| Ok(x)], laws: &[Undoes(&BITCAST)];

    EXTF "arith.extf" EXTEND_FLOAT [convert];
    TRUNCF "arith.truncf" TRUNCATE_FLOAT [convert], laws: &[Undoes(&EXTF)];
    SCALING_EXTF "arith.scaling_extf" EXTEND_SCALED
        [|c, &[x, scale, _]| c.round(c.float(x) * power_of_two(c, scale))];
    SCALING_TRUNCF "arith.scaling_truncf" TRUNCATE_SCALED [|c, &[x, scale, _]| {
        convert(c, &[float::from_f64(c.float(x) / power_of_two(c, scale), c.from.kind), 0, 0])
    }];

    SITOFP "arith.sitofp" TO_FLOAT [|c, &[x, ..]| {
        Ok(float::from_integer(c.signed(x) < 0, c.signed(x).unsigned_abs(), c.to.kind))
    }];
    UITOFP "arith.uitofp" TO_FLOAT [|c, &[x, ..]| Ok(float::from_integer(false, x, c.to.kind))];
    FPTOSI "arith.fptosi" TO_INTEGER
        [|c, &[x, ..]| float::to_integer(x, c.from.kind, c.to.width, true).ok_or(Fault::Poison)];
    FPTOUI "arith.fptoui" TO_INTEGER
        [|c, &[x, ..]| float::to_integer(x, c.from.kind, c.to.width, false).ok_or(Fault::Poison)];
}

fn convert(c: &Context, &[x, ..]: &[u128; 3]) -> Outcome {
    Ok(float::convert(x, c.from.kind, c.to.kind, c.rounding()))
}

/// Only the exponent of a scale counts.
fn power_of_two(c: &Context, scale: u128) -> f64 {
    let kind = FloatKind::F8E8M0FNU;
    float::to_f64(float::convert(scale, c.last.kind, kind, Rounding::TowardZero), kind)
}

fn elements(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(ir.operands(op)[0]).element(), ir.ty(ir.result(op)).element())
}

fn changes_width(ir: &Ir, op: Op, wanted: Ordering, relation: &str) -> Verdict {
    let (from, to) = elements(ir, op);
    require!(to.bits().cmp(&from.bits()) == wanted, "needs a result {relation} {from}, not {to}");
    same_shape(ir, op)
}

fn widens(ir: &Ir, op: Op) -> Verdict {
    changes_width(ir, op, Ordering::Greater, "wider than")
}

fn narrows(ir: &Ir, op: Op) -> Verdict {
    changes_width(ir, op, Ordering::Less, "narrower than")
}

/// The op that converts elements of type `from` to `to`, if one op does.
pub fn cast_def(from: Type, to: Type, signed: bool) -> Option<&'static OpDef> {
    let pick = |if_signed, otherwise| Some(if signed { if_signed } else { otherwise });
    match (from.is_float(), to.is_float(), to.bits().cmp(&from.bits())) {
        (false, false, _) if from.is_index() != to.is_index() => pick(&INDEX_CAST, &INDEX_CASTUI),
        _ if from.is_index() || to.is_index() => None,
        (false, true, _) => pick(&SITOFP, &UITOFP),
        (true, false, _) => pick(&FPTOSI, &FPTOUI),
        (_, _, Ordering::Equal) => None,
        (true, true, Ordering::Greater) => Some(&EXTF),
        (true, true, Ordering::Less) => Some(&TRUNCF),
        (false, false, Ordering::Greater) => pick(&EXTSI, &EXTUI),
        (false, false, Ordering::Less) => Some(&TRUNCI),
    }
}

/// `value` with its elements converted to those of `ty`. `signed` says how to read integers.
pub fn cast(b: &mut Builder, value: Value, ty: Type, signed: bool) -> Value {
    let (from, to) = (b.ty(value).element(), ty.element());
    if let Some(def) = cast_def(from, to, signed) {
        return b.value_as(def, &[value], b.ty(value).with_element(to));
    }
    let between = match (from.is_float(), to.is_float()) {
        _ if from == to => return value,
        (false, false) => return value,
        (true, true) => Type::F32,
        _ => Type::I64,
    };
    let halfway = cast(b, value, between, signed);
    cast(b, halfway, to, signed)
}
