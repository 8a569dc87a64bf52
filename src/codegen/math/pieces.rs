//! Piecewise polynomials in `f32`. Each lane picks its coefficients from tables that fit registers,
//! which takes far fewer multiplications than one polynomial for the whole range.

use super::{Ty, Val, Whole};
use crate::target::Arch;

const PIECES: usize = 16;

/// An odd function that is constant beyond `limit`. Piece `k` is a polynomial in `x - k * width`.
pub struct OddPieces {
    /// It has so few bits that its multiples are exact.
    pub width: f64,
    pub limit: f64,
    /// For each power, lowest first, its coefficient in each piece.
    pub powers: &'static [[f64; PIECES]],
}

impl OddPieces {
    pub fn at<'l>(&self, x: Val<'l>) -> Val<'l> {
        let size = x.abs().at_most(self.limit);
        let piece = Whole::nearest(size, 1.0 / self.width);
        let rest = piece.float.fma(-self.width, size);
        let coefficients = self.powers.iter().rev().map(|table| look_up(table, piece.int));
        let value = coefficients.reduce(|sum, next| sum.fma(rest, next));
        value.expect("a polynomial has a term").with_sign_of(x)
    }
}

/// The entry of `table` that the low bits of each lane of `index` name.
fn look_up<'l>(table: &[f64; PIECES], index: Val<'l>) -> Val<'l> {
    let (ll, is_fixed) = (index.ll, index.ty.is_vector() && !index.ty.is_scalable());
    let table = ll.lanes(Ty::F32, table.iter().map(|&entry| (entry as f32).to_bits().into()));
    let wrapped = |index: Val<'l>| index & (PIECES as i64 - 1);
    if is_fixed && ll.target.has("avx512f") {
        ll.in_pieces(&[index], 16, |index| {
            ll.intrinsic("x86.avx512.permvar.sf.512", &[], &[table, index[0]], table.ty)
        })
    } else if is_fixed && ll.target.has("avx2") {
        ll.in_pieces(&[index], 8, |index| {
            let [low, high] = [0, 8].map(|start| {
                let half = table.slice(start, 8);
                ll.intrinsic("x86.avx2.permps", &[], &[half, index[0]], half.ty)
            });
            high.unless(wrapped(index[0]).below_unsigned(8), low)
        })
    } else if is_fixed && ll.target.arch == Arch::AArch64 {
        ll.in_pieces(&[index], 4, |index| {
            let bytes = Ty::I8.times(16);
            let picks = wrapped(index[0]) * 0x0404_0404 + 0x0302_0100;
            let operands =
                [0, 4, 8, 12].map(|start| table.slice(start, 4)).into_iter().chain([picks]);
            let operands: Vec<Val> = operands.map(|it| it.bitcast(bytes)).collect();
            ll.intrinsic("aarch64.neon.tbl4", &[bytes], &operands, bytes).bitcast(Ty::F32.times(4))
        })
    } else {
        let bits = table.to_bits();
        ll.lane_by_lane(&[wrapped(index)], |index| bits.lane_at(index[0]))
            .bitcast(index.ty.of(Ty::F32))
    }
}
