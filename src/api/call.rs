//! Calling a kernel on the caller's own memory, once or many times.

use smallvec::SmallVec;

use super::argument::Loan;
use super::kernel::Engine;
use super::{Argument, Kernel};
use crate::diagnostic::{Error, Result};
use crate::ir::Type;
use crate::runtime::{Datum, Native, Returned};

/// One item for each argument, with no allocation for the usual few.
type Few<T> = SmallVec<[T; 4]>;

/// A kernel with arguments that have been checked, from [`Kernel::bind`].
pub struct Call<'a> {
    kernel: &'a Kernel,
    data: Few<Datum>,
    loans: Few<Loan<'a>>,
    #[cfg(feature = "llvm")]
    frame: crate::codegen::Frame,
    results: Vec<Returned>,
    /// Whether `results` are just what the engine gave.
    is_direct: bool,
}

/// Views carry no word on whether they are vectors or numbers, nor Rust integers on `index`.
pub(super) fn adapt(datum: &mut Datum, ty: Type) {
    match datum {
        Datum::Array(array) if ty.as_lanes().is_vector() || ty.is_scalar() => {
            *datum = Datum::of_kind(array.clone(), ty);
        }
        Datum::Scalar(_, given) if ty.is_index() && *given == Type::I64 => *given = ty,
        _ => {}
    }
}

impl Kernel {
    /// Calls the function on the caller's own memory.
    ///
    /// Counts, types, ranks, overlap and the sizes that must agree are checked first. Pass a
    /// destination (`outs`) as a mutable view, and its result is left in it. A mutable tensor
    /// argument may be overwritten, and one that is not mutable never is.
    pub fn call<'a>(
        &self,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<Vec<Returned>> {
        let mut call = Call::new(self);
        call.take(arguments, true)?;
        call.run()?;
        call.loans.drain(..).zip(&call.data).for_each(|(loan, datum)| loan.end(datum));
        Ok(call.results)
    }

    /// Makes the checks of [`call`](Self::call) once, for any number of runs on the same buffers.
    /// It refuses an argument that `call` would have to copy.
    pub fn bind<'a>(
        &'a self,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<Call<'a>> {
        let mut call = Call::new(self);
        call.take(arguments, false)?;
        #[cfg(feature = "llvm")]
        if call.frame.has_copies() {
            let message = format!("`{}` takes a memref whose layout is not dense", self.name);
            return Err(Error::new(message).help("use `call`, which copies it"));
        }
        Ok(call)
    }

    /// Makes `datum` what the function gets for the argument after those of the `earlier` loans.
    fn admit(
        &self,
        datum: &mut Datum,
        loan: &Loan,
        earlier: &[Loan],
        may_copy: bool,
    ) -> Result<()> {
        if let Some(other) = earlier.iter().position(|other| loan.conflicts_with(other)) {
            let message = format!("it overlaps argument {}, and one of them is mutable", other + 1);
            return Err(Error::new(message));
        }
        if loan.is_copy && !may_copy {
            return Err(Error::new("it is not row-major").help("use `call`, which copies it"));
        }
        let position = earlier.len();
        let Some(&parameter) = self.inputs.get(position) else { return Ok(()) };
        adapt(datum, parameter);
        if loan.is_mutable || !self.may_write(position) {
            return Ok(());
        }
        if !may_copy || parameter.is_memref() && self.is_native() {
            return Err(Error::new("it may be written, so it must be mutable"));
        }
        // A clone owns its elements.
        *datum = datum.clone();
        Ok(())
    }

