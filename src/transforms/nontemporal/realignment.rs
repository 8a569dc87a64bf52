//! Non-temporal stores for a loop that writes rows side by side. Each has an alignment of its own, so no cut of the
//! loop aligns them all. The loop is marked, and `codegen` shifts each row in registers.

use super::{Versioning, element_bytes, only_write};
use crate::analysis::bounds::{self, Term};
use crate::analysis::effects;
use crate::dialects::scf::{self, Loop};
use crate::dialects::shaped::Slice;
use crate::dialects::vector::{Transfer, TransferWrite};
use crate::dialects::{machine, memref};
use crate::ir::{Ir, Op, Value};
use crate::target::Target;

/// Gives a version for large outputs to each mask-free loop that adds one register to each of
/// several rows on each trip. Says whether it did.
pub fn store_tiles(ir: &mut Ir, root: Op, target: &Target, least_bytes: i64) -> bool {
    if !(target.gains_by_nontemporal_stores() && target.has_variable_shuffle()) {
        return false;
    }
    let with_write = |at| Some((at, only_write(ir, at).filter(|&it| suits(ir, at, it, target))?));
    let loops: Vec<_> = ir.find(root).into_iter().filter_map(with_write).collect();
    if loops.is_empty() {
        return false;
    }
    let (versioning, mut changed) = (Versioning::new(ir, least_bytes), false);
    for (at, write) in loops {
        if let Some((copy, _)) = versioning.version(ir, at.0, write) {
            machine::set_nontemporal(ir, copy);
            changed = true;
        }
    }
    changed
}

fn suits(ir: &Ir, at: scf::For, write: TransferWrite, target: &Target) -> bool {
    let window = Transfer(write.0).window(ir);
    let step = Loop(at.0).axis(ir, 0).and_then(|axis| axis.step.as_static());
    let (Some(step), Some(bytes @ (4 | 8)), Some((&column, rows))) =
        (step, element_bytes(ir, write), window.indices.split_last())
    else {
        return false;
    };
    let is_fixed = |value: Value| !ir.is_defined_in(value, at);
    let start = bounds::sum(ir, column) - bounds::sum(ir, at.induction(ir));
    let is_fixed_term =
        |term: &Term| matches!(*term, Term::Value(it) | Term::Dim(it, _) if is_fixed(it));
    let along = window.map.position_of(rows.len()).map(|dim| window.ty.shape()[dim]);
    step == i64::from(target.vector_bits / 8) / bytes
        && along == Some(step)
        && window.ty.element_count() > along
        && !window.ty.is_scalable()
        && window.is_lanewise(ir)
        && window.mask.is_none()
        && !window.in_bounds.contains(&false)
        && rows.iter().copied().chain([window.base]).all(is_fixed)
        && start.terms().iter().all(|term| is_fixed_term(&term.0))
        && has_separate_rows(ir, window.base)
        && ir.ops(at.body(ir)).all(|op| op == write.0 || only_reads(ir, op))
}

fn only_reads(ir: &Ir, op: Op) -> bool {
    ir.regions(op).is_empty() && !effects::own_effects(ir, op).any(|it| it.changes_memory())
}

/// Whether no two elements of `view` can share an address.
fn has_separate_rows(ir: &Ir, mut view: Value) -> bool {
    while let Some(part) = ir.defined_by::<memref::SubView>(view)
        && Slice::of(ir, part).has_unit_strides(ir)
    {
        view = part.source(ir);
    }
    ir.ty(view).layout().is_none()
}
