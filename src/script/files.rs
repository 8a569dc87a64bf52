//! Reading scripts and payloads.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Error, Result, Source};

/// The parser's limit, which also stops the reading of an endless stream.
const MAX_BYTES: u64 = crate::syntax::limits::INPUT_BYTES as u64;

pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_from(&name, file, size)
}

/// Reads `input` to its end. `size` is only a hint.
pub fn read_from(name: &str, input: impl Read, size: u64) -> Result<Arc<Source>> {
    let too_large = || Error::new(format!("`{name}` is larger than {} GiB", MAX_BYTES >> 30));
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    if bytes.starts_with(b"ML\xefR") {
        let error = Error::new(format!("`{name}` is MLIR bytecode, and only text can be read"));
        return Err(error.help(format!("print it as text: `mlir-opt {name} -o text.mlir`, or the same with the front end's own tool, such as `iree-opt`")));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        Error::new(format!("line {line} of `{name}` is not UTF-8 text"))
    })?;
    Ok(Source::new(name, text))
}

fn unreadable(name: &str, error: &std::io::Error) -> Error {
    Error::new(format!("cannot read `{name}`: {error}"))
}
