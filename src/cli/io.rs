//! Standard streams, and files that are replaced only on success.

use std::fmt::Display;
use std::fs::Permissions;
use std::io::{BufWriter, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use lanecraft::{Error, Result, Source};

use super::{Failure, Outcome, files};

/// Why a line could not be written to standard output.
static LOST: OnceLock<ErrorKind> = OnceLock::new();

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn require_one_standard(script: &Path, payload: Option<&Path>) -> Outcome {
    match is_standard(script) && payload.is_some_and(is_standard) {
        true => Err(Failure::Usage("only one of SCRIPT and PAYLOAD can be `-`".into())),
        false => Ok(()),
    }
}

pub fn read(path: &Path) -> Result<Arc<Source>> {
    match is_standard(path) {
        true => lanecraft::read_from("<stdin>", std::io::stdin().lock(), 0),
        false => lanecraft::read_source(path),
    }
}

/// A line on standard error. If that is closed there is nobody to tell.
pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

/// A line on standard output.
pub fn say(line: impl Display) -> Outcome {
    let outcome = writeln!(std::io::stdout().lock(), "{line}");
    Ok(outcome.inspect_err(|error| _ = LOST.set(error.kind()))?)
}

/// Fails if any output was lost, even where nothing could be done about it, as in a script's `print`.
pub fn finish() -> Outcome {
    std::io::stdout().flush()?;
    LOST.get().map_or(Ok(()), |&kind| Err(std::io::Error::from(kind).into()))
}

/// Gives `fill` standard output, or a new file that takes the place of `path` once it succeeds.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        return buffered(std::io::stdout().lock(), fill);
    };
    let failed = |error| Error::new(format!("cannot write `{}`: {error}", path.display()));
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) || files::is_descriptor(path) {
        return buffered(files::open_stream(path).map_err(failed)?, fill);
    }
    let destination = path.canonicalize().unwrap_or_else(|_| path.into());
    let directory = destination.parent().filter(|parent| !parent.as_os_str().is_empty());
    // The umask applies, as it does to any new file.
    let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut builder = tempfile::Builder::new();
    let file = builder.permissions(permissions).tempfile_in(directory.unwrap_or(Path::new(".")));
    // The error's own text names the temporary file.
    let file = file.map_err(|error| match error.kind() {
        ErrorKind::NotFound => failed(std::io::Error::other("its folder does not exist")),
        kind => failed(kind.into()),
    })?;
    buffered(file.as_file(), fill)?;
    file.persist(&destination).map(drop).map_err(|error| Failure::from(failed(error.error)))
}

pub fn write_bytes(path: Option<&Path>, bytes: &[u8]) -> Outcome {
    write(path, |out| Ok(out.write_all(bytes)?))
}

fn buffered(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let outcome = fill(&mut out);
    outcome.and(out.flush().map_err(Into::into))
}
