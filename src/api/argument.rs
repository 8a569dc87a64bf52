//! Lending numbers, slices and `ndarray` views to a kernel.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use ndarray::{ArrayView, ArrayViewD, ArrayViewMut, Dimension, IxDyn};

use super::footprint::Footprint;
use crate::diagnostic::{Error, Result};
use crate::ir::{Shape, Type};
use crate::runtime::{Array, Datum, Native, scalar_bytes};

type WriteBack<'a> = Box<dyn FnOnce(&Array) + 'a>;

/// One argument of [`Kernel::call`](super::Kernel::call), made with `into()` from a number, a slice
/// (rank 1) or an `ndarray` view. Row-major data is used where it lies, and any other is copied.
pub struct Argument<'a> {
    pub(super) datum: Result<Datum>,
    pub(super) loan: Loan<'a>,
}

/// How an argument relates to the caller's memory.
#[derive(Default)]
pub(super) struct Loan<'a> {
    pub is_mutable: bool,
    /// Whether the datum is a row-major copy of the caller's view.
    pub is_copy: bool,
    /// The bounds of the caller's memory, unless its borrow keeps others away.
    addresses: Option<Range<usize>>,
    /// What it covers within them, unless that is all.
    footprint: Option<Box<Footprint>>,
    /// Takes a copy's new contents to the view that it was made from.
    write_back: Option<WriteBack<'a>>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl Loan<'_> {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.addresses, &other.addresses) else { return false };
        (self.is_mutable || other.is_mutable)
            && ours.start.max(theirs.start) < ours.end.min(theirs.end)
            && self.covered(ours).meets(&other.covered(theirs))
    }

    fn covered(&self, addresses: &Range<usize>) -> Footprint {
        self.footprint.as_deref().cloned().unwrap_or_else(|| Footprint::dense(addresses))
    }

    /// Whether the caller gets to see what is written to the datum.
    pub fn shows_writes(&self) -> bool {
        self.is_mutable && self.addresses.is_some() || self.write_back.is_some()
    }

    pub fn end(self, datum: &Datum) {
        if let (Some(write_back), Some(copy)) = (self.write_back, datum.as_array()) {
            write_back(copy);
        }
    }
}

impl Argument<'_> {
    /// An argument over dense row-major elements.
    ///
    /// # Safety
    ///
    /// `data` must point to all elements of `shape`, initialised and aligned, for as long as the
    /// argument lives. Nothing else may write them meanwhile, nor read them if `is_mutable`.
    #[inline]
    pub unsafe fn from_raw(element: Type, shape: &[i64], data: *mut u8, is_mutable: bool) -> Self {
        let array = match NonNull::new(data) {
            // SAFETY: the caller's promise. `Kernel::call` writes to nothing that is not mutable.
            Some(data) => unsafe { Array::lent(shape, element, data) },
            None if shape.contains(&0) => Array::zeroed(shape, element),
            None => Err(Error::new("the data pointer is null")),
        };
        let length = array.as_ref().map_or(0, |array| array.bytes().len());
        let addresses = Some(data.addr()..data.addr() + length);
        Self {
            datum: array.map(Datum::Array),
            loan: Loan { is_mutable, addresses, ..Loan::default() },
        }
    }

    /// An argument over elements that lie `strides` bytes apart in each dim. They are used in place
    /// if they are row-major and aligned, and otherwise copied, and back out if `is_mutable`.
    ///
    /// # Safety
    ///
    /// As for [`from_raw`](Self::from_raw), but for the order and the alignment.
    #[inline]
    pub unsafe fn from_strided(
        element: Type,
        shape: &[i64],
        strides: &[i64],
        data: *mut u8,
        is_mutable: bool,
    ) -> Self {
        let scalar = scalar_bytes(element.as_lanes().element());
        let size = scalar * element.as_lanes().shape().iter().product::<i64>() as usize;
        let follows = |span: i64, (&size, &stride): (&i64, &i64)| {
            (size == 1 || stride == span).then(|| span.wrapping_mul(size))
        };
        let is_dense = shape.iter().zip(strides).rev().try_fold(size as i64, follows).is_some();
        let is_empty = shape.contains(&0);
        if is_empty || data.is_null() || is_dense && data.addr().is_multiple_of(scalar) {
            let data = if is_empty { std::ptr::null_mut() } else { data };
            // SAFETY: the caller's promise.
            return unsafe { Self::from_raw(element, shape, data, is_mutable) };
        }
        let footprint = Footprint::new(data.addr(), shape, strides, size);
        // SAFETY: the caller's promise.
        let copy = Array::zeroed(shape, element)
            .and_then(|copy| unsafe { Self::copied(copy, footprint, data, is_mutable) });
        copy.unwrap_or_else(|error| Self::owned(Err(error), false))
    }

    /// # Safety
    /// `footprint` is that of elements at `data`, which are as for [`Self::from_strided`].
    unsafe fn copied(
        mut copy: Array,
        footprint: Footprint,
        data: *mut u8,
        is_mutable: bool,
    ) -> Result<Self> {
        if is_mutable && footprint.repeats() {
            return Err(Error::new("it may be written, but its elements overlap one another"));
        }
        let bytes = copy.bytes_mut();
        // SAFETY: here and below, each run lies in the caller's elements.
        footprint.for_runs(|address, at, length| unsafe {
            data.with_addr(address).copy_to_nonoverlapping(bytes[at..].as_mut_ptr(), length);
        });
        let written = footprint.clone();
        let write_back = move |copy: &Array| {
            written.for_runs(|address, at, length| unsafe {
                data.with_addr(address)
                    .copy_from_nonoverlapping(copy.bytes()[at..].as_ptr(), length);
            });
        };
        let loan = Loan {
            is_mutable,
            is_copy: true,
            addresses: Some(footprint.bounds()),
            footprint: Some(Box::new(footprint)),
            write_back: is_mutable.then(|| Box::new(write_back) as WriteBack),
            borrow: PhantomData,
        };
        Ok(Self { datum: Ok(Datum::Array(copy)), loan })
    }

    /// A copy that owns its elements, for a parameter of type `ty`.
    pub fn to_datum(&self, ty: Type) -> Result<Datum> {
        let mut datum = self.datum.clone()?;
        super::call::adapt(&mut datum, ty);
        Ok(datum)
    }

    /// A lent array in it must not outlive the argument's own memory.
    pub(crate) fn into_datum(self) -> Result<Datum> {
        self.datum
    }

    pub(crate) fn owned(datum: Result<Datum>, is_mutable: bool) -> Self {
        Self { datum, loan: Loan { is_mutable, ..Loan::default() } }
    }
}

