//! The `math` dialect. Float functions are computed in `f64` and rounded to the result's type.

use std::cmp::Ordering::{Greater, Less};

use super::scalar::float::{self, Basic, extreme};
use super::scalar::row::{
    BOOLS, DIVISION, FLOAT_BINARY, FLOAT_UNARY, FLOATS, INTEGERS, UNIFORM, infer_bools, one, rows,
    same_shape, same_type, verify_test,
};
use super::scalar::{Context, Outcome, integer};
use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = ROWS;
pub static ENUMS: &[&EnumDef] = &[];

const INTEGER_UNARY: OpDef = OpDef {
    operands: &[one("operand", INTEGERS)],
    results: &[one("result", INTEGERS)],
    format: Some("$operand attr-dict `:` type($operand, $result)"),
    ..UNIFORM
};

const TEST: OpDef = OpDef {
    results: &[one("result", BOOLS)],
    format: Some("$operand attr-dict `:` type($operand)"),
    infer: Some(infer_bools),
    verify: Some(verify_test),
    ..FLOAT_UNARY
};

const TERNARY: OpDef = OpDef {
    operands: &[one("a", FLOATS), one("b", FLOATS), one("c", FLOATS)],
    format: Some(
        "$a `,` $b `,` $c (`fastmath` enum($fastmath)^)? attr-dict `:` type($a, $b, $c, $result)",
    ),
    ..FLOAT_UNARY
};

const CLAMP: OpDef = OpDef {
    operands: &[one("value", FLOATS), one("min", FLOATS), one("max", FLOATS)],
    format: Some(
        "$value `to` `[` $min `,` $max `]` (`fastmath` enum($fastmath)^)? attr-dict \
         `:` type($value, $min, $max, $result)",
    ),
    ..FLOAT_UNARY
};

const SINE_AND_COSINE: OpDef = OpDef {
    results: &[one("sin", FLOATS), one("cos", FLOATS)],
    format: Some(
        "$operand (`fastmath` enum($fastmath)^)? attr-dict `:` type($operand, $sin, $cos)",
    ),
    ..FLOAT_UNARY
};

const INTEGER_EXPONENT: OpDef = OpDef {
    operands: &[one("lhs", FLOATS), one("rhs", INTEGERS)],
    format: Some(
        "$lhs `,` $rhs (`fastmath` enum($fastmath)^)? attr-dict \
         `:` type($lhs, $result) `,` type($rhs)",
    ),
    verify: Some(|ir, op| {
        same_type(ir, &[ir.operands(op)[0], ir.result(op)]).and_then(|()| same_shape(ir, op))
    }),
    ..FLOAT_UNARY
};

/// The meaning of an op that applies a function of one `f64`.
macro_rules! by {
    ($function:expr) => {
        |c, &[x, ..]| c.round($function(c.float(x)))
    };
}

