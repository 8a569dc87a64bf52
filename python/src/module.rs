//! A module that Python's threads share.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use clap::ValueEnum;
use lanecraft::{
    Arg, Datum, DetachedModule, Emit, Error, Limits, Module, Result, Script, Source, Target,
};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::error::Raise;
use crate::item::from_arg;
use crate::kernel::{self, Kernel};
use crate::view::Borrowed;
use crate::worker;

/// One job at a time takes the module to its own thread. It is lost if that panics.
pub struct Shared(Mutex<Option<DetachedModule>>);

impl Shared {
    pub fn with<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&Module) -> Result<T> + Send,
    ) -> PyResult<T> {
        worker::run(py, || self.attached(|module| (job(&module), module)))
    }

    fn attached<T>(&self, job: impl FnOnce(Module) -> (Result<T>, Module)) -> Result<T> {
        let lost = || Error::new("an earlier failure has destroyed this module").internal();
        let mut place = self.0.lock().map_err(|_| lost())?;
        let (outcome, module) = job(place.take().ok_or_else(lost)?.attach());
        *place = Some(module.detach());
        outcome
    }
}

/// The fields of `lanecraft.Script`.
#[derive(FromPyObject)]
struct Schedule {
    text: String,
    name: String,
    definitions: BTreeMap<String, String>,
    import_paths: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    is_checked: bool,
    steps: Option<u64>,
}

impl Schedule {
    fn script(self) -> Result<Script> {
        let usual = Limits::default();
        let script = Script::from_source(Source::new(self.name, self.text))
            .check(self.is_checked)
            .limits(Limits { steps: self.steps.unwrap_or(usual.steps), ..usual });
        let script =
            self.definitions.iter().fold(script, |it, (name, value)| it.define(name, value));
        let script = self.import_paths.into_iter().fold(script, Script::import_path);
        self.libraries.iter().try_fold(script, |it, path| Ok(it.library(&Module::load(path)?)))
    }
}

/// What `lanecraft.Module` wraps.
#[pyclass(frozen, module = "lanecraft._native")]
pub struct Payload(Arc<Shared>);

impl Payload {
    fn of(module: Module) -> Self {
        Self(Arc::new(Shared(Mutex::new(Some(module.detach())))))
    }

    fn change(&self, py: Python, change: impl FnOnce(Module) -> Module + Send) -> PyResult<()> {
        worker::run(py, || self.0.attached(|module| (Ok(()), change(module))))
    }

    /// Copies of `objects`, as the arguments at their positions of the function `name`.
    fn data(
        &self,
        py: Python,
        name: &str,
        objects: Vec<(usize, Bound<PyAny>)>,
    ) -> PyResult<Vec<Datum>> {
        let (function, mut borrowed) =
            (self.0.with(py, |it| it.interpret(name))?, Borrowed::default());
        kernel::borrow(&mut borrowed, &function, objects.iter().cloned(), &[])?;
        let types = objects.iter().map(|&(at, _)| function.inputs()[at]);
        let data =
            borrowed.lent().arguments().zip(types).map(|(argument, ty)| argument.to_datum(ty));
        data.collect::<Result<_>>().or_raise()
    }
}

fn form(name: &str) -> Result<Emit> {
    Emit::from_str(name, true).map_err(|_| {
        let all = Emit::value_variants().iter().filter_map(Emit::to_possible_value);
        let names: Vec<String> = all.map(|form| form.get_name().into()).collect();
        Error::new(format!("there is no form `{name}`"))
            .help(format!("there are: {}", names.join(", ")))
    })
}

#[pymethods]
impl Payload {
    #[staticmethod]
    fn parse(py: Python, text: String, name: String) -> PyResult<Self> {
        worker::run(py, || Module::from_source(Source::new(name, text)).map(Self::of))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        worker::run(py, || Module::load(path).map(Self::of))
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.0.with(py, |module| Ok(Self::of(module.clone())))
    }

    fn set_target(
        &self,
        py: Python,
        triple: Option<&str>,
        cpu: Option<&str>,
        vscale: Option<u32>,
        threads: Option<u32>,
    ) -> PyResult<()> {
        let target = Target { threads, ..Target::new(triple, cpu, vscale).or_raise()? };
        target.require_valid().or_raise()?;
        self.change(py, |module| module.with_target(target))
    }

    fn root<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_arg(py, self.0.with(py, |module| Ok(Arg::from(&module.root())))?, &self.0)
    }

    fn entry(&self, py: Python) -> PyResult<String> {
        self.0.with(py, Module::entry)
    }

    /// Gives the name, the value and the choices of each knob that the script has read.
    fn run(
        &self,
        py: Python,
        script: Schedule,
        print: Py<PyAny>,
    ) -> PyResult<Vec<(String, String, Vec<String>)>> {
        let (knobs, read) = mpsc::channel();
        worker::run_printing(py, Some(print), |caller| {
            let script =
                caller.connect(script.script()?).on_knob(move |it| drop(knobs.send(it.clone())));
            self.0.attached(|module| (module.run(&script), module))
        })?;
        Ok(read.try_iter().map(|knob| (knob.name, knob.value, knob.choices)).collect())
    }

    fn listen(&self, py: Python) -> PyResult<()> {
        self.change(py, Module::explained)
    }

    fn explanation(&self, py: Python) -> PyResult<String> {
        self.0.with(py, |module| Ok(module.explanation()))
    }

    fn emit<'py>(&self, py: Python<'py>, what: &str) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.with(py, |module| module.emit(form(what)?))?))
    }

    fn write(&self, py: Python, what: &str, path: PathBuf) -> PyResult<()> {
        self.0.with(py, |module| {
            let mut stream = module.emit_stream(form(what)?)?;
            let written =
                File::create(&path).and_then(|mut file| std::io::copy(&mut stream, &mut file));
            written.map(drop).map_err(|error| Error::new(format!("cannot write the file: {error}")))
        })
    }

    fn kernel(
        &self,
        py: Python,
        name: &str,
        is_native: bool,
        in_place: bool,
        recipe: Option<Py<PyAny>>,
    ) -> PyResult<Kernel> {
        let make = if is_native { Module::compile } else { Module::interpret };
        Ok(Kernel::new(self.0.with(py, |module| make(module, name))?, is_native, in_place, recipe))
    }

    /// Gives the profile as a table, as HTML and as JSON. With no `arguments`, it draws them.
    fn profile(
        &self,
        name: &str,
        arguments: &Bound<PyTuple>,
        seconds: f64,
    ) -> PyResult<[String; 3]> {
        let (py, budget) = (arguments.py(), Duration::try_from_secs_f64(seconds));
        let budget = budget.map_err(|_| Error::new(format!("{seconds} is no time"))).or_raise()?;
        let mut data = self.data(py, name, arguments.iter().enumerate().collect())?;
        self.0.with(py, |module| {
            if data.is_empty() {
                data = module.interpret(name)?.arguments(&[] as &[&str], 0)?;
            }
            let profile = module.profile_checked(name, &mut data, budget)?;
            Ok([profile.to_string(), profile.html(), profile.json()])
        })
    }

    fn freeze(&self, py: Python, name: &str, values: Vec<(usize, Bound<PyAny>)>) -> PyResult<()> {
        let positions: Vec<usize> = values.iter().map(|&(at, _)| at).collect();
        let data = self.data(py, name, values)?;
        self.0.with(py, |module| module.freeze(name, positions.into_iter().zip(data)))
    }

    fn freeze_from(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.0.with(py, |module| module.freeze_from(path))
    }
}
