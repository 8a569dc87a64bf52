//! Calls on guarded buffers in a child process, and bringing their results back.
//!
//! The child writes a record for each call: a text, which is an error or what was printed, and
//! then each result and memref argument. Every field has its length before it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ptr::NonNull;
use std::time::Duration;

use super::process::{self, Ending};
use crate::check::compare::Behaviour;
use crate::diagnostic::{Error, Result};
use crate::interpreter::{Observed, Placement, SPACING};
use crate::ir::{Module, Type};
use crate::runtime::{Array, Datum, Output, scalar_bytes};
use crate::target::Target;

#[cfg(not(feature = "llvm"))]
use self::absent::Function;
#[cfg(feature = "llvm")]
use crate::codegen::Function;

/// How one call is made.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub placements: &'a [Placement],
    /// Whether the unreadable page is before each buffer, and not after it.
    pub guards_start: bool,
    /// Whether a call with the pages on the other side comes first.
    pub is_repeated: bool,
    pub limit: Duration,
    pub junk: u8,
}

pub struct Compiled(Function);

impl Compiled {
    #[cfg(feature = "llvm")]
    pub fn new(lowered: &Module, target: &Target, name: &str, check_bounds: bool) -> Result<Self> {
        use crate::codegen::{Jit, JitOptions};
        let options = JitOptions { entry: Some(name.into()), check_bounds };
        Jit::new(lowered, target, &options)?.function(name).map(Self)
    }

    #[cfg(not(feature = "llvm"))]
    pub fn new(_: &Module, _: &Target, _: &str, _: bool) -> Result<Self> {
        Err(Error::new("this build of lanecraft cannot make native code"))
    }

    pub fn inputs(&self) -> &'static [Type] {
        self.0.inputs()
    }

    /// Makes `calls` until one ends the process. The arguments that are memrefs among `parameters`
    /// are observed.
    pub fn run(
        &self,
        calls: &[(&[Datum], Setting)],
        parameters: &[Type],
    ) -> Result<Vec<Result<Behaviour, Ending>>> {
        let job = |file: &mut File| {
            let out = &mut BufWriter::new(file);
            drop(calls.iter().try_for_each(|&(arguments, setting)| {
                self.record(arguments, setting, parameters, out).and_then(|()| out.flush())
            }));
        };
        let (written, ending) = process::isolated(job).map_err(|error| {
            Error::new(format!("cannot start a process for native code: {error}"))
        })?;
        let mut rest = &written[..];
        let mut runs: Vec<_> =
            calls.iter().map_while(|_| self.read(&mut rest, parameters)).collect();
        runs.extend((runs.len() < calls.len()).then_some(Err(ending)));
        Ok(runs)
    }

    fn record(
        &self,
        arguments: &[Datum],
        setting: Setting,
        parameters: &[Type],
        out: &mut impl Write,
    ) -> io::Result<()> {
        process::fill_heap_with(setting.junk);
        let other_side = Setting { guards_start: !setting.guards_start, ..setting };
        let first =
            setting.is_repeated.then(|| self.call(arguments, other_side, parameters).map(drop));
        match first.unwrap_or(Ok(())).and_then(|()| self.call(arguments, setting, parameters)) {
            Err(error) => {
                [b"error", error.message().as_bytes()].iter().try_for_each(|it| put(out, it))
            }
            Ok((printed, data)) => {
                [b"done", printed.as_bytes()].iter().try_for_each(|it| put(out, it))?;
                data.iter().try_for_each(|datum| put_datum(out, datum))
            }
        }
    }

    /// What it printed, and its results followed by the observed arguments.
    fn call(
        &self,
        arguments: &[Datum],
        setting: Setting,
        parameters: &[Type],
    ) -> Result<(String, Vec<Datum>)> {
        process::allow(setting.limit);
        let (shared, output) = (shared_buffer(arguments, setting)?, Output::capture());
        // SAFETY: `shared` outlives `laid_out`, and this process exists to be lost.
        let mut laid_out = unsafe { lay_out(arguments, setting, shared.as_ref())? };
        let gap = if setting.placements.contains(&Placement::Spaced) { SPACING } else { 0 };
        let mut data = unsafe { self.0.run_spaced(&mut laid_out, &output, gap)? };
        for (position, (old, new)) in arguments.iter().zip(&laid_out).enumerate() {
            let is_kept = old.as_array().map(Array::bytes) == new.as_array().map(Array::bytes);
            if !is_kept && !self.0.writes(position) && shared.is_none() {
                return Err(Error::new(format!(
                    "it overwrites argument {}, an input",
                    position + 1
                )));
            }
        }
        data.extend(
            laid_out.iter().zip(parameters).filter(|it| it.1.is_memref()).map(|it| it.0.clone()),
        );
        Ok((output.take(), data))
    }

    /// `None` if the record was cut short.
    fn read(&self, rest: &mut &[u8], parameters: &[Type]) -> Option<Result<Behaviour, Ending>> {
        let (tag, text) = (take(rest)?, String::from_utf8_lossy(take(rest)?).into_owned());
        if tag == b"error" {
            return Some(Err(Ending::Failure(text)));
        }
        let results =
            self.0.results().iter().map(|&ty| take_datum(rest, ty)).collect::<Option<_>>()?;
        let buffer =
            |&ty: &Type| if ty.is_memref() { take_datum(rest, ty).map(Some) } else { Some(None) };
        let buffers = parameters.iter().map(buffer).collect::<Option<_>>()?;
        Some(Ok(Behaviour { results, buffers, printed: text, ..Behaviour::default() }))
    }
}

