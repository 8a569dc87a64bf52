//! A payload: reading it, and writing it out as text or as native code.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, io};

use crate::diagnostic::{Error, Result, Source};
use crate::ir;
use crate::script::{Handle, Payload, finish_and_lower, read_source};
use crate::syntax::{self, Form};
use crate::target::Target;
use crate::transforms::bufferize;

/// A verified MLIR module, with the machine that it is being scheduled for.
///
/// `Display` gives its text. With `{:#}`, the data of large constants is left out.
///
/// To move it to another thread, [`detach`](Self::detach) it.
pub struct Module {
    root: Handle,
    /// The text that it was parsed from, unless that holds other modules too.
    origin: Option<Arc<Source>>,
}

/// A [`Module`] that can move between threads. It has no handles, but an [`Arg`](crate::Arg) made
/// from one names the same ops once it is attached again.
pub struct DetachedModule {
    payload: Payload<()>,
    origin: Option<Arc<Source>>,
}

impl DetachedModule {
    /// The module, on this thread.
    pub fn attach(self) -> Module {
        Module { root: Handle::root(self.payload.with_watchers(vec![])), origin: self.origin }
    }
}

/// What [`Module::emit`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// MLIR text.
    #[default]
    Mlir,
    /// MLIR text in generic form.
    Generic,
    /// The MLIR that code generation starts from: buffers, loops and 1-D vectors.
    Lowered,
    /// An outline of the loops, vector shapes and masks.
    Nest,
    /// Optimized LLVM IR.
    Llvm,
    /// Assembly.
    Asm,
    /// An object file that exports `_mlir_ciface_<name>` for each public function.
    Obj,
    /// The same as a shared library.
    So,
    /// The C and C++ declarations of those functions.
    Header,
}

impl Module {
    pub(super) fn new(mut module: ir::Module, target: Arc<Target>) -> Self {
        bufferize::expose_memref_writes(&mut module);
        Self { root: Handle::root(Payload::new(module, target)), origin: None }
    }

    /// Parses and verifies MLIR text.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_source(Source::new("<payload>", text))
    }

    /// Parses and verifies a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_source(read_source(path.as_ref())?)
    }

    /// Parses and verifies text that has a name for messages to use.
    pub fn from_source(source: Arc<Source>) -> Result<Self> {
        let module = syntax::parse(source.clone())?;
        Ok(Self { origin: Some(source), ..Self::new(module, Arc::new(Target::host())) })
    }

    /// Parses each of the pieces between `// -----` lines by itself.
    pub fn from_pieces(source: &Arc<Source>) -> impl Iterator<Item = Result<Self>> {
        let target = Arc::new(Target::host());
        syntax::parse_split(source).map(move |piece| Ok(Self::new(piece?, target.clone())))
    }

    /// Schedules and compiles for `target` from now on. The default is this machine.
    pub fn with_target(self, target: Target) -> Self {
        self.root.payload.borrow_mut().target = Arc::new(target);
        self
    }

    /// The handle that scripts call `payload`.
    pub fn root(&self) -> Handle {
        self.root.clone()
    }

    /// Makes it `Send`. Handles that are still alive keep a module of their own.
    pub fn detach(self) -> DetachedModule {
        let shared = Rc::try_unwrap(self.root.payload);
        let payload = shared.map_or_else(|shared| shared.borrow().fork(), RefCell::into_inner);
        DetachedModule { payload: payload.with_watchers(()), origin: self.origin }
    }

    /// The function to call unless a user names one: `main`, or else the only one.
    pub fn entry(&self) -> Result<String> {
        let mut defined = vec![];
        for function in self.root.functions()? {
            defined.extend(function.symbol()?.filter(|_| function.has_body().unwrap_or(false)));
        }
        match &defined[..] {
            [only] => Ok(only.clone()),
            _ if defined.iter().any(|name| name == "main") => Ok("main".into()),
            [] => Err(Error::new("the payload defines no function")),
            [first, second, ..] => Err(Error::new("the payload defines no function `main`")
                .help(format!("name the one to run, such as `{first}` or `{second}`"))),
        }
    }

    pub(super) fn origin(&self) -> Option<&Arc<Source>> {
        self.origin.as_ref()
    }

    /// The module before any verb, if its text is known, or else as it is.
    pub(super) fn as_written(&self) -> ir::Module {
        self.unscheduled().unwrap_or_else(|| self.ir().clone())
    }

    pub(super) fn target(&self) -> Arc<Target> {
        self.root.payload.borrow().target.clone()
    }

    #[doc(hidden)]
    pub fn ir(&self) -> std::cell::Ref<'_, ir::Module> {
        std::cell::Ref::map(self.root.payload.borrow(), |payload| &payload.module)
    }

    /// The module in the form `what`. Whatever lowering native code needs happens on a copy.
    pub fn emit(&self, what: Emit) -> Result<Vec<u8>> {
        Ok(match what {
            Emit::Mlir => syntax::print(&self.ir(), Form::Custom).into(),
            Emit::Generic => syntax::print(&self.ir(), Form::Generic).into(),
            Emit::Lowered => syntax::print(&self.lowered()?, Form::Custom).into(),
            Emit::Nest => (self.root.loop_nest()? + "\n").into(),
            native => {
                let mut bytes = vec![];
                let outcome = self.emit_native(native)?.read_to_end(&mut bytes);
                outcome
                    .map_err(|error| Error::new(format!("cannot read the linked file: {error}")))?;
                bytes
            }
        })
    }

    /// As [`emit`](Self::emit), but an object or a library is never held in memory as a whole.
    pub fn emit_stream(&self, what: Emit) -> Result<Box<dyn Read>> {
        match what {
            Emit::Obj | Emit::So => self.emit_native(what),
            _ => Ok(Box::new(io::Cursor::new(self.emit(what)?))),
        }
    }

    /// Streams the module's text, which is then never held in memory as a whole.
    pub fn write_text(&self, generic: bool, out: &mut dyn Write) -> io::Result<()> {
        syntax::write(&self.ir(), if generic { Form::Generic } else { Form::Custom }, out)
    }

    #[doc(hidden)]
    pub fn lowered(&self) -> Result<ir::Module> {
        let mut copy = self.ir().compacted();
        self.lower(&mut copy).map(|()| copy)
    }

    pub(super) fn lower(&self, copy: &mut ir::Module) -> Result<()> {
        self.target().require_valid()?;
        finish_and_lower(copy, &self.target())
    }

    #[cfg(feature = "llvm")]
    fn emit_native(&self, what: Emit) -> Result<Box<dyn Read>> {
        use crate::codegen::{self, Artifact};
        let artifact = match what {
            Emit::Asm => Artifact::Assembly,
            Emit::Obj => Artifact::Object,
            Emit::So => Artifact::SharedLibrary,
            Emit::Header => Artifact::Header,
            _ => Artifact::Llvm,
        };
        codegen::emit_stream(&self.lowered()?, &self.target(), artifact)
    }

    #[cfg(not(feature = "llvm"))]
    fn emit_native(&self, _: Emit) -> Result<Box<dyn Read>> {
        Err(super::without_llvm())
    }
}

/// A module of its own, which later scripts change independently.
impl Clone for Module {
    fn clone(&self) -> Self {
        Self { root: Handle::root(self.root.payload.borrow().fork()), origin: self.origin.clone() }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let module = self.ir();
        match f.alternate() {
            true => writeln!(f, "{}", syntax::print_abridged(&module, module.root())),
            false => f.write_str(&syntax::print(&module, Form::Custom)),
        }
    }
}
