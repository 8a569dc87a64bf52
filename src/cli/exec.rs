//! `exec`: running one function.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use lanecraft::{Datum, Error, Output, Script};

use super::options::{CallOptions, ReportOption, ScriptOptions, TargetOptions};
use super::{Outcome, files, io};

/// Run a function of a payload, and print its results
///
/// If it returns nothing, its memref arguments count as its results.
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Exec {
    #[command(flatten)]
    call: CallOptions,
    /// Apply this script first: a .rhai or .mlir file, or a built-in one such as `auto`
    #[arg(short, long, value_name = "SCRIPT")]
    script: Option<PathBuf>,
    /// What runs the function
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Do not test native code's accesses against their buffers; a stray one may then crash it
    #[arg(long)]
    unchecked: bool,
    /// Save the results as .npy; with several, as FILE.0.npy, FILE.1.npy and so on
    #[arg(short, long, value_name = "FILE.npy")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    target: TargetOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Engine {
    /// Native code
    #[default]
    Jit,
    /// The reference interpreter, which reports each fault at its payload line
    Interpreter,
}

impl Exec {
    /// Results may replace an argument's `.npy` file, and nothing may replace another input.
    fn require_outputs_apart(&self) -> Outcome {
        let sources = || {
            self.options
                .files(self.script.as_deref())
                .chain([&*self.call.payload])
                .chain(self.target.files())
        };
        let arguments = || self.call.arguments.iter().map(Path::new);
        let archives = arguments().filter(|path| path.extension().is_some_and(|it| it != "npy"));
        let (output, report) = (self.output.as_deref(), self.report.report.as_deref());
        files::require_apart(output, sources().chain(archives))?;
        files::require_apart(report, sources().chain(arguments()).chain(output))
    }

    pub fn run(self) -> Outcome {
        self.require_outputs_apart()?;
        let script = match &self.script {
            Some(path) => {
                io::require_one_standard(path, Some(&self.call.payload))?;
                Some(self.options.load(path)?)
            }
            None if self.options.definitions.is_empty()
                && self.report.report.is_none()
                && !self.report.explain =>
            {
                None
            }
            None => Some(self.options.configure(Script::new(""))?),
        };
        let payload = self.target.module(&self.call.payload);
        let module = match script {
            Some(script) => {
                self.report.schedule(payload, script.on_print(|line| drop(io::say(line))))?
            }
            None => payload?,
        };
        let entry = self.call.entry(&module)?;
        let kernel = match self.engine {
            Engine::Interpreter => module.interpret(&entry)?,
            // SAFETY: the user vouches for the program, as with any compiler.
            Engine::Jit if self.unchecked => unsafe { module.compile_unchecked(&entry)? },
            Engine::Jit => module.compile(&entry)?,
        };
        let output = Output::stdout();
        let outcome = self.call.call(&kernel.with_output(output.clone()));
        output.flush()?;
        let [results, memrefs] = outcome?;
        let results = if results.is_empty() { memrefs } else { results };
        match &self.output {
            Some(path) => save(path, &results),
            None => results.iter().try_for_each(io::say),
        }
    }
}

fn save(path: &Path, results: &[Datum]) -> Outcome {
    let files = results.iter().map(lanecraft::write_npy).collect::<Result<Vec<_>, _>>()?;
    match &files[..] {
        [] => Err(Error::new("the function has no result to save").into()),
        [only] => io::write_bytes(Some(path), only),
        _ => files.iter().enumerate().try_for_each(|(position, file)| {
            io::write_bytes(Some(&path.with_extension(format!("{position}.npy"))), file)
        }),
    }
}
