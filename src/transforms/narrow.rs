//! Computes in 16 bits what is truncated to at most 16 anyway, so that a register holds twice the
//! lanes. C promotes bytes to `int`, and payloads that follow it do the same.
//!
//! The low half of a sum, product, bitwise op or left shift follows from the low halves of its
//! operands. Right shifts, divisions, minima, maxima and comparisons need operands whose whole
//! range fits 16 bits, with or without a sign.

use rustc_hash::FxHashMap;

use crate::analysis::bounds;
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Select};
use crate::dialects::math;
use crate::ir::{Builder, Ir, Op, OpDef, Type, Value, Values};
use crate::rewrite::erase_dead;

/// The least and the greatest value, read with a sign.
type Range = (i128, i128);

const SIGNED: Range = (-(1 << 15), (1 << 15) - 1);
const UNSIGNED: Range = (0, (1 << 16) - 1);
/// How many ops back a factor is computed on bytes.
const DEEPEST_BYTE: u32 = 6;

/// What is known of a wide value whose low half can be computed from narrow values alone.
#[derive(Clone, Copy)]
struct Known {
    range: Range,
    low: Value,
}

/// Narrows the scalar integer arithmetic in `root`. Says whether any truncation gained from it.
pub fn narrow(ir: &mut Ir, root: Op) -> bool {
    let (mut known, mut tests, mut changed) = (FxHashMap::default(), FxHashMap::default(), false);
    let mark = ir.begin();
    for op in ir.walk(root) {
        let &[result] = ir.results(op) else { continue };
        let (ty, b) = (ir.ty(result), &mut ir.before(op));
        let operand = |b: &mut Builder, at: usize| known_of(b, &known, b.operands(op)[at]);
        if *b.def(op) == arith::TRUNCI && matches!(ty.bits(), Some(..=16)) {
            let is_computed =
                b.defining_op(b.operands(op)[0]).is_some_and(|it| b.operands(it).len() > 1);
            if let Some(source) = operand(b, 0).filter(|_| is_computed) {
                let narrow = arith::cast(b, source.low, ty, false);
                b.replace(op, &[narrow]);
                changed = true;
            }
        } else if let Some(compare) = b.cast::<CmpI>(op) {
            let sides = operand(b, 0).zip(operand(b, 1));
            tests.extend(sides.and_then(|(x, y)| Some((result, compared(b, compare, x, y)?))));
        } else if is_wide(ty) {
            let is_select = b.is::<Select>(op);
            let operands = (usize::from(is_select)..b.operands(op).len()).map(|at| operand(b, at));
            let operands: Option<Vec<Known>> = operands.collect();
            let test = is_select
                .then(|| b.operands(op)[0])
                .map(|it| tests.get(&it).copied().unwrap_or(it));
            let found = extended(b, op).or_else(|| small_index(b, op));
            let found = found.or_else(|| computed(b, op, &operands?, test));
            let found = found.map(|found| {
                blend_range(b, &known, op).map_or(found, |range| Known { range, ..found })
            });
            known.extend(found.map(|found| (result, found)));
            if found.is_none() && *b.def(op) == arith::ADDI {
                for term in Values::from_slice(b.operands(op)) {
                    let narrow = narrow_term(b, &known, term);
                    changed |= narrow
                        .inspect(|&narrow| b.replace_uses_if(term, narrow, |_, used| used.op == op))
                        .is_some();
                }
            }
        }
    }
    if changed {
        ir.commit(mark);
        erase_dead(ir, root);
    } else {
        ir.rollback(mark);
    }
    changed
}

