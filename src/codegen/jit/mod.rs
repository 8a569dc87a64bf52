//! Native code in this process: the same objects as go into a library, loaded by LLVM's ORC.

mod call;
mod frame;
mod heap;
mod loader;
mod marshal;

use std::ffi::c_void;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::call::{Call, Entry};
pub use self::frame::Frame;
use self::loader::Loader;
pub(super) use self::loader::{address_of, built_in};
use super::abi;
use super::host::Request;
use super::part::{self, Compiled, Mode};
use super::plan::{Plan, public_functions};
use super::written::written_arguments;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::{self, Func};
use crate::ir::{Module, Type};
use crate::runtime::{Datum, Output, Returned, check_arguments};
use crate::target::Target;

/// What a [`Jit`] compiles, and how.
#[derive(Clone, Debug, Default)]
pub struct JitOptions {
    /// The one function to compile, with what it calls. By default, all public ones.
    pub entry: Option<String>,
    /// Whether to test that every access lies in a live buffer, and every `memref.dealloc`. The
    /// only C functions that the code may then call are the math library's functions of numbers.
    pub check_bounds: bool,
}

/// A compiled module. Its code is freed when it and all its [`Function`]s are dropped.
pub struct Jit {
    functions: FxHashMap<Box<str>, Function>,
}

/// A compiled function. Any number of threads may call it at once.
#[derive(Clone)]
pub struct Function {
    name: Arc<str>,
    inputs: &'static [Type],
    results: &'static [Type],
    written: Arc<[bool]>,
    /// The size of the slot of each argument, and then of each result.
    slot_words: Arc<[usize]>,
    entry: Entry,
    requests: Arc<[Vec<Request>]>,
    /// The stack that it needs, if that may be more than any thread has to spare.
    stack_bytes: Option<usize>,
    _code: Arc<Loader>,
}

impl Jit {
    /// Compiles lowered `module`.
    pub fn new(module: &Module, target: &Target, options: &JitOptions) -> Result<Self> {
        let _span = tracing::info_span!("codegen").entered();
        target.require_runnable()?;
        let exported = match &options.entry {
            Some(name) => vec![module.root_of(func::definition(module, name)?.0)],
            None => public_functions(module),
        };
        let plan = Plan::new(module, &exported, !options.check_bounds).with_weights_apart();
        let mode = Mode::Jit { check_bounds: options.check_bounds };
        let parts = part::compile_all(&plan, target, mode)?;
        let (code, mut functions) =
            (Arc::new(Loader::new(&plan, &parts, mode)?), FxHashMap::default());
        let mut stacks: Vec<_> = parts.iter().map(stack_bytes).collect();
        if plan.symbols.iter().any(|symbol| symbol.is_kernel) {
            // A call may go on in any other part, but no further.
            let most = stacks.iter().copied().max().flatten();
            stacks.fill(most.map(|bytes| 2 * bytes));
        }
        let requests: Arc<[_]> = parts.into_iter().map(|part| part.requests).collect();
        for (members, stack_bytes) in plan.parts().into_iter().zip(stacks) {
            for position in members.into_iter().filter(|&it| plan.symbols[it].is_exported) {
                let symbol = &plan.symbols[position];
                let (ir, func, name) =
                    (module.unit(symbol.at.unit), Func(symbol.at.op), plan.name(symbol));
                let function = Function {
                    name: name.into(),
                    inputs: func.inputs(ir),
                    results: func.outputs(ir),
                    written: written_arguments(&plan, symbol.at).into(),
                    slot_words: func
                        .inputs(ir)
                        .iter()
                        .chain(func.outputs(ir))
                        .copied()
                        .map(marshal::word_count)
                        .collect(),
                    entry: code.entry(&abi::entry_name(position))?,
                    requests: requests.clone(),
                    stack_bytes,
                    _code: code.clone(),
                };
                functions.entry(name.into()).or_insert(function);
            }
        }
        Ok(Self { functions })
    }

    /// The compiled function called `name`.
    pub fn function(&self, name: &str) -> Result<Function> {
        self.functions.get(name).cloned().ok_or_else(|| {
            Error::new(format!("no public function `{name}` was compiled"))
                .suggest(name, self.functions.keys().map(AsRef::as_ref))
        })
    }
}

fn stack_bytes(part: &Compiled) -> Option<usize> {
    /// What any Rust function might take.
    const MODEST: usize = 128 << 10;
    /// For recursion, and for allocas whose size is not known.
    const DEEP: usize = 128 << 20;
    let is_deep = part.requests.iter().any(|request| matches!(request, Request::NeedStack(_)));
    let frames = part.frame_bytes as usize;
    (is_deep || frames > MODEST).then_some(frames + if is_deep { DEEP } else { MODEST })
}

impl Function {
    /// The types of its arguments, as lowered.
    pub fn inputs(&self) -> &'static [Type] {
        self.inputs
    }

    /// The types of its results, as lowered.
    pub fn results(&self) -> &'static [Type] {
        self.results
    }

    /// Whether it may write the buffer that is argument `position`.
    pub fn writes(&self, position: usize) -> bool {
        self.written.get(position) == Some(&true)
    }

    /// Calls it, after checking the number, types and static sizes of `arguments`. Their arrays
    /// are updated in place.
    ///
    /// # Safety
    ///
    /// Without [`check_bounds`](JitOptions::check_bounds), the function must stay inside its live
    /// buffers, branch on nothing undefined, and free and call only what C could.
    pub unsafe fn run(&self, arguments: &mut [Datum], output: &Output) -> Result<Vec<Datum>> {
        // SAFETY: the caller's promise.
        unsafe { self.run_spaced(arguments, output, 0) }
    }

    /// The same, with `gap` elements before each row of a memref whose type leaves that open.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    pub unsafe fn run_spaced(
        &self,
        arguments: &mut [Datum],
        output: &Output,
        gap: i64,
    ) -> Result<Vec<Datum>> {
        check_arguments(&self.name, self.inputs, arguments, 1)?;
        let mut frame = Frame::default();
        frame.gap = gap;
        frame.fill(self, arguments)?;
        // SAFETY: the arguments are checked, and the caller vouches for the rest.
        let results = unsafe { frame.run(self, arguments, output, false)? };
        let own = |result| match result {
            Returned::InArgument(position) => arguments[position].clone(),
            Returned::New(datum) => datum,
        };
        Ok(results.into_iter().flatten().map(own).collect())
    }

    /// Calls it with a pointer for each argument and then one for each result. Each points to a
    /// number, to the lanes of a vector, or to MLIR's descriptor of a memref.
    ///
    /// The caller frees the `allocated` pointer of a memref result, unless it is an argument's or
    /// is `0xdeadbeef`.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run). Also, `slots` must be just as described, and each descriptor must
    /// agree with its type and describe live memory.
    #[inline]
    pub unsafe fn call_raw(&self, slots: &[*mut c_void], output: &Output) -> Result<()> {
        // SAFETY: the caller's promises, and `_code` keeps the entry alive.
        let call = || unsafe { Call::make(self.entry, slots, &self.requests, output) };
        match self.stack_bytes {
            Some(bytes) => stacker::maybe_grow(bytes, 2 * bytes, call),
            None => call(),
        }
    }
}
