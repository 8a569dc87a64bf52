//! Comparisons and selection.

use std::cmp::Ordering;

use crate::dialects::scalar::row::{BOOLS, FLOATS, INTEGERS, infer_bools, same_type, verify_test};
use crate::dialects::scalar::{self, Context, Elementwise, Number, Outcome, integer};
use crate::ir::{
    Builder, Folded, Ir, Mixed, Op, Type, Types, Value, Verdict, is, keyword_enum, op, require,
};

keyword_enum! {
    CmpIPredicate "arith.cmpi_predicate" as 64 {
        Eq "eq" = 0, Ne "ne" = 1, Slt "slt" = 2, Sle "sle" = 3, Sgt "sgt" = 4, Sge "sge" = 5,
        Ult "ult" = 6, Ule "ule" = 7, Ugt "ugt" = 8, Uge "uge" = 9,
    }
}

impl CmpIPredicate {
    /// The predicate that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use CmpIPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// The predicate that holds exactly where this one does not.
    pub fn negated(self) -> Self {
        use CmpIPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }
}

keyword_enum! {
    /// Those that start with `U` also hold where an operand is NaN.
    CmpFPredicate "arith.cmpf_predicate" as 64 {
        False "false" = 0, Oeq "oeq" = 1, Ogt "ogt" = 2, Oge "oge" = 3, Olt "olt" = 4,
        Ole "ole" = 5, One "one" = 6, Ord "ord" = 7, Ueq "ueq" = 8, Ugt "ugt" = 9, Uge "uge" = 10,
        Ult "ult" = 11, Ule "ule" = 12, Une "une" = 13, Uno "uno" = 14, True "true" = 15,
    }
}

op! {
    CmpI "arith.cmpi" {
        operands { lhs: One(INTEGERS), rhs: One(INTEGERS) }
        attributes { predicate: CmpIPredicate }
        inferred { result: One(BOOLS) }
        traits: PURE | ELEMENTWISE,
        interfaces: [Elementwise::new(&[integer::compare])],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs, $rhs)",
        infer: infer_bools,
        verify: verify_test,
        fold: fold_cmpi,
    }

    CmpF "arith.cmpf" {
        operands { lhs: One(FLOATS), rhs: One(FLOATS) }
        attributes { predicate: CmpFPredicate }
        optional { fastmath: super::FastMath }
        inferred { result: One(BOOLS) }
        traits: PURE | ELEMENTWISE,
        interfaces: [Elementwise::new(&[compare_floats])],
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` enum($fastmath)^)? attr-dict \
                 `:` type($lhs, $rhs)",
        infer: infer_bools,
        verify: verify_test,
        fold: scalar::fold,
    }

    /// Picks lane by lane, or whole values of any type if the condition is one `i1`.
    /// A lane that is not picked may be undefined.
    Select "arith.select" {
        operands { condition: One(BOOLS), true_value: One(is::ANY), false_value: One(is::ANY) }
        inferred { result: One(is::ANY) }
        traits: PURE | ELEMENTWISE,
        interfaces: [Elementwise::new(&[|_, &[picks, x, y]| Ok(if picks != 0 { x } else { y })])],
        format: "$condition `,` $true_value `,` $false_value attr-dict `:` @select_types",
        infer: |ir, spec| Some(Types::from_elem(ir.ty(*spec.operands.last()?), 1)),
        verify: verify_select,
        fold: fold_select,
    }
}

/// Builds a comparison of integers. A static side is an `index`.
pub fn compare(
    b: &mut Builder,
    left: impl Into<Mixed>,
    predicate: CmpIPredicate,
    right: impl Into<Mixed>,
) -> Value {
    let (left, right) = (super::value_of(b, left), super::value_of(b, right));
    CmpI::build(b, left, right, predicate).result(b)
}

/// Builds the test that each of `tests` holds, if there are any.
pub fn all(b: &mut Builder, tests: impl IntoIterator<Item = Value>) -> Option<Value> {
    tests.into_iter().reduce(|all, test| b.value(&super::ANDI, &[all, test]))
}

fn compare_floats(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    // For each predicate, the outcomes that it accepts.
    const ACCEPTED: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8, 15];
    let outcome = match c.compare(x, y) {
        Some(Ordering::Equal) => 1,
        Some(Ordering::Greater) => 2,
        Some(Ordering::Less) => 4,
        None => 8,
    };
    Ok((ACCEPTED[c.mode as usize] & outcome != 0).into())
}

fn fold_cmpi(ir: &Ir, op: Op) -> Option<Folded> {
    if CmpI(op).lhs(ir) != CmpI(op).rhs(ir) {
        return scalar::fold(ir, op);
    }
    scalar::splat(integer::compare(&Context::of(ir, op)?, &[0; 3]).ok()?, ir.ty(ir.result(op)))
}

fn verify_select(ir: &Ir, op: Op) -> Verdict {
    let select = Select(op);
    same_type(ir, &[select.true_value(ir), select.false_value(ir), select.result(ir)])?;
    let (condition, ty) = (ir.ty(select.condition(ir)), ir.ty(select.result(ir)));
    let lanewise = (ty.is_vector() || ty.is_tensor()) && condition == ty.with_element(Type::I1);
    require!(condition == Type::I1 || lanewise, "cannot pick {ty} by a condition of {condition}");
    Ok(())
}

fn fold_select(ir: &Ir, op: Op) -> Option<Folded> {
    let select = Select(op);
    let (condition, x, y) = (select.condition(ir), select.true_value(ir), select.false_value(ir));
    let is_condition =
        ir.ty(x) == ir.ty(condition) && Number::One.is(ir, x) && Number::Zero.is(ir, y);
    let is_poison = |value| ir.defined_by::<crate::dialects::ub::Poison>(value).is_some();
    if x == y || Number::One.is(ir, condition) {
        Some(Folded::Value(x))
    } else if Number::Zero.is(ir, condition) || is_poison(x) {
        Some(Folded::Value(y))
    } else if is_poison(y) {
        Some(Folded::Value(x))
    } else if is_condition {
        Some(Folded::Value(condition))
    } else {
        scalar::fold(ir, op)
    }
}