/// The range of `op` if it is a blend, `x * a + y * (k - a)`, whose weights add up to `k`.
fn blend_range(ir: &Ir, known: &FxHashMap<Value, Known>, op: Op) -> Option<Range> {
    let pair = |value: Value, def: &OpDef| {
        let op = ir.defining_op(value).filter(|&op| ir.def(op) == def)?;
        let [x, y] = ir.operands(op).try_into().ok()?;
        Some([[x, y], [y, x]])
    };
    let most = |value| {
        known.get(&value).map(|it| it.range).filter(|range| range.0 >= 0).map(|range| range.1)
    };
    pair(ir.result(op), &arith::ADDI)?.into_iter().find_map(|[first, second]| {
        let (first, second) = (pair(first, &arith::MULI)?, pair(second, &arith::MULI)?);
        first.into_iter().flat_map(|it| second.map(|other| (it, other))).find_map(
            |([x, a], [y, rest])| {
                let [total, taken] = pair(rest, &arith::SUBI)?[0];
                let total = i128::from(ir.constant_int(total).filter(|_| taken == a)?);
                let high = total * most(x)?.max(most(y)?);
                (most(a)? <= total && high <= UNSIGNED.1).then_some((0, high))
            },
        )
    })
}

/// A term of a wide sum in the form that dot-product instructions take: a distance of bytes as a
/// byte, and a product with factors of 8 or 16 bits.
fn narrow_term(b: &mut Builder, known: &FxHashMap<Value, Known>, term: Value) -> Option<Value> {
    let (op, ty) = (b.defining_op(term).filter(|_| b.ty(term) == Type::I32)?, Type::I32);
    let is_computed =
        |b: &Builder, value| b.defining_op(value).is_some_and(|op| b.operands(op).len() > 1);
    let both = |b: &mut Builder, op: Op| {
        let [x, y] = <[Value; 2]>::try_from(b.operands(op)).ok()?.map(|it| known_of(b, known, it));
        Some([x?, y?])
    };
    if *b.def(op) == math::ABSI {
        let difference =
            b.defining_op(b.operands(op)[0]).filter(|&it| *b.def(it) == arith::SUBI)?;
        let sides = both(b, difference)
            .filter(|sides| sides.iter().all(|it| it.range.0 >= 0 && it.range.1 < 256))?;
        let bytes = sides.map(|side| arith::cast(b, side.low, Type::I8, false));
        let ends = [&arith::MAXUI, &arith::MINUI].map(|def| b.value(def, &bytes));
        let distance = b.value(&arith::SUBI, &ends);
        return Some(arith::cast(b, distance, ty, false));
    }
    let whole: [Value; 2] = b.operands(op).try_into().ok().filter(|_| *b.def(op) == arith::MULI)?;
    let factors = both(b, op).filter(|_| whole.iter().any(|&it| is_computed(b, it)))?;
    if let [Some(x), Some(y)] = factors.map(|factor| byte_signedness(factor.range))
        && (x || y)
    {
        let factors = [(whole[0], x), (whole[1], y)].map(|(factor, signed)| {
            let byte = low_byte(b, known, factor, DEEPEST_BYTE);
            arith::cast(b, byte, ty, signed)
        });
        return Some(b.value(&arith::MULI, &factors));
    }
    // Of a plain byte less a zero point, `factor_zero_points` makes more.
    let is_field = |&factor: &Value| {
        is_computed(b, factor)
            && b.defining_op(factor).is_some_and(|it| is_computed(b, b.operands(it)[0]))
    };
    let suits = whole.iter().all(|&it| is_computed(b, it)) || whole.iter().any(is_field);
    (suits && signedness(&factors) == Some(true)).then_some(())?;
    let factors = factors.map(|factor| arith::cast(b, factor.low, ty, true));
    Some(b.value(&arith::MULI, &factors))
}

/// Whether a byte needs a sign to hold `range`; `None` if it cannot.
fn byte_signedness(range: Range) -> Option<bool> {
    let signed = range.0 < 0;
    (range.0 >= -128 && range.1 < if signed { 128 } else { 256 }).then_some(signed)
}

