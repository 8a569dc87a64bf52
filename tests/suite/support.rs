//! Running the binary and outside tools.

use std::io::{Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use lanecraft::ir::Module;
use lanecraft::{Source, syntax};

pub const LANECRAFT: &str = env!("CARGO_BIN_EXE_lanecraft");

/// A path in the checkout.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with `extension` at `path` and below.
pub fn files_under(path: &Path, extension: &str) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|it| files_under(&it.unwrap().path(), extension)).collect(),
        Err(_) if path.extension() == Some(extension.as_ref()) => vec![path.into()],
        Err(_) => vec![],
    }
}

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// The seeds of a random test: `LANECRAFT_CASES` of them, or else `usual`, from `LANECRAFT_SEED`.
pub fn seeds(usual: u64) -> Range<u64> {
    let first = setting("LANECRAFT_SEED", 0);
    first..first + setting("LANECRAFT_CASES", usual)
}

pub fn parse(text: &str) -> lanecraft::Result<Module> {
    syntax::parse(Source::new("test.mlir", text))
}

pub struct Ran {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Its standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, status: i32, message: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(self.stderr.contains(message), "no `{message}` in:\n{}", self.stderr);
    }
}

/// Runs `command` to its end with `input` on its standard input.
#[track_caller]
pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    let output = match command.stdin(file).output() {
        Ok(output) => output,
        Err(error) => {
            panic!("cannot run {command:?}: {error}; `./dev test` installs what tests need")
        }
    };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// MLIR's diagnostics for `text`, which may be split by `// -----`.
pub fn mlir_opt(text: &str) -> Result<(), String> {
    let mut command = Command::new("/usr/lib/llvm-22/bin/mlir-opt");
    let ran = run(command.args(["--split-input-file", "--allow-unregistered-dialect"]), text);
    if ran.status == Some(0) { Ok(()) } else { Err(ran.stderr) }
}
