//! ELF's records, and writing an image out.

use std::io::{self, Read, Write};

use object::elf::{self, FileHeader64, ProgramHeader64, Rela64, SectionHeader64, Sym64};
use object::{I64, LittleEndian as LE, U16, U32, U64, bytes_of, bytes_of_slice};

use super::image::{Image, Relocation, Section, Symbol};
use crate::target::Arch;

pub type Segment = ProgramHeader64<LE>;

pub fn half(value: u16) -> U16<LE> {
    U16::new(LE, value)
}

pub fn word(value: u32) -> U32<LE> {
    U32::new(LE, value)
}

pub fn long(value: u64) -> U64<LE> {
    U64::new(LE, value)
}

/// Where the first section may start.
pub fn header_bytes(segments: usize) -> u64 {
    (size_of::<FileHeader64<LE>>() + segments * size_of::<Segment>()) as u64
}

/// A string table.
pub struct Strings(Vec<u8>);

impl Strings {
    pub fn new() -> Self {
        Self(vec![0])
    }

    pub fn add(&mut self, text: impl AsRef<[u8]>) -> u32 {
        let start = self.0.len() as u32;
        self.0.extend(text.as_ref().iter().chain(&[0]));
        start
    }

    pub fn section<'a>(self, flags: u32) -> Section<'a> {
        Section { entry_bytes: 0, ..Section::table(elf::SHT_STRTAB, flags, &self.0) }
    }
}

/// `symbol` is the position of the relocation's symbol in its table.
pub fn rela(relocation: &Relocation, symbol: u32) -> Rela64<LE> {
    Rela64 {
        r_offset: long(relocation.offset),
        r_info: Rela64::r_info(LE, false, symbol, relocation.kind),
        r_addend: I64::new(LE, relocation.addend),
    }
}

/// `name` is the offset of its name in a string table.
pub fn symbol_entry(image: &Image, symbol: &Symbol, name: u32) -> Sym64<LE> {
    Sym64 {
        st_name: word(name),
        st_info: symbol.binding << 4 | symbol.kind,
        st_other: symbol.other,
        st_shndx: half(symbol.place.map_or(0, |(section, _)| image.number_of(section))),
        st_value: long(image.address_of(symbol)),
        st_size: long(symbol.size),
    }
}

/// Adds a table of the symbols to `keep`, and gives each symbol's position in it.
pub fn add_symbol_table(image: &mut Image, keep: impl Fn(&Symbol) -> bool) -> Vec<u32> {
    let kept = image.symbols.iter().enumerate().filter(|(_, symbol)| keep(symbol));
    let (locals, globals): (Vec<_>, Vec<_>) =
        kept.partition(|(_, it)| it.binding == elf::STB_LOCAL);
    let (mut names, mut entries) = (Strings::new(), vec![Sym64::default()]);
    let mut positions = vec![0; image.symbols.len()];
    for &(id, symbol) in locals.iter().chain(&globals) {
        positions[id] = entries.len() as u32;
        let name = if symbol.name.is_empty() { 0 } else { names.add(symbol.name) };
        entries.push(symbol_entry(image, symbol, name));
    }
    let (link, info) = (".strtab", locals.len() as u32 + 1);
    let table = Section { link, info, ..Section::table(elf::SHT_SYMTAB, 0, &entries) };
    image.sections.extend([(".symtab".into(), table), (link.into(), names.section(0))]);
    positions
}

/// Writes a file of type `kind`. The sections that have no offset yet follow those that do.
pub fn write(
    mut image: Image,
    kind: u16,
    segments: &[Segment],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut names = Strings::new();
    let all = image.sections.keys().map(AsRef::as_ref).chain([".shstrtab"]);
    let name_offsets: Vec<u32> = all.map(|name: &str| names.add(name)).collect();
    image.sections.insert(".shstrtab".into(), names.section(0));
    let mut end = header_bytes(segments.len());
    for section in image.sections.values_mut() {
        if section.offset == 0 {
            section.offset = end.next_multiple_of(section.alignment);
        }
        end = section.offset + section.bytes() - section.zeros;
    }
    let headers_at = end.next_multiple_of(8);

    out.write_all(bytes_of(&file_header(&image, kind, segments.len(), headers_at)))?;
    out.write_all(bytes_of_slice(segments))?;
    let mut written = header_bytes(segments.len());
    let pad = |out: &mut dyn Write, bytes| io::copy(&mut io::repeat(0).take(bytes), out);
    for section in image.sections.values() {
        pad(out, section.offset - written)?;
        out.write_all(&section.data)?;
        section.weights.map_or(Ok(()), |weights| weights.write(&mut &mut *out))?;
        written = section.offset + section.bytes() - section.zeros;
    }
    // The header of section zero is all zeros.
    pad(out, headers_at - written + size_of::<SectionHeader64<LE>>() as u64)?;
    let mut named = image.sections.values().zip(name_offsets);
    named.try_for_each(|(section, name)| {
        out.write_all(bytes_of(&section_header(&image, section, name)))
    })
}

fn file_header(image: &Image, kind: u16, segments: usize, sections_at: u64) -> FileHeader64<LE> {
    FileHeader64 {
        e_ident: elf::Ident {
            magic: elf::ELFMAG,
            class: elf::ELFCLASS64,
            data: elf::ELFDATA2LSB,
            version: elf::EV_CURRENT,
            os_abi: elf::ELFOSABI_NONE,
            abi_version: 0,
            padding: [0; 7],
        },
        e_type: half(kind),
        e_machine: half(if image.arch == Arch::X86_64 { elf::EM_X86_64 } else { elf::EM_AARCH64 }),
        e_version: word(elf::EV_CURRENT.into()),
        e_entry: long(0),
        e_phoff: long(if segments == 0 { 0 } else { header_bytes(0) }),
        e_shoff: long(sections_at),
        e_flags: word(0),
        e_ehsize: half(header_bytes(0) as u16),
        e_phentsize: half(size_of::<Segment>() as u16),
        e_phnum: half(segments as u16),
        e_shentsize: half(size_of::<SectionHeader64<LE>>() as u16),
        e_shnum: half(image.sections.len() as u16 + 1),
        e_shstrndx: half(image.number_of(".shstrtab")),
    }
}

fn section_header(image: &Image, section: &Section, name: u32) -> SectionHeader64<LE> {
    SectionHeader64 {
        sh_name: word(name),
        sh_type: word(section.kind),
        sh_flags: long(section.flags.into()),
        sh_addr: long(section.address),
        sh_offset: long(section.offset),
        sh_size: long(section.bytes()),
        sh_link: word(image.number_of(section.link).into()),
        sh_info: word(section.info),
        sh_addralign: long(section.alignment),
        sh_entsize: long(section.entry_bytes),
    }
}
