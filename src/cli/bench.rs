//! `bench`: scripts side by side.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::options::{CallOptions, ScriptOptions, TargetOptions};
use super::runner::{Runner, duration, require, spell};
use super::{Outcome, io};

/// Time a function as it is and under each script, and check that the results agree
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Bench {
    #[command(flatten)]
    call: CallOptions,
    /// A script to time; give several to compare them
    #[arg(short, long = "script", value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// How long to time each
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = duration)]
    time: Duration,
    /// Give up on a script that takes this much longer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    target: TargetOptions,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let runner = Runner::new(&self.call, &self.options, &self.target)?;
        let patience = self.time + self.timeout;
        let unscheduled = require(runner.time(None, &[], self.time, patience)?.1)?;
        let names: Vec<String> =
            self.scripts.iter().map(|path| path.display().to_string()).collect();
        let width = names.iter().map(|name| name.chars().count()).fold(12, usize::max);
        let row = |name: &str, time: &str, gain: &str| {
            io::say(format!("{name:width$}  {time:>10}  {gain:>8}"))
        };
        row("schedule", "per call", "speed-up")?;
        row("none", &spell(unscheduled), "1.00x")?;
        let mut outcome = Ok(());
        for (script, name) in self.scripts.iter().zip(&names) {
            match runner.time(Some(script), &self.options.definitions, self.time, patience)?.1 {
                Ok(seconds) => {
                    row(name, &spell(seconds), &format!("{:.2}x", unscheduled / seconds))?
                }
                Err(why) => {
                    row(name, "failed", "-")?;
                    outcome = require(Err(why)).map(drop);
                }
            }
        }
        outcome
    }
}
