//! The float rows of `arith` and `math`.

use inkwell::values::FastMathFlags;

use super::{Emitter, Handler, approximate, find};
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::codegen::math::{self as inline, avx512, libm};
use crate::codegen::small_floats::{is_narrow, narrow, widen};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::float::{Format, Specials};
use crate::dialects::{math, vector};
use crate::ir::{Ir, Op, OpDef, Type};

type Formula = for<'l> fn(&[Val<'l>]) -> Val<'l>;

#[derive(Clone, Copy)]
enum Rule {
    /// Ends in one instruction, which takes the op's fast-math flags.
    Instruction(Formula),
    /// An intrinsic that does just what the op does.
    Intrinsic(&'static str),
    /// Must be built just as it is, whatever the flags.
    Exact(Formula),
    /// Inline code for `f32` and `f64`, and this function of the C library for wider floats.
    Inline(Formula, &'static str),
    Library(&'static str),
}
use Rule::*;

static RULES: &[(&OpDef, Rule)] = &[
    (&arith::NEGF, Instruction(|x| -x[0])),
    (&arith::ADDF, Instruction(|x| x[0] + x[1])),
    (&arith::SUBF, Instruction(|x| x[0] - x[1])),
    (&arith::MULF, Instruction(|x| x[0] * x[1])),
    (&arith::DIVF, Instruction(|x| x[0] / x[1])),
    (&arith::REMF, Library("fmod")),
    (&arith::MAXIMUMF, Instruction(|x| extreme("maximum", x[0], x[1]))),
    (&arith::MINIMUMF, Instruction(|x| extreme("minimum", x[0], x[1]))),
    (&arith::MAXNUMF, Intrinsic("maxnum")),
    (&arith::MINNUMF, Intrinsic("minnum")),
    (vector::Fma::DEF, Intrinsic("fma")),
    (&math::FMA, Intrinsic("fma")),
    (&math::ABSF, Intrinsic("fabs")),
    (&math::COPYSIGN, Intrinsic("copysign")),
    (&math::CEIL, Intrinsic("ceil")),
    (&math::FLOOR, Intrinsic("floor")),
    (&math::ROUND, Intrinsic("round")),
    (&math::ROUNDEVEN, Intrinsic("roundeven")),
    (&math::TRUNC, Intrinsic("trunc")),
    (&math::SQRT, Intrinsic("sqrt")),
    (&math::CLAMPF, Exact(|x| extreme("maximum", extreme("minimum", x[0], x[2]), x[1]))),
    (&math::RSQRT, Exact(|x| x[0].ll.float(x[0].ty, 1.0) / x[0].apply("sqrt", &[]))),
    (&math::ISNAN, Exact(|x| x[0].is_nan())),
    (&math::ISINF, Exact(|x| x[0].abs().eq(f64::INFINITY))),
    (&math::ISFINITE, Exact(|x| x[0].abs().lt(f64::INFINITY))),
    (&math::FPOWI, Exact(|x| integer_power(x[0], x[1]))),
    (&math::EXP, Inline(|x| inline::exp(x[0]), "exp")),
    (&math::EXP2, Inline(|x| inline::exp2(x[0]), "exp2")),
    (&math::EXPM1, Inline(|x| inline::expm1(x[0]), "expm1")),
    (&math::LOG, Inline(|x| inline::log(x[0]), "log")),
    (&math::LOG2, Inline(|x| inline::log2(x[0]), "log2")),
    (&math::LOG10, Inline(|x| inline::log10(x[0]), "log10")),
    (&math::LOG1P, Inline(|x| inline::log1p(x[0]), "log1p")),
    (&math::TANH, Inline(|x| inline::tanh(x[0]), "tanh")),
    (&math::ERF, Inline(|x| inline::erf(x[0]), "erf")),
    (&math::SIN, Inline(|x| inline::sin(x[0]), "sin")),
    (&math::COS, Inline(|x| inline::cos(x[0]), "cos")),
    (&math::POWF, Inline(|x| inline::pow(x[0], x[1]), "pow")),
    (&math::CBRT, Library("cbrt")),
    (&math::ERFC, Library("erfc")),
    (&math::TAN, Inline(|x| inline::tan(x[0]), "tan")),
    (&math::ASIN, Inline(|x| inline::asin(x[0]), "asin")),
    (&math::ACOS, Inline(|x| inline::acos(x[0]), "acos")),
    (&math::ATAN, Inline(|x| inline::atan(x[0]), "atan")),
    (&math::ATAN2, Inline(|x| inline::atan2(x[0], x[1]), "atan2")),
    (&math::SINH, Inline(|x| inline::sinh(x[0]), "sinh")),
    (&math::COSH, Inline(|x| inline::cosh(x[0]), "cosh")),
    (&math::ASINH, Inline(|x| inline::asinh(x[0]), "asinh")),
    (&math::ACOSH, Inline(|x| inline::acosh(x[0]), "acosh")),
    (&math::ATANH, Inline(|x| inline::atanh(x[0]), "atanh")),
];

pub fn ops() -> impl Iterator<Item = (&'static OpDef, Handler)> {
    let others: [(_, Handler); 2] =
        [(&math::SINCOS, sine_and_cosine), (&math::ISNORMAL, is_normal)];
    RULES.iter().map(|row| (row.0, emit as Handler)).chain(others)
}

/// MLIR numbers its flags as LLVM does.
pub fn llvm_flags(flags: FastMath) -> FastMathFlags {
    FastMathFlags::from_bits_truncate(flags.bits())
}

/// The operands of `op`, in types that LLVM computes in.
pub fn operands<'l>(e: &Emitter<'_, 'l>, op: Op) -> Vals<'l> {
    e.ir.operands(op).iter().map(|&operand| widen(e.get(operand), e.ir.ty(operand))).collect()
}

/// The flags of `op`, less a `reassoc` under which LLVM would go too far. It makes `x * z / y` of
/// `x / y * z`, and regroups `x * y * x` even if only the last product allows it.
fn safe_flags(ir: &Ir, op: Op) -> FastMath {
    let is_strict_product = |factor: Op| {
        *ir.def(factor) == arith::MULF && !arith::fastmath(ir, factor).contains(FastMath::REASSOC)
    };
    let mut factors = ir.operands(op).iter().filter_map(|&operand| ir.defining_op(operand));
    let goes_too_far =
        *ir.def(op) == arith::DIVF || *ir.def(op) == arith::MULF && factors.any(is_strict_product);
    let flags = arith::fastmath(ir, op);
    if goes_too_far { flags - FastMath::REASSOC } else { flags }
}

fn emit(e: &mut Emitter, op: Op) -> Result<()> {
    let (ty, flags) = (e.result_type(op), safe_flags(e.ir, op));
    let (def, mut x) = (e.ir.def(op), operands(e, op));
    // Unlike the other ops, these would round twice through `f32`.
    if [&math::FMA, vector::Fma::DEF].contains(&def) && is_narrow(ty) {
        let has_half = ["fullfp16", "avx512fp16"].iter().any(|feature| e.ll.target.has(feature));
        if has_half && ty.element() == Type::F16 {
            let x: Vals = x.iter().map(|operand| operand.signed(Ty::F16)).collect();
            return e.finish(op, &[compute(def, &x, flags).to_bits()]);
        }
        x.iter_mut().for_each(|operand| *operand = operand.signed(Ty::F64));
    }
    let result = approximate::shortcut(e, op).unwrap_or_else(|| compute(def, &x, flags));
    e.finish(op, &[narrow(result, ty)])
}

/// The row `def` on two values of type `ty`.
pub fn combine<'l>(def: &OpDef, values: [Val<'l>; 2], ty: Type, flags: FastMath) -> Val<'l> {
    narrow(compute(def, &values.map(|value| widen(value, ty)), flags), ty)
}

