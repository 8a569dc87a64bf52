//! `profile`: where the time of a function goes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use lanecraft::{Module, Profile, Result, Script};

use super::options::{CallOptions, ReportOption, ScriptOptions, TargetOptions};
use super::runner::duration;
use super::{Outcome, files, io};

/// Run a function, and print its time by the payload's ops and names
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct ProfileCommand {
    #[command(flatten)]
    call: CallOptions,
    /// Apply this script first: a .rhai or .mlir file, or a built-in one such as `auto`
    #[arg(short, long, value_name = "SCRIPT")]
    script: Option<PathBuf>,
    /// How long to keep calling the function
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = duration)]
    time: Duration,
    /// Print every row, as JSON
    #[arg(long)]
    json: bool,
    /// Leave out the first run, which tests each access against its buffer
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    target: TargetOptions,
}

impl ProfileCommand {
    pub fn run(self) -> Outcome {
        let scripts = self.options.files(self.script.as_deref()).chain(self.target.files());
        let inputs = self.call.arguments.iter().map(Path::new).chain([&*self.call.payload]);
        files::require_apart(self.report.report.as_deref(), scripts.chain(inputs))?;
        let script = match &self.script {
            Some(path) => {
                io::require_one_standard(path, Some(&self.call.payload))?;
                self.options.load(path)?
            }
            None => self.options.configure(Script::new(""))?,
        };
        let payload = self.target.module(&self.call.payload);
        let mut text = String::new();
        self.report.schedule_then(payload, script, |module, report| {
            let profile = self.profile(module)?;
            text = if self.json { profile.json() } else { profile.to_string() };
            report.add_profile(profile);
            Ok(())
        })?;
        io::say(text.trim_end())
    }

    fn profile(&self, module: &Module) -> Result<Profile> {
        let entry = self.call.entry(module)?;
        let mut arguments = self.call.arguments(&module.interpret(&entry)?)?;
        if !self.unchecked {
            return module.profile_checked(&entry, &mut arguments, self.time);
        }
        // SAFETY: the user vouches for the program.
        unsafe { module.profile(&entry, &mut arguments, self.time) }
    }
}
