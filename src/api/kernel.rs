//! A function made ready to call, on either engine.

use std::sync::Arc;

use super::Module;
use super::contract::Contract;
use crate::diagnostic::{Error, Result};
use crate::dialects::func;
use crate::interpreter;
use crate::ir::{self, Type};
use crate::runtime::{self, Archive, Datum, Output, check_arguments};
use crate::script::verbs::Keeps;
use crate::transforms::guard::Guard;

/// How many of the names in a file a message lists.
const NAMES_SHOWN: usize = 12;

/// A function that can be called, from any number of threads at once. Clones share its code.
#[derive(Clone)]
pub struct Kernel {
    pub(super) name: Arc<str>,
    pub(super) inputs: &'static [Type],
    vscale: i64,
    parameter_names: Arc<[String]>,
    pub(super) contract: Arc<Contract>,
    pub(super) engine: Engine,
    pub(super) output: Output,
}

#[derive(Clone)]
pub(super) enum Engine {
    Interpreter(Arc<ir::Module>),
    #[cfg(feature = "llvm")]
    Native(super::native::Native),
}

/// Whether native code tests each access against its buffer.
#[derive(Clone, Copy)]
enum Checks {
    UnlessProved,
    Never,
}

impl Module {
    /// Compiles the function `name` to native code that is safe to call with any arguments.
    ///
    /// If the payload's function is a sequence of ops on tensors, or of structured ops, each call
    /// first checks the sizes and each data-dependent index, and the code then runs at full speed.
    /// In any other, such as one with loops, each access is checked to lie in a live buffer, and a
    /// call to C code other than a math function is refused.
    pub fn compile(&self, name: &str) -> Result<Kernel> {
        self.kernel(name, Some(Checks::UnlessProved))
    }

    /// Like [`compile`](Self::compile), but never checks single accesses.
    ///
    /// # Safety
    ///
    /// With the arguments of every call made, the function must stay inside its live buffers, free
    /// only what it has allocated, and branch on nothing undefined. The C functions that it calls
    /// must be declared truly, and be safe to call so.
    pub unsafe fn compile_unchecked(&self, name: &str) -> Result<Kernel> {
        self.kernel(name, Some(Checks::Never))
    }

    /// The function `name` on the reference interpreter, which needs no LLVM and reports each
    /// fault at its payload line.
    pub fn interpret(&self, name: &str) -> Result<Kernel> {
        self.kernel(name, None)
    }

    fn kernel(&self, name: &str, native: Option<Checks>) -> Result<Kernel> {
        self.target().require_valid()?;
        let module = self.ir();
        let (unit, function) = func::definition(&module, name)?;
        let inputs = function.inputs(module.unit(unit));
        let needs_guard = matches!(native, Some(Checks::UnlessProved));
        let (contract, guard) =
            if inputs.is_empty() { Default::default() } else { self.contract(name, needs_guard) };
        let engine = match native {
            None => Engine::Interpreter(Arc::new(module.clone())),
            Some(Checks::UnlessProved) => {
                let mut copy = module.compacted();
                let is_guarded = guard.is_some_and(|guard| guard.install(&mut copy, unit));
                self.lower(&mut copy)?;
                self.native(name, &copy, !contract.is_complete && !is_guarded)?
            }
            Some(Checks::Never) => self.native(name, &self.lowered()?, false)?,
        };
        let (vscale, output) = (self.target().vscale.into(), Output::to(std::io::sink()));
        Ok(Kernel {
            name: name.into(),
            inputs,
            vscale,
            parameter_names: self.parameter_names(name)?.into(),
            contract: Arc::new(contract),
            engine,
            output,
        })
    }

    /// `kernel`, which is of this module, with unchecked code for `lowered`.
    pub(super) fn with_code(&self, kernel: &Kernel, lowered: &ir::Module) -> Result<Kernel> {
        Ok(Kernel { engine: self.native(&kernel.name, lowered, false)?, ..kernel.clone() })
    }

    /// What the sizes of the arguments must be, and if that is not enough and one is wanted, a guard.
    ///
    /// Tiling and vectorizing bury a function's demands, so they are read from its original text,
    /// as far as the steps since have kept what that shows.
    fn contract(&self, name: &str, needs_guard: bool) -> (Contract, Option<Guard>) {
        let kept = self.root().payload.borrow().kept();
        let original = (kept >= Some(Keeps::Signature)).then(|| self.unscheduled()).flatten();
        let (current, kept) =
            (self.ir(), kept.filter(|_| original.is_some()).unwrap_or(Keeps::Safety));
        let module = original.as_ref().unwrap_or(&current);
        let Ok((unit, _)) = func::definition(module, name) else { return Default::default() };
        let mut contract = Contract::of(module.unit(unit));
        contract.is_complete &= kept >= Keeps::IntegerSafety;
        contract.is_strict = contract.is_complete && original.is_some();
        let may_guard = needs_guard && !contract.is_complete && kept >= Keeps::IntegerSafety;
        let guard = may_guard.then(|| Guard::of(module, unit)).flatten();
        (contract, guard.filter(|guard| kept == Keeps::Safety || !guard.rests_on_floats()))
    }

