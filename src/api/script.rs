//! A schedule with its settings, and running it on a module.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Module;
use super::check::Checks;
use crate::diagnostic::{Result, Source};
use crate::script::engine::{self, Knob, Limits, Settings};
use crate::script::verbs::Arg;
use crate::script::{Handle, OpBuilder, Pattern, ValueHandle, Watcher, read_source, upstream};
use crate::{ir, syntax};

/// A Rhai script or an upstream `transform` schedule, and the settings to run it with.
#[derive(Clone)]
pub struct Script {
    source: Arc<Source>,
    settings: Settings,
    is_checked: bool,
    libraries: Vec<ir::Module>,
    pub(super) watchers: Vec<Watcher>,
}

impl Script {
    /// A Rhai script.
    pub fn new(text: &str) -> Self {
        Self::from_source(Source::new("<script>", text))
    }

    /// A script with a name for messages to use. One that ends in `.mlir` is an upstream schedule.
    pub fn from_source(source: Arc<Source>) -> Self {
        Self {
            source,
            settings: Settings::default(),
            is_checked: false,
            libraries: vec![],
            watchers: vec![],
        }
    }

    /// The script in a file, or if there is no such file, the one of that name in the built-in
    /// library, such as `auto`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let built_in = path.to_str().filter(|_| !path.is_file()).and_then(engine::built_in);
        let source =
            built_in.map_or_else(|| read_source(path), Ok).map_err(|error| match path.to_str() {
                Some(name) if !path.exists() => engine::suggest_built_in(error, name),
                _ => error,
            });
        source.map(Self::from_source)
    }

    /// Its name and text.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Whether it is MLIR with an upstream `transform` schedule, and not Rhai.
    pub fn is_upstream(&self) -> bool {
        let is_piped_mlir = || {
            let starts_schedule =
                |line: &str| line.trim_start().starts_with("transform.named_sequence @");
            self.source.name == "<stdin>" && self.source.text.lines().any(starts_schedule)
        };
        self.source.name.ends_with(".mlir") || is_piped_mlir()
    }

    /// Sets a knob, as `-D name=value` does.
    pub fn define(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.definitions.insert(name.into(), value.to_string());
        self
    }

    /// Bounds the script's steps, depth, memory and file access.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Ends a run with an error, between two steps, once any thread sets `flag`.
    pub fn interrupt_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.settings.interrupt = flag;
        self
    }

    /// Adds a directory in which `import` looks before the built-in library.
    pub fn import_path(mut self, directory: impl Into<PathBuf>) -> Self {
        self.settings.import_paths.push(directory.into());
        self
    }

    /// Receives each line that the script prints. By default they are dropped.
    pub fn on_print(mut self, print: impl Fn(&str) + 'static) -> Self {
        self.settings.print = Rc::new(print);
        self
    }

    /// After each verb, runs the functions that it changed, before and after, on generated inputs.
    /// At the end, also runs them as unchecked native code, in a forked process. A difference ends
    /// the run, and so does a function that could not be exercised.
    pub fn check(mut self, is_checked: bool) -> Self {
        self.is_checked = is_checked;
        self
    }

    /// Receives each knob when the script first reads it.
    pub fn on_knob(mut self, see: impl Fn(&Knob) + 'static) -> Self {
        self.settings.on_knob = Rc::new(see);
        self
    }

    /// Adds a module of named sequences that an upstream schedule declares but does not define.
    pub fn library(mut self, sequences: &Module) -> Self {
        self.libraries.push(sequences.ir().clone());
        self
    }

    /// An upstream schedule as a Rhai script that does the same.
    pub fn to_rhai(&self) -> Result<String> {
        upstream::convert(&syntax::parse(self.source.clone())?, &self.libraries)
    }

    /// Adds a verb, which scripts call as `handle.name(args)`. Like the built-in ones it is a
    /// transaction: if it fails, all that it did is undone.
    pub fn verb(
        mut self,
        name: &str,
        verb: impl Fn(&Handle, &[Arg]) -> Result<Handle> + 'static,
    ) -> Self {
        self.settings.verbs.insert(name.into(), Rc::new(verb));
        self
    }

    /// Adds the verb `name`, which runs a [`Pattern`] on the ops called `op_name` in its handle.
    pub fn pattern(
        self,
        name: &str,
        op_name: &str,
        rewrite: impl Fn(&Handle, &OpBuilder) -> Result<Option<Vec<ValueHandle>>> + 'static,
    ) -> Self {
        let op_name = op_name.to_owned();
        self.verb(name, move |roots, _| {
            roots.rewrite(&[Pattern::new(&op_name, &rewrite)]).map(|_| roots.clone())
        })
    }
}

