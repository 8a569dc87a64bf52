//! A pad as its interior and its borders, so that no element is written twice.

use crate::diagnostic::Result;
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::tensor::Pad;
use crate::dialects::{affine, linalg};
use crate::ir::{Ir, Mixed, Op};
use crate::transforms::pad_and_concat::{border, padded_empty, place};
use crate::transforms::tidy::tidily;

/// Puts the source of pad `op` into an empty tensor, where bufferization then computes it, and
/// fills one slab on each padded side. Gives the fills.
pub fn fill_borders(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let found = b.cast::<Pad>(op).and_then(|pad| Some((pad, border(b, pad)?)));
        let Some((pad, value)) = found else {
            return Err(b.error(op, "needs a `tensor.pad` whose whole border is one value"));
        };
        let (source, low, high) = (pad.source(b), pad.mixed_low(b), pad.mixed_high(b));
        let empty = padded_empty(b, pad);
        let (mut padded, mut fills) = (place(b, source, empty, &low), vec![]);
        // Each slab spans the interior of the dims before it, and all of those after it.
        let mut rest = Slice::leading(&typed_dims(b, empty));
        for dim in 0..low.len() {
            let inner = shaped::dim(b, source, dim);
            let end = affine::add(b, low[dim], inner);
            for (offset, size) in [(Mixed::Static(0), low[dim]), (end, high[dim])] {
                if b.constant_int(size) != Some(0) {
                    let mut slab = rest.clone();
                    (slab.offsets[dim], slab.sizes[dim]) = (offset, size);
                    let part = shaped::extract_slice(b, padded, &slab);
                    let fill = linalg::fill(b, value, part);
                    padded = shaped::insert_slice(b, b.result(fill), padded, &slab);
                    fills.push(fill.0);
                }
            }
            (rest.offsets[dim], rest.sizes[dim]) = (low[dim], inner);
        }
        b.forward(op, &fills);
        b.replace(op, &[padded]);
        Ok(fills)
    })
}
