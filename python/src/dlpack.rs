//! DLPack 1: borrowing arguments through it, and giving results to the library that they came from.
//!
//! A library such as PyTorch offers C functions for both, which take a tenth of the time of a call
//! to `__dlpack__`.

use std::ffi::{c_int, c_void};
use std::ptr::{NonNull, null_mut};

use lanecraft::{Array, Error, Result};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use pyo3::{ffi, intern};

use crate::element::{DataType, Element};
use crate::error::caught;
use crate::view::{Dims, View, row_major};

/// Major and minor.
const VERSION: [u32; 2] = [1, 1];
const CPU: i32 = 1;
/// Those whose memory the CPU can use: its own, and what CUDA and ROCm have pinned.
const HOST_DEVICES: [i32; 3] = [CPU, 3, 11];
/// Either flag means that a write would not reach the caller's array.
const READ_ONLY_OR_COPIED: u64 = 0b11;

#[repr(C)]
struct Tensor {
    data: *mut c_void,
    /// Its kind and its number.
    device: [i32; 2],
    rank: i32,
    data_type: DataType,
    shape: *const i64,
    /// In elements.
    strides: *const i64,
    byte_offset: u64,
}

#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: Option<unsafe extern "C" fn(*mut Self)>,
    flags: u64,
    tensor: Tensor,
}

/// The start of `DLPackExchangeAPI`.
#[repr(C)]
pub struct Exchange {
    version: [u32; 2],
    _earlier: usize,
    _allocate: usize,
    export: unsafe extern "C" fn(*mut ffi::PyObject, *mut *mut Versioned) -> c_int,
    import: unsafe extern "C" fn(*mut Versioned, *mut *mut ffi::PyObject) -> c_int,
}

impl Tensor {
    /// # Safety
    /// It is as DLPack describes.
    unsafe fn view(&self, is_writable: bool) -> Result<View> {
        if !HOST_DEVICES.contains(&self.device[0]) {
            return Err(Error::new("it is not in the CPU's memory"));
        }
        let element = Element::of_data_type(self.data_type).ok_or_else(|| {
            let DataType { code, bits, .. } = self.data_type;
            Error::new(format!(
                "elements of DLPack's type {code} with {bits} bits cannot be passed"
            ))
        })?;
        // SAFETY: `shape` and `strides` each have an item for each dim, unless they are null.
        let dims = |first: *const i64, scale: i64| -> Dims {
            (0..self.rank as usize)
                .map(|dim| unsafe { *first.add(dim) }.wrapping_mul(scale))
                .collect()
        };
        let shape = dims(self.shape, 1);
        let strides = match self.strides.is_null() {
            true => row_major(&shape, element.bytes()),
            false => dims(self.strides, element.bytes()),
        };
        let address = self.data.expose_provenance() + self.byte_offset as usize;
        Ok(View { element, shape, strides, address, is_writable })
    }
}

impl Versioned {
    /// # Safety
    /// It is as its version of DLPack describes.
    unsafe fn view(&self) -> Result<View> {
        if self.version[0] != VERSION[0] {
            return Err(Error::new(format!("it has version {} of DLPack", self.version[0])));
        }
        // SAFETY: the caller's promise.
        unsafe { self.tensor.view(self.flags & READ_ONLY_OR_COPIED == 0) }
    }
}

/// What `capsule` points to, if it has this name.
fn contents<T>(capsule: &Bound<PyAny>, name: &std::ffi::CStr) -> Option<NonNull<T>> {
    // SAFETY: the first takes any object, and the second is then sure to succeed.
    unsafe {
        let is_valid = ffi::PyCapsule_IsValid(capsule.as_ptr(), name.as_ptr()) != 0;
        NonNull::new(
            is_valid.then(|| ffi::PyCapsule_GetPointer(capsule.as_ptr(), name.as_ptr()))?.cast(),
        )
    }
}

