//! The command line. It uses only the library's public API.

mod bench;
mod exec;
mod files;
mod help;
mod io;
mod measure;
mod memory;
mod options;
mod profile;
mod repl;
mod run;
mod runner;
mod test;
mod tune;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::OnceLock;

use clap::{Parser, Subcommand};
use lanecraft::Error;
use tracing_subscriber::fmt::format::FmtSpan;

pub use self::memory::Allocator;

/// See [`main`].
static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// Room for passes that recurse over IR at the parser's nesting limits. Untouched pages cost nothing.
const STACK_BYTES: usize = 32 << 20;

/// Short Rhai scripts that turn MLIR into fast masked vector code.
#[derive(Parser)]
#[command(name = "lanecraft", version, after_help = "Exit status: 0 done, 1 refused, 2 bad usage.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Trace each verb and each pattern that fires, with times, to standard error.
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Exec(exec::Exec),
    Fmt(run::Fmt),
    Test(test::Test),
    Bench(bench::Bench),
    Profile(profile::ProfileCommand),
    Tune(tune::Tune),
    Convert(run::Convert),
    Repl(repl::Repl),
    Verbs(help::Verbs),
    Completions(help::Completions),
    #[command(hide = true)]
    Measure(measure::Measure),
}

/// Why a command stopped early.
enum Failure {
    Refused(Error),
    /// What went wrong has been printed already.
    Reported,
    Usage(String),
    /// The reader of standard output has all that it wants.
    BrokenPipe,
}

type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self::BrokenPipe,
            _ => Error::new(format!("cannot write the output: {error}")).into(),
        }
    }
}

/// Runs the command, before the process has a second thread, and gives its exit status. `launcher`
/// is the command line that starts it again, or nothing if this executable does.
pub fn main(arguments: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
    LAUNCHER.get_or_init(|| launcher);
    memory::report_exhaustion();
    // SAFETY: it installs no handler. A write past the limit on file sizes then fails like any other.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    let Cli { command, verbose } = match Cli::try_parse_from(with_implied_run(arguments)) {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => return status(help.print().map_err(Failure::from)),
    };
    if verbose > 0 {
        trace(verbose);
    }
    let outcome = stacker::grow(STACK_BYTES, || match command {
        Command::Run(command) => command.run(),
        Command::Exec(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Profile(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Measure(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Repl(command) => command.run(),
        Command::Verbs(command) => command.run(),
        Command::Completions(command) => command.run(),
    });
    status(outcome)
}

/// Reports how the command ended, and gives its exit status.
fn status(outcome: Outcome) -> u8 {
    let (error, status) = match outcome.and_then(|()| io::finish()) {
        Ok(()) | Err(Failure::BrokenPipe) => return 0,
        Err(Failure::Reported) => return 1,
        Err(Failure::Refused(error)) => (error, 1),
        Err(Failure::Usage(message)) => (Error::new(message).help("try `--help`"), 2),
    };
    io::note(error);
    status
}

/// Another process of this command.
fn child() -> std::io::Result<std::process::Command> {
    let given = LAUNCHER.get().and_then(|launcher| launcher.split_first());
    let Some((program, arguments)) = given else {
        return std::env::current_exe().map(std::process::Command::new);
    };
    let mut command = std::process::Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Runs `job`, which will need LLVM, while another thread starts that.
fn warming_up(job: impl FnOnce() -> Outcome) -> Outcome {
    std::thread::scope(|scope| {
        // Without the thread, `job` starts LLVM itself.
        drop(std::thread::Builder::new().spawn_scoped(scope, lanecraft::warm_up));
        job()
    })
}

fn trace(verbose: u8) {
    tracing_subscriber::fmt()
        .with_max_level(if verbose > 1 { tracing::Level::TRACE } else { tracing::Level::DEBUG })
        .with_span_events(FmtSpan::CLOSE)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false)
        .with_writer(std::io::stderr)
        .init();
}

/// A first argument that is the path of a script implies `run`, so that
/// `#!/usr/bin/env lanecraft` works.
fn with_implied_run(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_script = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "rhai")
            || path.components().count() > 1 && path.is_file()
    };
    if arguments.get(1).is_some_and(|first| is_script(first.as_ref())) {
        arguments.insert(1, "run".into());
    }
    arguments
}
