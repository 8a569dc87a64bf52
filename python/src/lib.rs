//! `lanecraft._native`: the Rust API for the Python package in `python/lanecraft`, which gives it
//! its names, defaults and documentation. Only `Kernel` is used directly, for the speed of a call.

mod buffer;
mod dlpack;
mod element;
mod error;
mod item;
mod kernel;
mod module;
mod view;
mod worker;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::Raise;

/// The name and the text of a script in a file or in the built-in library.
#[pyfunction]
fn load_script(path: PathBuf) -> PyResult<(String, String)> {
    let script = lanecraft::Script::load(path).or_raise()?;
    Ok((script.source().name.clone(), script.source().text.clone()))
}

/// Runs the `lanecraft` command.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
    py.detach(|| lanecraft::cli::main(arguments, launcher))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<kernel::Kernel>()?;
    module.add_class::<module::Payload>()?;
    module.add_class::<item::Reference>()?;
    module.add_function(wrap_pyfunction!(load_script, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    worker::register_at_fork(module)
}
