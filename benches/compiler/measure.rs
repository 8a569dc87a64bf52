//! Times processes and closures, and prints Markdown tables.

use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, fs};

/// Contestants take turns for a second, and `ROUNDS` times unless that takes too long.
const AT_LEAST: Duration = Duration::from_secs(1);
const TOO_LONG: Duration = Duration::from_secs(4);
const ROUNDS: usize = 3;

/// The least that a job took of each resource.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

impl Cost {
    const UNKNOWN: Self = Self { wall: f64::MAX, cpu: f64::MAX, megabytes: f64::MAX };

    fn combine(self, other: Self, with: fn(f64, f64) -> f64) -> Self {
        Self {
            wall: with(self.wall, other.wall),
            cpu: with(self.cpu, other.cpu),
            megabytes: with(self.megabytes, other.megabytes),
        }
    }

    /// How many times `other` this is, as three cells.
    pub fn over(self, other: Self) -> String {
        let Self { wall, cpu, megabytes } = self.combine(other, |one, other| one / other);
        format!("{wall:.1}x | {cpu:.1}x | {megabytes:.1}x")
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {:.0} MB", Time(self.wall), self.megabytes)
    }
}

/// Seconds, shown in a fitting unit.
pub struct Time(pub f64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1e-5 => write!(f, "{:.0} ns", self.0 * 1e9),
            ..0.1 => write!(f, "{:.2} ms", self.0 * 1e3),
            ..1.0 => write!(f, "{:.0} ms", self.0 * 1e3),
            _ => write!(f, "{:.2} s", self.0),
        }
    }
}

/// Prints the head of a table whose columns are separated by `|`.
pub fn table(columns: &str) {
    println!("| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}

/// A command line from a program and anything that can be an argument.
macro_rules! command {
    ($program:expr $(, $argument:expr)* $(,)?) => {{
        let mut command = std::process::Command::new($program);
        $(command.arg(&$argument);)*
        command
    }};
}
pub(crate) use command;

pub fn lanecraft() -> PathBuf {
    env::var_os("LANECRAFT").map_or(env!("CARGO_BIN_EXE_lanecraft").into(), PathBuf::from)
}

pub fn llvm(tool: &str) -> PathBuf {
    Path::new(&env::var_os("LLVM_BIN").unwrap_or("/usr/lib/llvm-22/bin".into())).join(tool)
}

pub fn in_project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the build folder. What is put there stays, for profiling.
pub fn scratch(name: impl AsRef<OsStr>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiler");
    fs::create_dir_all(&folder).expect("the build folder is writable");
    folder.join(name.as_ref())
}

pub fn file(name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch(name);
    fs::write(&path, text).expect("the build folder is writable");
    path
}

#[expect(clippy::zombie_processes, reason = "`wait4` reaps the child, and also gives its usage")]
fn run(command: &mut Command) -> Cost {
    // A child inherits its parent's peak, so that is first reset to what is in use now.
    fs::write("/proc/self/clear_refs", "5").expect("this is Linux");
    let start = Instant::now();
    let child =
        command.stdout(Stdio::null()).spawn().unwrap_or_else(|e| panic!("{command:?}: {e}"));
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let wall = start.elapsed().as_secs_f64();
    assert!(ExitStatus::from_raw(status).success(), "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    Cost { wall, cpu, megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6 }
}

fn rounds(mut round: impl FnMut()) {
    let start = Instant::now();
    (0..)
        .take_while(|&done| start.elapsed() < if done < ROUNDS { TOO_LONG } else { AT_LEAST })
        .for_each(|_| round());
}

/// The cost of each job, which is a sequence of processes.
pub fn processes<const N: usize>(mut jobs: [Vec<Command>; N]) -> [Cost; N] {
    let then = |first: Cost, second: Cost| Cost {
        megabytes: first.megabytes.max(second.megabytes),
        ..first.combine(second, |one, other| one + other)
    };
    let mut best = [Cost::UNKNOWN; N];
    rounds(|| {
        for (best, job) in best.iter_mut().zip(&mut jobs) {
            let cost = job.iter_mut().map(run).reduce(then).expect("a job has a step");
            *best = best.combine(cost, f64::min);
        }
    });
    best
}

/// The least seconds that each job takes.
pub fn closures<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    rounds(|| {
        for (best, job) in best.iter_mut().zip(&mut jobs) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    });
    best
}

pub fn resident_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this is Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    line.and_then(|it| it.trim().parse::<f64>().ok()).expect("Linux gives the size") * 1024.0 / 1e6
}