fn compute<'l>(def: &OpDef, x: &[Val<'l>], flags: FastMath) -> Val<'l> {
    if let Some(result) = extreme_by_range(def, x, flags) {
        return result;
    }
    match find(RULES, def).expect("the handler came from this table") {
        Instruction(formula) => formula(x).with_flags(llvm_flags(flags)),
        Intrinsic(name) => x[0].apply(name, &x[1..]).with_flags(llvm_flags(flags)),
        Inline(_, name) if x[0].ty.bits() > 64 => libm(name, x),
        Exact(formula) | Inline(formula, _) => formula(x),
        Library(name) => libm(name, x),
    }
}

/// LLVM's `maximum` or `minimum`, which it cannot compile for the floats that it emulates.
fn extreme<'l>(name: &str, x: Val<'l>, y: Val<'l>) -> Val<'l> {
    if x.ty.bits() <= 64 {
        return x.apply(name, &[y]);
    }
    let (low, high) = if name == "maximum" { (x, y) } else { (y, x) };
    let is_below = low.lt(high) | low.eq(high) & low.to_bits().lt(0);
    x.unless(is_below | y.is_nan(), y)
}

/// `vrangeps` orders the two zeros, which takes LLVM's `maximum` twice the instructions.
fn extreme_by_range<'l>(def: &OpDef, x: &[Val<'l>], flags: FastMath) -> Option<Val<'l>> {
    const LESSER: i64 = 0b0100;
    const GREATER: i64 = 0b0101;
    let choice = find(&[(&arith::MINIMUMF, LESSER), (&arith::MAXIMUMF, GREATER)], def)?;
    let (ty, is_simple) = (x[0].ty, flags.intersects(FastMath::NSZ | FastMath::NNAN));
    let fills_register = ty.bits() <= 64 && ty.bits() * ty.count() > 256 && !ty.is_scalable();
    if !x[0].ll.target.has("avx512dq") || !fills_register || is_simple || x[1].is_constant() {
        return None;
    }
    let has_nan = x[0].compare_floats(inkwell::FloatPredicate::UNO, x[1]);
    Some(avx512("range", x, Some(choice)).unless(has_nan, f64::NAN))
}

