//! What both engines share: the data that goes in and out of a function, and what programs print.

mod archive;
mod arguments;
mod array;
mod builtins;
mod npy;
mod output;
mod random;
mod storage;
mod strided;
pub mod text;

pub use archive::Archive;
pub use arguments::{argument, check_arguments, drawn_argument, mismatch, stored_argument};
pub use array::{Array, Native, scalar_bytes};
pub use builtins::Builtin;
pub use npy::{read_npy, write_npy};
pub use output::Output;
pub use random::{random_array, random_scalar};
pub use storage::Storage;
pub use strided::for_runs;

use crate::ir::Type;

/// An argument or result of a function.
#[derive(Clone, PartialEq)]
pub enum Datum {
    /// A bit pattern, zero-extended, and its integer, `index` or float type.
    Scalar(u128, Type),
    /// The lanes of a vector, or one complex number. A scalable dim has its size at run time.
    Vector(Array),
    /// The elements of a tensor or memref.
    Array(Array),
}

/// One result of a call on the caller's own memory.
#[derive(Clone)]
pub enum Returned {
    /// The result is in the mutable argument at this position.
    InArgument(usize),
    /// A number, or an array of its own.
    New(Datum),
}

impl Datum {
    pub fn index(value: i64) -> Self {
        Self::Scalar((value as u64).into(), Type::INDEX)
    }

    /// `array` as the kind of value that a `ty` is. A number is an array of rank 0.
    pub(crate) fn of_kind(array: Array, ty: Type) -> Self {
        match ty {
            _ if ty.as_lanes().is_vector() => Self::Vector(array),
            _ if ty.is_scalar() && array.shape().is_empty() && array.element().is_scalar() => {
                Self::Scalar(array.get(0), array.element())
            }
            _ => Self::Array(array),
        }
    }

    pub fn as_array(&self) -> Option<&Array> {
        match self {
            Self::Scalar(..) => None,
            Self::Vector(array) | Self::Array(array) => Some(array),
        }
    }

    /// The type of each number in it.
    pub fn scalar_type(&self) -> Type {
        match self {
            Self::Scalar(_, ty) => *ty,
            Self::Vector(array) | Self::Array(array) => array.scalar_type(),
        }
    }

    /// Its type with every size filled in. An array counts as a tensor.
    pub fn ty(&self) -> Type {
        match self {
            Self::Scalar(_, ty) => *ty,
            Self::Vector(one) if one.element().complex_part().is_some() => one.element(),
            Self::Vector(lanes) => Type::vector(lanes.shape(), lanes.element()),
            Self::Array(array) => Type::tensor(array.shape(), array.element()),
        }
    }

    pub fn scalar_count(&self) -> usize {
        self.as_array().map_or(1, Array::scalar_count)
    }

    /// The bit pattern of number `position`, row-major.
    pub fn get(&self, position: usize) -> u128 {
        match self {
            Self::Scalar(bits, _) => *bits,
            Self::Vector(array) | Self::Array(array) => array.get(position),
        }
    }

    pub fn set(&mut self, position: usize, bits: u128) {
        match self {
            Self::Scalar(own, _) => *own = bits,
            Self::Vector(array) | Self::Array(array) => array.set(position, bits),
        }
    }

    /// The bit pattern of each number in it, row-major.
    pub fn scalars(&self) -> impl Iterator<Item = u128> {
        let own = if let Self::Scalar(bits, _) = self { Some(*bits) } else { None };
        own.into_iter().chain(self.as_array().into_iter().flat_map(Array::scalars))
    }
}

impl<T: Native> From<T> for Datum {
    fn from(value: T) -> Self {
        let mut bytes = [0; 16];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self::Scalar(u128::from_le_bytes(bytes), T::TYPE)
    }
}

impl From<Array> for Datum {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}
