//! Splits a loop whose last trip is masked into a mask-free loop and that one trip, and one whose
//! masks mark [borders](super::borders) into its interior and those.

use super::borders::Borders;
use crate::analysis::bounds::{self, Bounds, Sum};
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, Transfer};
use crate::ir::{Ir, Op, Type};
use crate::transforms::loops::peel;

/// Each split doubles the code inside it, so a nest of more ops than this is split no further.
const LARGEST_SPLIT: usize = 600;

/// Splits the loops in `root` where that frees their bodies of a mask. Says whether it split any.
pub fn split_edges(ir: &mut Ir, root: Op) -> bool {
    let mut changed = false;
    // Inner loops come first, since they gain the most.
    for at in ir.find::<scf::For>(root).into_iter().rev() {
        if ir.descendants(at).nth(LARGEST_SPLIT).is_some() {
            continue;
        }
        if let Some(borders) = Borders::of(ir, at) {
            changed |= ir.transaction(|ir| borders.split(ir)).is_ok();
        } else if has_edge(ir, at) {
            changed |= ir.transaction(|ir| peel(ir, at.0)).is_ok();
        }
    }
    changed
}

/// Whether some mask or bounds check in the loop is needless on all trips but the last.
fn has_edge(ir: &Ir, at: scf::For) -> bool {
    let Some(step @ 2..) =
        ir.constant_int(at.step(ir)).filter(|_| Loop(at.0).axis(ir, 0).is_some())
    else {
        return false;
    };
    let spare = bounds::sum(ir, at.upper_bound(ir)) - bounds::sum(ir, at.induction(ir)) - step;
    let range = |known: &Bounds| (known.lower(&spare), known.upper(&spare));
    ir.descendants(at).any(|op| {
        slack(ir, op).iter().any(|slack| {
            let known = Bounds::at(ir, op);
            // A script that has given the edge a branch of its own has decided already.
            let is_edge_case = range(&known) != range(&Bounds::at(ir, ir.terminator(at.body(ir))));
            !is_edge_case
                && !known.is_nonnegative(slack)
                && known.assuming(spare.clone()).is_nonnegative(slack)
        })
    })
}

/// For each dim that `op` masks or checks, how many more lanes there is room for than it has.
fn slack(ir: &Ir, op: Op) -> Vec<Sum> {
    let lanes = |ty: Type| ty.shape().iter().copied().filter(move |_| !ty.is_scalable());
    if let Some(mask) = ir.cast::<vector::CreateMask>(op) {
        let sizes = lanes(ir.ty(mask.result(ir)));
        return mask
            .bounds(ir)
            .into_iter()
            .zip(sizes)
            .map(|(bound, size)| bounds::sum(ir, bound) - size)
            .collect();
    }
    let Some(window) = ir.cast::<Transfer>(op).map(|transfer| transfer.window(ir)) else {
        return vec![];
    };
    let dims = window.map.results().iter().zip(&window.in_bounds).zip(lanes(window.ty));
    let checked = dims
        .filter_map(|((result, known), size)| Some((result.as_dim().filter(|_| !known)?, size)));
    checked
        .map(|(dim, size)| {
            bounds::dim(ir, window.base, dim) - bounds::sum(ir, window.indices[dim]) - size
        })
        .collect()
}
