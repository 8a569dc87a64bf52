//! The associative operations that reductions are made of.

use super::{Context, Elementwise, Meaning, Number, float};
use crate::dialects::arith::{self, FastMath};
use crate::ir::{Builder, OpDef, OpSpec, Type, Value, keyword_enum};

keyword_enum! {
    /// `#vector.kind`. `Add` and `Mul` serve integers and floats alike.
    Combiner "vector.kind" {
        Add "add" = 0, Mul "mul" = 1, MinUI "minui" = 2, MinSI "minsi" = 3, MinNumF "minnumf" = 4,
        MaxUI "maxui" = 5, MaxSI "maxsi" = 6, MaxNumF "maxnumf" = 7, And "and" = 8, Or "or" = 9,
        Xor "xor" = 10, MinimumF "minimumf" = 11, MaximumF "maximumf" = 12,
    }
}

impl Combiner {
    pub const ALL: [Self; 13] = {
        use Combiner::*;
        [Add, Mul, MinUI, MinSI, MinNumF, MaxUI, MaxSI, MaxNumF, And, Or, Xor, MinimumF, MaximumF]
    };

    /// The combiner that this kind of `arith` op is.
    pub fn of(def: &OpDef) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.def(Type::I32) == def || kind.def(Type::F32) == def)
    }

    /// The `arith` op that combines values with this element type.
    pub fn def(self, element: Type) -> &'static OpDef {
        match (self, element.element().is_float()) {
            (Self::Add, true) => &arith::ADDF,
            (Self::Add, false) => &arith::ADDI,
            (Self::Mul, true) => &arith::MULF,
            (Self::Mul, false) => &arith::MULI,
            (Self::MinUI, _) => &arith::MINUI,
            (Self::MinSI, _) => &arith::MINSI,
            (Self::MinNumF, _) => &arith::MINNUMF,
            (Self::MaxUI, _) => &arith::MAXUI,
            (Self::MaxSI, _) => &arith::MAXSI,
            (Self::MaxNumF, _) => &arith::MAXNUMF,
            (Self::And, _) => &arith::ANDI,
            (Self::Or, _) => &arith::ORI,
            (Self::Xor, _) => &arith::XORI,
            (Self::MinimumF, _) => &arith::MINIMUMF,
            (Self::MaximumF, _) => &arith::MAXIMUMF,
        }
    }

    /// Whether it can combine scalars of type `element`.
    pub fn accepts(self, element: Type) -> bool {
        match self {
            Self::Add | Self::Mul => element.is_scalar(),
            Self::MinNumF | Self::MaxNumF | Self::MinimumF | Self::MaximumF => element.is_float(),
            _ => element.is_integer() || element.is_index(),
        }
    }

    /// The value that changes no other: -0.0 for a float sum, NaN for `maxnumf`.
    pub fn identity(self, element: Type) -> u128 {
        self.identity_under(element, FastMath::empty())
    }

    /// The identity among the values that `flags` allow: no NaN under `nnan`, and so on.
    pub fn identity_under(self, element: Type, flags: FastMath) -> u128 {
        let element = element.element();
        let nan = Number::Nan.bits(element);
        let may_be_nan = !flags.contains(FastMath::NNAN)
            && element.float_kind().is_some_and(|kind| float::is_nan(nan, kind));
        let number = match self {
            Self::Add => Number::NegativeZero,
            Self::Mul => Number::One,
            Self::MaxUI | Self::Or | Self::Xor => Number::Zero,
            Self::MinUI | Self::And => Number::AllOnes,
            Self::MinNumF | Self::MaxNumF if may_be_nan => Number::Nan,
            Self::MinSI | Self::MinNumF | Self::MinimumF => Number::Greatest,
            Self::MaxSI | Self::MaxNumF | Self::MaximumF => Number::Least,
        };
        let bits = number.bits(element);
        match element.float_kind() {
            Some(kind) if flags.contains(FastMath::NINF) && float::is_infinite(bits, kind) => {
                float::with_sign(float::largest(kind), number == Number::Least, kind)
            }
            _ => bits,
        }
    }

    /// Builds `x` combined with `y`.
    pub fn combine(self, b: &mut Builder, x: Value, y: Value) -> Value {
        b.value(self.def(b.ty(x)), &[x, y])
    }

    /// Builds `x` combined with `y`, with `flags` if they are floats.
    pub fn combine_under(self, b: &mut Builder, x: Value, y: Value, flags: FastMath) -> Value {
        let op = b.op(OpSpec::new(self.def(b.ty(x))).operands(&[x, y]));
        arith::set_fastmath(b, op, flags);
        b.result(op)
    }

    /// Those of `flags` that hold of partial results too. A maximum keeps `nnan`, which halves its cost.
    pub fn lasting(self, flags: FastMath) -> FastMath {
        let overflows = matches!(self, Self::Add | Self::Mul);
        flags - FastMath::NINF - if overflows { FastMath::NNAN } else { FastMath::empty() }
    }

    /// Whether the order of the terms does not matter, or `flags` say that it may change.
    pub fn may_reorder(self, element: Type, flags: FastMath) -> bool {
        let rounds = element.element().is_float() && matches!(self, Self::Add | Self::Mul);
        !rounds || flags.contains(FastMath::REASSOC)
    }

    pub fn meaning(self, element: Type) -> Meaning {
        self.def(element).interface::<Elementwise>().expect("combiners are table rows").meanings[0]
    }

    pub fn evaluate(self, element: Type, x: u128, y: u128) -> u128 {
        self.meaning(element)(&Context::uniform(element), &[x, y, 0])
            .expect("a combiner with no flags has a result for all operands")
    }
}
