//! Where a running program's text goes.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Error, Result};

enum Sink {
    Captured(Vec<u8>),
    Writer(Box<dyn Write + Send>),
    /// Standard output, and standard error for remarks.
    Standard,
    /// One that has refused some text.
    Failed(io::ErrorKind),
}

/// A place to print to. Clones share it, also between threads.
#[derive(Clone)]
pub struct Output(Arc<Mutex<Sink>>);

impl Output {
    /// Prints on the process's own streams, as MLIR's runner does.
    pub fn stdout() -> Self {
        Self(Arc::new(Mutex::new(Sink::Standard)))
    }

    /// Prints to `writer`.
    pub fn to(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Sink::Writer(Box::new(writer)))))
    }

    /// Keeps the text for [`take`](Self::take).
    pub fn capture() -> Self {
        Self(Arc::new(Mutex::new(Sink::Captured(vec![]))))
    }

    fn sink(&self) -> MutexGuard<'_, Sink> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Text that cannot be written is an error, which ends the program that prints it.
    pub fn print(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let outcome = self.with_writer(|writer| writer.write_all(text.as_ref()));
        outcome.map_err(|error| Error::new(format!("cannot write the output: {error}")))
    }

    /// Writes what is still buffered. It fails if that, or any text before it, is lost.
    pub fn flush(&self) -> io::Result<()> {
        self.with_writer(|writer| writer.flush())
    }

    fn with_writer(&self, job: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut sink = self.sink();
        let outcome = match &mut *sink {
            Sink::Captured(bytes) => job(bytes),
            Sink::Writer(writer) => job(writer),
            Sink::Standard => job(&mut io::stdout()),
            Sink::Failed(kind) => Err((*kind).into()),
        };
        outcome.inspect_err(|error| *sink = Sink::Failed(error.kind()))
    }

    /// Text that is no part of a program's output. Only standard error takes it.
    pub(super) fn remark(&self, text: &str) {
        if matches!(*self.sink(), Sink::Standard) {
            drop(io::stderr().write_all(text.as_bytes()));
        }
    }

    /// The text captured since the last call.
    pub fn take(&self) -> String {
        match &mut *self.sink() {
            Sink::Captured(bytes) => String::from_utf8_lossy(&std::mem::take(bytes)).into_owned(),
            _ => String::new(),
        }
    }
}
