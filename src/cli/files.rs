//! Which paths name the same file, and which name a stream that can be read only once.

use std::fs::{File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Failure, Outcome, io};

/// Linux follows no more links in a row.
const MAX_LINKS: usize = 40;
/// More than any reader takes, so that an endless stream is refused and fills no disk.
const MAX_COPY: u64 = 1 << 32;
const STDIN: &str = "/dev/stdin";

fn identity(metadata: Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// Whether `path` leads to an open descriptor, as `/dev/stdout` and `/dev/fd/3` do.
pub fn is_descriptor(path: &Path) -> bool {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut links = std::iter::successors(Some(path.to_owned()), target).take(MAX_LINKS);
    links.any(|link| {
        let folder = link.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|folder| folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

/// Opens a device, a pipe or a descriptor for writing after what it holds already.
pub fn open_stream(path: &Path) -> std::io::Result<File> {
    let wanted = identity(path.metadata()?);
    // Opening one of these again would not move the position that the shell shares with us.
    for stream in [std::io::stdout().as_fd(), std::io::stderr().as_fd()] {
        let file = File::from(stream.try_clone_to_owned()?);
        if identity(file.metadata()?) == wanted {
            return Ok(file);
        }
    }
    File::options().append(true).open(path)
}

/// Refuses an `output` that would replace one of the `others`.
pub fn require_apart<'a>(
    output: Option<&Path>,
    others: impl IntoIterator<Item = &'a Path>,
) -> Outcome {
    let Some(output) = output.filter(|path| !io::is_standard(path) && !is_descriptor(path)) else {
        return Ok(());
    };
    let input = |path: &Path| if io::is_standard(path) { STDIN.as_ref() } else { path }.metadata();
    let is_same = |other: &&Path| match (output.metadata(), input(other)) {
        (Ok(output), Ok(other)) => output.is_file() && identity(output) == identity(other),
        _ => std::path::absolute(output).ok() == std::path::absolute(other).ok(),
    };
    // Which scripts are imported shows only once they run.
    let is_script = output.is_file() && output.extension().is_some_and(|ending| ending == "rhai");
    match others.into_iter().find(is_same).or(is_script.then_some(output)) {
        Some(other) => Err(Failure::Usage(format!(
            "writing `{}` would replace `{}`, which is meant for something else",
            output.display(),
            other.display()
        ))),
        None => Ok(()),
    }
}

/// A path from which any process can read the input `path`, any number of times. For a stream that
/// is a copy in `folder`, which the first call makes.
pub fn rereadable(path: &Path, folder: &Path) -> Outcome<PathBuf> {
    let is_special = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    if !io::is_standard(path) && !is_special && !is_descriptor(path) {
        return Ok(path.into());
    }
    let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(path);
    let copy =
        folder.join(format!("input-{name:x}")).with_extension(path.extension().unwrap_or_default());
    if !copy.exists() {
        let mut file = File::create(&copy)?;
        match io::is_standard(path) {
            true => std::io::copy(&mut std::io::stdin().take(MAX_COPY), &mut file)?,
            false => std::io::copy(&mut File::open(path)?.take(MAX_COPY), &mut file)?,
        };
    }
    Ok(copy)
}