fn integer_power<'l>(base: Val<'l>, exponent: Val<'l>) -> Val<'l> {
    let wide = base.signed(Ty::float(base.ty.bits().max(64)));
    let one = base.ll.float(wide.ty, 1.0);
    match (-2..=4).find(|&small| exponent.ty.bits() > 3 && exponent.is_always(small)) {
        // These round at most three times. Wider floats keep a reciprocal's divisor in range.
        Some(small @ 1..) => return (1..small).fold(base, |power, _| power * base),
        Some(small) if base.ty.bits() == 32 => {
            return (small..0).fold(one, |power, _| power / wide).signed(base.ty);
        }
        _ => {}
    }
    // A large exponent loses its lowest bit as a float, and that bit decides the sign.
    let size = compute(&math::POWF, &[wide.abs(), exponent.signed(wide.ty)], FastMath::empty());
    size.unless((exponent & 1).ne(0), size.with_sign_of(wide)).signed(base.ty)
}

fn sine_and_cosine(e: &mut Emitter, op: Op) -> Result<()> {
    let (x, ty) = (operands(e, op), e.result_type(op));
    let both = [&math::SIN, &math::COS].map(|def| narrow(compute(def, &x, FastMath::empty()), ty));
    e.finish(op, &both)
}

fn is_normal(e: &mut Emitter, op: Op) -> Result<()> {
    const NORMAL_OF_EITHER_SIGN: i64 = 0x108;
    let (x, ty) = (operands(e, op)[0], e.ir.ty(e.ir.operands(op)[0]));
    let classes = e.ll.int(Ty::I32, NORMAL_OF_EITHER_SIGN);
    let is_normal = match ty.element().float_kind().filter(|_| is_narrow(ty)) {
        Some(kind) => {
            let format = Format::of(kind);
            let lowest_field = i32::from(format.specials != Specials::PowersOfTwo);
            x.abs().ge(2f64.powi(lowest_field - format.bias)) & x.abs().lt(f64::INFINITY)
        }
        None => e.ll.intrinsic("is.fpclass", &[x.ty], &[x, classes], x.ty.of(Ty::BOOL)),
    };
    e.finish(op, &[is_normal])
}
