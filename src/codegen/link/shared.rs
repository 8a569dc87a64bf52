//! Makes a shared library of an image.
//!
//! 1. Each call of an imported function gets a stub, and each use of the global offset table a slot.
//!    Stubs and slots are plain code and data, with relocations of their own.
//! 2. The sections are sorted into segments by their rights, and given addresses.
//! 3. Relocations are applied. Only a stored address is left to the loader, which fills them all in
//!    at once and then makes the slots read-only.

use indexmap::IndexSet;
use object::elf;

use super::dynamic;
use super::file::{self, Segment, long, word};
use super::image::{Image, LARGE_DATA, Relocation, Section};
use super::relocate::{Field, Via, conventions, meaning, patch};
use super::unexpected;
use crate::diagnostic::Result;

const STUBS: &str = ".plt";
const SLOTS: &str = ".got";
const SLOT_BYTES: usize = 8;

/// The segments that are loaded, in their order in memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Load {
    Constants,
    Code,
    /// Written by the loader alone.
    Relocated,
    Variables,
    Weights,
}

/// Each [`Load`], and those for the dynamic section, the relocated data and the stack.
const MOST_SEGMENTS: usize = 8;

fn load_of(name: &str, section: &Section) -> Option<Load> {
    section.has(elf::SHF_ALLOC).then(|| match name {
        LARGE_DATA => Load::Weights,
        ".data" | ".bss" => Load::Variables,
        _ if section.has(elf::SHF_WRITE) => Load::Relocated,
        _ if section.has(elf::SHF_EXECINSTR) => Load::Code,
        _ => Load::Constants,
    })
}

/// Gives the library's segments. Besides the system's own libraries, it needs `runtime`.
pub fn link(image: &mut Image, runtime: Option<&str>) -> Result<Vec<Segment>> {
    add_stubs(image)?;
    add_slots(image)?;
    // The size of the loader's tables does not depend on the addresses in them.
    dynamic::add_tables(image, runtime);
    image.sections.sort_by_key(|name, section| {
        let load = load_of(name, section);
        (load.is_none(), load, section.kind == elf::SHT_NOBITS)
    });
    let segments = lay_out(image);
    dynamic::add_tables(image, runtime);
    apply_relocations(image)?;
    for symbol in image.symbols.iter_mut().filter(|symbol| !symbol.is_dynamic()) {
        symbol.binding = elf::STB_LOCAL;
    }
    file::add_symbol_table(image, |symbol| {
        !symbol.name.is_empty() && !symbol.name.starts_with(b".L")
    });
    Ok(segments)
}

/// Points each relocation that `needs` an entry for its symbol at that entry of the section `name`.
/// Gives the symbols in the order of their entries.
fn redirect<'a>(
    image: &mut Image<'a>,
    (name, entry_bytes): (&'a str, usize),
    needs: impl Fn(Via, bool) -> bool,
) -> Result<IndexSet<usize>> {
    let (start, mut symbols) = (image.start_of(name), IndexSet::new());
    for relocation in image.sections.values_mut().flat_map(|section| &mut section.relocations) {
        let is_imported = image.symbols[relocation.symbol].place.is_none();
        if needs(meaning(image.arch, relocation.kind)?.0, is_imported) {
            relocation.addend += (symbols.insert_full(relocation.symbol).0 * entry_bytes) as i64;
            relocation.symbol = start;
        }
    }
    Ok(symbols)
}

fn add_stubs(image: &mut Image) -> Result<()> {
    let (arch, is_far_call) =
        (conventions(image.arch), |via, is_imported| via == Via::Call && is_imported);
    let code: Vec<_> = arch.stub.iter().copied().map(word).collect();
    let functions = redirect(image, (STUBS, size_of_val(arch.stub)), is_far_call)?;
    let flags = elf::SHF_ALLOC | elf::SHF_EXECINSTR;
    let mut stubs = Section::table(elf::SHT_PROGBITS, flags, &code.repeat(functions.len()));
    (stubs.alignment, stubs.entry_bytes) = (16, 0);
    for (position, symbol) in functions.into_iter().enumerate() {
        let start = (position * size_of_val(arch.stub)) as u64;
        let moved = |&(at, kind, addend): &(u64, u32, i64)| Relocation {
            offset: start + at,
            kind,
            symbol,
            addend,
        };
        stubs.relocations.extend(arch.stub_relocations.iter().map(moved));
    }
    image.sections.insert(STUBS.into(), stubs);
    Ok(())
}

