//! Subscripts that a front end computes in narrow integers, as `index` arithmetic, which is what
//! value bounds and dependences read.

use crate::analysis::bounds::{self, Bounds, Term};
use crate::dialects::affine::AppliedMap;
use crate::dialects::arith::{self, Overflow};
use crate::dialects::scf::Axis;
use crate::ir::{Definition, Ir, Op, Type, Value, ValueMap, Values};
use crate::rewrite::erase_dead;

/// Widens what `root` computes from indices that it narrows with no loss.
pub fn widen_subscripts(ir: &mut Ir, root: Op) -> bool {
    let mut wide = ValueMap::default();
    for cast in ir.descendants(root).filter(|&op| *ir.def(op) == arith::INDEX_CAST) {
        let (index, narrow) = (ir.operands(cast)[0], ir.result(cast));
        if ir.ty(index).is_index() && fits(ir, cast, index, ir.ty(narrow)) {
            wide.insert(narrow, index);
        }
    }
    let has_widened = widen_users(ir, root, wide);
    if has_widened {
        erase_dead(ir, root);
    }
    has_widened
}

/// Computes in `index` what `root` computes with no overflow from the narrow values that `wide`
/// maps to their equals, and then casts to `index`. Says whether there is any such.
pub(super) fn widen_users(ir: &mut Ir, root: Op, mut wide: ValueMap) -> bool {
    let mut has_widened = false;
    for op in ir.walk(root) {
        let operands = Values::from_slice(ir.operands(op));
        if !operands.iter().any(|&operand| wide.contains(operand)) {
            continue;
        }
        let def = ir.def(op);
        if *def == arith::INDEX_CAST && ir.ty(ir.result(op)).is_index() {
            ir.replace(op, &wide.get_all(&operands));
            has_widened = true;
        } else if [&arith::ADDI, &arith::SUBI, &arith::MULI, &arith::MINSI, &arith::MAXSI]
            .contains(&def)
        {
            let is_promised = arith::overflow(ir, op).contains(Overflow::NSW);
            let is_known = |&it: &Value| wide.contains(it) || ir.constant_int(it).is_some();
            // Two numbers of up to 32 bits cannot overflow an `index`.
            let narrow = ir.ty(ir.result(op));
            if !(is_promised || operands.iter().all(is_known) && narrow.bits() <= Some(32)) {
                continue;
            }
            let mut widened = |operand| match wide.contains(operand) {
                true => wide.get(operand),
                false => as_index(ir, operand, true),
            };
            let operands = [widened(operands[0]), widened(operands[1])];
            let result = ir.before(op).value(def, &operands);
            if is_promised || fits(ir, op, result, narrow) {
                wide.insert(ir.result(op), result);
            }
            has_widened = true;
        }
    }
    has_widened
}

/// Whether `index` is shown to be a signed number of type `narrow` at `place`.
fn fits(ir: &Ir, place: Op, index: Value, narrow: Type) -> bool {
    let Some(bits @ 2..=32) = narrow.bits() else { return false };
    let (known, sum, limit) = (Bounds::at(ir, place), bounds::sum(ir, index), 1i64 << (bits - 1));
    // Value bounds leave out what a cast says of its result, lest it pass for a useful size.
    let was_narrow = |term: &Term| {
        let &Term::Value(value) = term else { return false };
        let cast = ir.made_by(value, &arith::INDEX_CAST);
        cast.is_some_and(|cast| ir.ty(ir.operands(cast)[0]).bits() <= Some(bits))
    };
    let stays_within = |ends: &AppliedMap, sign: i64| {
        bounds::of_map(ir, ends).iter().any(|end| {
            matches!(end.terms(), [(term, 1)] if was_narrow(term)) && end.constant.signum() != sign
        })
    };
    let axis = Axis::of(ir, index);
    (known.at_most(&(-limit).into(), &sum)
        || axis.as_ref().is_some_and(|it| stays_within(&it.lower, -1)))
        && (known.at_most(&sum, &(limit - 1).into())
            || axis.is_some_and(|it| stays_within(&it.upper, 1)))
}

/// An integer as an `index`. All who ask get one value, so that bounds and subscripts agree.
pub(super) fn as_index(ir: &mut Ir, value: Value, signed: bool) -> Value {
    let point = match ir.definition(value) {
        Definition::Result(op, _) => ir.point_after(op),
        Definition::Argument(block, _) => ir.start_of(block),
    };
    if let Some(known) = ir.constant_int(value).filter(|&known| signed || known >= 0) {
        return arith::index(&mut ir.at(point), known);
    }
    let extends = arith::cast_def(ir.ty(value), Type::INDEX, signed);
    let is_cast = |&op: &Op| Some(ir.def(op)) == extends && ir.ty(ir.result(op)).is_index();
    let casts: Vec<Op> = ir.users(value).filter(is_cast).collect();
    // No cast is erased, as the caller may hold its result.
    let Some((&first, others)) = casts.split_first() else {
        return arith::cast(&mut ir.at(point), value, Type::INDEX, signed);
    };
    ir.insert(first, point);
    others.iter().for_each(|&cast| ir.replace_uses(ir.result(cast), ir.result(first)));
    ir.result(first)
}