/// The elements of `object`, and the capsule that keeps them alive.
pub fn borrow<'py>(object: &Bound<'py, PyAny>) -> Result<(View, Bound<'py, PyAny>)> {
    let (py, method) = (object.py(), intern!(object.py(), "__dlpack__"));
    let options = [("max_version", (VERSION[0], VERSION[1]))].into_py_dict(py);
    let capsule = options.and_then(|options| object.call_method(method, (), Some(&options)));
    let capsule = capsule.or_else(|_| object.call_method0(method)).map_err(|it| caught(py, it))?;
    // SAFETY: the name of a capsule says what it holds. The old form starts with its tensor.
    let view = unsafe {
        match (
            contents::<Versioned>(&capsule, c"dltensor_versioned"),
            contents::<Tensor>(&capsule, c"dltensor"),
        ) {
            (Some(versioned), _) => versioned.as_ref().view(),
            (_, Some(tensor)) => tensor.as_ref().view(true),
            _ => Err(Error::new("its `__dlpack__` gave no DLPack capsule")),
        }
    };
    Ok((require_plain(object, view?)?, capsule))
}

/// PyTorch keeps a negation or a conjugation as a flag, which its export may ignore.
fn require_plain(object: &Bound<PyAny>, view: View) -> Result<View> {
    let is = |test| object.call_method0(test).is_ok_and(|it| it.is_truthy().unwrap_or(false));
    let py = object.py();
    if is(intern!(py, "is_neg")) || view.element.is_complex() && is(intern!(py, "is_conj")) {
        let error = Error::new("it is a negated or conjugated view");
        return Err(error.help("pass `x.resolve_conj().resolve_neg()`"));
    }
    Ok(view)
}

/// A tensor that a library has lent.
pub struct Managed(NonNull<Versioned>);

impl Drop for Managed {
    fn drop(&mut self) {
        // SAFETY: it is ours to delete, once.
        unsafe { self.0.as_ref().deleter.inspect(|delete| delete(self.0.as_ptr())) };
    }
}

/// A result on loan to a library, which deletes it through the first field.
#[repr(C)]
struct Owned {
    header: Versioned,
    _parts: (Array, Vec<i64>, Vec<i64>),
}

unsafe extern "C" fn delete_owned(header: *mut Versioned) {
    // SAFETY: `Exchange::give` has leaked this box.
    drop(unsafe { Box::from_raw(header.cast::<Owned>()) });
}

impl Exchange {
    pub fn of(object: &Bound<PyAny>) -> Option<&'static Self> {
        let name = intern!(object.py(), "__dlpack_c_exchange_api__");
        let capsule = object.get_type().getattr_opt(name).ok()??;
        // SAFETY: DLPack has the table live as long as the process. Each version starts alike.
        let exchange = unsafe { contents::<Self>(&capsule, c"dlpack_exchange_api")?.as_ref() };
        (exchange.version[0] == VERSION[0]).then_some(exchange)
    }

    /// `object` is of the type that has these functions.
    pub fn borrow(&self, object: &Bound<PyAny>) -> Result<(View, Managed)> {
        let (py, mut tensor) = (object.py(), null_mut());
        // SAFETY: the GIL is held. The function gives a tensor or raises.
        let status = unsafe { (self.export)(object.as_ptr(), &mut tensor) };
        let tensor = NonNull::new(tensor).filter(|_| status == 0);
        let managed = Managed(tensor.ok_or_else(|| caught(py, PyErr::fetch(py)))?);
        // SAFETY: it is alive until `managed` is dropped.
        Ok((require_plain(object, unsafe { managed.0.as_ref().view()? })?, managed))
    }

    /// `array` as one of the library's, with no copy.
    pub fn give<'py>(
        &self,
        py: Python<'py>,
        mut array: Array,
        element: &Element,
        shape: Vec<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let strides = row_major(&shape, 1).to_vec();
        let tensor = Tensor {
            data: array.bytes_mut().as_mut_ptr().cast(),
            device: [CPU, 0],
            rank: shape.len() as i32,
            data_type: element.data_type,
            shape: shape.as_ptr(),
            strides: strides.as_ptr(),
            byte_offset: 0,
        };
        let deleter = Some(delete_owned as unsafe extern "C" fn(_));
        let header = Versioned { version: VERSION, context: null_mut(), deleter, flags: 0, tensor };
        let owned = Box::into_raw(Box::new(Owned { header, _parts: (array, shape, strides) }));
        let mut object = null_mut();
        // SAFETY: the GIL is held. The function takes the tensor, and gives a new object or raises.
        unsafe {
            (self.import)(owned.cast(), &mut object);
            Bound::from_owned_ptr_or_err(py, object)
        }
    }
}
