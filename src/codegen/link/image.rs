//! Several objects as one: sections of a kind joined, and global symbols matched by name.

use std::borrow::Cow;

use indexmap::IndexMap;
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, Sym};
use object::{Pod, bytes_of_slice};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::unexpected;
use crate::codegen::part::Compiled;
use crate::codegen::weights::Weights;
use crate::diagnostic::Result;
use crate::dialects::memref::ALIGNMENT;
use crate::target::Arch;

/// Linkers put it last, so that its size takes nothing else out of the code's reach.
pub const LARGE_DATA: &str = ".lrodata";

pub struct Image<'a> {
    pub arch: Arch,
    /// By name, in the order of the file.
    pub sections: IndexMap<Cow<'a, str>, Section<'a>, FxBuildHasher>,
    pub symbols: Vec<Symbol<'a>>,
    /// The symbol at the start of each section that has needed one.
    starts: FxHashMap<&'a str, usize>,
    globals: FxHashMap<&'a [u8], usize>,
}

#[derive(Default)]
pub struct Section<'a> {
    pub kind: u32,
    pub flags: u32,
    pub alignment: u64,
    pub data: Vec<u8>,
    /// The size of one that takes no room in the file.
    pub zeros: u64,
    /// They stand in for `data`, so as never to be held in memory.
    pub weights: Option<&'a Weights<'a>>,
    pub relocations: Vec<Relocation>,
    /// The section that its entries refer to, if any.
    pub link: &'static str,
    pub info: u32,
    pub entry_bytes: u64,
    pub address: u64,
    /// Its place in the file; zero until it has one.
    pub offset: u64,
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub binding: u8,
    pub kind: u8,
    /// Its visibility, and flags of the architecture's.
    pub other: u8,
    /// Its section and its offset there, unless it is undefined.
    pub place: Option<(&'a str, u64)>,
    pub size: u64,
}

#[derive(Clone, Copy)]
pub struct Relocation {
    pub offset: u64,
    pub kind: u32,
    pub symbol: usize,
    pub addend: i64,
}

impl Symbol<'_> {
    /// Whether it is exported or imported, so that the dynamic loader decides its address.
    pub fn is_dynamic(&self) -> bool {
        self.binding != elf::STB_LOCAL && self.other & 3 == elf::STV_DEFAULT
    }
}

