//! A thin layer over inkwell in which scalars and vectors are built alike. Knows no MLIR.

mod calls;
mod control;
mod lanes;
mod lines;
mod linking;
mod machine;
mod memory;
mod passes;
mod start;
mod types;
mod value;
mod workarounds;

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::types::VectorType;
use inkwell::values::{BasicValue, BasicValueEnum};

pub use calls::{Function, Linkage, Signature};
pub use control::{Counter, Join, Label};
pub use linking::Moment;
pub use machine::{Format, compile};
pub use start::start;
pub use types::{Lanes, Ty};
pub use value::{Val, Vals};

use crate::target::Target;

/// One LLVM module under construction, and the place where instructions go.
pub struct Llvm<'l> {
    context: &'l Context,
    /// Freed with its context.
    module: ManuallyDrop<Module<'l>>,
    builder: &'l Builder<'l>,
    pub target: &'l Target,
    lines: RefCell<Option<lines::Lines<'l>>>,
}

/// Unwraps what inkwell built. It fails only on misuse, which no payload can cause.
#[track_caller]
fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder has a position, and operands of the right types")
}

impl<'l> Llvm<'l> {
    fn val(&'l self, raw: impl BasicValue<'l>, ty: Ty) -> Val<'l> {
        Val { ll: self, raw: raw.as_basic_value_enum(), ty }
    }

    /// The value whose every lane has this bit pattern.
    pub fn bits(&'l self, ty: Ty, bits: u128) -> Val<'l> {
        let lane = ty.element().as_int();
        let low = bits & (u128::MAX >> (128 - lane.bits().min(128)));
        let words = [low as u64, (low >> 64) as u64];
        let raw = lane.raw(self.context).into_int_type().const_int_arbitrary_precision(&words);
        self.val(raw, lane).bitcast(ty.element()).splat(ty)
    }

    pub fn int(&'l self, ty: Ty, value: i64) -> Val<'l> {
        self.bits(ty, i128::from(value) as u128)
    }

    pub fn index(&'l self, value: i64) -> Val<'l> {
        self.int(Ty::I64, value)
    }

    pub fn bool(&'l self, value: bool) -> Val<'l> {
        self.int(Ty::BOOL, value.into())
    }

    pub fn float(&'l self, ty: Ty, value: f64) -> Val<'l> {
        let raw = ty.element().raw(self.context).into_float_type().const_float(value);
        self.val(raw, ty.element()).splat(ty)
    }

    pub fn zero(&'l self, ty: Ty) -> Val<'l> {
        self.val(ty.raw(self.context).const_zero(), ty)
    }

    /// A fixed vector with the given bit pattern in each lane.
    pub fn lanes(&'l self, element: Ty, lanes: impl IntoIterator<Item = u128>) -> Val<'l> {
        let lane = |bits| self.bits(element.element(), bits).raw;
        let lanes: Vec<BasicValueEnum> = lanes.into_iter().map(lane).collect();
        self.val(VectorType::const_vector(&lanes), element.times(lanes.len() as u32))
    }
}
