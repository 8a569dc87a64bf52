//! Edge accesses to 8- and 16-bit lanes, on CPUs whose masks do not reach so fine.
//!
//! LLVM would test and move each lane by itself. Where the lanes that are on come first, whole
//! 32-bit words can move under a mask, which leaves at most three bytes.

use super::Emitter;
use super::lanes::first_lanes;
use super::vector_memory::{read, write};
use crate::codegen::llvm::{Ty, Val};
use crate::dialects::vector::mask_bounds;
use crate::ir::Value;

/// The first `bytes` of a vector of type `ty` at `address`.
pub struct Edge<'l> {
    address: Val<'l>,
    bytes: Val<'l>,
    ty: Ty,
}

impl<'l> Edge<'l> {
    /// The lanes under `mask`, if they come first and the target cannot mask them itself.
    pub fn new(e: &Emitter<'_, 'l>, address: Val<'l>, mask: Value, ty: Ty) -> Option<Self> {
        let (target, size) = (e.ll.target, ty.lane_bytes());
        let is_short = size < 4 && ty.count() >= 8 && (ty.count() * size).is_multiple_of(4);
        if !is_short || target.has("avx512bw") || target.is_scalable() {
            return None;
        }
        let [bound] = mask_bounds(e.ir, mask)?[..] else { return None };
        let bound =
            bound.as_value().filter(|&bound| e.is_bound(bound)).map(|bound| e.get(bound))?;
        let bytes = bound.at_least(0).at_most(i64::from(ty.count())) * i64::from(size);
        Some(Self { address, bytes, ty })
    }

    fn words(&self) -> Ty {
        Ty::I32.times(self.ty.count() * self.ty.lane_bytes() / 4)
    }

    fn whole_words(&self) -> Val<'l> {
        first_lanes(self.bytes >> 2, self.words().of(Ty::BOOL))
    }

    /// The pieces that may follow the whole words: whether each is there, its address and type,
    /// and the bit of the last word at which it starts.
    fn pieces(&self) -> impl Iterator<Item = (Val<'l>, Val<'l>, Ty, Val<'l>)> {
        let sizes = [2, 1].into_iter().filter(|&size| size >= i64::from(self.ty.lane_bytes()));
        sizes.map(|size| {
            let start = self.bytes & -(2 * size);
            let shift = ((start & 3) * 8).unsigned(Ty::I32);
            (
                (self.bytes & size).ne(0),
                self.address.advance(start, 1),
                Ty::int(8 * size as u32),
                shift,
            )
        })
    }

    /// The lanes that are off come as zero.
    pub fn load(&self) -> Val<'l> {
        let (ll, words) = (self.address.ll, self.words());
        let whole = read("masked.load", self.address, 1, self.whole_words(), ll.zero(words));
        let last = self.pieces().fold(ll.zero(Ty::I32), |last, (is_there, address, ty, shift)| {
            ll.replace_if(is_there, last, || {
                last | (address.load_aligned(ty, 1).unsigned(Ty::I32) << shift)
            })
        });
        let is_last = ll.step(words).eq((self.bytes >> 2).unsigned(Ty::I32).splat(words));
        whole.unless(is_last, last.splat(words)).bitcast(self.ty.stored()).unsigned(self.ty)
    }

    pub fn store(&self, value: Val<'l>) {
        let words = value.unsigned(self.ty.stored()).bitcast(self.words());
        write("masked.store", self.address, 1, self.whole_words(), words);
        for (is_there, address, ty, shift) in self.pieces() {
            self.address.ll.when(is_there, || {
                address.store_aligned((words.lane_at(self.bytes >> 2) >> shift).unsigned(ty), 1);
            });
        }
    }
}
