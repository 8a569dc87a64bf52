//! Lane-wise arithmetic, comparisons and casts, as operators and methods.

use std::ops;

use inkwell::llvm_sys::core::LLVMBuildFreeze;
use inkwell::values::{
    AsValueRef, BasicValue, BasicValueEnum, FastMathFlags, InstructionOpcode as Opcode,
    InstructionValue,
};
use inkwell::{FloatPredicate, IntPredicate};
use smallvec::SmallVec;

use super::{Llvm, Ty, built};

/// A scalar or vector. Operators on it add instructions at the builder's position.
#[derive(Clone, Copy)]
pub struct Val<'l> {
    pub ll: &'l Llvm<'l>,
    pub(super) raw: BasicValueEnum<'l>,
    pub ty: Ty,
}

pub type Vals<'l> = SmallVec<[Val<'l>; 4]>;

/// A value, or a number that becomes a constant of the other operand's type.
pub trait Operand<'l> {
    fn like(self, other: Val<'l>) -> Val<'l>;
}

impl<'l> Operand<'l> for Val<'l> {
    fn like(self, _: Val<'l>) -> Val<'l> {
        self
    }
}

impl<'l> Operand<'l> for i64 {
    fn like(self, other: Val<'l>) -> Val<'l> {
        other.ll.int(other.ty, self)
    }
}

impl<'l> Operand<'l> for f64 {
    fn like(self, other: Val<'l>) -> Val<'l> {
        other.ll.float(other.ty, self)
    }
}

/// Evaluates `$body` with the named values as inkwell's scalar (`$scalar`) or vector types.
macro_rules! by_shape {
    ($scalar:ident, $($name:ident = $value:expr),+ => $body:expr) => {
        match ($($value.raw,)+) {
            ($(BasicValueEnum::$scalar($name),)+) => built($body).as_basic_value_enum(),
            ($(BasicValueEnum::VectorValue($name),)+) => built($body).as_basic_value_enum(),
            ($(BasicValueEnum::ScalableVectorValue($name),)+) => built($body).as_basic_value_enum(),
            _ => unreachable!("operands have one type"),
        }
    };
}

macro_rules! operators {
    ($($trait:ident $method:ident $int:ident $float:ident;)*) => {$(
        impl<'l, R: Operand<'l>> ops::$trait<R> for Val<'l> {
            type Output = Self;
            fn $method(self, right: R) -> Self {
                self.binary(if self.ty.is_float() { Opcode::$float } else { Opcode::$int }, right)
            }
        }
    )*};
}

// Integers count as signed.
operators! {
    Add add Add FAdd;
    Sub sub Sub FSub;
    Mul mul Mul FMul;
    Div div SDiv FDiv;
    Rem rem SRem FRem;
    BitAnd bitand And And;
    BitOr bitor Or Or;
    BitXor bitxor Xor Xor;
    Shl shl Shl Shl;
    Shr shr AShr AShr;
}

impl ops::Neg for Val<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        if !self.ty.is_float() {
            return self.ll.zero(self.ty) - self;
        }
        let raw = by_shape!(FloatValue, x = self => self.ll.builder.build_float_neg(x, ""));
        Self { raw, ..self }
    }
}

impl ops::Not for Val<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ -1
    }
}

macro_rules! comparisons {
    ($($method:ident $int:ident $float:ident;)*) => {$(
        pub fn $method(self, right: impl Operand<'l>) -> Self {
            if self.ty.is_float() {
                self.compare_floats(FloatPredicate::$float, right)
            } else {
                self.compare_ints(IntPredicate::$int, right)
            }
        }
    )*};
}

impl<'l> Val<'l> {
    // Signed on integers, and as in C on floats.
    comparisons! { eq EQ OEQ; ne NE UNE; lt SLT OLT; le SLE OLE; gt SGT OGT; ge SGE OGE; }

    pub fn binary(self, opcode: Opcode, right: impl Operand<'l>) -> Self {
        let right = right.like(self);
        debug_assert_eq!(self.ty, right.ty);
        Self { raw: built(self.ll.builder.build_binop(opcode, self.raw, right.raw, "")), ..self }
    }

    pub fn shift_right_unsigned(self, by: impl Operand<'l>) -> Self {
        self.binary(Opcode::LShr, by)
    }

    pub fn compare_ints(self, predicate: IntPredicate, right: impl Operand<'l>) -> Self {
        let (builder, right) = (self.ll.builder, right.like(self));
        let raw = by_shape!(IntValue, x = self, y = right =>
            builder.build_int_compare(predicate, x, y, ""));
        self.ll.val(raw, self.ty.of(Ty::BOOL))
    }

    pub fn compare_floats(self, predicate: FloatPredicate, right: impl Operand<'l>) -> Self {
        let (builder, right) = (self.ll.builder, right.like(self));
        let raw = by_shape!(FloatValue, x = self, y = right =>
            builder.build_float_compare(predicate, x, y, ""));
        self.ll.val(raw, self.ty.of(Ty::BOOL))
    }

    pub fn below_unsigned(self, right: impl Operand<'l>) -> Self {
        self.compare_ints(IntPredicate::ULT, right)
    }

