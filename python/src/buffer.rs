//! The buffer protocol: borrowing arguments through it, and giving results to NumPy.

use std::ffi::{CStr, c_int};

use lanecraft::{Array, Error, Result};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use pyo3::{ffi, intern};

use crate::element::Element;
use crate::error::{caught, raised};
use crate::view::{Dims, View, row_major};

/// It is boxed because an exporter may point its fields at one another.
pub struct Export {
    buffer: Box<ffi::Py_buffer>,
    has_format: bool,
}

impl Export {
    pub fn of(object: &Bound<PyAny>) -> Option<Self> {
        // SAFETY: here and below, the object is alive and the GIL is held.
        if unsafe { ffi::PyObject_CheckBuffer(object.as_ptr()) } == 0 {
            return None;
        }
        let mut buffer = Box::new(ffi::Py_buffer::new());
        // No format stands for bfloat16, but NumPy exports it if none is asked for.
        for (flags, has_format) in [(ffi::PyBUF_RECORDS_RO, true), (ffi::PyBUF_STRIDES, false)] {
            if unsafe { ffi::PyObject_GetBuffer(object.as_ptr(), &mut *buffer, flags) } == 0 {
                return Some(Self { buffer, has_format });
            }
            drop(PyErr::take(object.py()));
        }
        None
    }

    pub fn view(&self, object: &Bound<PyAny>) -> Result<View> {
        let (buffer, element) = (&*self.buffer, self.element(object)?);
        // SAFETY: `shape` and `strides` each have an item for each dim, unless they are null.
        let dims = |first: *mut isize| -> Dims {
            (0..buffer.ndim as usize).map(|dim| unsafe { *first.add(dim) } as i64).collect()
        };
        let shape = dims(buffer.shape);
        let strides = match buffer.strides.is_null() {
            true => row_major(&shape, element.bytes()),
            false => dims(buffer.strides),
        };
        let (address, is_writable) = (buffer.buf.expose_provenance(), buffer.readonly == 0);
        Ok(View { element, shape, strides, address, is_writable })
    }

    fn element(&self, object: &Bound<PyAny>) -> Result<&'static Element> {
        let (format, bytes) = (self.buffer.format, self.buffer.itemsize as usize);
        let unknown =
            |name: &str| Error::new(format!("elements of type `{name}` cannot be passed"));
        if self.has_format {
            // SAFETY: a format is a C string.
            let format = if format.is_null() { c"B" } else { unsafe { CStr::from_ptr(format) } };
            let element = Element::of_format(format.to_bytes(), bytes);
            return element.ok_or_else(|| unknown(&format.to_string_lossy()));
        }
        let py = object.py();
        let dtype = object.getattr(intern!(py, "dtype")).map_err(|error| caught(py, error))?;
        // Unlike its `name`, that of its scalar class takes no Python code to find.
        let name = || -> PyResult<_> {
            let name = dtype.getattr(intern!(py, "type"))?.getattr(intern!(py, "__name__"))?;
            Ok(name.extract::<String>().ok().filter(|_| {
                dtype
                    .getattr(intern!(py, "isnative"))
                    .is_ok_and(|it| it.is_truthy().unwrap_or(false))
            }))
        };
        let element = name().ok().flatten().and_then(|name| Element::named(&name));
        element.filter(|it| it.bytes() == bytes as i64).ok_or_else(|| unknown(&dtype.to_string()))
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        // SAFETY: it was filled, and its owner cannot leave the thread or outlive the GIL.
        unsafe { ffi::PyBuffer_Release(&mut *self.buffer) };
    }
}

/// The memory of a result, which its NumPy array keeps alive.
#[pyclass(frozen, module = "lanecraft._native")]
struct Memory {
    address: usize,
    length: usize,
    _owner: Array,
}

#[pymethods]
impl Memory {
    unsafe fn __getbuffer__(
        this: Bound<Self>,
        buffer: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let (data, length) =
            (std::ptr::with_exposed_provenance_mut(this.get().address), this.get().length);
        // SAFETY: the buffer keeps `this` alive, and nothing else uses its elements.
        match unsafe {
            ffi::PyBuffer_FillInfo(buffer, this.as_ptr(), data, length as isize, 0, flags)
        } {
            0 => Ok(()),
            _ => Err(PyErr::fetch(this.py())),
        }
    }
}

/// `array` as NumPy's, with no copy.
pub fn to_numpy<'py>(
    py: Python<'py>,
    mut array: Array,
    element: &Element,
    shape: &[i64],
) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let dtype = element.dtype.get_or_try_init(py, || dtype(py, element.name))?;
    let (address, length) =
        (array.bytes_mut().as_mut_ptr().expose_provenance(), array.bytes().len());
    let memory = Memory { address, length, _owner: array };
    NDARRAY.import(py, "numpy", "ndarray")?.call1((PyTuple::new(py, shape)?, dtype, memory))
}

fn dtype(py: Python, name: &str) -> PyResult<Py<PyAny>> {
    let numpy = py.import("numpy")?;
    let make = || numpy.call_method1("dtype", (name,)).map(Bound::unbind);
    make().or_else(|_| py.import("ml_dtypes").and_then(|_| make())).map_err(|_| {
        raised(Error::new(format!("NumPy has no {name}")).help("`pip install ml_dtypes` adds it"))
    })
}
