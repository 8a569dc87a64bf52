//! Typed, dense, row-major data on the host.

use std::ptr::NonNull;

use super::storage::{Owner, Storage};
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::{integer, is_evaluable};
use crate::ir::{Shape, Strided, Type};

/// The bytes that a scalar takes in memory: a power of two, and one for `i1`.
pub fn scalar_bytes(scalar: Type) -> usize {
    (scalar.bits().unwrap_or(8).div_ceil(8) as usize).next_power_of_two()
}

/// A Rust type with the layout of an MLIR scalar.
///
/// # Safety
///
/// `TYPE` must be a scalar with the size of `Self`, and no greater alignment.
pub unsafe trait Native: bytemuck::Pod {
    /// That scalar.
    const TYPE: Type;
}

macro_rules! natives {
    ($($rust:ty: $mlir:ident),*) => {$(
        // SAFETY: each pair below has one size, to which both are aligned.
        unsafe impl Native for $rust {
            const TYPE: Type = Type::$mlir;
        }
    )*};
}

natives!(f32: F32, f64: F64, i8: I8, i16: I16, i32: I32, i64: I64);
natives!(u8: I8, u16: I16, u32: I32, u64: I64, isize: INDEX, usize: INDEX);

/// Little-endian elements with no gaps, starting on a cache line unless guarded, lent or adopted.
/// An element is a scalar, a vector of them, or a complex number, which counts as two.
#[derive(Clone)]
pub struct Array {
    element: Type,
    shape: Shape,
    storage: Storage,
    /// The layout of the memref that this is a copy of, which the runner's functions print.
    pub origin: Option<Strided>,
}

impl Array {
    pub fn zeroed(shape: &[i64], element: Type) -> Result<Self> {
        Ok(Self::over(Storage::zeroed(byte_count(shape, element)?)?, shape, element))
    }

    /// An array over `data`, which frees `block` when it is dropped.
    ///
    /// # Safety
    /// `block` is from `malloc`, nothing else uses it, and it holds all the elements at `data`.
    pub unsafe fn adopted(
        shape: &[i64],
        element: Type,
        data: NonNull<u8>,
        block: *mut libc::c_void,
    ) -> Result<Self> {
        let (length, owner) = (byte_count(shape, element)?, Owner::Block(block));
        Ok(Self::over(Storage::Raw { data, length, owner }, shape, element))
    }

    #[inline]
    fn over(storage: Storage, shape: &[i64], element: Type) -> Self {
        Self { element, shape: Shape::from_slice(shape), storage, origin: None }
    }

    /// An array of the first bit patterns in `scalars`, and zeros if they run out.
    pub fn from_scalars(
        shape: &[i64],
        element: Type,
        scalars: impl IntoIterator<Item = u128>,
    ) -> Result<Self> {
        let mut array = Self::zeroed(shape, element)?;
        (0..array.scalar_count()).zip(scalars).for_each(|(at, bits)| array.set(at, bits));
        Ok(array)
    }

    pub fn from_bytes(shape: &[i64], element: Type, bytes: &[u8]) -> Result<Self> {
        let needed = byte_count(shape, element)?;
        if bytes.len() != needed {
            let ty = Type::tensor(shape, element);
            return Err(Error::new(format!("{ty} takes {needed} bytes, not {}", bytes.len())));
        }
        let mut array = Self::zeroed(shape, element)?;
        array.bytes_mut().copy_from_slice(bytes);
        Ok(array)
    }

    pub fn from_slice<T: Native>(shape: &[i64], elements: &[T]) -> Result<Self> {
        Self::from_bytes(shape, T::TYPE, bytemuck::cast_slice(elements))
    }

    /// An array over the caller's memory, with no copy.
    ///
    /// # Safety
    ///
    /// `data` must point to all the elements, initialised and aligned, and outlive the array.
    /// Nothing else may write them meanwhile, nor read them while they are written through it.
    #[inline]
    pub unsafe fn lent(shape: &[i64], element: Type, data: NonNull<u8>) -> Result<Self> {
        let storage =
            Storage::Raw { data, length: byte_count(shape, element)?, owner: Owner::Host };
        Ok(Self::over(storage, shape, element))
    }