impl Section<'_> {
    pub fn table<T: Pod>(kind: u32, flags: u32, entries: &[T]) -> Self {
        let (data, entry_bytes) = (bytes_of_slice(entries).to_vec(), size_of::<T>() as u64);
        Self { kind, flags, alignment: entry_bytes.min(8), data, entry_bytes, ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        self.data.len() as u64 + self.zeros + self.weights.map_or(0, |it| it.bytes as u64)
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// The name and type of the section that one of LLVM's goes into.
fn output_of(name: &str, kind: u32) -> (&str, u32) {
    let is_part_of = |whole: &&str| {
        name.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    match name {
        // The loader knows only the newer form. Our constructors may run in any order.
        ".ctors" => (".init_array", elf::SHT_INIT_ARRAY),
        ".dtors" => (".fini_array", elf::SHT_FINI_ARRAY),
        _ => {
            let wholes = [".text", ".rodata", ".data.rel.ro", ".data", ".bss"];
            (wholes.into_iter().find(is_part_of).unwrap_or(name), kind)
        }
    }
}

impl<'a> Image<'a> {
    /// The code of `parts`, and a block of weights with the name of its symbol.
    pub fn merge(
        parts: &'a [Compiled],
        (name, weights): (&'a str, &'a Weights<'a>),
        arch: Arch,
    ) -> Result<Self> {
        let (sections, starts, globals) = Default::default();
        let mut image = Self { arch, sections, symbols: vec![], starts, globals };
        for part in parts {
            image.add_object(&part.code).map_err(unexpected)?;
        }
        if weights.bytes > 0 {
            let (kind, flags, alignment) = (elf::SHT_PROGBITS, elf::SHF_ALLOC, ALIGNMENT as u64);
            let block =
                Section { kind, flags, alignment, weights: Some(weights), ..Section::default() };
            image.sections.insert(LARGE_DATA.into(), block);
            image.add_symbol(Symbol {
                name: name.as_bytes(),
                binding: elf::STB_GLOBAL,
                kind: elf::STT_OBJECT,
                other: elf::STV_HIDDEN,
                place: Some((LARGE_DATA, 0)),
                size: weights.bytes as u64,
            });
        }
        Ok(image)
    }

    fn add_object(&mut self, code: &'a [u8]) -> object::Result<()> {
        let headers = FileHeader64::<LE>::parse(code)?.sections(LE, code)?;
        let mut places = FxHashMap::default();
        for (index, header) in headers.enumerate() {
            let kind = header.sh_type(LE);
            if ![elf::SHT_NULL, elf::SHT_RELA, elf::SHT_SYMTAB, elf::SHT_STRTAB].contains(&kind) {
                let name = str::from_utf8(headers.section_name(LE, header)?).unwrap_or_default();
                let (name, kind) = output_of(name, kind);
                places
                    .insert(index, (name, self.append(name, kind, header, header.data(LE, code)?)));
            }
        }
        // For each of the object's symbols, ours, and what to add to it.
        let (table, mut symbols) =
            (headers.symbols(LE, code, elf::SHT_SYMTAB)?, FxHashMap::default());
        for (index, symbol) in table.enumerate().skip(1) {
            let section = table.symbol_section(LE, symbol, index)?.and_then(|it| places.get(&it));
            let place = section.map(|&(name, start)| (name, start + symbol.st_value(LE)));
            let ours = match (symbol.st_type(), place) {
                (elf::STT_FILE, _) => continue,
                (elf::STT_SECTION, Some((name, start))) => (self.start_of(name), start as i64),
                (kind, _) => {
                    let (name, size) = (table.symbol_name(LE, symbol)?, symbol.st_size(LE));
                    let (binding, other) = (symbol.st_bind(), symbol.st_other());
                    (self.add_symbol(Symbol { name, binding, kind, other, place, size }), 0)
                }
            };
            symbols.insert(index.0, ours);
        }
        for header in headers.iter() {
            let Some((entries, _)) = header.rela(LE, code)? else { continue };
            let (name, start) = places[&header.info_link(LE)];
            self.sections[name].relocations.extend(entries.iter().map(|entry| {
                let (symbol, shift) = symbols[&(entry.r_sym(LE, false) as usize)];
                let (offset, kind) = (start + entry.r_offset(LE), entry.r_type(LE, false));
                Relocation { offset, kind, symbol, addend: entry.r_addend(LE) + shift }
            }));
        }
        Ok(())
    }

    /// Adds an object's section to the one called `name`, and gives its offset there.
    fn append(
        &mut self,
        name: &'a str,
        kind: u32,
        header: &elf::SectionHeader64<LE>,
        data: &[u8],
    ) -> u64 {
        let flags =
            header.sh_flags(LE) as u32 & (elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR);
        let section = self.sections.entry(name.into()).or_default();
        let alignment = header.sh_addralign(LE).max(1);
        (section.kind, section.flags) = (kind, flags);
        section.alignment = section.alignment.max(alignment);
        let start = section.bytes().next_multiple_of(alignment);
        if kind == elf::SHT_NOBITS {
            section.zeros = start + header.sh_size(LE);
        } else {
            section.data.resize(start as usize, 0);
            section.data.extend(data);
        }
        start
    }

    /// A global symbol is added once, and its definition replaces the mentions of it.
    fn add_symbol(&mut self, symbol: Symbol<'a>) -> usize {
        let next = self.symbols.len();
        let id = match symbol.binding {
            elf::STB_LOCAL => next,
            _ => *self.globals.entry(symbol.name).or_insert(next),
        };
        match self.symbols.get_mut(id) {
            None => self.symbols.push(symbol),
            Some(known) if known.place.is_some() => {}
            Some(known) if symbol.place.is_some() || symbol.binding == elf::STB_GLOBAL => {
                *known = symbol
            }
            Some(_) => {}
        }
        id
    }

    /// The symbol at the start of the section `name`.
    pub fn start_of(&mut self, name: &'a str) -> usize {
        *self.starts.entry(name).or_insert_with(|| {
            let (binding, kind, place) = (elf::STB_LOCAL, elf::STT_SECTION, Some((name, 0)));
            self.symbols.push(Symbol { name: b"", binding, kind, other: 0, place, size: 0 });
            self.symbols.len() - 1
        })
    }

    /// The number by which the file knows the section `name`; zero if there is none.
    pub fn number_of(&self, name: &str) -> u16 {
        self.sections.get_index_of(name).map_or(0, |index| index as u16 + 1)
    }

    /// Zero for an undefined symbol. In an object, each section starts at zero.
    pub fn address_of(&self, symbol: &Symbol) -> u64 {
        symbol.place.map_or(0, |(section, offset)| self.sections[section].address + offset)
    }
}
