//! `test`: scripts against their golden outputs.

use std::path::PathBuf;

use clap::Args;
use lanecraft::Error;
use lanecraft::golden::Case;

use super::{Failure, Outcome, io};

/// Run scripts against their golden outputs, and the transformed programs against the originals
#[derive(Args)]
pub struct Test {
    /// Scripts, or folders to search [default: tests/golden, or tests, or the current folder]
    paths: Vec<PathBuf>,
    /// Write each script's output to its .golden file
    #[arg(long)]
    bless: bool,
}

impl Test {
    pub fn run(mut self) -> Outcome {
        if self.paths.is_empty() {
            let usual = ["tests/golden", "tests", "."].map(PathBuf::from);
            self.paths.extend(usual.into_iter().find(|path| path.is_dir()));
        }
        let mut cases = vec![];
        for path in &self.paths {
            cases.extend(Case::find(path)?);
        }
        if cases.is_empty() {
            let advice = "a case is NAME.rhai with NAME.mlir; `--bless` writes its NAME.golden";
            return Err(Error::new("there are no cases here").help(advice).into());
        }
        let mut failed = 0;
        for (case, outcome) in cases.iter().zip(Case::run_all(&cases, self.bless)) {
            let path = case.path().display();
            match outcome {
                Ok(pass) if pass.blessed => io::say(format!("blessed {path}"))?,
                Ok(_) => {}
                Err(error) => {
                    failed += 1;
                    io::note(format!("FAILED {path}\n{error}\n"));
                }
            }
        }
        io::say(format!("{} passed, {failed} failed", cases.len() - failed))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
