//! The LLVM types that generated code uses.

use std::num::NonZeroU32;

use inkwell::AddressSpace;
use inkwell::context::Context;
use inkwell::types::BasicTypeEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    /// A float of 16, 32, 64, 80 or 128 bits.
    Float(u32),
    /// Only for the intrinsics that take it. Everywhere else a `bf16` is held as an integer.
    BFloat,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// Not a vector.
    None,
    Fixed(u32),
    /// So many for each unit of `vscale`.
    Scalable(u32),
}

/// A scalar or a flat vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub scalar: Scalar,
    pub lanes: Lanes,
}

impl Ty {
    pub const BOOL: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::float(16);
    pub const BF16: Self = Self { scalar: Scalar::BFloat, lanes: Lanes::None };
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);
    pub const POINTER: Self = Self { scalar: Scalar::Pointer, lanes: Lanes::None };

    pub const fn int(bits: u32) -> Self {
        Self { scalar: Scalar::Int(bits), lanes: Lanes::None }
    }

    pub const fn float(bits: u32) -> Self {
        Self { scalar: Scalar::Float(bits), lanes: Lanes::None }
    }

    /// The width of one lane.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Int(bits) | Scalar::Float(bits) => bits,
            Scalar::BFloat => 16,
            Scalar::Pointer => 64,
        }
    }

    /// The bytes that one lane takes in memory.
    pub fn lane_bytes(self) -> u32 {
        self.bits().div_ceil(8).next_power_of_two()
    }

    /// The number of lanes at `vscale` 1.
    pub fn count(self) -> u32 {
        match self.lanes {
            Lanes::None => 1,
            Lanes::Fixed(count) | Lanes::Scalable(count) => count,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub fn is_vector(self) -> bool {
        self.lanes != Lanes::None
    }

    pub fn is_scalable(self) -> bool {
        matches!(self.lanes, Lanes::Scalable(_))
    }

    pub fn element(self) -> Self {
        Self { lanes: Lanes::None, ..self }
    }

    /// The same lanes of another element.
    pub fn of(self, element: Self) -> Self {
        Self { scalar: element.scalar, ..self }
    }

    /// A fixed vector of this element.
    pub fn times(self, count: u32) -> Self {
        Self { lanes: Lanes::Fixed(count), ..self }
    }

    /// Integers of the same width and lanes.
    pub fn as_int(self) -> Self {
        self.of(Self::int(self.bits()))
    }

    /// The type as memory holds it. LLVM would pack the lanes of odd integers; arrays do not.
    pub fn stored(self) -> Self {
        match self.scalar {
            Scalar::Int(_) => self.of(Self::int(self.lane_bytes() * 8)),
            _ => self,
        }
    }

    pub(super) fn raw(self, context: &Context) -> BasicTypeEnum<'_> {
        macro_rules! with_lanes {
            ($element:expr) => {
                match self.lanes {
                    Lanes::None => $element.into(),
                    Lanes::Fixed(count) => $element.vec_type(count).into(),
                    Lanes::Scalable(count) => $element.scalable_vec_type(count).into(),
                }
            };
        }
        match self.scalar {
            Scalar::Int(bits) => {
                let ty = NonZeroU32::new(bits).map(|bits| context.custom_width_int_type(bits));
                with_lanes!(ty.and_then(Result::ok).expect("type conversion checks widths"))
            }
            Scalar::Float(16) => with_lanes!(context.f16_type()),
            Scalar::Float(32) => with_lanes!(context.f32_type()),
            Scalar::Float(64) => with_lanes!(context.f64_type()),
            Scalar::Float(80) => with_lanes!(context.x86_f80_type()),
            Scalar::Float(_) => with_lanes!(context.f128_type()),
            Scalar::BFloat => with_lanes!(context.bf16_type()),
            Scalar::Pointer => with_lanes!(context.ptr_type(AddressSpace::default())),
        }
    }
}
