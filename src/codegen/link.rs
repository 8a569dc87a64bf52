//! Objects and shared libraries, through binutils' `ld`. The C compiler takes five times as long.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;

use inkwell::memory_buffer::MemoryBuffer;

use super::part::Compiled;
use super::plan::Plan;
use super::threads::OPENMP;
use super::weights::WEIGHTS;
use crate::diagnostic::{Error, Result};
use crate::target::Target;

/// What any process has. Reading a library's symbols would take `ld` longer than all else.
const ALWAYS_LOADED: &[&str] = &[
    "malloc", "free", "memcpy", "memmove", "memset", "abort", "write", "fflush", "printf", "puts",
    "putchar", "calloc", "mmap", "munmap", "madvise",
];

/// One relocatable object.
pub fn object(plan: &Plan, parts: &[Compiled], target: &Target) -> Result<File> {
    run_linker(plan, parts, target, &["-r"])
}

pub fn shared_library(plan: &Plan, parts: &[Compiled], target: &Target) -> Result<File> {
    let openmp = format!("-l:{OPENMP}");
    let mut arguments = vec!["-shared", "-znoexecstack", "--eh-frame-hdr", "--as-needed"];
    if plan.has_threads {
        arguments.push(&openmp);
    }
    let is_elsewhere = |name: &String| {
        !ALWAYS_LOADED.contains(&name.as_str())
            && !name.starts_with("omp_")
            && !name.starts_with("GOMP_")
    };
    if parts.iter().flat_map(|part| undefined_symbols(&part.code)).any(|name| is_elsewhere(&name)) {
        arguments.extend(["-l:libm.so.6", "-l:libgcc_s.so.1", "-l:libc.so.6"]);
    }
    run_linker(plan, parts, target, &arguments)
}

/// The symbols that `object` takes from elsewhere. They have no size.
fn undefined_symbols(object: &[u8]) -> Vec<String> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(&[object, &[0]].concat(), "");
    let Ok(file) = buffer.create_binary_file(None) else { return vec![] };
    let (mut symbols, mut names) = (file.get_symbols(), vec![]);
    while let Some(symbol) = symbols.as_mut().and_then(|symbols| symbols.next_symbol()) {
        let name = symbol.get_name().filter(|_| symbol.get_size() == 0);
        names.extend(name.map(|name| name.to_string_lossy().into_owned()));
    }
    // So do sections, labels, and the source file.
    names.retain(|name| {
        !name.is_empty() && !name.starts_with(['.', '$']) && !name.starts_with("lanecraft")
    });
    names
}

/// The linked file, which has no name any more.
fn run_linker(
    plan: &Plan,
    parts: &[Compiled],
    target: &Target,
    arguments: &[&str],
) -> Result<File> {
    let _span = tracing::info_span!("link").entered();
    let arch = target.arch.name();
    let (linker, package) = match target.is_host_arch() {
        true => ("ld".to_owned(), "binutils".to_owned()),
        false => {
            (format!("{arch}-linux-gnu-ld"), format!("gcc-{}-linux-gnu", arch.replace('_', "-")))
        }
    };
    let io_error =
        |error| Error::new(format!("cannot use a temporary folder for linking: {error}"));
    let folder = tempfile::tempdir().map_err(io_error)?;
    let mut command = Command::new(&linker);
    command.current_dir(folder.path()).args(["-o", "linked"]);
    for (number, part) in parts.iter().enumerate() {
        let name = format!("{number}.o");
        std::fs::write(folder.path().join(&name), &part.code).map_err(io_error)?;
        command.arg(name);
    }
    if plan.weights.bytes > 0 {
        let mut file =
            BufWriter::new(File::create(folder.path().join("weights.o")).map_err(io_error)?);
        let written = plan.weights.write_object(&plan.shared_name(WEIGHTS), target, &mut file);
        written.and_then(|()| file.flush()).map_err(io_error)?;
        command.arg("weights.o");
    }
    let output = command.args(arguments).output().map_err(|error| {
        Error::new(format!("cannot run the linker `{linker}`: {error}"))
            .help(format!("on Debian it is in the package `{package}`"))
    })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("`{linker}` failed: {}", complaint.trim())));
    }
    File::open(folder.path().join("linked")).map_err(io_error)
}