rows! {
    ROWS;
    ABSI "math.absi" INTEGER_UNARY [|c, &[x, ..]| Ok(c.signed(x).unsigned_abs())];
    CTLZ "math.ctlz" INTEGER_UNARY
        [|c, &[x, ..]| Ok((x.leading_zeros() - (128 - c.from.width)).into())];
    CTTZ "math.cttz" INTEGER_UNARY [|c, &[x, ..]| Ok(x.trailing_zeros().min(c.from.width).into())];
    CTPOP "math.ctpop" INTEGER_UNARY [|_, &[x, ..]| Ok(x.count_ones().into())];
    IPOWI "math.ipowi" DIVISION [integer::power], guarded_operand: Some(0);

    ISNAN "math.isnan" TEST [|c, &[x, ..]| Ok(float::is_nan(x, c.from.kind).into())];
    ISINF "math.isinf" TEST [|c, &[x, ..]| Ok(float::is_infinite(x, c.from.kind).into())];
    ISNORMAL "math.isnormal" TEST [|c, &[x, ..]| Ok(float::is_normal(x, c.from.kind).into())];
    ISFINITE "math.isfinite" TEST [|c, &[x, ..]| {
        Ok((!float::is_nan(x, c.from.kind) && !float::is_infinite(x, c.from.kind)).into())
    }];

    ABSF "math.absf" FLOAT_UNARY [|c, &[x, ..]| Ok(float::with_sign(x, false, c.from.kind))];
    COPYSIGN "math.copysign" FLOAT_BINARY
        [|c, &[x, y, _]| Ok(float::with_sign(x, float::is_negative(y, c.from.kind), c.from.kind))];
    CLAMPF "math.clampf" CLAMP [|c, &[x, low, high]| {
        Ok(extreme(extreme(x, high, c.from.kind, Less, true), low, c.from.kind, Greater, true))
    }];
    FMA "math.fma" TERNARY [|c, operands| c.basic(Basic::MultiplyAdd, operands)];
    CEIL "math.ceil" FLOAT_UNARY [by!(f64::ceil)];
    FLOOR "math.floor" FLOAT_UNARY [by!(f64::floor)];
    ROUND "math.round" FLOAT_UNARY [by!(f64::round)];
    ROUNDEVEN "math.roundeven" FLOAT_UNARY [by!(f64::round_ties_even)];
    TRUNC "math.trunc" FLOAT_UNARY [by!(f64::trunc)];
    SQRT "math.sqrt" FLOAT_UNARY [by!(f64::sqrt)];

    RSQRT "math.rsqrt" FLOAT_UNARY [|c, &[x, ..]| c.round(c.float(x).sqrt().recip())],
        approximate: true;
    CBRT "math.cbrt" FLOAT_UNARY [by!(libm::cbrt)], approximate: true;
    EXP "math.exp" FLOAT_UNARY [by!(libm::exp)], approximate: true;
    EXP2 "math.exp2" FLOAT_UNARY [by!(libm::exp2)], approximate: true;
    EXPM1 "math.expm1" FLOAT_UNARY [by!(libm::expm1)], approximate: true;
    LOG "math.log" FLOAT_UNARY [by!(libm::log)], approximate: true;
    LOG2 "math.log2" FLOAT_UNARY [by!(libm::log2)], approximate: true;
    LOG10 "math.log10" FLOAT_UNARY [by!(libm::log10)], approximate: true;
    LOG1P "math.log1p" FLOAT_UNARY [by!(libm::log1p)], approximate: true;
    ERF "math.erf" FLOAT_UNARY [by!(libm::erf)], approximate: true;
    ERFC "math.erfc" FLOAT_UNARY [by!(libm::erfc)], approximate: true;
    SIN "math.sin" FLOAT_UNARY [by!(libm::sin)], approximate: true;
    COS "math.cos" FLOAT_UNARY [by!(libm::cos)], approximate: true;
    SINCOS "math.sincos" SINE_AND_COSINE [by!(libm::sin), by!(libm::cos)], approximate: true;
    TAN "math.tan" FLOAT_UNARY [by!(libm::tan)], approximate: true;
    ASIN "math.asin" FLOAT_UNARY [by!(libm::asin)], approximate: true;
    ACOS "math.acos" FLOAT_UNARY [by!(libm::acos)], approximate: true;
    ATAN "math.atan" FLOAT_UNARY [by!(libm::atan)], approximate: true;
    SINH "math.sinh" FLOAT_UNARY [by!(libm::sinh)], approximate: true;
    COSH "math.cosh" FLOAT_UNARY [by!(libm::cosh)], approximate: true;
    TANH "math.tanh" FLOAT_UNARY [by!(libm::tanh)], approximate: true;
    ASINH "math.asinh" FLOAT_UNARY [by!(libm::asinh)], approximate: true;
    ACOSH "math.acosh" FLOAT_UNARY [by!(acosh)], approximate: true;
    ATANH "math.atanh" FLOAT_UNARY [by!(libm::atanh)], approximate: true;
    ATAN2 "math.atan2" FLOAT_BINARY [|c, &[y, x, _]| c.round(libm::atan2(c.float(y), c.float(x)))],
        approximate: true;
    POWF "math.powf" FLOAT_BINARY [|c, &[x, y, _]| c.round(libm::pow(c.float(x), c.float(y)))],
        approximate: true;
    FPOWI "math.fpowi" INTEGER_EXPONENT [integer_power], approximate: true;
}

/// `libm::acosh` looks only at the magnitude, and so misses part of the domain error.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn integer_power(c: &Context, &[base, exponent, _]: &[u128; 3]) -> Outcome {
    // A large exponent loses its lowest bit as an `f64`, and that bit decides the sign.
    let base = c.float(base);
    let magnitude = libm::pow(base.abs(), integer::signed(exponent, c.last.width) as f64);
    c.round(if exponent & 1 == 1 { magnitude.copysign(base) } else { magnitude })
}