/// Where in the shared buffer the bytes of argument `position` lie, if they do.
fn shared_range(
    setting: Setting,
    position: usize,
    array: &Array,
) -> Option<std::ops::Range<usize>> {
    let Some(Placement::Shared(start)) = setting.placements.get(position) else { return None };
    let element = array.element();
    let start =
        start * scalar_bytes(element.element()) * element.shape().iter().product::<i64>() as usize;
    Some(start..start + array.bytes().len())
}

fn guarded(array: &Array, setting: Setting) -> Result<Array> {
    if setting.guards_start { array.guarded_at_start() } else { array.guarded() }
}

fn shared_buffer(arguments: &[Datum], setting: Setting) -> Result<Option<Array>> {
    let mut bytes = None::<Vec<u8>>;
    for (position, array) in
        arguments.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_array()?)))
    {
        if let Some(range) = shared_range(setting, position, array) {
            let bytes = bytes.get_or_insert_default();
            bytes.resize(bytes.len().max(range.end), 0);
            bytes[range].copy_from_slice(array.bytes());
        }
    }
    bytes
        .map(|bytes| guarded(&Array::from_slice(&[bytes.len() as i64], &bytes)?, setting))
        .transpose()
}

/// # Safety
/// `shared` is the [`shared_buffer`] of the same arguments, and outlives the result.
unsafe fn lay_out(
    arguments: &[Datum],
    setting: Setting,
    shared: Option<&Array>,
) -> Result<Vec<Datum>> {
    let place = |(position, datum): (usize, &Datum)| {
        let Datum::Array(array) = datum else { return Ok(datum.clone()) };
        let Some((shared, range)) = shared.zip(shared_range(setting, position, array)) else {
            return guarded(array, setting).map(Datum::Array);
        };
        let start = NonNull::from(&shared.bytes()[range]).cast();
        // SAFETY: the caller's promise. Only generated code writes the mapped pages.
        unsafe { Array::lent(array.shape(), array.element(), start) }.map(Datum::Array)
    };
    arguments.iter().enumerate().map(place).collect()
}

fn put(out: &mut impl Write, field: &[u8]) -> io::Result<()> {
    out.write_all(&field.len().to_ne_bytes()).and_then(|()| out.write_all(field))
}

fn take<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::from_ne_bytes(rest.split_off(..size_of::<usize>())?.try_into().ok()?);
    rest.split_off(..length)
}

fn put_datum(out: &mut impl Write, datum: &Datum) -> io::Result<()> {
    put(out, bytemuck::cast_slice(datum.as_array().map_or(&[], Array::shape)))?;
    match datum {
        Datum::Scalar(bits, ty) => put(out, &bits.to_le_bytes()[..scalar_bytes(*ty)]),
        Datum::Vector(array) | Datum::Array(array) => put(out, array.bytes()),
    }
}

fn take_datum(rest: &mut &[u8], ty: Type) -> Option<Observed> {
    let sizes = take(rest)?.as_chunks().0.iter().map(|&size| i64::from_ne_bytes(size));
    let array = Array::from_bytes(&sizes.collect::<Vec<_>>(), ty.element(), take(rest)?).ok()?;
    Some(Datum::of_kind(array, ty).into())
}

/// Without LLVM no function is ever compiled.
#[cfg(not(feature = "llvm"))]
mod absent {
    use super::{Datum, Output, Result, Type};

    pub enum Function {}

    impl Function {
        pub fn inputs(&self) -> &'static [Type] {
            match *self {}
        }

        pub fn results(&self) -> &'static [Type] {
            match *self {}
        }

        pub fn writes(&self, _: usize) -> bool {
            match *self {}
        }

        pub unsafe fn run_spaced(&self, _: &mut [Datum], _: &Output, _: i64) -> Result<Vec<Datum>> {
            match *self {}
        }
    }
}
