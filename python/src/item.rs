//! The arguments and results of verbs and properties.

use std::sync::Arc;

use lanecraft::{Arg, Error};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};

use crate::error::raised;
use crate::module::Shared;

/// Lists nest no deeper than this, so one that holds itself is refused.
const MOST_DEPTH: usize = 32;

/// Ops, a value or a type of one module. `lanecraft._item.Item` wraps it.
#[pyclass(frozen, module = "lanecraft._native")]
pub struct Reference {
    module: Arc<Shared>,
    arg: Arg,
}

#[pymethods]
impl Reference {
    #[getter]
    fn kind(&self) -> &'static str {
        match self.arg {
            Arg::Ops(_) => "Handle",
            Arg::Value(..) => "Value",
            _ => "Type",
        }
    }

    /// What `name(*args)` gives in a script on its module.
    fn call<'py>(&self, name: &str, args: &Bound<'py, PyList>) -> PyResult<Bound<'py, PyAny>> {
        let (py, args) = (args.py(), to_arg(args, &self.module, 0)?);
        let answer =
            self.module.with(py, |module| module.root().call(name, args.items().to_vec()))?;
        from_arg(py, answer, &self.module)
    }

    /// Whether the two are the same, as rewrites have left them.
    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        let (Arg::Ops(_), true) = (&self.arg, Arc::ptr_eq(&self.module, &other.module)) else {
            let is_type = matches!(self.arg, Arg::Type(_));
            return Ok(
                self.arg == other.arg && (is_type || Arc::ptr_eq(&self.module, &other.module))
            );
        };
        self.module.with(py, |module| {
            Ok(module.root().named_by(&self.arg) == module.root().named_by(&other.arg))
        })
    }
}

fn to_arg(object: &Bound<PyAny>, module: &Arc<Shared>, depth: usize) -> PyResult<Arg> {
    let fault = |message: String| raised(Error::new(message).fault());
    let inner = |item: &Bound<PyAny>| to_arg(item, module, depth + 1);
    let wrapped = object.getattr_opt(intern!(object.py(), "_reference"))?;
    Ok(if depth > MOST_DEPTH {
        return Err(fault("the arguments nest too deep".into()));
    } else if object.is_none() {
        Arg::Nothing
    } else if let Some(reference) = wrapped {
        let reference = reference.cast::<Reference>()?.get();
        if !Arc::ptr_eq(&reference.module, module) && !matches!(reference.arg, Arg::Type(_)) {
            return Err(fault("these belong to different modules".into()));
        }
        reference.arg.clone()
    } else if object.is_instance_of::<PyBool>() {
        Arg::Bool(object.extract()?)
    } else if object.is_instance_of::<PyFloat>() {
        Arg::Float(object.extract()?)
    } else if object.is_instance_of::<PyString>() {
        Arg::Text(object.extract()?)
    } else if let Ok(number) = object.extract() {
        Arg::Int(number)
    } else if let Ok(fields) = object.cast::<PyDict>() {
        let field = |(name, item): (Bound<PyAny>, _)| Ok((name.extract()?, inner(&item)?));
        Arg::Map(fields.iter().map(field).collect::<PyResult<_>>()?)
    } else if let Ok(items) = object.try_iter() {
        items.map(|item| inner(&item?)).collect::<PyResult<_>>()?
    } else {
        return Err(fault(format!("`{}` is no argument for a verb", object.repr()?)));
    })
}

pub fn from_arg<'py>(
    py: Python<'py>,
    arg: Arg,
    module: &Arc<Shared>,
) -> PyResult<Bound<'py, PyAny>> {
    match arg {
        Arg::Nothing => Ok(py.None().into_bound(py)),
        Arg::Bool(value) => value.into_bound_py_any(py),
        Arg::Int(value) => value.into_bound_py_any(py),
        Arg::Float(value) => value.into_bound_py_any(py),
        Arg::Text(text) => text.into_bound_py_any(py),
        Arg::List(items) => {
            let items = items.into_iter().map(|item| from_arg(py, item, module));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Arg::Map(fields) => {
            let all = PyDict::new(py);
            fields
                .into_iter()
                .try_for_each(|(name, it)| all.set_item(name, from_arg(py, it, module)?))?;
            Ok(all.into_any())
        }
        arg => Reference { module: module.clone(), arg }.into_bound_py_any(py),
    }
}
