//! A function made ready to call, on either engine.

use std::sync::Arc;

use smallvec::SmallVec;

use super::argument::Loan;
use super::contract::Contract;
use super::{Argument, Module};
use crate::diagnostic::{Error, Result};
use crate::dialects::func;
use crate::ir::{self, Type};
use crate::runtime::{Datum, Output, check_arguments};
use crate::script::verbs::Keeps;
use crate::{interpreter, syntax};

/// A function that can be called, from any number of threads at once. Clones share its code.
#[derive(Clone)]
pub struct Kernel {
    name: Arc<str>,
    inputs: &'static [Type],
    vscale: i64,
    contract: Arc<Contract>,
    engine: Engine,
    output: Output,
}

#[derive(Clone)]
enum Engine {
    Interpreter(Arc<ir::Module>),
    #[cfg(feature = "llvm")]
    Native(super::native::Native),
}

/// One result of [`Kernel::call`].
#[derive(Clone)]
pub enum Returned {
    /// The result is in the mutable argument at this position.
    InArgument(usize),
    /// A number, or an array of its own.
    New(Datum),
}

/// One item for each argument, with no allocation for the usual few.
type Few<T> = SmallVec<[T; 6]>;

/// Whether native code tests each access against its buffer.
#[derive(Clone, Copy)]
enum Checks {
    UnlessProved,
    Never,
}

impl Module {
    /// Compiles the function `name` to native code that is safe to call with any arguments.
    ///
    /// If the payload's function is a sequence of structured ops, the sizes of the arguments are
    /// checked before each call and the code runs at full speed. In any other, such as one with a
    /// data-dependent gather, each access is checked to lie in a live buffer, and a call to C code
    /// other than a math function is refused.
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
        let module = self.ir();
        let (unit, function) = func::definition(&module, name)?;
        let inputs = function.inputs(module.unit(unit));
        let contract = if inputs.is_empty() { Contract::default() } else { self.contract(name)? };
        let engine = match native {
            None => Engine::Interpreter(Arc::new(module.clone())),
            Some(Checks::UnlessProved) => self.native(name, !contract.is_complete)?,
            Some(Checks::Never) => self.native(name, false)?,
        };
        let (vscale, output) = (self.target().vscale.into(), Output::to(std::io::sink()));
        Ok(Kernel {
            name: name.into(),
            inputs,
            vscale,
            contract: Arc::new(contract),
            engine,
            output,
        })
    }

    /// Tiling and vectorizing bury a function's demands, so they are read from its original text,
    /// as far as the steps since have kept what that shows.
    fn contract(&self, name: &str) -> Result<Contract> {
        let kept = self.root().payload.borrow().kept();
        let original = self.origin().filter(|_| kept >= Some(Keeps::Signature));
        let (original, current) = (original.cloned().map(syntax::parse).transpose()?, self.ir());
        let module = original.as_ref().unwrap_or(&current);
        let Ok((unit, _)) = func::definition(module, name) else { return Ok(Contract::default()) };
        let mut contract = Contract::of(module.unit(unit));
        contract.is_complete &= original.is_none() || kept == Some(Keeps::Safety);
        contract.is_strict = contract.is_complete && original.is_some();
        Ok(contract)
    }

    #[cfg(feature = "llvm")]
    fn native(&self, name: &str, check_bounds: bool) -> Result<Engine> {
        super::native::Native::new(&self.lowered()?, &self.target(), name, check_bounds)
            .map(Engine::Native)
    }

    #[cfg(not(feature = "llvm"))]
    fn native(&self, _: &str, _: bool) -> Result<Engine> {
        Err(super::without_llvm())
    }
}

/// Views carry no word on whether they are vectors or numbers, nor Rust integers on `index`.
fn adapted(datum: Datum, parameter: Option<&Type>) -> Datum {
    let Some(&ty) = parameter else { return datum };
    match datum {
        Datum::Array(lanes) if ty.is_vector() => Datum::Vector(lanes),
        Datum::Array(only) if ty.is_scalar() && only.shape().is_empty() => {
            Datum::Scalar(only.get(0), only.element())
        }
        Datum::Scalar(bits, given) if ty.is_index() && given == Type::I64 => {
            Datum::Scalar(bits, ty)
        }
        other => other,
    }
}

impl Kernel {
    /// Sends what the function prints to `output`. By default it is dropped.
    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// The types of its parameters.
    pub fn inputs(&self) -> &[Type] {
        self.inputs
    }

