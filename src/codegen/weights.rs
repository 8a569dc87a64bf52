//! Large constants, which never pass through LLVM.
//!
//! They lie one after another in one block, each on a cache line. Code knows only the symbol at its
//! start. A library gets the block as an object file of its own, and the JIT maps it in memory.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::dialects::memref::{ALIGNMENT, Global};
use crate::ir::{Dense, Elements, Module, OpRef};
use crate::target::{Arch, Target};

/// The [shared name](super::plan::Plan::shared_name) of the block.
pub const WEIGHTS: &str = "weights";

/// A smaller constant stays with its code, where LLVM can fold the loads from it.
const SMALLEST_BYTES: usize = 4 << 10;

#[derive(Default)]
pub struct Weights<'m> {
    /// Each with its offset, in that order.
    pub pieces: Vec<(usize, Elements<'m>)>,
    offsets: FxHashMap<OpRef, usize>,
    pub bytes: usize,
}

impl<'m> Weights<'m> {
    /// Lays out those of the private `symbols` that are weights.
    pub fn of(module: &'m Module, symbols: impl Iterator<Item = OpRef>) -> Self {
        let (mut weights, mut by_address) = (Self::default(), FxHashMap::default());
        for (at, elements) in symbols.filter_map(|at| Some((at, elements(module, at)?))) {
            let offset = *by_address.entry(elements.address()).or_insert_with(|| {
                let offset = weights.bytes;
                weights.pieces.push((offset, elements));
                weights.bytes += elements.byte_count().next_multiple_of(ALIGNMENT as usize);
                offset
            });
            weights.offsets.insert(at, offset);
        }
        weights
    }

    pub fn offset(&self, global: OpRef) -> Option<usize> {
        self.offsets.get(&global).copied()
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for (_, elements) in &self.pieces {
            elements.write_to(out)?;
            let gap = elements.byte_count().wrapping_neg() % ALIGNMENT as usize;
            out.write_all(&[0; ALIGNMENT as usize][..gap])?;
        }
        Ok(())
    }

    /// Writes an ELF object that defines the hidden symbol `name` as the block.
    pub fn write_object(
        &self,
        name: &str,
        target: &Target,
        out: &mut impl Write,
    ) -> io::Result<()> {
        const HEADER: usize = 64;
        const SYMBOL: usize = 24;
        const SECTIONS: usize = 5;
        // Linkers put `.lrodata` last, so that its size takes nothing else out of the code's reach.
        let names = format!("\0.lrodata\0.symtab\0.strtab\0.note.GNU-stack\0{name}\0");
        let named = |name: &str| names.find(name).unwrap_or_default();
        let data = HEADER + SECTIONS * HEADER;
        let (symbols, strings) = (data + self.bytes, data + self.bytes + 2 * SYMBOL);
        let machine = if target.arch == Arch::X86_64 { 62 } else { 183 };

        out.write_all(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0")?;
        let header = [1, machine, 1, 0, 0, HEADER, 0, HEADER, 0, 0, HEADER, SECTIONS, 3];
        write_fields(out, header, [2, 2, 4, 8, 8, 8, 4, 2, 2, 2, 2, 2, 2])?;
        // Name, type, flags, address, offset, size, link, info, alignment, size of an entry.
        let sections: [_; SECTIONS] = [
            [0; 10],
            [named(".lrodata"), 1, 2, 0, data, self.bytes, 0, 0, ALIGNMENT as usize, 0],
            [named(".symtab"), 2, 0, 0, symbols, 2 * SYMBOL, 3, 1, 8, SYMBOL],
            [named(".strtab"), 3, 0, 0, strings, names.len(), 0, 0, 1, 0],
            [named(".note"), 1, 0, 0, strings, 0, 0, 0, 1, 0],
        ];
        for section in sections {
            write_fields(out, section, [4, 4, 8, 8, 8, 8, 4, 4, 8, 8])?;
        }
        self.write(out)?;
        // Name, a global object, hidden, section, offset, size.
        for symbol in [[0; 6], [named(name), 0x11, 2, 1, 0, self.bytes]] {
            write_fields(out, symbol, [4, 1, 1, 2, 8, 8])?;
        }
        out.write_all(names.as_bytes())
    }
}

/// Writes little-endian numbers of the given `widths`.
fn write_fields<const N: usize>(
    out: &mut impl Write,
    fields: [usize; N],
    widths: [usize; N],
) -> io::Result<()> {
    let bytes = |(field, width): (usize, usize)| field.to_le_bytes().into_iter().take(width);
    out.write_all(&fields.into_iter().zip(widths).flat_map(bytes).collect::<Vec<u8>>())
}

/// The elements of a large constant global, if they are laid out as native code reads them.
fn elements(module: &Module, at: OpRef) -> Option<Elements<'_>> {
    let ir = module.unit(at.unit);
    let global = ir.cast::<Global>(at.op).filter(|global| global.constant(ir).is_some())?;
    let elements = module.elements(ir.attr(global, "initial_value")?)?;
    let is_plain = Dense::element_bytes(global.ty(ir)).is_power_of_two();
    let is_aligned = global.alignment(ir).is_none_or(|asked| asked <= ALIGNMENT);
    (is_plain && is_aligned && elements.byte_count() >= SMALLEST_BYTES).then_some(elements)
}