impl Module {
    /// Applies `script`. If it fails, the verbs before the one that refused may stay applied.
    pub fn run(&self, script: &Script) -> Result<()> {
        self.target().require_valid()?;
        let mut session = Session::new(self, script);
        match script.is_upstream() {
            true => self.run_upstream(script)?,
            false => session.engine.run(&script.source)?,
        }
        session.verdict()
    }

    fn run_upstream(&self, script: &Script) -> Result<()> {
        let is_inside = self.origin().is_some_and(|payload| payload.text == script.source.text);
        let schedule = (!is_inside).then(|| syntax::parse(script.source.clone())).transpose()?;
        let root = self.root();
        let mut payload = root.payload.borrow_mut();
        upstream::run(&mut payload, schedule.as_ref(), &script.libraries, &script.settings)?;
        payload.veto.take().map_or(Ok(()), Err)
    }
}

/// Schedules a module step by step. Each step sees the variables and functions of earlier ones.
pub struct Session {
    engine: engine::Session,
    root: Handle,
    checks: Option<Rc<Checks>>,
    steps: usize,
    /// The steps that changed the module, each still an open transaction.
    undoable: usize,
}

impl Session {
    /// A session with the settings of `script`, whose text is not run.
    pub fn new(module: &Module, script: &Script) -> Self {
        let root = module.root();
        let checks = script.is_checked.then(|| Checks::new(&module.ir(), &module.target()));
        let check = checks.clone().map(Checks::watcher);
        root.payload.borrow_mut().watchers = script.watchers.iter().cloned().chain(check).collect();
        let engine = engine::Session::new(root.clone(), script.settings.clone());
        Self { engine, root, checks, steps: 0, undoable: 0 }
    }

    /// Runs some Rhai as one transaction, and gives the text of its value, if it has one.
    pub fn step(&mut self, text: &str) -> Result<Option<String>> {
        self.steps += 1;
        self.root.payload.borrow_mut().module.begin();
        let outcome = self.engine.evaluate(&Source::new(format!("<step {}>", self.steps), text));
        let outcome = self.verdict().and(outcome);
        let mut payload = self.root.payload.borrow_mut();
        if outcome.is_ok() && !payload.edited().is_empty() {
            self.undoable += 1;
        } else {
            payload.close(outcome.is_ok());
        }
        outcome
    }

    fn verdict(&self) -> Result<()> {
        self.checks.as_ref().map_or(Ok(()), |checks| checks.verdict())
    }

    /// Whether `text` stops in the middle of a statement, so that more lines should follow.
    pub fn is_unfinished(&self, text: &str) -> bool {
        self.engine.is_unfinished(text)
    }

    /// How many steps have changed the module and can be undone.
    pub fn undoable(&self) -> usize {
        self.undoable
    }

    /// Undoes the last step that changed the module, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(left) = self.undoable.checked_sub(1) else { return false };
        self.undoable = left;
        self.root.payload.borrow_mut().close(false);
        true
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let mut payload = self.root.payload.borrow_mut();
        (0..self.undoable).for_each(|_| payload.close(true));
        payload.watchers.clear();
    }
}
