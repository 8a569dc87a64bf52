//! The flags and keywords that change what arithmetic means.

use crate::dialects::scalar::Combiner;
use crate::dialects::scalar::row::{FASTMATH, OVERFLOW};
use crate::ir::{Attr, AttrKind, AttrSpec, EnumDef, Ir, Op, Presence, keyword_enum, kind};

macro_rules! flag_set {
    ($(#[$doc:meta])* $name:ident $mlir:literal in $spec:ident, $get:ident, $set:ident
        { $($flag:ident $keyword:literal = $value:literal),* $(,)? }) => {
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $name: u32 { $(const $flag = $value;)* }
        }

        impl $name {
            pub const DEF: &EnumDef = {
                static DEF: EnumDef = EnumDef {
                    name: $mlir,
                    cases: &[("none", 0), $(($keyword, $value)),*],
                    flags: true,
                    integer_bits: None,
                };
                &DEF
            };
        }

        impl AttrKind for $name {
            type Read = Self;
            type Write<'a> = Self;
            const SUMMARY: &str = concat!("#", $mlir, "<...>");
            const KEYWORDS: Option<&EnumDef> = Some(Self::DEF);

            fn read(attr: &Attr) -> Option<Self> {
                Self::from_bits(Self::DEF.read(attr)?)
            }

            fn write(flags: Self) -> Attr {
                Self::DEF.attr(flags.bits())
            }
        }

        /// The flags of any op; none if it has no such attribute.
        pub fn $get(ir: &Ir, op: impl Into<Op>) -> $name {
            ir.attr(op, $spec.name).and_then($name::read).unwrap_or($name::empty())
        }

        /// Sets the flags of `op`, if it is of a kind that takes them.
        pub fn $set(ir: &mut Ir, op: impl Into<Op>, flags: $name) {
            let op = op.into();
            let takes = ir.def(op).attributes.iter().any(|spec| spec.name == $spec.name);
            if takes && $get(ir, op) != flags {
                ir.set_attr(op, $spec.name, (!flags.is_empty()).then(|| $name::write(flags)));
            }
        }
    };
}

flag_set! {
    /// What a float op may assume or change.
    FastMath "arith.fastmath" in FASTMATH, fastmath, set_fastmath {
        FAST "fast" = 127, REASSOC "reassoc" = 1, NNAN "nnan" = 2, NINF "ninf" = 4, NSZ "nsz" = 8,
        ARCP "arcp" = 16, CONTRACT "contract" = 32, AFN "afn" = 64,
    }
}

flag_set! {
    /// The kinds of overflow that give poison.
    Overflow "arith.overflow" in OVERFLOW, overflow, set_overflow { NSW "nsw" = 1, NUW "nuw" = 2 }
}

pub(super) const EXACT: AttrSpec = AttrSpec::new::<kind::Unit>("isExact", Presence::Optional);

/// Whether a division or right shift gives poison where it would drop a remainder.
pub fn is_exact(ir: &Ir, op: Op) -> bool {
    ir.attr(op, EXACT.name).is_some()
}

keyword_enum! {
    Rounding "arith.rounding" as 32 {
        ToNearestEven "to_nearest_even" = 0, Downward "downward" = 1, Upward "upward" = 2,
        TowardZero "toward_zero" = 3, ToNearestAway "to_nearest_away" = 4,
    }
}

keyword_enum! {
    /// What an atomic update, or a reduction of `affine.parallel`, does.
    AtomicKind "arith.atomic_kind" as 64 {
        AddF "addf" = 0, AddI "addi" = 1, AndI "andi" = 2, Assign "assign" = 3,
        MaximumF "maximumf" = 4, MaxNumF "maxnumf" = 5, MaxS "maxs" = 6, MaxU "maxu" = 7,
        MinimumF "minimumf" = 8, MinNumF "minnumf" = 9, MinS "mins" = 10, MinU "minu" = 11,
        MulF "mulf" = 12, MulI "muli" = 13, OrI "ori" = 14, XorI "xori" = 15,
    }
}

impl AtomicKind {
    /// `None` for `assign`.
    pub fn combiner(self) -> Option<Combiner> {
        Some(match self {
            Self::AddF | Self::AddI => Combiner::Add,
            Self::MulF | Self::MulI => Combiner::Mul,
            Self::AndI => Combiner::And,
            Self::OrI => Combiner::Or,
            Self::XorI => Combiner::Xor,
            Self::MaximumF => Combiner::MaximumF,
            Self::MaxNumF => Combiner::MaxNumF,
            Self::MaxS => Combiner::MaxSI,
            Self::MaxU => Combiner::MaxUI,
            Self::MinimumF => Combiner::MinimumF,
            Self::MinNumF => Combiner::MinNumF,
            Self::MinS => Combiner::MinSI,
            Self::MinU => Combiner::MinUI,
            Self::Assign => return None,
        })
    }
}
