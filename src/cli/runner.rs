//! Timing each schedule in a child process, so that one which crashes or hangs costs only itself.

use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

pub use lanecraft::spell_seconds as spell;
use lanecraft::{Error, Knob};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::options::{CallOptions, ScriptOptions, TargetOptions};
use super::{Failure, Outcome, files, io};

/// Seconds per call, or else what the child said or how it ended.
pub type Timing = Result<f64, String>;

/// Passes on what a child said, if it failed.
pub fn require(timing: Timing) -> Outcome<f64> {
    timing.map_err(|why| {
        io::note(why);
        Failure::Reported
    })
}

/// All that the children of one command have in common.
pub struct Runner {
    directory: TempDir,
    shared: Vec<std::ffi::OsString>,
}

impl Runner {
    pub fn new(
        call: &CallOptions,
        options: &ScriptOptions,
        target: &TargetOptions,
    ) -> Outcome<Self> {
        let directory = tempfile::tempdir()?;
        let rereadable = |path: &Path| files::rereadable(path, directory.path());
        let payload = rereadable(&call.payload)?;
        let mut shared = vec![];
        let mut pass = |flag: &str, value: &dyn AsRef<std::ffi::OsStr>| {
            shared.extend([flag.into(), value.into()])
        };
        pass("--results", &directory.path());
        pass("--seed", &call.seed.to_string());
        options.import_paths.iter().for_each(|path| pass("--import-path", path));
        target.freeze.iter().for_each(|path| pass("--freeze", path));
        for path in &options.libraries {
            pass("--library", &rereadable(path)?);
        }
        let numbers =
            [target.vscale, target.threads].map(|number| number.map(|number| number.to_string()));
        let flags = ["--entry", "--target", "--cpu", "--vscale", "--threads"];
        for (flag, value) in
            flags.iter().zip([&call.entry, &target.target, &target.cpu, &numbers[0], &numbers[1]])
        {
            value.iter().for_each(|value| pass(flag, value));
        }
        pass("--", &payload);
        shared.splice(..0, options.check.then(|| "--check".into()));
        for argument in &call.arguments {
            shared.push(rereadable(argument.as_ref())?.into());
        }
        Ok(Self { directory, shared })
    }

    /// Times the payload under `script`, or as it is; that must be done first. The knobs that the
    /// script read come back even if it failed.
    pub fn time(
        &self,
        script: Option<&Path>,
        definitions: &[(String, String)],
        budget: Duration,
        patience: Duration,
    ) -> Outcome<(Vec<Knob>, Timing)> {
        if script.is_some_and(io::is_standard) {
            return Err(Failure::Usage("a script that is timed must be a file, not `-`".into()));
        }
        let script =
            script.map(|path| files::rereadable(path, self.directory.path())).transpose()?;
        let file = || tempfile::tempfile_in(&self.directory);
        let (mut stdout, mut stderr) = (file()?, file()?);
        let mut command = super::child()?;
        command.args(["measure", "--seconds", &budget.as_secs_f64().to_string()]);
        command.args(script.iter().flat_map(|path| [Path::new("--script"), path]));
        command.args(definitions.iter().map(|(name, value)| format!("--define={name}={value}")));
        command
            .args(&self.shared)
            .stdin(Stdio::null())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let mut child =
            command.spawn().map_err(|error| Error::new(format!("cannot start a run: {error}")))?;
        let status = child.wait_timeout(patience)?;
        if status.is_none() {
            child.kill().and_then(|()| child.wait())?;
        }
        let (printed, complaint) = (contents(&mut stdout)?, contents(&mut stderr)?);
        let seconds = printed.lines().next_back().and_then(|line| line.parse().ok());
        let timing = match status {
            None => Err(format!("error: stopped after {:.1} s", patience.as_secs_f64())),
            Some(status) if status.code().is_none() => Err(format!("error: it crashed ({status})")),
            Some(status) => seconds.filter(|_| status.success()).ok_or(complaint),
        };
        Ok((printed.lines().filter_map(knob).collect(), timing))
    }
}

fn contents(file: &mut File) -> std::io::Result<String> {
    file.rewind()?;
    Ok(std::io::read_to_string(file)?.trim_end().into())
}

fn knob(line: &str) -> Option<Knob> {
    let mut fields = line.split('\t').map(String::from);
    let knob = Knob { name: fields.next()?, value: fields.next()?, choices: fields.collect() };
    (!knob.choices.is_empty()).then_some(knob)
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim_end_matches('s')
        .parse::<f64>()
        .ok()
        .filter(|seconds| (1e-3..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 1000000".into())
}
