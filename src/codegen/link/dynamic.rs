//! The tables that the dynamic loader reads: symbols, their versions, relocations and libraries.

use object::elf::{self, Sym64};
use object::{LittleEndian as LE, bytes_of};

use super::file::{self, Strings, half, long, word};
use super::image::{Image, Relocation, Section, Symbol};
use super::relocate::conventions;
use crate::target::Arch;

pub const TABLE: &str = ".dynamic";
const SYMBOLS: &str = ".dynsym";
const STRINGS: &str = ".dynstr";
const HASH: &str = ".hash";
const RELOCATIONS: &str = ".rela.dyn";
const VERSIONS: &str = ".gnu.version";
const NEEDS: &str = ".gnu.version_r";

const LIBC: &str = "libc.so.6";
const LIBM: &str = "libm.so.6";
const LIBGCC: &str = "libgcc_s.so.1";

/// A library and a version in it.
type Version = (&'static str, &'static str);

/// An import with no version gets glibc's oldest form of a function. These have a faster one.
fn version_of(symbol: &Symbol, arch: Arch) -> Option<Version> {
    match symbol.name {
        _ if symbol.place.is_some() => None,
        b"memcpy" if arch == Arch::X86_64 => Some((LIBC, "GLIBC_2.14")),
        b"expf" | b"exp2f" | b"logf" | b"log2f" | b"powf" => Some((LIBM, "GLIBC_2.27")),
        b"exp" | b"exp2" | b"log" | b"log2" | b"pow" => Some((LIBM, "GLIBC_2.29")),
        _ => None,
    }
}

/// The system's libraries that `imports` may come from.
fn libraries(imports: &[&Symbol]) -> impl Iterator<Item = &'static str> + use<> {
    // Such as `__divti3` or `__fixdfti`. The names of glibc's own have further underscores.
    let is_helper =
        |it: &&Symbol| it.name.strip_prefix(b"__").is_some_and(|rest| !rest.contains(&b'_'));
    let (any, helpers) = (!imports.is_empty(), imports.iter().any(is_helper));
    [(LIBM, any), (LIBGCC, helpers), (LIBC, any)]
        .into_iter()
        .filter_map(|(name, is)| is.then_some(name))
}

/// Adds the tables, or renews them in their places with the addresses that sections have now.
pub fn add_tables(image: &mut Image, runtime: Option<&str>) {
    let ids: Vec<usize> =
        (0..image.symbols.len()).filter(|&id| image.symbols[id].is_dynamic()).collect();
    let symbols: Vec<&Symbol> = ids.iter().map(|&id| &image.symbols[id]).collect();
    let imports: Vec<&Symbol> = symbols.iter().copied().filter(|it| it.place.is_none()).collect();
    let mut strings = Strings::new();
    let named =
        symbols.iter().map(|symbol| file::symbol_entry(image, symbol, strings.add(symbol.name)));
    let entries: Vec<_> = [Sym64::default()].into_iter().chain(named).collect();
    let mut needed: Vec<&str> = runtime.into_iter().collect();
    libraries(&imports).for_each(|name| needed.push(name));
    let needed: Vec<u32> = needed.into_iter().map(|name| strings.add(name)).collect();

    let symbol_table = Section::table(elf::SHT_DYNSYM, elf::SHF_ALLOC, &entries);
    let mut tables = vec![
        (HASH, hash_table(&symbols)),
        (SYMBOLS, Section { link: STRINGS, info: 1, ..symbol_table }),
        (RELOCATIONS, relocations(image, &ids)),
    ];
    tables.extend(versions(&symbols, image.arch, &mut strings).into_iter().flatten());
    tables.push((STRINGS, strings.section(elf::SHF_ALLOC)));
    tables.into_iter().for_each(|(name, table)| renew(image, name, table));
    renew(image, TABLE, directory(image, &needed));
}

fn renew<'a>(image: &mut Image<'a>, name: &'a str, table: Section<'a>) {
    let old = image.sections.entry(name.into()).or_default();
    *old = Section { address: old.address, offset: old.offset, ..table };
}

/// The counts of buckets and of symbols, the first symbol of each bucket, and each symbol's next.
fn hash_table<'a>(symbols: &[&Symbol]) -> Section<'a> {
    let count = symbols.len() + 1;
    let (mut firsts, mut nexts) = (vec![0; count], vec![0; count]);
    for (symbol, position) in symbols.iter().zip(1..) {
        let bucket = elf::hash(symbol.name) as usize % count;
        nexts[position as usize] = std::mem::replace(&mut firsts[bucket], position);
    }
    let words: Vec<_> =
        [vec![count as u32; 2], firsts, nexts].concat().into_iter().map(word).collect();
    Section { link: SYMBOLS, ..Section::table(elf::SHT_HASH, elf::SHF_ALLOC, &words) }
}

