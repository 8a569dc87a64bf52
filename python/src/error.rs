//! Diagnostics as `lanecraft.Error`.

use lanecraft::{Error, Kind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

mod python {
    pyo3::import_exception!(lanecraft._error, Error);
}

pub fn raised(error: Error) -> PyErr {
    let kind = match error.kind() {
        Kind::Refusal => "refusal",
        Kind::Fault => "fault",
        Kind::Internal => "internal",
    };
    python::Error::new_err((error.to_string(), kind))
}

pub trait Raise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for lanecraft::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(raised)
    }
}

/// What Python has raised, as a diagnostic. A `KeyboardInterrupt` is raised again later.
pub fn caught(py: Python, error: PyErr) -> Error {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        // SAFETY: any thread may call it at any time.
        unsafe { pyo3::ffi::PyErr_SetInterrupt() };
    }
    Error::new(error.value(py).to_string())
}