/// The low byte of `value`, whose range is known, computed on bytes as far back as that is exact.
fn low_byte(b: &mut Builder, known: &FxHashMap<Value, Known>, value: Value, depth: u32) -> Value {
    use arith::{ADDI, ANDI, ORI, SHLI, SHRSI, SHRUI, SUBI, XORI};
    if let Some(number) = b.constant_int(value) {
        return arith::splat(b, u128::from(number as u8), Type::I8);
    }
    let Some(op) = b.defining_op(value).filter(|_| depth > 0) else {
        return arith::cast(b, value, Type::I8, false);
    };
    let (def, mut operands) = (b.def(op), Values::from_slice(b.operands(op)));
    let is_select = b.is::<Select>(op);
    let ranges: Vec<_> = operands.iter().map(|&it| Some(known_of(b, known, it)?.range)).collect();
    let is_shift = ranges.get(1).copied().flatten().is_some_and(|by| by.0 >= 0 && by.1 < 8);
    let def = match () {
        _ if [&arith::EXTSI, &arith::EXTUI].contains(&def) => {
            return arith::cast(b, operands[0], Type::I8, *def == arith::EXTSI);
        }
        _ if is_select || [&ADDI, &SUBI, &ANDI, &ORI, &XORI].contains(&def) => def,
        _ if *def == SHLI && is_shift => def,
        _ if [&SHRSI, &SHRUI].contains(&def) && is_shift => {
            match ranges[0].and_then(byte_signedness) {
                Some(false) => &SHRUI,
                Some(true) if *def == SHRSI => def,
                _ => return low_byte(b, known, value, 0),
            }
        }
        _ => return low_byte(b, known, value, 0),
    };
    for operand in &mut operands[usize::from(is_select)..] {
        *operand = low_byte(b, known, *operand, depth - 1);
    }
    b.value(def, &operands)
}

/// An index with small bounds, such as the position of a field in its byte.
fn small_index(b: &mut Builder, op: Op) -> Option<Known> {
    let source = [&arith::INDEX_CAST, &arith::INDEX_CASTUI]
        .contains(&b.def(op))
        .then(|| b.operands(op)[0])?;
    let sum = bounds::sum(b, source);
    let (least, most) = (bounds::lower_bound(b, &sum)?, bounds::upper_bound(b, &sum)?);
    let range = (least >= 0 && most < 64).then_some((least.into(), most.into()))?;
    Some(Known { range, low: arith::cast(b, source, Type::I16, true) })
}

fn is_wide(ty: Type) -> bool {
    ty == Type::I32 || ty == Type::I64
}

fn known_of(b: &mut Builder, known: &FxHashMap<Value, Known>, value: Value) -> Option<Known> {
    match b.constant_int(value).filter(|_| is_wide(b.ty(value))) {
        Some(number) => {
            let low = arith::splat(b, u128::from(number as u16), Type::I16);
            Some(Known { range: (number.into(), number.into()), low })
        }
        None => known.get(&value).copied(),
    }
}

fn extended(b: &mut Builder, op: Op) -> Option<Known> {
    let signed = *b.def(op) == arith::EXTSI;
    let source = (signed || *b.def(op) == arith::EXTUI).then(|| b.operands(op)[0])?;
    let count = 1i128 << b.ty(source).bits().filter(|&bits| bits <= 16)?;
    let range = if signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) };
    // A field of a few bits has no sign.
    let field = b.defining_op(source).and_then(|op| {
        let right = i128::from(b.constant_int(*b.operands(op).get(1)?)?);
        match b.def(op) {
            def if *def == arith::ANDI && right >= 0 => Some((0, right)),
            def if *def == arith::SHRUI && (1..16).contains(&right) => {
                Some((0, (count - 1) >> right))
            }
            _ => None,
        }
    });
    Some(Known { range: field.unwrap_or(range), low: arith::cast(b, source, Type::I16, signed) })
}

