//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use lanecraft::{Datum, Error, Kernel, Module, Report, Result, Script, Target};

use super::{Outcome, io};

#[derive(Args, Clone)]
#[command(next_help_heading = "Target")]
pub struct TargetOptions {
    /// The triple to compile for: x86_64-linux-gnu or aarch64-linux-gnu [default: the host's]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// The CPU to schedule and compile for [default: the host's]
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,
    /// What scalable sizes are multiplied by on a CPU without scalable vectors [default: 1]
    #[arg(long, value_name = "N")]
    pub vscale: Option<u32>,
    /// The threads of a parallel loop [default: OMP_NUM_THREADS, or all cores]. `auto` uses threads only if this is given
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Target::MAX_THREADS)))]
    pub threads: Option<u32>,
    /// Make constants of the parameters that a .npz or .safetensors file has arrays for
    #[arg(long, value_name = "FILE", help_heading = "Payload")]
    pub freeze: Vec<PathBuf>,
}

impl TargetOptions {
    pub fn target(&self) -> Result<Target> {
        let target = Target::new(self.target.as_deref(), self.cpu.as_deref(), self.vscale)?;
        Ok(Target { threads: self.threads, ..target })
    }

    pub fn module_or_empty(&self, path: Option<&Path>) -> Result<Module> {
        match path {
            Some(path) => self.module(path),
            None => Ok(Module::parse("")?.with_target(self.target()?)),
        }
    }

    pub fn module(&self, path: &Path) -> Result<Module> {
        if path.extension().is_some_and(|extension| extension == "rhai") {
            let error = Error::new(format!(
                "`{}` is a script, but the payload belongs here",
                path.display()
            ));
            return Err(
                error.help("`run` takes SCRIPT and then PAYLOAD; other commands take `--script`")
            );
        }
        let target = self.target()?;
        self.prepare(Module::from_source(io::read(path)?)?.with_target(target))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.freeze.iter().map(PathBuf::as_path)
    }

    /// `module`, with the weights that were asked for frozen.
    pub fn prepare(&self, module: Module) -> Result<Module> {
        self.freeze.iter().try_for_each(|path| module.freeze_from(path)).map(|()| module)
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Script")]
pub struct ScriptOptions {
    /// Set a knob of the script
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = definition)]
    pub definitions: Vec<(String, String)>,
    /// After each verb, test that the program gives the same results on generated inputs
    #[arg(long)]
    pub check: bool,
    /// Look for imports in DIR before the built-in library
    #[arg(
        short = 'I',
        long = "import-path",
        value_name = "DIR",
        env = "LANECRAFT_PATH",
        value_delimiter = ':',
        // Unlike the usual one, this takes the empty entry of `LANECRAFT_PATH=$UNSET:dir`.
        value_parser = OsStringValueParser::new().map(PathBuf::from)
    )]
    pub import_paths: Vec<PathBuf>,
    /// Take the named sequences that an upstream schedule only declares from FILE
    #[arg(long = "library", value_name = "FILE.mlir")]
    pub libraries: Vec<PathBuf>,
}

fn definition(text: &str) -> Result<(String, String), String> {
    let split = text.split_once('=').filter(|(name, _)| !name.is_empty());
    split.map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE".into())
}

impl ScriptOptions {
    /// `script`, and the libraries that it may use.
    pub fn files<'a>(&'a self, script: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
        script.into_iter().chain(self.libraries.iter().map(PathBuf::as_path))
    }

    pub fn load(&self, path: &Path) -> Result<Script> {
        let script = match io::is_standard(path) {
            true => Script::from_source(io::read(path)?),
            false => Script::load(path)?,
        };
        self.configure(script)
    }

    pub fn configure(&self, script: Script) -> Result<Script> {
        let library =
            |script: Script, path| Module::load(path).map(|module| script.library(&module));
        let script = self.libraries.iter().try_fold(script.check(self.check), library)?;
        let script = self
            .definitions
            .iter()
            .fold(script, |script, (name, value)| script.define(name, value));
        Ok(self
            .import_paths
            .iter()
            .filter(|dir| !dir.as_os_str().is_empty())
            .fold(script, Script::import_path)
            .on_print(|line| io::note(line)))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Script")]
pub struct ReportOption {
    /// Write a page with each verb's line, diff, time and loop nest, also if the run fails
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Say on standard error what was decided for each op, and why it stayed slow
    #[arg(long)]
    pub explain: bool,
}

impl ReportOption {
    /// Applies `script` to `payload`, unless that could not be read.
    pub fn schedule(&self, payload: Result<Module>, script: Script) -> Outcome<Module> {
        self.schedule_then(payload, script, |_, _| Ok(()))
    }

    /// The same, and then `finish`, which may add to the report.
    pub fn schedule_then(
        &self,
        payload: Result<Module>,
        script: Script,
        finish: impl FnOnce(&Module, &mut Report) -> Result<()>,
    ) -> Outcome<Module> {
        let payload = if self.explain { payload.map(Module::explained) } else { payload };
        let mut report = Report::default();
        let script = if self.report.is_some() { script.report(&report) } else { script };
        let outcome = payload
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|module| module.run(&script).and_then(|()| finish(module, &mut report)));
        if let Some(module) = payload.as_ref().ok().filter(|_| self.explain) {
            io::note(module.explanation().trim_end());
        }
        let written = self.report.as_deref().map_or(Ok(()), |path| {
            let page = report.html(script.source(), payload.as_ref().ok(), outcome.as_ref().err());
            io::write_bytes(Some(path), page.as_bytes())
        });
        outcome?;
        written.and(Ok(payload?))
    }
}

#[derive(Args)]
pub struct CallOptions {
    /// An MLIR file; `-` is standard input
    pub payload: PathBuf,
    /// A number, a .npy file, or a shape such as 37x53xf32, which is filled with random data; or
    /// one .npz or .safetensors file with them all [default: random, if the types are static]
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,
    /// The function to run [default: main, or else the only one]
    #[arg(short, long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The seed of the random data
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl CallOptions {
    pub fn entry(&self, module: &Module) -> Result<String> {
        if let Some(name) = &self.entry {
            return Ok(name.trim_start_matches('@').into());
        }
        module.entry().map_err(|error| error.help("`--entry NAME` picks the function"))
    }

    pub fn arguments(&self, kernel: &Kernel) -> Result<Vec<Datum>> {
        if let Some(script) = self.arguments.iter().find(|text| text.ends_with(".rhai")) {
            let error = Error::new(format!("`{script}` is a script, but an argument belongs here"));
            return Err(error.help(format!("apply it with `--script {script}`")));
        }
        kernel.arguments(&self.arguments, self.seed)
    }

    /// The function's results, and its memref arguments as it left them.
    pub fn call(&self, kernel: &Kernel) -> Result<[Vec<Datum>; 2]> {
        let mut arguments = self.arguments(kernel)?;
        let results = kernel.run(&mut arguments)?;
        let memrefs = arguments.into_iter().zip(kernel.inputs()).filter(|(_, ty)| ty.is_memref());
        Ok([results, memrefs.map(|(datum, _)| datum).collect()])
    }
}
