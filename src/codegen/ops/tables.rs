//! Gathers in registers. One from a small table is a permute of each part, and a choice among those.
//! One whose lanes turn out to lie close together, as in a resampling, is a load and a permute.

use super::lanes::first_lanes;
use super::vector_memory::read;
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::target::{Arch, Target};

/// An instruction that picks each lane from a small table, by the low bits of its key.
struct Permute {
    name: &'static str,
    /// The lanes of its result, and the entries that it picks from.
    lanes: u32,
    entries: u32,
    /// With a table of more parts than this, a gather is as fast.
    most_parts: u32,
}

impl Permute {
    fn of(target: &Target, bits: u32) -> Option<Self> {
        let is_wide = target.vector_bits == 512;
        let (name, lanes, entries, most_parts) = match bits {
            8 if is_wide && target.has("avx512vbmi") => {
                ("x86.avx512.vpermi2var.qi.512", 64, 128, 8)
            }
            16 if is_wide && target.has("avx512bw") => ("x86.avx512.vpermi2var.hi.512", 32, 64, 8),
            32 if is_wide && target.has("avx512f") => ("x86.avx512.vpermi2var.d.512", 16, 32, 8),
            8 if target.has("avx2") => ("x86.avx2.pshuf.b", 32, 16, 16),
            32 if target.has("avx2") => ("x86.avx2.permd", 8, 8, 4),
            8 if target.arch == Arch::AArch64 => ("aarch64.neon.tbl1", 16, 16, 8),
            _ => return None,
        };
        Some(Self { name, lanes, entries, most_parts })
    }

    /// Looks `keys` up in the entries of `table` from `first` on.
    fn apply<'l>(&self, table: Val<'l>, first: u32, keys: Val<'l>) -> Val<'l> {
        let last = table.ty.count() - 1;
        let register = |start: u32| {
            let entry = |lane: u32| (first + (start + lane) % self.entries).min(last);
            table.shuffle(table, (0..self.lanes).map(entry))
        };
        let operands = match self.entries > self.lanes {
            true => vec![register(0), keys, register(self.lanes)],
            false => vec![register(0), keys & i64::from(self.entries - 1)],
        };
        // NEON's intrinsic comes in two widths.
        let width = (keys.ll.target.arch == Arch::AArch64).then_some(keys.ty);
        keys.ll.intrinsic(self.name, width.as_slice(), &operands, keys.ty)
    }
}

/// The elements at `keys` of the `count` at `address`, as a vector of type `ty`, if the target can
/// find them in registers. A key outside the table gives any element.
pub fn look_up<'l>(address: Val<'l>, count: i64, keys: Val<'l>, ty: Ty) -> Option<Val<'l>> {
    let (ll, element) = (address.ll, Ty::int(8 * ty.lane_bytes()));
    let permute = Permute::of(ll.target, ty.bits()).filter(|_| !ty.is_scalable())?;
    let count = u32::try_from(count)
        .ok()
        .filter(|&it| (2..=permute.entries * permute.most_parts).contains(&it))?;
    let table = address.load_aligned(element.times(count), 1).frozen();
    let key = if count > 256 && element == Ty::int(8) { Ty::int(16) } else { element };
    let found = ll.in_pieces(&[keys.unsigned(key)], permute.lanes, |keys| {
        let (keys, firsts) = (keys[0].frozen(), (0..count).step_by(permute.entries as usize));
        let low = keys.unsigned(element);
        let mut parts: Vals = firsts.map(|first| permute.apply(table, first, low)).collect();
        let mut bit = i64::from(permute.entries);
        while parts.len() > 1 {
            let is_upper = (keys & bit).ne(0);
            parts = parts
                .chunks(2)
                .map(|pair| pair[0].unless(is_upper, pair[pair.len() - 1]))
                .collect();
            bit *= 2;
        }
        parts[0]
    });
    Some(found.bitcast(ty))
}

/// The elements at `shared + keys` from `address`, as a vector of type `ty`: by a permute if those
/// under `mask` lie within two registers, and else as `gather` gives them. `None` if the target
/// cannot test that cheaply.
///
/// What lies between two elements of a buffer is in bounds too, and no more is read.
pub fn look_nearby<'l>(
    address: Val<'l>,
    (shared, keys): (Val<'l>, Val<'l>),
    mask: Val<'l>,
    ty: Ty,
    gather: impl FnOnce() -> Val<'l>,
) -> Option<Val<'l>> {
    let (ll, element) = (address.ll, Ty::int(8 * ty.lane_bytes()));
    let permute = Permute::of(ll.target, ty.bits()).filter(|it| it.entries > it.lanes)?;
    ((8..=permute.lanes).contains(&ty.count()) && keys.ty.bits() >= 32).then_some(())?;
    let top = i64::MAX >> (64 - keys.ty.bits().min(64));
    let [least, most] =
        [("smin", top), ("smax", !top)].map(|(end, off)| keys.unless(!mask, off).reduce(end));
    let is_near = (most - least).below_unsigned(i64::from(permute.entries)) & !most.lt(least);
    let count = (most - least + 1).signed(Ty::I64).unless(!is_near, 0);
    let start = address.advance((shared + least).signed(Ty::I64), ty.lane_bytes().into());
    let register = element.times(permute.lanes);
    let halves = [0, permute.lanes].map(|at| {
        let mask = first_lanes(count - i64::from(at), register.of(Ty::BOOL));
        read("masked.load", start.field(at * ty.lane_bytes()), 1, mask, ll.zero(register))
    });
    let near = (keys - least.splat(keys.ty)).unsigned(element).frozen().slice(0, permute.lanes);
    let found = permute.apply(Val::concatenate(&halves), 0, near).slice(0, ty.count());
    Some(ll.replace_if(!is_near, found.bitcast(ty), gather))
}
