//! Lending numbers, slices and `ndarray` views to a kernel.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use ndarray::{ArrayView, ArrayViewD, ArrayViewMut, Dimension, IxDyn};

use crate::diagnostic::{Error, Result};
use crate::ir::{Shape, Type};
use crate::runtime::{Array, Datum, Native};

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
    /// The addresses of the caller's memory, if the datum uses that.
    addresses: Option<Range<usize>>,
    /// Takes a copy's new contents to the view that it was made from.
    write_back: Option<WriteBack<'a>>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl Loan<'_> {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.addresses, &other.addresses) else { return false };
        (self.is_mutable || other.is_mutable)
            && ours.start.max(theirs.start) < ours.end.min(theirs.end)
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