/// Whether the low halves of `operands` hold all of them with a sign; `None` if not even without.
fn signedness(operands: &[Known]) -> Option<bool> {
    let fit =
        |limits: Range| operands.iter().all(|it| limits.0 <= it.range.0 && it.range.1 <= limits.1);
    if fit(UNSIGNED) && !fit(SIGNED) { Some(false) } else { fit(SIGNED).then_some(true) }
}

fn compared(b: &mut Builder, compare: CmpI, x: Known, y: Known) -> Option<Value> {
    use CmpIPredicate::*;
    let predicate = match (compare.predicate(b), signedness(&[x, y])?) {
        (Slt, false) => Ult,
        (Sle, false) => Ule,
        (Sgt, false) => Ugt,
        (Sge, false) => Uge,
        (other, _) => other,
    };
    Some(CmpI::build(b, x.low, y.low, predicate).result(b))
}

fn computed(b: &mut Builder, op: Op, operands: &[Known], test: Option<Value>) -> Option<Known> {
    use arith::{
        ADDI, ANDI, DIVSI, DIVUI, MAXSI, MAXUI, MINSI, MINUI, MULI, ORI, SHLI, SHRSI, SHRUI, SUBI,
        XORI,
    };
    let (def, (x, y)) = (b.def(op), (operands.first()?.range, operands.last()?.range));
    let is = |defs: &[&OpDef]| defs.contains(&def);
    let corners = |meaning: fn(i128, i128) -> i128| {
        let all = [(x.0, y.0), (x.0, y.1), (x.1, y.0), (x.1, y.1)].map(|(x, y)| meaning(x, y));
        all.into_iter().fold((i128::MAX, i128::MIN), |range, it| (range.0.min(it), range.1.max(it)))
    };
    let (is_natural, is_shift) = (x.0 >= 0 && y.0 >= 0, y.0 >= 0 && y.1 < 16);
    // An op with a sign means the same as one without where no operand is negative.
    let pick = |signed: &'static OpDef, unsigned: &'static OpDef| {
        (def == signed || is_natural).then_some(())?;
        signedness(operands).map(|has_sign| if has_sign && !is_natural { signed } else { unsigned })
    };
    let bits = b.ty(b.result(op)).bits()?;
    let any = (-(1 << (bits - 1)), (1 << (bits - 1)) - 1);
    let (def, range) = match () {
        _ if is(&[&ADDI]) => (def, corners(|x, y| x + y)),
        _ if is(&[&SUBI]) => (def, corners(|x, y| x - y)),
        _ if is(&[&MULI]) => (def, corners(|x, y| x * y)),
        _ if is(&[&SHLI]) && is_shift => (def, corners(|x, y| x << y)),
        _ if is(&[&ANDI]) && y.0 >= 0 => (def, (0, y.1)),
        _ if is(&[&ANDI, &ORI, &XORI]) && is_natural => (def, (0, 2 * x.1.max(y.1))),
        _ if is(&[&ANDI, &ORI, &XORI]) => (def, any),
        _ if is(&[Select::DEF]) => (def, (x.0.min(y.0), x.1.max(y.1))),
        _ if is(&[&SHRSI, &SHRUI]) && is_shift => (pick(&SHRSI, &SHRUI)?, corners(|x, y| x >> y)),
        _ if is(&[&DIVSI, &DIVUI]) && y.0 > 0 => (pick(&DIVSI, &DIVUI)?, corners(|x, y| x / y)),
        _ if is(&[&MINSI, &MINUI]) => (pick(&MINSI, &MINUI)?, corners(i128::min)),
        _ if is(&[&MAXSI, &MAXUI]) => (pick(&MAXSI, &MAXUI)?, corners(i128::max)),
        _ if is(&[&math::ABSI]) && signedness(operands)? => (def, (0, x.1.max(-x.0))),
        _ => return None,
    };
    let lows: Values = test.into_iter().chain(operands.iter().map(|it| it.low)).collect();
    let range = if range.0 < any.0 || range.1 > any.1 { any } else { range };
    Some(Known { range, low: b.value(def, &lows) })
}
