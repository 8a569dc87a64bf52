//! Canonical forms of scalar arithmetic. What needs no new op is a law in the op's own row.

use crate::dialects::arith::{self, CmpI, CmpIPredicate, FastMath, Select};
use crate::dialects::scalar::{Combiner, Number, float, integer, is_evaluable};
use crate::dialects::{func, index};
use crate::ir::{Builder, Ir, Op, OpDef, Traits, Value};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(
        |def| index::OPS.contains(&def),
        "index-to-arith",
        |b, op| index::to_arith(b, op).map(|value| b.replace(op, &[value])),
    ),
    Pattern::on_any(|def| def.has(Traits::COMMUTATIVE), "constant-last", constant_last),
    Pattern::on(CmpI::DEF, "compare-with-constant", compare_with_constant),
    Pattern::on_any(|def| Combiner::of(def).is_some(), "merge-constants", merge_constants),
    Pattern::on(&arith::ADDI, "merge-offsets", merge_offsets),
    Pattern::on(&arith::SUBI, "merge-offsets", merge_offsets),
    Pattern::on_any(|def| arith::OPS.contains(&def), "merge-casts", merge_casts),
    Pattern::on(&arith::XORI, "negate-comparison", negate_comparison),
    Pattern::on(Select::DEF, "select-on-negation", select_on_negation),
    Pattern::on(Select::DEF, "select-twice", select_twice),
    Pattern::on(&arith::ADDF, "add-negation", |b, op| with_negation(b, op, &arith::SUBF)),
    Pattern::on(&arith::SUBF, "subtract-negation", |b, op| with_negation(b, op, &arith::ADDF)),
    Pattern::on(&arith::DIVF, "multiply-by-reciprocal", multiply_by_reciprocal),
    Pattern::on(&arith::ADDUI_EXTENDED, "drop-carry", |b, op| low_half(b, op, &arith::ADDI)),
    Pattern::on(&arith::MULSI_EXTENDED, "drop-high-half", |b, op| low_half(b, op, &arith::MULI)),
    Pattern::on(&arith::MULUI_EXTENDED, "drop-high-half", |b, op| low_half(b, op, &arith::MULI)),
    Pattern::on(func::CallIndirect::DEF, "call-directly", call_directly),
];

fn pair(ir: &Ir, op: Op) -> Option<[Value; 2]> {
    ir.operands(op).try_into().ok()
}

/// The pattern in every lane of a constant.
fn splat(ir: &Ir, value: Value) -> Option<u128> {
    ir.constant(value)?.splat_bits().filter(|_| is_evaluable(ir.ty(value).element()))
}

/// Replaces `op` by one of kind `def` with its result type and its fast-math flags.
fn rebuild(b: &mut Builder, op: Op, def: &'static OpDef, operands: &[Value]) -> Option<()> {
    let (ty, flags) = (b.ty(b.result(op)), arith::fastmath(b, op));
    let value = b.value_as(def, operands, ty);
    let new = b.defining_op(value)?;
    arith::set_fastmath(b, new, flags);
    b.replace_with(op, new);
    Some(())
}

fn constant_last(b: &mut Builder, op: Op) -> Option<()> {
    let [x, y] = pair(b, op)?;
    (b.constant(x).is_some() && b.constant(y).is_none()).then(|| b.set_operands(op, &[y, x]))
}

fn compare_with_constant(b: &mut Builder, op: Op) -> Option<()> {
    let ([x, y], predicate) = (pair(b, op)?, CmpI(op).predicate(b));
    (b.constant(x).is_some() && b.constant(y).is_none()).then_some(())?;
    let swapped = CmpI::build(b, y, x, predicate.swapped());
    b.replace_with(op, swapped);
    Some(())
}

/// `(x op c) op d` is `x op (c op d)`: for floats, only if both ops allow it.
fn merge_constants(b: &mut Builder, op: Op) -> Option<()> {
    let ([outer, d], def) = (pair(b, op)?, b.def(op));
    let (inner, ty) = (b.made_by(outer, def)?, b.ty(outer));
    let [x, c] = pair(b, inner)?;
    let flags = arith::fastmath(b, op) & arith::fastmath(b, inner);
    (!ty.element().is_float() || flags.contains(FastMath::REASSOC)).then_some(())?;
    let bits = Combiner::of(def)?.evaluate(ty.element(), splat(b, c)?, splat(b, d)?);
    let merged = arith::splat(b, bits, ty);
    arith::set_fastmath(b, op, flags);
    rebuild(b, op, def, &[x, merged])
}

/// `x` and `c`, if `op` is `x + c` or `x - -c`.
fn offset(ir: &Ir, op: Op) -> Option<(Value, u128)> {
    let [x, c] = pair(ir, op)?;
    match ir.def(op) {
        def if *def == arith::ADDI => Some((x, splat(ir, c)?)),
        def if *def == arith::SUBI => Some((x, splat(ir, c)?.wrapping_neg())),
        _ => None,
    }
}