#[inline]
fn shape_of(sizes: &[usize]) -> Shape {
    let mut shape = Shape::new();
    sizes.iter().for_each(|&size| shape.push(size as i64));
    shape
}

fn gathered<T: Native, D: Dimension>(view: ArrayView<T, D>) -> Result<Datum> {
    let elements: Vec<T> = view.iter().copied().collect();
    Array::from_slice(&shape_of(view.shape()), &elements).map(Datum::Array)
}

impl<'a, T: Native, D: Dimension> From<ArrayView<'a, T, D>> for Argument<'a> {
    fn from(view: ArrayView<'a, T, D>) -> Self {
        if !view.is_standard_layout() {
            return Self { datum: gathered(view), loan: Loan { is_copy: true, ..Loan::default() } };
        }
        // SAFETY: the view is dense, and shared for `'a`.
        unsafe {
            Self::from_raw(T::TYPE, &shape_of(view.shape()), view.as_ptr().cast_mut().cast(), false)
        }
    }
}

impl<'a, T: Native, D: Dimension + 'a> From<ArrayViewMut<'a, T, D>> for Argument<'a> {
    fn from(mut view: ArrayViewMut<'a, T, D>) -> Self {
        if view.is_standard_layout() {
            // SAFETY: the view is dense, and ours alone for `'a`.
            return unsafe {
                Self::from_raw(T::TYPE, &shape_of(view.shape()), view.as_mut_ptr().cast(), true)
            };
        }
        let datum = gathered(view.view());
        let write_back = move |copy: &Array| {
            view.iter_mut()
                .zip(copy.as_slice().unwrap_or_default())
                .for_each(|(to, from)| *to = *from);
        };
        Self {
            datum,
            loan: Loan {
                is_mutable: true,
                is_copy: true,
                write_back: Some(Box::new(write_back)),
                ..Loan::default()
            },
        }
    }
}

impl<'a, T: Native> From<&'a [T]> for Argument<'a> {
    fn from(slice: &'a [T]) -> Self {
        ndarray::aview1(slice).into()
    }
}

impl<'a, T: Native> From<&'a mut [T]> for Argument<'a> {
    fn from(slice: &'a mut [T]) -> Self {
        ndarray::aview_mut1(slice).into()
    }
}

/// An owned datum, which the kernel may use as scratch space.
impl From<Datum> for Argument<'_> {
    fn from(datum: Datum) -> Self {
        Self::owned(Ok(datum), true)
    }
}

/// A datum that the kernel may update.
impl<'a> From<&'a mut Datum> for Argument<'a> {
    fn from(datum: &'a mut Datum) -> Self {
        let Datum::Array(array) = datum else { return datum.clone().into() };
        let data = array.bytes_mut().as_mut_ptr();
        // SAFETY: an array is dense, and this one is ours alone for `'a`.
        unsafe { Self::from_raw(array.element(), array.shape(), data, true) }
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Argument<'_> {
            fn from(number: $ty) -> Self {
                Datum::from(number).into()
            }
        }
    )*};
}

numbers!(f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, isize, usize);

impl From<bool> for Argument<'_> {
    fn from(flag: bool) -> Self {
        Datum::Scalar(flag.into(), Type::I1).into()
    }
}

impl Datum {
    /// The number, if it is a `T`.
    pub fn number<T: Native>(&self) -> Option<T> {
        let Self::Scalar(bits, ty) = self else { return None };
        (*ty == T::TYPE)
            .then(|| bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()]))
    }

    /// The elements, if they are `T`s.
    pub fn view<T: Native>(&self) -> Option<ArrayViewD<'_, T>> {
        let array = self.as_array()?;
        let shape: Vec<usize> = array.shape().iter().map(|&size| size as usize).collect();
        ArrayViewD::from_shape(IxDyn(&shape), array.as_slice()?).ok()
    }
}