    /// Arguments from their texts: each is a number, the path of a `.npy` file, or a shape such as
    /// `37x53xf32`, which is filled with random data from `seed`.
    pub fn arguments(&self, texts: &[impl AsRef<str>], seed: u64) -> Result<Vec<Datum>> {
        if texts.len() != self.inputs.len() {
            check_arguments(
                &self.name,
                self.inputs,
                &vec![Datum::index(0); texts.len()],
                self.vscale,
            )?;
        }
        let argument = |((text, &ty), number): ((_, &Type), u64)| {
            let datum =
                crate::runtime::argument(AsRef::as_ref(text), ty, seed.wrapping_add(number));
            datum.map_err(|error| error.context(format!("argument {number} of `{}`", self.name)))
        };
        texts.iter().zip(self.inputs).zip(1..).map(argument).collect()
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

    /// Calls the function on the caller's own memory.
    ///
    /// Counts, types, ranks, overlap and the sizes that must agree are checked first. Pass a
    /// destination (`outs`) as a mutable view, and its result is left in it. A mutable tensor
    /// argument may be overwritten, and one that is not mutable never is.
    pub fn call<'a>(
        &self,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<Vec<Returned>> {
        let (mut data, mut loans) = (Few::new(), Few::new());
        for Argument { datum, loan } in arguments {
            let admitted = datum.and_then(|datum| self.admit(datum, &loan, &loans));
            let number = loans.len() + 1;
            data.push(
                admitted.map_err(|error| {
                    error.context(format!("argument {number} of `{}`", self.name))
                })?,
            );
            loans.push(loan);
        }
        self.check(&data)?;
        let mut results: Vec<Returned> = match &self.engine {
            Engine::Interpreter(module) => {
                self.interpret(module, &mut data)?.into_iter().map(Returned::New).collect()
            }
            #[cfg(feature = "llvm")]
            Engine::Native(native) => native.run_in_place(&mut data, &self.output)?,
        };
        self.deliver(&mut results, &mut data, &loans);
        loans.into_iter().zip(&data).for_each(|(loan, datum)| loan.end(datum));
        Ok(results)
    }

    /// What the function gets for the argument that follows those of the `earlier` loans.
    fn admit(&self, datum: Datum, loan: &Loan, earlier: &[Loan]) -> Result<Datum> {
        if let Some(other) = earlier.iter().position(|other| loan.conflicts_with(other)) {
            let message = format!("it overlaps argument {}, and one of them is mutable", other + 1);
            return Err(Error::new(message));
        }
        let position = earlier.len();
        let datum = adapted(datum, self.inputs.get(position));
        if loan.is_mutable || !self.may_write(position) {
            return Ok(datum);
        }
        if self.inputs[position].is_memref() && self.is_native() {
            return Err(Error::new("it may be written, so it must be mutable"));
        }
        // A clone owns its elements.
        Ok(datum.clone())
    }

    /// Puts each result where the caller expects it, wherever the engine has left it: in its
    /// destination if that was lent mutably, and else in a datum of its own.
    fn deliver(&self, results: &mut [Returned], data: &mut [Datum], loans: &[Loan]) {
        let expected = |result: usize| {
            let (earlier, rest) = self.contract.destinations.split_at_checked(result)?;
            rest.first()?.filter(|&at| loans[at].shows_writes() && !earlier.contains(&Some(at)))
        };
        let count = results.len();
        for (index, result) in results.iter_mut().enumerate() {
            if let Returned::InArgument(at) = *result
                && expected(index) != Some(at)
                && (!loans[at].shows_writes()
                    || (0..count).any(|other| expected(other) == Some(at))
                    || expected(index).is_some())
            {
                *result = Returned::New(data[at].clone());
            }
        }
        for (index, result) in results.iter_mut().enumerate() {
            if let (Some(at), Returned::New(Datum::Array(new))) = (expected(index), &*result)
                && let Datum::Array(destination) = &mut data[at]
                && (destination.shape(), destination.element()) == (new.shape(), new.element())
            {
                destination.bytes_mut().copy_from_slice(new.bytes());
                *result = Returned::InArgument(at);
            }
        }
    }

    fn check(&self, arguments: &[Datum]) -> Result<()> {
        check_arguments(&self.name, self.inputs, arguments, self.vscale)?;
        self.contract.check(arguments)
    }

    fn is_native(&self) -> bool {
        !matches!(self.engine, Engine::Interpreter(_))
    }

    fn may_write(&self, position: usize) -> bool {
        match &self.engine {
            Engine::Interpreter(_) => self.inputs.get(position).is_some_and(|ty| ty.is_memref()),
            #[cfg(feature = "llvm")]
            Engine::Native(native) => native.may_write(position),
        }
    }

    fn interpret(&self, module: &ir::Module, arguments: &mut [Datum]) -> Result<Vec<Datum>> {
        let (vscale, output) = (self.vscale, self.output.clone());
        let options = interpreter::Options { vscale, output, ..Default::default() };
        interpreter::run(module, &self.name, arguments, &options)
    }
}
