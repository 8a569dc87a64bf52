//! Joins the objects of a module's parts, and its weights, into one object or a shared library.
//!
//! No system linker is needed, for either architecture. The inputs are only ever LLVM's output for
//! our own code: position-independent, in the small code model, with no thread-locals, section
//! groups or unwinding. `image` merges them, `shared` adds what the dynamic loader needs, `relocate`
//! fills in addresses, and `file` writes ELF.

mod dynamic;
mod file;
mod image;
mod relocate;
mod shared;

use std::io::{self, BufWriter, Cursor, Read, Seek, Write};

use object::elf;

use self::image::{Image, Section};
use super::part::Compiled;
use super::plan::Plan;
use super::threads::OPENMP;
use super::weights::WEIGHTS;
use crate::diagnostic::{Error, Result};
use crate::target::Target;

/// One relocatable object.
pub fn object(plan: &Plan, parts: &[Compiled], target: &Target) -> Result<Box<dyn Read>> {
    let _span = tracing::info_span!("link").entered();
    let weights = plan.shared_name(WEIGHTS);
    let mut image = Image::merge(parts, (&weights, &plan.weights), target.arch)?;
    let positions = file::add_symbol_table(&mut image, |_| true);
    let mut tables = vec![];
    for (index, (name, section)) in image.sections.iter().enumerate() {
        let entries = section.relocations.iter().map(|it| file::rela(it, positions[it.symbol]));
        let table = Section::table(elf::SHT_RELA, elf::SHF_INFO_LINK, &Vec::from_iter(entries));
        let table = Section { link: ".symtab", info: index as u32 + 1, ..table };
        tables.extend((table.bytes() > 0).then(|| (format!(".rela{name}").into(), table)));
    }
    image.sections.extend(tables);
    stream(plan, |out| file::write(image, elf::ET_REL, &[], out))
}

pub fn shared_library(plan: &Plan, parts: &[Compiled], target: &Target) -> Result<Box<dyn Read>> {
    let _span = tracing::info_span!("link").entered();
    let weights = plan.shared_name(WEIGHTS);
    let mut image = Image::merge(parts, (&weights, &plan.weights), target.arch)?;
    let segments = shared::link(&mut image, plan.has_threads.then_some(OPENMP))?;
    stream(plan, |out| file::write(image, elf::ET_DYN, &segments, out))
}

/// What `write` writes. With weights in it, it waits in a file that has no name.
fn stream(
    plan: &Plan,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Box<dyn Read>> {
    let written = || -> io::Result<Box<dyn Read>> {
        if plan.weights.bytes == 0 {
            let mut bytes = vec![];
            return write(&mut bytes).map(|()| Box::new(Cursor::new(bytes)) as _);
        }
        let mut out = BufWriter::new(tempfile::tempfile()?);
        write(&mut out)?;
        let mut file = out.into_inner()?;
        file.rewind().map(|()| Box::new(file) as _)
    };
    written()
        .map_err(|error| Error::new(format!("cannot use a temporary file for linking: {error}")))
}

/// The objects hold something that our code never needed before.
fn unexpected(what: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot link the code: {what}")).internal()
}
