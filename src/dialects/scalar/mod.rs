//! What `arith`, `math` and `index` share: the meaning of an op on one lane, written once in the
//! op's row and used by both folding and the interpreter.
//!
//! A scalar is its bit pattern, zero-extended to a `u128`.

mod combiner;
mod context;
pub mod float;
mod fold;
pub mod integer;
pub(super) mod row;

pub use combiner::Combiner;
pub use context::Context;
pub(super) use fold::splat;
pub use fold::{Law, Number, fold};

use crate::ir::{Attr, Ir, Op, Type};

/// Why a lane has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is undefined, which is harmless until something depends on it.
    Poison,
    /// The program is undefined. The text completes "`arith.divsi` ...".
    Trap(&'static str),
}

pub type Outcome = Result<u128, Fault>;

/// One result of one lane, from up to three operands.
pub type Meaning = fn(&Context, &[u128; 3]) -> Outcome;

/// The interface of ops that compute each lane of their results from that lane of their operands.
pub struct Elementwise {
    /// One for each result.
    pub meanings: &'static [Meaning],
    /// For an op that can trap: the operand that makes any lane safe by being the integer 1 there.
    pub guarded_operand: Option<usize>,
    /// Whether native code may be a few units in the last place away from the meaning.
    pub approximate: bool,
    pub laws: &'static [Law],
}

impl Elementwise {
    pub const fn new(meanings: &'static [Meaning]) -> Self {
        Self { meanings, guarded_operand: None, approximate: false, laws: &[] }
    }

    pub fn of(ir: &Ir, op: Op) -> Option<&'static Self> {
        ir.def(op).interface()
    }

    /// The position of the operand that must be 1 in lanes that are off, unless `op` cannot trap.
    pub fn operand_to_guard(ir: &Ir, op: Op) -> Option<usize> {
        let position = Self::of(ir, op)?.guarded_operand?;
        let operand = ir.operands(op)[position];
        let ty = ir.ty(operand);
        let width = ty.element().bits().filter(|_| is_evaluable(ty.element()));
        // Only 0 and -1 can make a division trap.
        let is_safe = |bits| width.is_some_and(|width| bits != 0 && bits != integer::ones(width));
        let safe = match ir.constant(operand) {
            Some(Attr::Dense(dense)) if !dense.is_splat() => {
                (0..ty.element_count().unwrap_or(0)).all(|lane| is_safe(dense.bits(lane as usize)))
            }
            constant => constant.and_then(|attr| attr.splat_bits()).is_some_and(is_safe),
        };
        (!safe).then_some(position)
    }

    /// Whether `op` is an elementwise op that may trap on the operands that it could be given.
    pub fn may_trap(ir: &Ir, op: Op) -> bool {
        Self::operand_to_guard(ir, op).is_some()
    }
}

/// Whether `ty` is a scalar whose values fit a `u128`.
pub fn is_evaluable(ty: Type) -> bool {
    ty.bits().is_some_and(|width| (1..=128).contains(&width))
}
