//! Large constants, which never pass through LLVM.
//!
//! They lie one after another in one block, each on a cache line. Code knows only the symbol at its
//! start. A library gets the block as a section of its own, and the JIT maps it in memory.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::dialects::memref::{ALIGNMENT, Global};
use crate::ir::{Dense, Elements, Module, OpRef};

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

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for (_, elements) in &self.pieces {
            elements.write_to(out)?;
            let gap = elements.byte_count().wrapping_neg() % ALIGNMENT as usize;
            out.write_all(&[0; ALIGNMENT as usize][..gap])?;
        }
        Ok(())
    }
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
