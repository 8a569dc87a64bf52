//! Runs the compiler beside Python.
//!
//! Each job has a thread of its own, with the deep stack that passes need. The calling thread waits
//! without the GIL, and wakes to run signal handlers and to pass on what a script prints. So no
//! Python code runs while the compiler holds a lock.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};
use std::thread;
use std::time::Duration;

use lanecraft::{Error, Result, Script};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::error::Raise;

const STACK_BYTES: usize = 32 << 20;
const SIGNAL_LATENCY: Duration = Duration::from_millis(50);
/// How many lines a script may be ahead of Python's printing.
const PENDING_LINES: usize = 1024;

/// Jobs share it, and `fork` waits to have it alone. A child would never see the locks released
/// that a job of its parent holds.
static RUNNING: RwLock<()> = RwLock::new(());

thread_local! {
    static FORKING: RefCell<Option<RwLockWriteGuard<'static, ()>>> = const { RefCell::new(None) };
}

enum Message {
    Print(String),
    Done,
}

/// A job's way to the thread that waits for it.
pub struct Caller {
    messages: SyncSender<Message>,
    interrupt: Arc<AtomicBool>,
}

impl Caller {
    /// Has `script` print through Python, and stop at Ctrl-C.
    pub fn connect(&self, script: Script) -> Script {
        let messages = self.messages.clone();
        let print = move |line: &str| drop(messages.send(Message::Print(line.into())));
        script.on_print(print).interrupt_on(self.interrupt.clone())
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        drop(self.messages.send(Message::Done));
    }
}

pub fn run<T: Send>(py: Python, job: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    run_printing(py, None, |_| job())
}

/// If `print` or a signal handler raises, the job is interrupted and that is raised.
pub fn run_printing<T: Send>(
    py: Python,
    print: Option<Py<PyAny>>,
    job: impl FnOnce(&Caller) -> Result<T> + Send,
) -> PyResult<T> {
    let ((messages, inbox), interrupt) = (mpsc::sync_channel(PENDING_LINES), Arc::default());
    let caller = Caller { messages, interrupt: Arc::clone(&interrupt) };
    let work = move || {
        let _running = RUNNING.read().unwrap_or_else(PoisonError::into_inner);
        job(&caller)
    };
    let serve = |line: Option<String>| {
        Python::attach(|py| {
            if let (Some(line), Some(print)) = (line, &print) {
                print.call1(py, (line,))?;
            }
            py.check_signals()
        })
    };
    let wait = move || {
        let mut outcome = Ok(());
        loop {
            let line = match inbox.recv_timeout(SIGNAL_LATENCY) {
                Ok(Message::Print(line)) => Some(line),
                Err(RecvTimeoutError::Timeout) => None,
                Ok(Message::Done) | Err(RecvTimeoutError::Disconnected) => return outcome,
            };
            outcome = outcome.and_then(|()| serve(line));
            interrupt.store(outcome.is_err(), Ordering::Relaxed);
        }
    };
    py.detach(move || {
        thread::scope(move |scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let worker =
                worker.map_err(|error| Error::new(format!("cannot start a thread: {error}")));
            let (worker, served) = (worker.or_raise()?, wait());
            let outcome =
                worker.join().unwrap_or_else(|_| Err(Error::new("a pass panicked").internal()));
            served.and(outcome.or_raise())
        })
    })
}

#[pyfunction]
fn before_fork(py: Python) {
    py.detach(|| FORKING.set(Some(RUNNING.write().unwrap_or_else(PoisonError::into_inner))));
}

#[pyfunction]
fn after_fork() {
    FORKING.set(None);
}

pub fn register_at_fork(module: &Bound<PyModule>) -> PyResult<()> {
    let (py, after) = (module.py(), wrap_pyfunction!(after_fork, module)?);
    let before = wrap_pyfunction!(before_fork, module)?;
    let hooks = [("before", &before), ("after_in_parent", &after), ("after_in_child", &after)];
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks.into_py_dict(py)?)).map(drop)
}