/// One for each address that is stored in data. `dynamic` are the symbols of the table, in order.
fn relocations<'a>(image: &Image, dynamic: &[usize]) -> Section<'a> {
    let (arch, mut entries) = (conventions(image.arch), vec![]);
    for section in image.sections.values().filter(|section| section.has(elf::SHF_WRITE)) {
        for &stored in section.relocations.iter().filter(|it| it.kind == arch.absolute) {
            let moved = Relocation { offset: section.address + stored.offset, ..stored };
            let addend = image.address_of(&image.symbols[stored.symbol]) as i64 + stored.addend;
            entries.push(match dynamic.binary_search(&stored.symbol) {
                Ok(position) => file::rela(&moved, position as u32 + 1),
                Err(_) => file::rela(&Relocation { kind: arch.relative, addend, ..moved }, 0),
            });
        }
    }
    Section { link: SYMBOLS, ..Section::table(elf::SHT_RELA, elf::SHF_ALLOC, &entries) }
}

/// The number of each symbol's version, and what those numbers stand for, if any has one.
fn versions<'a>(
    symbols: &[&Symbol],
    arch: Arch,
    strings: &mut Strings,
) -> Option<[(&'static str, Section<'a>); 2]> {
    const NEED: usize = size_of::<elf::Verneed<LE>>();
    const ITEM: usize = size_of::<elf::Vernaux<LE>>();
    let mut all: Vec<Version> = symbols.iter().filter_map(|it| version_of(it, arch)).collect();
    all.sort_unstable();
    all.dedup();
    let last = *all.last()?;
    let number = |version: Option<Version>| {
        let position = all.iter().position(|&it| Some(it) == version);
        half(position.map_or(elf::VER_NDX_GLOBAL, |at| elf::VER_NDX_GLOBAL + 1 + at as u16))
    };
    let mut needs = Section::table::<u8>(elf::SHT_GNU_VERNEED, elf::SHF_ALLOC, &[]);
    (needs.link, needs.alignment, needs.entry_bytes) = (STRINGS, 8, 0);
    for group in all.chunk_by(|a, b| a.0 == b.0) {
        needs.info += 1;
        needs.data.extend(bytes_of(&elf::Verneed {
            vn_version: half(elf::VER_NEED_CURRENT),
            vn_cnt: half(group.len() as u16),
            vn_file: word(strings.add(group[0].0)),
            vn_aux: word(NEED as u32),
            vn_next: word(if group.contains(&last) { 0 } else { NEED + group.len() * ITEM } as u32),
        }));
        for version in group {
            needs.data.extend(bytes_of(&elf::Vernaux {
                vna_hash: word(elf::hash(version.1.as_bytes())),
                vna_flags: half(0),
                vna_other: number(Some(*version)),
                vna_name: word(strings.add(version.1)),
                vna_next: word(if group.last() == Some(version) { 0 } else { ITEM as u32 }),
            }));
        }
    }
    let numbers = symbols.iter().map(|symbol| number(version_of(symbol, arch)));
    let numbers: Vec<_> = [half(elf::VER_NDX_LOCAL)].into_iter().chain(numbers).collect();
    let numbers = Section::table(elf::SHT_GNU_VERSYM, elf::SHF_ALLOC, &numbers);
    Some([(VERSIONS, Section { link: SYMBOLS, ..numbers }), (NEEDS, needs)])
}

/// The dynamic section, which leads to all the rest. `needed` are offsets of the libraries' names.
fn directory<'a>(image: &Image, needed: &[u32]) -> Section<'a> {
    let mut entries: Vec<_> = needed.iter().map(|&name| (elf::DT_NEEDED, name.into())).collect();
    let mut list = |name: &str, tag, facts: &dyn Fn(&Section) -> Vec<(i64, u64)>| {
        let section = image.sections.get(name).filter(|section| section.bytes() > 0);
        entries.extend(
            section.into_iter().flat_map(|it| [vec![(tag, it.address)], facts(it)].concat()),
        );
    };
    list(HASH, elf::DT_HASH, &|_| vec![]);
    list(SYMBOLS, elf::DT_SYMTAB, &|it| vec![(elf::DT_SYMENT, it.entry_bytes)]);
    list(STRINGS, elf::DT_STRTAB, &|it| vec![(elf::DT_STRSZ, it.bytes())]);
    list(RELOCATIONS, elf::DT_RELA, &|it| {
        vec![(elf::DT_RELASZ, it.bytes()), (elf::DT_RELAENT, it.entry_bytes)]
    });
    list(VERSIONS, elf::DT_VERSYM, &|_| vec![]);
    list(NEEDS, elf::DT_VERNEED, &|it| vec![(elf::DT_VERNEEDNUM, it.info.into())]);
    list(".init_array", elf::DT_INIT_ARRAY, &|it| vec![(elf::DT_INIT_ARRAYSZ, it.bytes())]);
    list(".fini_array", elf::DT_FINI_ARRAY, &|it| vec![(elf::DT_FINI_ARRAYSZ, it.bytes())]);
    entries.push((elf::DT_NULL, 0));
    let pairs: Vec<_> =
        entries.into_iter().map(|(tag, value)| [long(tag as u64), long(value)]).collect();
    Section {
        link: STRINGS,
        ..Section::table(elf::SHT_DYNAMIC, elf::SHF_ALLOC | elf::SHF_WRITE, &pairs)
    }
}