fn add_slots(image: &mut Image) -> Result<()> {
    let symbols = redirect(image, (SLOTS, SLOT_BYTES), |via, _| via == Via::Slot)?;
    let (flags, kind) = (elf::SHF_ALLOC | elf::SHF_WRITE, conventions(image.arch).absolute);
    let mut slots = Section::table(elf::SHT_PROGBITS, flags, &vec![long(0); symbols.len()]);
    let filled =
        |(at, symbol)| Relocation { offset: (at * SLOT_BYTES) as u64, kind, symbol, addend: 0 };
    slots.relocations = symbols.into_iter().enumerate().map(filled).collect();
    image.sections.insert(SLOTS.into(), slots);
    Ok(())
}

/// The file has no gaps. In memory each segment starts on a new page, at the same offset within it.
fn lay_out(image: &mut Image) -> Vec<Segment> {
    let mut loaded: Vec<(Load, &mut Section)> =
        image.sections.iter_mut().filter_map(|(name, it)| Some((load_of(name, it)?, it))).collect();
    let page = conventions(image.arch).page;
    let (mut loads, mut others, mut offset, mut end) = (vec![], vec![], 0, 0u64);
    for group in loaded.chunk_by_mut(|a, b| a.0 == b.0) {
        let alignment = group.iter().map(|(_, section)| section.alignment).fold(page, u64::max);
        let (load, start) = (group[0].0, offset);
        let address = end.next_multiple_of(alignment) + start % alignment;
        // The first segment holds the headers too.
        offset = offset.max(file::header_bytes(MOST_SEGMENTS));
        for (_, section) in group {
            section.offset = offset.next_multiple_of(section.alignment);
            section.address = address + section.offset - start;
            (offset, end) = (
                section.offset + section.bytes() - section.zeros,
                section.address + section.bytes(),
            );
        }
        let rights = match load {
            Load::Constants | Load::Weights => elf::PF_R,
            Load::Code => elf::PF_R | elf::PF_X,
            Load::Relocated | Load::Variables => elf::PF_R | elf::PF_W,
        };
        if load == Load::Relocated {
            // The loader protects only whole pages.
            end = end.next_multiple_of(page);
            others.push(segment(elf::PT_GNU_RELRO, elf::PF_R, [start, offset], [address, end], 1));
        }
        loads.push(segment(elf::PT_LOAD, rights, [start, offset], [address, end], alignment));
    }
    let (table, rights) = (&image.sections[dynamic::TABLE], elf::PF_R | elf::PF_W);
    let [in_file, in_memory] =
        [table.offset, table.address].map(|start| [start, start + table.bytes()]);
    loads.push(segment(elf::PT_DYNAMIC, rights, in_file, in_memory, table.alignment));
    // Without this, the stacks of the whole process would become executable.
    others.push(segment(elf::PT_GNU_STACK, rights, [0; 2], [0; 2], 16));
    [loads, others].concat()
}

/// Each pair is a start and an end.
fn segment(
    kind: u32,
    rights: u32,
    in_file: [u64; 2],
    in_memory: [u64; 2],
    alignment: u64,
) -> Segment {
    Segment {
        p_type: word(kind),
        p_flags: word(rights),
        p_offset: long(in_file[0]),
        p_vaddr: long(in_memory[0]),
        p_paddr: long(in_memory[0]),
        p_filesz: long(in_file[1] - in_file[0]),
        p_memsz: long(in_memory[1] - in_memory[0]),
        p_align: long(alignment),
    }
}

fn apply_relocations(image: &mut Image) -> Result<()> {
    let addresses: Vec<u64> = image.symbols.iter().map(|symbol| image.address_of(symbol)).collect();
    for (name, section) in &mut image.sections {
        for &Relocation { offset, kind, symbol: id, addend } in &section.relocations {
            let ((_, field), symbol) = (meaning(image.arch, kind)?, &image.symbols[id]);
            let is_valid = match field {
                Field::Absolute64 if section.has(elf::SHF_WRITE) => {
                    symbol.is_dynamic() || symbol.place.is_some()
                }
                Field::Absolute64 | Field::Absolute32 if section.has(elf::SHF_ALLOC) => false,
                _ => symbol.place.is_some(),
            };
            if !is_valid {
                return Err(unexpected(format!(
                    "`{name}` cannot reach `{}`",
                    symbol.name.escape_ascii()
                )));
            }
            let (target, place) =
                (addresses[id].wrapping_add_signed(addend), section.address + offset);
            patch(field, &mut section.data[offset as usize..], target, place)?;
        }
    }
    Ok(())
}
