//! Python's numbers and arrays as the arguments of a kernel.

use lanecraft::{Argument, Datum, Error, Result, Type};
use pyo3::prelude::*;
use smallvec::SmallVec;

use crate::element::Element;
use crate::error::caught;
use crate::{buffer, dlpack};

pub type Dims = SmallVec<[i64; 6]>;

/// The elements of a Python object.
pub struct View {
    pub element: &'static Element,
    pub shape: Dims,
    /// In bytes.
    pub strides: Dims,
    /// An exposed address, since a pointer could not be used once the GIL is released.
    pub address: usize,
    pub is_writable: bool,
}

/// Keeps the memory of a [`View`] alive. It must be dropped with the GIL.
#[expect(dead_code, reason = "only dropping them matters")]
enum Keeper<'py> {
    Buffer(buffer::Export),
    Managed(dlpack::Managed),
    Capsule(Bound<'py, PyAny>),
}

/// The strides of dense elements.
pub fn row_major(shape: &[i64], element: i64) -> Dims {
    let mut strides = Dims::from_elem(element, shape.len());
    for dim in (1..shape.len()).rev() {
        strides[dim - 1] = strides[dim].wrapping_mul(shape[dim]);
    }
    strides
}

enum Given {
    Number(Datum),
    Array { view: View, element: Type, is_mutable: bool },
}

/// Arguments that stay valid while this does.
#[derive(Default)]
pub struct Borrowed<'py> {
    given: SmallVec<[Given; 4]>,
    keepers: SmallVec<[Keeper<'py>; 4]>,
    /// The library of the first argument that has DLPack's exchange functions.
    pub library: Option<&'static dlpack::Exchange>,
}

/// The part of [`Borrowed`] that needs no GIL.
#[derive(Clone, Copy)]
pub struct Lent<'a>(&'a [Given]);

impl<'py> Borrowed<'py> {
    /// Adds `object` as the argument for a parameter of type `ty`.
    pub fn push(&mut self, object: &Bound<'py, PyAny>, ty: Type, is_output: bool) -> Result<()> {
        if ty.is_scalar() {
            return number(object, ty).map(|datum| self.given.push(Given::Number(datum)));
        }
        let view = self.view(object)?;
        if is_output && !view.is_writable {
            let error = Error::new("it is an output, but it is read-only");
            return Err(match ty.is_tensor() {
                true => error.help("pass a copy, or compile with `in_place=False`"),
                false => error,
            });
        }
        let element = view.element.type_for(ty.element());
        self.given.push(Given::Array { view, element, is_mutable: is_output });
        Ok(())
    }

    fn view(&mut self, object: &Bound<'py, PyAny>) -> Result<View> {
        let (view, keeper) = if let Some(export) = buffer::Export::of(object) {
            (export.view(object)?, Keeper::Buffer(export))
        } else if let Some(library) = dlpack::Exchange::of(object) {
            self.library.get_or_insert(library);
            library.borrow(object).map(|(view, managed)| (view, Keeper::Managed(managed)))?
        } else if object.hasattr(pyo3::intern!(object.py(), "__dlpack__")).unwrap_or(false) {
            dlpack::borrow(object).map(|(view, capsule)| (view, Keeper::Capsule(capsule)))?
        } else {
            return Err(expected("an array", object).help(
                "pass an object with DLPack or the buffer protocol, such as `numpy.asarray(x)`",
            ));
        };
        self.keepers.push(keeper);
        Ok(view)
    }

    pub fn lent(&self) -> Lent<'_> {
        Lent(&self.given)
    }
}

impl<'a> Lent<'a> {
    pub fn arguments(self) -> impl Iterator<Item = Argument<'a>> {
        self.0.iter().map(|given| match given {
            Given::Number(datum) => datum.clone().into(),
            // SAFETY: the exporter describes its memory truly, and a keeper holds that for `'a`. As
            // in NumPy, keeping other threads off it meanwhile is the user's job.
            Given::Array { view, element, is_mutable } => unsafe {
                let data = std::ptr::with_exposed_provenance_mut(view.address);
                Argument::from_strided(*element, &view.shape, &view.strides, data, *is_mutable)
            },
        })
    }
}

fn expected(what: &str, object: &Bound<PyAny>) -> Error {
    let name = object.get_type().name().map_err(|error| caught(object.py(), error));
    name.map_or_else(
        |error| error,
        |name| Error::new(format!("expected {what}, but got a `{name}`")),
    )
}

fn number(object: &Bound<PyAny>, ty: Type) -> Result<Datum> {
    let datum = if ty.is_float() {
        object.extract().ok().map(|value| Datum::float(value, ty))
    } else {
        let truth = || object.extract::<bool>().ok().map(i128::from);
        let wide = || object.extract::<i128>().ok();
        let value = object.extract::<i64>().ok().map(i128::from).or_else(truth).or_else(wide);
        value.map(|value| Datum::integer(value, ty))
    };
    let datum = datum.ok_or_else(|| expected(&format!("a number of type {ty}"), object))?;
    datum.ok_or_else(|| Error::new(format!("{object} is out of the range of {ty}")))
}