    pub fn is_nan(self) -> Self {
        self.compare_floats(FloatPredicate::UNO, self)
    }

    /// `replacement` where `condition` holds, and `self` elsewhere.
    pub fn unless(self, condition: Self, replacement: impl Operand<'l>) -> Self {
        let (builder, replacement) = (self.ll.builder, replacement.like(self));
        let raw = by_shape!(IntValue, condition = condition =>
            builder.build_select(condition, replacement.raw, self.raw, ""));
        Self { raw, ..self }
    }

    /// The lesser of the two. A NaN in `self` stays.
    pub fn at_most(self, limit: impl Operand<'l>) -> Self {
        let limit = limit.like(self);
        self.unless(limit.lt(self), limit)
    }

    /// The greater of the two. A NaN in `self` stays.
    pub fn at_least(self, limit: impl Operand<'l>) -> Self {
        let limit = limit.like(self);
        self.unless(limit.gt(self), limit)
    }

    /// Calls the intrinsic `llvm.<name>`, whose result and one overloaded type are `self`'s type.
    pub fn apply(self, name: &str, others: &[Self]) -> Self {
        let arguments: Vals = std::iter::once(self).chain(others.iter().copied()).collect();
        self.ll.intrinsic(name, &[self.ty], &arguments, self.ty)
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: impl Operand<'l>, addend: impl Operand<'l>) -> Self {
        self.apply("fma", &[factor.like(self), addend.like(self)])
    }

    pub fn abs(self) -> Self {
        self.apply("fabs", &[])
    }

    pub fn with_sign_of(self, other: Self) -> Self {
        self.apply("copysign", &[other])
    }

    /// A cast to the same lanes of `element`.
    pub fn cast(self, opcode: Opcode, element: Ty) -> Self {
        self.cast_to(opcode, self.ty.of(element))
    }

    fn cast_to(self, opcode: Opcode, ty: Ty) -> Self {
        if ty == self.ty {
            return self;
        }
        let raw = self.ll.builder.build_cast(opcode, self.raw, ty.raw(self.ll.context), "");
        self.ll.val(built(raw), ty)
    }

    pub fn bitcast(self, ty: Ty) -> Self {
        self.cast_to(Opcode::BitCast, ty)
    }

    pub fn to_bits(self) -> Self {
        self.bitcast(self.ty.as_int())
    }

    /// The same number with another `element`. `signed` tells how integers are read and made.
    pub fn convert(self, element: Ty, signed: bool) -> Self {
        let narrows = element.bits() < self.ty.bits();
        let opcode = match (self.ty.is_float(), element.is_float()) {
            (true, true) if narrows => Opcode::FPTrunc,
            (true, true) => Opcode::FPExt,
            (true, false) if signed => Opcode::FPToSI,
            (true, false) => Opcode::FPToUI,
            (false, true) if signed => Opcode::SIToFP,
            (false, true) => Opcode::UIToFP,
            (false, false) if narrows => Opcode::Trunc,
            (false, false) if signed => Opcode::SExt,
            (false, false) => Opcode::ZExt,
        };
        self.cast(opcode, element)
    }

    pub fn signed(self, element: Ty) -> Self {
        self.convert(element, true)
    }

    pub fn unsigned(self, element: Ty) -> Self {
        self.convert(element, false)
    }

    /// Turns poison into some fixed value, so that a branch may depend on it.
    pub fn frozen(self) -> Self {
        // Any other constant may be poison that LLVM has folded.
        if self.as_constant().is_some() {
            return self;
        }
        // SAFETY: inkwell lacks `freeze`; the builder and the value are alive and of one context.
        let raw = unsafe {
            let builder = self.ll.builder.as_mut_ptr();
            BasicValueEnum::new(LLVMBuildFreeze(builder, self.raw.as_value_ref(), c"".as_ptr()))
        };
        Self { raw, ..self }
    }

    pub fn is_constant(self) -> bool {
        // SAFETY: a query on a live value, which inkwell offers only for some types.
        unsafe { inkwell::llvm_sys::core::LLVMIsConstant(self.raw.as_value_ref()) != 0 }
    }

    /// The value of a constant scalar integer.
    pub fn as_constant(self) -> Option<i64> {
        let BasicValueEnum::IntValue(int) = self.raw else { return None };
        int.get_sign_extended_constant()
    }

    /// Whether this is the constant `value` in every lane.
    pub fn is_always(self, value: impl Operand<'l>) -> bool {
        self.raw == value.like(self).raw
    }

    /// The instruction that was just built, unless it was folded to a constant.
    pub(super) fn instruction(self) -> Option<InstructionValue<'l>> {
        self.raw.as_instruction_value()
    }

    /// Gives fast-math flags to the instruction that was just built, if it can carry them.
    pub fn with_flags(self, flags: FastMathFlags) -> Self {
        if let Some(instruction) = self.instruction() {
            instruction.set_fast_math_flags(flags).ok();
        }
        self
    }

    /// Promises that the add, subtract, multiply or shift that was just built does not overflow.
    pub fn no_signed_wrap(self) -> Self {
        if let Some(instruction) = self.instruction() {
            instruction.set_no_signed_wrap_flag(true).ok();
        }
        self
    }
}
