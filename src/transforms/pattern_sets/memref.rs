//! Rewrites of accesses to memrefs that upstream schedules ask for by name.

use crate::dialects::memref::{Load, Store};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::vector::{Transfer, TransferRead, TransferWrite};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{Const, Dim};
use crate::ir::{Builder, Mixed, Op};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[Pattern::on_any(
    |def| [Load::DEF, Store::DEF, TransferRead::DEF, TransferWrite::DEF].contains(&def),
    "access-at-origin",
    access_at_origin,
)];

/// Moves the indices of an access into a subview.
fn access_at_origin(b: &mut Builder, op: Op) -> Option<()> {
    let group = usize::from(b.results(op).is_empty());
    let (base, indices) = (*b.operand_group(op, group).first()?, b.operand_group(op, group + 1));
    let starts: Vec<Mixed> = indices.iter().map(|&index| b.mixed(index)).collect();
    let is_view = b.ty(base).is_memref() && b.ty(base).strided().is_some();
    (is_view && starts.iter().any(|&start| start != 0.into())).then_some(())?;
    let mut slice = Slice::new(&starts, &vec![1.into(); starts.len()]);
    if b.is::<Transfer>(op) {
        // The view ends where the base does, and is empty if the transfer starts past that.
        for (dim, size) in shaped::dims(b, base).into_iter().enumerate() {
            slice.sizes[dim] = affine::max(b, &[Dim(0) - Dim(1), Const(0)], &[size, starts[dim]]);
            slice.offsets[dim] = affine::sub(b, size, slice.sizes[dim]);
        }
    }
    let (view, zero) = (shaped::extract_slice(b, base, &slice), arith::index(b, 0));
    b.set_operand_group(op, group, &[view]);
    b.set_operand_group(op, group + 1, &vec![zero; starts.len()]);
    Some(())
}
