//! Integer arithmetic.

use super::flags::EXACT;
use crate::dialects::scalar::Law::{Cancels, Gives, Idempotent, Neutral, Reverses};
use crate::dialects::scalar::Number::{AllOnes, Greatest, Least, One, Zero};
use crate::dialects::scalar::integer::*;
use crate::dialects::scalar::row::{
    BOOLS, DIVISION, INTEGER_BINARY as BINARY, INTEGERS, OVERFLOW, first_type, one, rows, same_type,
};
use crate::ir::{OpDef, Type, require};

const WRAPPING: OpDef = OpDef {
    attributes: &[OVERFLOW],
    format: Some(
        "$lhs `,` $rhs (`overflow` enum($overflowFlags)^)? attr-dict `:` type($lhs, $rhs, $result)",
    ),
    ..BINARY
};

const RIGHT_SHIFT: OpDef = OpDef {
    attributes: &[EXACT],
    format: Some("$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($lhs, $rhs, $result)"),
    ..BINARY
};

const QUOTIENT: OpDef = OpDef { traits: DIVISION.traits, ..RIGHT_SHIFT };

const WIDE_PRODUCT: OpDef = OpDef {
    results: &[one("low", INTEGERS), one("high", INTEGERS)],
    format: Some("$lhs `,` $rhs attr-dict `:` type($lhs, $rhs, $low, $high)"),
    ..BINARY
};

const WIDE_SUM: OpDef = OpDef {
    results: &[one("sum", INTEGERS), one("overflow", BOOLS)],
    format: Some("$lhs `,` $rhs attr-dict `:` type($lhs, $rhs, $sum) `,` type($overflow)"),
    infer: Some(|ir, spec| {
        first_type(ir, spec).map(|ty| [ty, ty.with_element(Type::I1)][..].into())
    }),
    verify: Some(|ir, op| {
        let [sum, carry] = [0, 1].map(|position| ir.results(op)[position]);
        let expected = ir.ty(sum).with_element(Type::I1);
        require!(ir.ty(carry) == expected, "must give its carry as {expected}");
        same_type(ir, ir.operands(op).iter().chain([&sum]))
    }),
    ..BINARY
};

rows! {
    INTEGER_OPS;
    ADDI "arith.addi" WRAPPING + COMMUTATIVE [add], laws: &[Neutral(Zero), Reverses(&SUBI)];
    SUBI "arith.subi" WRAPPING [subtract], laws: &[Neutral(Zero), Cancels, Reverses(&ADDI)];
    MULI "arith.muli" WRAPPING + COMMUTATIVE [multiply], laws: &[Neutral(One), Gives(Zero, Zero)];
    SHLI "arith.shli" WRAPPING [shift_left], laws: &[Neutral(Zero)];
    SHRSI "arith.shrsi" RIGHT_SHIFT [shift_right_signed], laws: &[Neutral(Zero)];
    SHRUI "arith.shrui" RIGHT_SHIFT [shift_right_unsigned], laws: &[Neutral(Zero)];

    DIVSI "arith.divsi" QUOTIENT [divide_signed], guarded_operand: Some(1), laws: &[Neutral(One)];
    DIVUI "arith.divui" QUOTIENT [divide_unsigned], guarded_operand: Some(1), laws: &[Neutral(One)];
    CEILDIVSI "arith.ceildivsi" DIVISION [ceil_divide_signed],
        guarded_operand: Some(1), laws: &[Neutral(One)];
    CEILDIVUI "arith.ceildivui" DIVISION [ceil_divide_unsigned],
        guarded_operand: Some(1), laws: &[Neutral(One)];
    FLOORDIVSI "arith.floordivsi" DIVISION [floor_divide_signed],
        guarded_operand: Some(1), laws: &[Neutral(One)];
    REMSI "arith.remsi" DIVISION [remainder_signed],
        guarded_operand: Some(1), laws: &[Gives(One, Zero)];
    REMUI "arith.remui" DIVISION [remainder_unsigned],
        guarded_operand: Some(1), laws: &[Gives(One, Zero)];

    ANDI "arith.andi" BINARY + COMMUTATIVE [|_, [x, y, _]| Ok(x & y)],
        laws: &[Neutral(AllOnes), Gives(Zero, Zero), Idempotent];
    ORI "arith.ori" BINARY + COMMUTATIVE [|_, [x, y, _]| Ok(x | y)],
        laws: &[Neutral(Zero), Gives(AllOnes, AllOnes), Idempotent];
    XORI "arith.xori" BINARY + COMMUTATIVE [|_, [x, y, _]| Ok(x ^ y)],
        laws: &[Neutral(Zero), Cancels, Reverses(&XORI)];

    MAXSI "arith.maxsi" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(if c.signed(x) > c.signed(y) { x } else { y })],
        laws: &[Neutral(Least), Gives(Greatest, Greatest), Idempotent];
    MINSI "arith.minsi" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(if c.signed(x) < c.signed(y) { x } else { y })],
        laws: &[Neutral(Greatest), Gives(Least, Least), Idempotent];
    MAXUI "arith.maxui" BINARY + COMMUTATIVE [|_, &[x, y, _]| Ok(x.max(y))],
        laws: &[Neutral(Zero), Gives(AllOnes, AllOnes), Idempotent];
    MINUI "arith.minui" BINARY + COMMUTATIVE [|_, &[x, y, _]| Ok(x.min(y))],
        laws: &[Neutral(AllOnes), Gives(Zero, Zero), Idempotent];

    ADDUI_EXTENDED "arith.addui_extended" WIDE_SUM + COMMUTATIVE
        [add, |c, operands| Ok((add(c, operands)? < operands[0]).into())];
    MULSI_EXTENDED "arith.mulsi_extended" WIDE_PRODUCT + COMMUTATIVE [multiply, high_product_signed];
    MULUI_EXTENDED "arith.mului_extended" WIDE_PRODUCT + COMMUTATIVE
        [multiply, high_product_unsigned];
}
