//! Calling a kernel from Python.

use lanecraft::{Array, Datum, Error, Output, Result, Returned, Type};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::element::Element;
use crate::error::{Raise, raised};
use crate::view::Borrowed;
use crate::{buffer, worker};

/// A compiled function. Call it with numbers and arrays, from any number of threads at once.
///
/// Each call checks its arguments and releases the GIL. It gives None, the one result, or a tuple.
#[pyclass(frozen, module = "lanecraft")]
pub struct Kernel {
    kernel: lanecraft::Kernel,
    /// For each parameter, whether its argument is written.
    outputs: Vec<bool>,
    printed: Output,
    is_native: bool,
    /// What `__reduce__` gives.
    recipe: Option<Py<PyAny>>,
}

impl Kernel {
    pub fn new(
        kernel: lanecraft::Kernel,
        is_native: bool,
        in_place: bool,
        recipe: Option<Py<PyAny>>,
    ) -> Self {
        let is_written =
            |(at, ty): (usize, &Type)| kernel.is_output(at) && (in_place || ty.is_memref());
        let outputs = kernel.inputs().iter().enumerate().map(is_written).collect();
        let printed = Output::capture();
        Self { kernel: kernel.with_output(printed.clone()), outputs, printed, is_native, recipe }
    }
}

/// Borrows `objects` for the parameters of `kernel` at their positions.
pub fn borrow<'py>(
    borrowed: &mut Borrowed<'py>,
    kernel: &lanecraft::Kernel,
    objects: impl Iterator<Item = (usize, Bound<'py, PyAny>)>,
    outputs: &[bool],
) -> PyResult<()> {
    for (at, object) in objects {
        let pushed = match kernel.inputs().get(at) {
            Some(&ty) => borrowed.push(&object, ty, outputs.get(at) == Some(&true)),
            None => Err(Error::new(format!("the function takes only {}", kernel.inputs().len()))),
        };
        pushed.map_err(|error| {
            raised(error.context(format!("argument {} of `{}`", at + 1, kernel.name())))
        })?;
    }
    Ok(())
}

#[pymethods]
impl Kernel {
    #[pyo3(signature = (*arguments))]
    fn __call__<'py>(&self, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut borrowed) = (arguments.py(), Borrowed::default());
        borrow(&mut borrowed, &self.kernel, arguments.iter().enumerate(), &self.outputs)?;
        let lent = borrowed.lent();
        let call = || self.kernel.call(lent.arguments());
        let results =
            if self.is_native { py.detach(call).or_raise() } else { worker::run(py, call) };
        let printed = self.printed.take();
        if !printed.is_empty() {
            py.import("sys")?.getattr("stdout")?.call_method1("write", (printed,))?;
        }
        let results = results?;
        let mut objects = results.into_iter().map(|result| match result {
            Returned::InArgument(position) => arguments.get_item(position),
            Returned::New(Datum::Array(array) | Datum::Vector(array)) => {
                let (element, shape) = layout(&array).or_raise()?;
                match borrowed.library {
                    Some(library) => library.give(py, array, element, shape),
                    None => buffer::to_numpy(py, array, element, &shape),
                }
            }
            Returned::New(scalar) => number(py, &scalar),
        });
        match objects.len() {
            0 | 1 => objects.next().unwrap_or_else(|| Ok(py.None().into_bound(py))),
            _ => PyTuple::new(py, objects.collect::<PyResult<Vec<_>>>()?).map(Bound::into_any),
        }
    }

    /// The name of its function.
    #[getter]
    fn name(&self) -> &str {
        self.kernel.name()
    }

    /// The MLIR type of each parameter.
    #[getter]
    fn inputs(&self) -> Vec<String> {
        self.kernel.inputs().iter().map(Type::to_string).collect()
    }

    /// The positions of the arguments that a call writes.
    #[getter]
    fn outputs(&self) -> Vec<usize> {
        (0..self.outputs.len()).filter(|&at| self.outputs[at]).collect()
    }

    fn __repr__(&self) -> String {
        format!("<lanecraft.Kernel {}({})>", self.name(), self.inputs().join(", "))
    }

    fn __reduce__(&self, py: Python) -> PyResult<Py<PyAny>> {
        let recipe = self.recipe.as_ref().map(|recipe| recipe.clone_ref(py));
        let refusal = || {
            Error::new(
                "only a kernel that `lanecraft.compile` made of text or a file can be pickled",
            )
        };
        recipe.ok_or_else(refusal).or_raise()
    }
}

/// The lanes of vector elements become further dims.
fn layout(array: &Array) -> Result<(&'static Element, Vec<i64>)> {
    let element = array.element();
    Ok((Element::holding(element.element())?, [array.shape(), element.shape()].concat()))
}

fn number<'py>(py: Python<'py>, scalar: &Datum) -> PyResult<Bound<'py, PyAny>> {
    match (scalar.to_f64(), scalar.to_i128()) {
        (Some(value), _) => value.into_bound_py_any(py),
        (_, Some(value)) if scalar.ty() == Type::I1 => (value != 0).into_bound_py_any(py),
        (_, Some(value)) => value.into_bound_py_any(py),
        _ => scalar.get(0).into_bound_py_any(py),
    }
}