fn merge_offsets(b: &mut Builder, op: Op) -> Option<()> {
    let (outer, second) = offset(b, op)?;
    let ((x, first), ty) = (offset(b, b.defining_op(outer)?)?, b.ty(outer));
    let sum = arith::splat(b, first.wrapping_add(second) & integer::ones(ty.element().bits()?), ty);
    rebuild(b, op, &arith::ADDI, &[x, sum])
}

/// Two casts in a row that one cast does as well.
fn merge_casts(b: &mut Builder, op: Op) -> Option<()> {
    use arith::{BITCAST, EXTF, EXTSI, EXTUI, INDEX_CAST, INDEX_CASTUI, TRUNCI};
    let [middle] = *b.operands(op) else { return None };
    let inner = b.defining_op(middle)?;
    let [source] = *b.operands(inner) else { return None };
    let (first, second) = (b.def(inner), b.def(op));
    let (from, to) = (b.ty(source).element(), b.ty(b.result(op)).element());
    let def = match () {
        () if first == second && *first == BITCAST => first,
        () if first == second && *first == EXTF => first,
        // After a zero extension the sign bit is clear, so it does not matter how the next extends.
        () if *first == EXTUI
            && [&EXTUI, &EXTSI, &TRUNCI, &INDEX_CAST, &INDEX_CASTUI].contains(&second) =>
        {
            arith::cast_def(from, to, false)?
        }
        () if *first == EXTSI && [&EXTSI, &TRUNCI, &INDEX_CAST].contains(&second) => {
            arith::cast_def(from, to, true)?
        }
        () if first == second && *first == TRUNCI => first,
        () => return None,
    };
    rebuild(b, op, def, &[source])
}

/// `x`, if `value` is `not x`.
fn negated(ir: &Ir, value: Value) -> Option<Value> {
    let [x, ones] = pair(ir, ir.made_by(value, &arith::XORI)?)?;
    Number::AllOnes.is(ir, ones).then_some(x)
}

fn negate_comparison(b: &mut Builder, op: Op) -> Option<()> {
    let compare = b.defined_by::<CmpI>(negated(b, b.result(op))?)?;
    let ([x, y], predicate) = (pair(b, compare.0)?, CmpIPredicate::negated(compare.predicate(b)));
    let opposite = CmpI::build(b, x, y, predicate);
    b.replace_with(op, opposite);
    Some(())
}

fn select_on_negation(b: &mut Builder, op: Op) -> Option<()> {
    let select = Select(op);
    let operands = [negated(b, select.condition(b))?, select.false_value(b), select.true_value(b)];
    b.set_operands(op, &operands);
    Some(())
}

/// Inside one arm of a select, another on the same condition has a known outcome.
fn select_twice(b: &mut Builder, op: Op) -> Option<()> {
    let (condition, x, y) =
        (Select(op).condition(b), Select(op).true_value(b), Select(op).false_value(b));
    let inner = |arm| b.defined_by::<Select>(arm).filter(|inner| inner.condition(b) == condition);
    let arms =
        [inner(x).map_or(x, |it| it.true_value(b)), inner(y).map_or(y, |it| it.false_value(b))];
    (arms != [x, y]).then(|| b.set_operands(op, &[condition, arms[0], arms[1]]))
}

/// `x + -y` is `x - y`, and the other way round.
fn with_negation(b: &mut Builder, op: Op, opposite: &'static OpDef) -> Option<()> {
    let [x, negation] = pair(b, op)?;
    let [y] = *b.operands(b.made_by(negation, &arith::NEGF)?) else { return None };
    rebuild(b, op, opposite, &[x, y])
}

/// That is exact for a power of two, and otherwise needs `arcp`.
fn multiply_by_reciprocal(b: &mut Builder, op: Op) -> Option<()> {
    let [x, divisor] = pair(b, op)?;
    let ty = b.ty(divisor);
    let kind = ty.element().float_kind().filter(|kind| kind.bits() <= 64)?;
    let divisor = float::to_f64(splat(b, divisor)?, kind);
    let reciprocal = float::from_f64(divisor.recip(), kind);
    let is_exact =
        libm::frexp(divisor).0.abs() == 0.5 && float::to_f64(reciprocal, kind) == divisor.recip();
    let is_allowed =
        is_exact || arith::fastmath(b, op).contains(FastMath::ARCP) && kind.bits() >= 16;
    (is_allowed && float::is_normal(reciprocal, kind)).then_some(())?;
    let factor = arith::splat(b, reciprocal, ty);
    rebuild(b, op, &arith::MULF, &[x, factor])
}

fn low_half(b: &mut Builder, op: Op, plain: &'static OpDef) -> Option<()> {
    let ([low, high], operands) = (b.results(op).try_into().ok()?, pair(b, op)?);
    b.uses(high).is_empty().then_some(())?;
    let value = b.value(plain, &operands);
    b.replace_uses(low, value);
    b.erase(op);
    Some(())
}

fn call_directly(b: &mut Builder, op: Op) -> Option<()> {
    let call = func::CallIndirect(op);
    let name = b.defined_by::<func::Constant>(call.callee(b))?.value(b);
    let (operands, results) = (call.callee_operands(b), b.types(b.results(op)));
    let direct = func::Call::build(b, &operands, &name, &results);
    b.replace_with(op, direct);
    Some(())
}
