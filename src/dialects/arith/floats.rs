//! Float arithmetic. Each law is exact in IEEE 754 unless it names the flags that allow it.

use std::cmp::Ordering::{Greater, Less};

use super::FastMath;
use crate::dialects::scalar::Law::{Gives, Idempotent, Neutral, Under, Undoes};
use crate::dialects::scalar::Number::{Greatest, Least, Nan, NegativeZero, One, Zero};
use crate::dialects::scalar::float::{Basic, extreme, is_negative, with_sign};
use crate::dialects::scalar::row::{FLOAT_BINARY as BINARY, FLOAT_UNARY, rows};

rows! {
    FLOAT_OPS;
    NEGF "arith.negf" FLOAT_UNARY
        [|c, &[x, ..]| Ok(with_sign(x, !is_negative(x, c.from.kind), c.from.kind))],
        laws: &[Undoes(&NEGF)];
    ADDF "arith.addf" BINARY + COMMUTATIVE [|c, operands| c.basic(Basic::Add, operands)],
        laws: &[Neutral(NegativeZero), Under(FastMath::NSZ, &Neutral(Zero))];
    SUBF "arith.subf" BINARY [|c, operands| c.basic(Basic::Subtract, operands)],
        laws: &[Neutral(Zero), Under(FastMath::NSZ, &Neutral(NegativeZero))];
    MULF "arith.mulf" BINARY + COMMUTATIVE [|c, operands| c.basic(Basic::Multiply, operands)],
        laws: &[Neutral(One), Under(FastMath::NNAN.union(FastMath::NSZ), &Gives(Zero, Zero))];
    DIVF "arith.divf" BINARY [|c, operands| c.basic(Basic::Divide, operands)], laws: &[Neutral(One)];
    REMF "arith.remf" BINARY [|c, operands| c.basic(Basic::Remainder, operands)];

    MAXIMUMF "arith.maximumf" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(extreme(x, y, c.from.kind, Greater, true))],
        laws: &[Neutral(Least), Idempotent];
    MINIMUMF "arith.minimumf" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(extreme(x, y, c.from.kind, Less, true))],
        laws: &[Neutral(Greatest), Idempotent];
    /// Of two zeros, native code may pick either.
    MAXNUMF "arith.maxnumf" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(extreme(x, y, c.from.kind, Greater, false))],
        laws: &[Neutral(Nan), Idempotent, Under(FastMath::NNAN, &Neutral(Least))];
    /// Of two zeros, native code may pick either.
    MINNUMF "arith.minnumf" BINARY + COMMUTATIVE
        [|c, &[x, y, _]| Ok(extreme(x, y, c.from.kind, Less, false))],
        laws: &[Neutral(Nan), Idempotent, Under(FastMath::NNAN, &Neutral(Greatest))];
}
