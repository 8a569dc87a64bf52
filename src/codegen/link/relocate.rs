//! What each architecture's relocations mean, as its ELF ABI defines them.

use object::elf::*;

use super::unexpected;
use crate::diagnostic::{Error, Result};
use crate::target::Arch;

/// What a relocation takes the address of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Symbol,
    /// The symbol, or if it is imported, a stub that jumps to it.
    Call,
    /// The slot of the global offset table that holds the symbol's address.
    Slot,
}

/// How that address is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Absolute64,
    Absolute32,
    Relative32,
    /// The distance in 4 KiB pages, in an `adrp`.
    Page,
    /// The offset within that page, in units of two to this power, in an `add`, a load or a store.
    InPage(u32),
    /// The distance in instructions, in a `b` or `bl`.
    Branch,
}

pub fn meaning(arch: Arch, kind: u32) -> Result<(Via, Field)> {
    let is_x86 = arch == Arch::X86_64;
    Ok(match (is_x86, kind) {
        (true, R_X86_64_64) | (false, R_AARCH64_ABS64) => (Via::Symbol, Field::Absolute64),
        (true, R_X86_64_32) | (false, R_AARCH64_ABS32) => (Via::Symbol, Field::Absolute32),
        (true, R_X86_64_PC32) | (false, R_AARCH64_PREL32) => (Via::Symbol, Field::Relative32),
        (true, R_X86_64_PLT32) => (Via::Call, Field::Relative32),
        (true, R_X86_64_GOTPCREL | R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | APX_GOTPCRELX) => {
            (Via::Slot, Field::Relative32)
        }
        (false, R_AARCH64_CALL26 | R_AARCH64_JUMP26) => (Via::Call, Field::Branch),
        (false, R_AARCH64_ADR_PREL_PG_HI21) => (Via::Symbol, Field::Page),
        (false, R_AARCH64_ADD_ABS_LO12_NC | R_AARCH64_LDST8_ABS_LO12_NC) => {
            (Via::Symbol, Field::InPage(0))
        }
        (false, R_AARCH64_LDST16_ABS_LO12_NC) => (Via::Symbol, Field::InPage(1)),
        (false, R_AARCH64_LDST32_ABS_LO12_NC) => (Via::Symbol, Field::InPage(2)),
        (false, R_AARCH64_LDST64_ABS_LO12_NC) => (Via::Symbol, Field::InPage(3)),
        (false, R_AARCH64_LDST128_ABS_LO12_NC) => (Via::Symbol, Field::InPage(4)),
        (false, R_AARCH64_ADR_GOT_PAGE) => (Via::Slot, Field::Page),
        (false, R_AARCH64_LD64_GOT_LO12_NC) => (Via::Slot, Field::InPage(3)),
        _ => return Err(unexpected(format!("it has a relocation of type {kind}"))),
    })
}

/// `R_X86_64_CODE_4_GOTPCRELX`.
const APX_GOTPCRELX: u32 = 43;

/// What a shared library needs to know of its architecture.
pub struct Conventions {
    /// The largest page that a system may have.
    pub page: u64,
    /// The relocation for a symbol's address, and that for an address in the library itself.
    pub absolute: u32,
    pub relative: u32,
    /// Code that jumps to the address in a slot, with the offset, type and addend of its relocations.
    pub stub: &'static [u32],
    pub stub_relocations: &'static [(u64, u32, i64)],
}

pub fn conventions(arch: Arch) -> Conventions {
    match arch == Arch::X86_64 {
        true => Conventions {
            page: 4 << 10,
            absolute: R_X86_64_64,
            relative: R_X86_64_RELATIVE,
            // jmp *slot(%rip); int3; int3
            stub: &[0x0000_25ff, 0xcccc_0000],
            stub_relocations: &[(2, R_X86_64_GOTPCREL, -4)],
        },
        false => Conventions {
            page: 64 << 10,
            absolute: R_AARCH64_ABS64,
            relative: R_AARCH64_RELATIVE,
            // adrp x16, slot; ldr x17, [x16, :lo12:slot]; br x17; nop
            stub: &[0x9000_0010, 0xf940_0211, 0xd61f_0220, 0xd503_201f],
            stub_relocations: &[(0, R_AARCH64_ADR_GOT_PAGE, 0), (4, R_AARCH64_LD64_GOT_LO12_NC, 0)],
        },
    }
}

/// Stores `target` in the `field` at the start of `bytes`, whose own address is `place`.
pub fn patch(field: Field, bytes: &mut [u8], target: u64, place: u64) -> Result<()> {
    let signed = |value: i64, bits: u32| match value << (64 - bits) >> (64 - bits) == value {
        true => Ok(value as u32 & u32::MAX >> (32 - bits)),
        false => Err(Error::new("the code and its data are too large for one library")),
    };
    let distance = target.wrapping_sub(place) as i64;
    let bits = match field {
        Field::Absolute64 => {
            bytes[..8].copy_from_slice(&target.to_le_bytes());
            return Ok(());
        }
        Field::Absolute32 => signed(target as i64, 32)?,
        Field::Relative32 => signed(distance, 32)?,
        Field::Page => {
            let pages = signed((target >> 12) as i64 - (place >> 12) as i64, 21)?;
            (pages & 3) << 29 | pages >> 2 << 5
        }
        Field::InPage(scale) => (target as u32 & 0xfff) >> scale << 10,
        Field::Branch => signed(distance >> 2, 26)?,
    };
    // The assembler has left zeros in the field.
    bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
    Ok(())
}
