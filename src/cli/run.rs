//! `run` and `fmt`: text in, text or native code out.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use lanecraft::{Emit, Module, Script};

use super::options::{ReportOption, ScriptOptions, TargetOptions};
use super::{Failure, Outcome, files, io};

#[derive(Args)]
struct Product {
    /// What to write [default: by FILE's ending (.so, .o, .s, .ll or .h), or else mlir]
    #[arg(long, value_enum)]
    emit: Option<Emit>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Product {
    fn kind(&self) -> Emit {
        let ending = self.output.as_deref().and_then(|path| path.extension()?.to_str());
        self.emit.unwrap_or(match ending {
            Some("so") => Emit::So,
            Some("o") => Emit::Obj,
            Some("s") => Emit::Asm,
            Some("ll") => Emit::Llvm,
            Some("h") => Emit::Header,
            _ => Emit::Mlir,
        })
    }

    /// Only MLIR may take the place of the `payload`, and nothing that of the `others`.
    fn require_apart<'a>(
        &self,
        payload: Option<&'a Path>,
        others: impl IntoIterator<Item = &'a Path>,
    ) -> Outcome {
        let kept = payload.filter(|_| !matches!(self.kind(), Emit::Mlir | Emit::Generic));
        files::require_apart(self.output.as_deref(), kept.into_iter().chain(others))
    }
}

/// Apply a script to a payload, and print the transformed IR or native code
#[derive(Args)]
pub struct Run {
    /// A .rhai file, a script of the built-in library such as `auto`, or a .mlir file with an
    /// upstream transform schedule
    script: PathBuf,
    /// An MLIR file; `-` is standard input [default: the .mlir SCRIPT itself, or an empty module]
    payload: Option<PathBuf>,
    #[command(flatten)]
    product: Product,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    target: TargetOptions,
}

impl Run {
    pub fn run(self) -> Outcome {
        match self.product.kind() {
            Emit::Llvm | Emit::Asm | Emit::Obj | Emit::So => super::warming_up(|| self.apply()),
            _ => self.apply(),
        }
    }

    fn apply(self) -> Outcome {
        io::require_one_standard(&self.script, self.payload.as_deref())?;
        let (payload, output) = (self.payload.as_deref(), self.product.output.as_deref());
        let scripts = || self.options.files(Some(&self.script)).chain(self.target.files());
        self.product.require_apart(payload, scripts())?;
        files::require_apart(
            self.report.report.as_deref(),
            scripts().chain(payload).chain(output),
        )?;
        let mut script = self.options.load(&self.script)?;
        // With the output in a file, standard output is free for what the script prints.
        let is_file = |path: &Path| {
            !io::is_standard(path) && !path.starts_with("/dev") && !files::is_descriptor(path)
        };
        if output.is_some_and(is_file) {
            script = script.on_print(|line| drop(io::say(line)));
        }
        let payload = if self.payload.is_none() && script.is_upstream() {
            let target = self.target.target()?;
            Module::from_source(script.source().clone())
                .and_then(|module| self.target.prepare(module.with_target(target)))
        } else {
            self.target.module_or_empty(self.payload.as_deref())
        };
        let is_empty = self.payload.is_none() && !script.is_upstream();
        let module = self.report.schedule(payload, script).map_err(|failure| match failure {
            Failure::Refused(error) if is_empty => {
                error.help("no PAYLOAD was given, so `payload` is an empty module").into()
            }
            other => other,
        })?;
        emit(module, self.product.kind(), self.product.output.as_deref())
    }
}

/// Parse, verify and print a payload
#[derive(Args)]
pub struct Fmt {
    /// An MLIR file; `-` is standard input
    payload: PathBuf,
    /// Print every op in generic form
    #[arg(long, conflicts_with = "emit")]
    generic: bool,
    /// Take each piece between `// -----` lines by itself, and carry on after errors
    #[arg(long)]
    split_input_file: bool,
    #[command(flatten)]
    product: Product,
    #[command(flatten)]
    target: TargetOptions,
}

impl Fmt {
    pub fn run(self) -> Outcome {
        self.product.require_apart(Some(&self.payload), self.target.files())?;
        let what = if self.generic { Emit::Generic } else { self.product.kind() };
        let output = self.product.output.as_deref();
        if !self.split_input_file {
            return emit(self.target.module(&self.payload)?, what, output);
        }
        let (source, target) = (io::read(&self.payload)?, self.target.target()?);
        io::write(output, |out| {
            let mut outcome = Ok(());
            for (index, piece) in Module::from_pieces(&source).enumerate() {
                if index > 0 {
                    writeln!(out, "// -----")?;
                }
                match piece.and_then(|module| module.with_target(target.clone()).emit(what)) {
                    Ok(bytes) => out.write_all(&bytes)?,
                    Err(error) => {
                        io::note(error);
                        outcome = Err(Failure::Reported);
                    }
                }
            }
            outcome
        })
    }
}

fn emit(module: Module, what: Emit, output: Option<&Path>) -> Outcome {
    if matches!(what, Emit::Obj | Emit::So) && output.is_none() && std::io::stdout().is_terminal() {
        return Err(Failure::Usage("binary output needs `-o FILE`".into()));
    }
    let outcome = match what {
        Emit::Mlir | Emit::Generic => {
            io::write(output, |out| Ok(module.write_text(what == Emit::Generic, out)?))
        }
        _ => {
            let mut file = module.emit_stream(what)?;
            io::write(output, |out| Ok(std::io::copy(&mut file, out).map(drop)?))
        }
    };
    // The process is about to end, and freeing a large module op by op takes time.
    std::mem::forget(module);
    outcome
}

/// Print an upstream transform schedule as a Rhai script
#[derive(Args)]
pub struct Convert {
    /// An MLIR file with a transform schedule; `-` is standard input
    schedule: PathBuf,
    /// Take the named sequences that it only declares from FILE
    #[arg(long = "library", value_name = "FILE.mlir")]
    libraries: Vec<PathBuf>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let options = ScriptOptions { libraries: self.libraries, ..ScriptOptions::default() };
        let is_script = |path: &&Path| path.extension().is_some_and(|ending| ending == "rhai");
        let output = self.output.as_deref().filter(|path| !is_script(path));
        files::require_apart(output, options.files(Some(&self.schedule)))?;
        let script = options.configure(Script::from_source(io::read(&self.schedule)?))?;
        io::write_bytes(self.output.as_deref(), script.to_rhai()?.as_bytes())
    }
}
