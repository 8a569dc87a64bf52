//! Running a job in a forked copy of this process, which may crash or hang at no cost to it.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::FromRawFd;
use std::time::Duration;

use crate::diagnostic::Error;

/// Enough for generated code, which asks for more if it needs it.
const STACK_BYTES: usize = 16 << 20;
/// How many times its processor time a call may take by the clock, on a machine that is busy.
const WAITING: u32 = 30;

/// Why a call gave no results.
#[derive(Debug)]
pub enum Ending {
    /// The code reported an error, such as a division by zero.
    Failure(String),
    /// The signal that ended it, if that is known.
    Crash(Option<i32>),
    Hang,
}

impl From<Ending> for Error {
    fn from(ending: Ending) -> Self {
        Self::new(match ending {
            Ending::Failure(message) => message,
            Ending::Hang => "it does not end".into(),
            Ending::Crash(Some(libc::SIGSEGV | libc::SIGBUS)) => {
                "it crashes on an access outside its buffers".into()
            }
            Ending::Crash(Some(signal)) => format!("it crashes with signal {signal}"),
            Ending::Crash(None) => "it crashes".into(),
        })
    }
}

/// Gives what `job` wrote to its file, and how to take it if that is not all.
pub fn isolated(job: impl FnOnce(&mut File) + Send) -> io::Result<(Vec<u8>, Ending)> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let mut file = match unsafe { libc::memfd_create(c"lanecraft".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => return Err(io::Error::last_os_error()),
        descriptor => unsafe { File::from_raw_fd(descriptor) },
    };
    // SAFETY: the child never returns from here. If it waits for a lock that some other thread held
    // at this moment, its timer ends it.
    let child = match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()),
        0 => in_child(|| job(&mut file)),
        child => child,
    };
    let mut status = 0;
    // SAFETY: `status` is valid to write. It stays 0 in a host that has its children reaped.
    while unsafe { libc::waitpid(child, &mut status, 0) } == -1
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    let ending = match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
        Some(libc::SIGPROF | libc::SIGALRM) => Ending::Hang,
        signal => Ending::Crash(signal),
    };
    let mut written = vec![];
    file.rewind().and_then(|()| file.read_to_end(&mut written)).map(|_| (written, ending))
}

fn in_child(job: impl FnOnce() + Send) -> ! {
    use libc::{SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP};
    // SAFETY: these change only this process: it runs none of the host's handlers, leaves no core
    // file, and says nothing on the host's standard error.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        for signal in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGPROF, SIGALRM] {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::close(libc::STDERR_FILENO);
    }
    allow(Duration::from_secs(1));
    // A new thread has no part in any team of threads that was lost in the fork.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
        drop(thread.map(|thread| thread.join()));
    });
    // SAFETY: it ends the child without running the host's exit handlers.
    unsafe { libc::_exit(0) }
}

/// In the child: ends it once it has used `limit` more of processor time.
pub fn allow(limit: Duration) {
    for (timer, limit) in [(libc::ITIMER_PROF, limit), (libc::ITIMER_REAL, limit * WAITING)] {
        let it_value =
            libc::timeval { tv_sec: limit.as_secs() as _, tv_usec: limit.subsec_micros().into() };
        let once =
            libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
        // SAFETY: the setting is valid to read, and the old one is not asked for.
        unsafe { libc::setitimer(timer, &once, std::ptr::null_mut()) };
    }
}

/// In the child: makes `malloc` fill new blocks with `byte`, and spoil freed ones.
pub fn fill_heap_with(byte: u8) {
    // The C library fills with the complement of the low byte, and takes 0 for "off".
    // SAFETY: it only sets an option.
    unsafe { libc::mallopt(libc::M_PERTURB, 0x100 | i32::from(!byte)) };
}
