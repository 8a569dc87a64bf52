//! Where a running program's text goes.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

enum Sink {
    Captured(Vec<u8>),
    Writer(Box<dyn Write + Send>),
    /// Standard output, and standard error for remarks.
    Standard,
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

    /// As with C's `printf`, a program runs on if nobody reads what it prints.
    pub fn print(&self, text: impl AsRef<[u8]>) {
        match &mut *self.sink() {
            Sink::Captured(bytes) => bytes.extend_from_slice(text.as_ref()),
            Sink::Writer(writer) => drop(writer.write_all(text.as_ref())),
            Sink::Standard => drop(io::stdout().write_all(text.as_ref())),
        }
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
            Sink::Writer(_) | Sink::Standard => String::new(),
        }
    }
}