    /// A copy that ends at an unreadable page, so that native code which overruns it faults.
    pub fn guarded(&self) -> Result<Self> {
        self.copied_to(Storage::guarded(self.bytes().len())?)
    }

    /// A copy that starts just after an unreadable page.
    pub(crate) fn guarded_at_start(&self) -> Result<Self> {
        self.copied_to(Storage::guarded_at_start(self.bytes().len())?)
    }

    fn copied_to(&self, mut storage: Storage) -> Result<Self> {
        storage.bytes_mut().copy_from_slice(self.bytes());
        Ok(Self::over(storage, &self.shape, self.element))
    }

    pub fn element(&self) -> Type {
        self.element
    }

    /// The type of each number in it.
    pub fn scalar_type(&self) -> Type {
        self.element.complex_part().unwrap_or(self.element.element())
    }

    /// Its sizes, and then those of one element.
    pub fn scalar_shape(&self) -> Vec<i64> {
        [self.shape(), self.element.as_lanes().shape()].concat()
    }

    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    pub fn bytes(&self) -> &[u8] {
        self.storage.bytes()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.storage.bytes_mut()
    }

    /// The address of the elements. Unlike [`bytes_mut`](Self::bytes_mut), it does not claim that
    /// nothing else reads lent ones.
    #[cfg(feature = "llvm")]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut u8 {
        match self.storage {
            Storage::Raw { data, .. } => data.as_ptr(),
            Storage::Heap { .. } => self.bytes_mut().as_mut_ptr(),
        }
    }

    /// The elements, if they are `T`s.
    pub fn as_slice<T: Native>(&self) -> Option<&[T]> {
        bytemuck::try_cast_slice(self.bytes()).ok().filter(|_| self.element == T::TYPE)
    }

    pub fn as_mut_slice<T: Native>(&mut self) -> Option<&mut [T]> {
        let matches = self.element == T::TYPE;
        bytemuck::try_cast_slice_mut(self.bytes_mut()).ok().filter(|_| matches)
    }

    /// The number of scalars, counting each lane of a vector element.
    pub fn scalar_count(&self) -> usize {
        self.bytes().len() / scalar_bytes(self.scalar_type())
    }

    /// The bit pattern of scalar number `position`.
    pub fn get(&self, position: usize) -> u128 {
        let scalar = self.scalar_type();
        let (size, mut bytes) = (scalar_bytes(scalar), [0; 16]);
        bytes[..size].copy_from_slice(&self.bytes()[position * size..][..size]);
        u128::from_le_bytes(bytes) & integer::ones(scalar.bits().unwrap_or(128))
    }

    pub fn set(&mut self, position: usize, bits: u128) {
        let size = scalar_bytes(self.scalar_type());
        self.bytes_mut()[position * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }

    pub fn scalars(&self) -> impl ExactSizeIterator<Item = u128> {
        (0..self.scalar_count()).map(|position| self.get(position))
    }
}

/// Bit for bit.
impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        (self.element, &self.shape) == (other.element, &other.shape)
            && self.scalars().eq(other.scalars())
    }
}

fn byte_count(shape: &[i64], element: Type) -> Result<usize> {
    let element = element.as_lanes();
    let scalar = element.element();
    if !is_evaluable(scalar) || element.is_scalable() || element != scalar && !element.is_vector() {
        return Err(Error::new(format!("arrays of {element} cannot be passed or returned")));
    }
    let times = |count: usize, &size: &i64| count.checked_mul(size.try_into().ok()?);
    let bytes = shape.iter().chain(element.shape()).try_fold(scalar_bytes(scalar), times);
    bytes.ok_or_else(|| Error::new(format!("no array can have the sizes {shape:?}")))
}