    /// Puts each result where the caller expects it, wherever the engine has left it: in its
    /// destination if that was lent mutably, and else in a datum of its own. Says whether all were
    /// in their place already.
    fn deliver(&self, results: &mut [Returned], data: &mut [Datum], loans: &[Loan]) -> bool {
        let expected = |result: usize| {
            let (earlier, rest) = self.contract.destinations.split_at_checked(result)?;
            rest.first()?.filter(|&at| loans[at].shows_writes() && !earlier.contains(&Some(at)))
        };
        let (count, mut is_direct) = (results.len(), true);
        for (index, result) in results.iter_mut().enumerate() {
            if let Returned::InArgument(at) = *result
                && expected(index) != Some(at)
                && (!loans[at].shows_writes()
                    || (0..count).any(|other| expected(other) == Some(at))
                    || expected(index).is_some())
            {
                (*result, is_direct) = (Returned::New(data[at].clone()), false);
            }
        }
        for (index, result) in results.iter_mut().enumerate() {
            if let (Some(at), Returned::New(Datum::Array(new))) = (expected(index), &*result)
                && let Datum::Array(destination) = &mut data[at]
                && (destination.shape(), destination.element()) == (new.shape(), new.element())
            {
                destination.bytes_mut().copy_from_slice(new.bytes());
                (*result, is_direct) = (Returned::InArgument(at), false);
            }
        }
        is_direct
    }

    /// Whether a call leaves something in the argument at `position`, if that is mutable: it is a
    /// destination (`outs`), or a memref that may be written.
    pub fn is_output(&self, position: usize) -> bool {
        self.contract.destinations.contains(&Some(position))
            || self.inputs.get(position).is_some_and(|ty| ty.is_memref())
                && self.may_write(position)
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
}

impl<'a> Call<'a> {
    #[inline]
    fn new(kernel: &'a Kernel) -> Self {
        Self {
            kernel,
            data: Few::new(),
            loans: Few::new(),
            #[cfg(feature = "llvm")]
            frame: Default::default(),
            results: vec![],
            is_direct: false,
        }
    }

    fn take<'lent: 'a>(
        &mut self,
        arguments: impl IntoIterator<Item = Argument<'lent>>,
        may_copy: bool,
    ) -> Result<()> {
        let kernel = self.kernel;
        for (position, Argument { datum, loan }) in arguments.into_iter().enumerate() {
            let blame = |error: Error| {
                error.context(format!("argument {} of `{}`", position + 1, kernel.name))
            };
            self.data.push(datum.map_err(blame)?);
            kernel.admit(&mut self.data[position], &loan, &self.loans, may_copy).map_err(blame)?;
            self.loans.push(loan);
        }
        kernel.check(&self.data)?;
        #[cfg(feature = "llvm")]
        if let Engine::Native(native) = &kernel.engine {
            self.frame.fill(native.function(), &mut self.data)?;
        }
        Ok(())
    }

    /// Runs the function on what the buffers hold now.
    #[inline]
    pub fn run(&mut self) -> Result<&[Returned]> {
        let kernel = self.kernel;
        let new = match &kernel.engine {
            Engine::Interpreter(module) => Some(
                kernel.interpret(module, &mut self.data)?.into_iter().map(Returned::New).collect(),
            ),
            // SAFETY: `take` has checked the arguments and filled the frame, and no method moves
            // their elements. The comment of `Native` has the rest.
            #[cfg(feature = "llvm")]
            Engine::Native(native) => unsafe {
                self.frame.run(native.function(), &mut self.data, &kernel.output, self.is_direct)?
            },
        };
        if let Some(results) = new {
            self.results = results;
            self.is_direct = kernel.deliver(&mut self.results, &mut self.data, &self.loans);
        }
        Ok(&self.results)
    }

    /// The elements of the argument at `position`, if they are `T`s.
    pub fn elements<T: Native>(&self, position: usize) -> Option<&[T]> {
        self.data.get(position)?.as_array()?.as_slice()
    }

    /// The same, to change between runs. The argument must have been given as mutable.
    pub fn elements_mut<T: Native>(&mut self, position: usize) -> Option<&mut [T]> {
        let Datum::Array(array) = self.data.get_mut(position)? else { return None };
        self.loans[position].is_mutable.then(|| array.as_mut_slice())?
    }
}