    /// Whether [`compile`](Self::compile) would check single accesses of the function `name`.
    pub fn checks_each_access(&self, name: &str) -> bool {
        let (contract, guard) = self.contract(name, true);
        !contract.is_complete && guard.is_none()
    }

    #[cfg(feature = "llvm")]
    fn native(&self, name: &str, lowered: &ir::Module, check_bounds: bool) -> Result<Engine> {
        super::native::Native::new(lowered, &self.target(), name, check_bounds).map(Engine::Native)
    }

    #[cfg(not(feature = "llvm"))]
    fn native(&self, _: &str, _: &ir::Module, _: bool) -> Result<Engine> {
        Err(super::without_llvm())
    }
}

impl Kernel {
    /// Sends what the function prints to `output`. By default it is dropped.
    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// Whether any call whose sizes pass the checks stays inside its buffers, so that
    /// [`Module::compile`] checks no single access.
    pub fn is_proved_safe(&self) -> bool {
        self.contract.is_complete
    }

    /// The name of its function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The types of its parameters.
    pub fn inputs(&self) -> &[Type] {
        self.inputs
    }

    /// Arguments from their texts: each is a number, the path of a `.npy` file, or a shape such as
    /// `37x53xf32`, which is filled with random data from `seed`.
    ///
    /// One `.npz` or `.safetensors` file gives them all, by the parameters' names or in order. With
    /// no text at all they are random, if the types are static.
    pub fn arguments(&self, texts: &[impl AsRef<str>], seed: u64) -> Result<Vec<Datum>> {
        let seed = |position: usize| seed.wrapping_add(position as u64 + 1);
        if let [path] = texts
            && Archive::is_at(path.as_ref())
        {
            return self.stored_arguments(path.as_ref());
        }
        if texts.is_empty()
            && let Ok(drawn) = self.each_input(|at, ty| runtime::drawn_argument(ty, seed(at)))
        {
            return Ok(drawn);
        }
        if texts.len() != self.inputs.len() {
            let given = vec![Datum::index(0); texts.len()];
            check_arguments(&self.name, self.inputs, &given, self.vscale)?;
        }
        self.each_input(|at, ty| runtime::argument(texts[at].as_ref(), ty, seed(at)))
    }

    fn stored_arguments(&self, path: &str) -> Result<Vec<Datum>> {
        let (mut archive, names) = (Archive::load(path)?, &self.parameter_names);
        let held = archive.names().take(NAMES_SHOWN).collect::<Vec<_>>().join(", ");
        let mut arrays = archive.take_parameters(names);
        self.each_input(|at, ty| match arrays[at].take() {
            Some(array) => runtime::stored_argument(array, ty),
            None => Err(Error::new(format!("`{path}` has no array `{}` or `arr_{at}`", names[at]))
                .suggest(&names[at], archive.names())
                .help(format!("its names include: {held}"))),
        })
    }

    fn each_input(&self, mut make: impl FnMut(usize, Type) -> Result<Datum>) -> Result<Vec<Datum>> {
        let argument = |(at, &ty): (usize, &Type)| {
            make(at, ty)
                .map_err(|error| error.context(format!("argument {} of `{}`", at + 1, self.name)))
        };
        self.inputs.iter().enumerate().map(argument).collect()
    }

    /// Calls the function on data that it leaves as it is, but for memrefs, which it updates.
    pub fn run(&self, arguments: &mut [Datum]) -> Result<Vec<Datum>> {
        self.check(arguments)?;
        match &self.engine {
            Engine::Interpreter(module) => self.interpret(module, arguments),
            #[cfg(feature = "llvm")]
            Engine::Native(native) => native.run(self.inputs, arguments, &self.output),
        }
    }

    pub(super) fn check(&self, arguments: &[Datum]) -> Result<()> {
        check_arguments(&self.name, self.inputs, arguments, self.vscale)?;
        self.contract.check(arguments)
    }

    pub(super) fn interpret(
        &self,
        module: &ir::Module,
        arguments: &mut [Datum],
    ) -> Result<Vec<Datum>> {
        let (vscale, output) = (self.vscale, self.output.clone());
        let options = interpreter::Options { vscale, output, ..Default::default() };
        interpreter::run(module, &self.name, arguments, &options)
    }
}
