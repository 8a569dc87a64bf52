//! For each kind of op, the parts of its operands that a part of its result needs.

use super::share::{Cut, Share};
use crate::dialects::vector::{
    Broadcast, Contract, Extent, Gather, MultiReduction, OuterProduct, ShapeCast, Transfer,
    Transpose, extents,
};
use crate::ir::{Ir, Op, Traits};

pub(super) struct Needs {
    /// One for each operand. An empty share takes the operand as it is.
    pub operands: Vec<Share>,
    /// The share of a mask on the op.
    pub mask: Share,
}

/// What `share` of the vector that `op` gives or writes needs; `None` if lanes mix across the cut.
pub(super) fn needs(ir: &Ir, op: Op, share: &Share) -> Option<Needs> {
    let vectors = |own: &Share| {
        let of = |&operand| if ir.ty(operand).is_vector() { own.clone() } else { Share::new() };
        ir.operands(op).iter().map(of).collect::<Vec<_>>()
    };
    let unmasked = |source: Share| Needs { operands: vec![source], mask: Share::new() };
    Some(if ir.has(op, Traits::ELEMENTWISE) || ir.is::<Gather>(op) {
        Needs { operands: vectors(share), mask: share.clone() }
    } else if let Some(transfer) = ir.cast::<Transfer>(op) {
        let window = Some(transfer.window(ir)).filter(|window| window.is_lanewise(ir))?;
        let mask = picked(share, &Transfer::mask_dims(&window.map));
        let mut operands = vectors(&mask);
        if !transfer.is_read(ir) {
            operands[0] = share.clone();
        }
        Needs { operands, mask }
    } else if let Some(broadcast) = ir.cast::<Broadcast>(op) {
        let source = extents(ir.ty(broadcast.source(ir)));
        let own = source.iter().zip(&share[share.len() - source.len()..]);
        unmasked(own.map(|(&extent, cut)| cut.filter(|_| extent != Extent::UNIT)).collect())
    } else if let Some(transpose) = ir.cast::<Transpose>(op) {
        unmasked(placed(share, &transpose.order(ir), share.len()))
    } else if let Some(cast) = ir.cast::<ShapeCast>(op) {
        let (from, to) = (extents(ir.ty(cast.source(ir))), extents(ir.ty(cast.result(ir))));
        let wide =
            |all: &[Extent]| Vec::from_iter((0..all.len()).filter(|&d| all[d] != Extent::UNIT));
        let (source_dims, result_dims) = (wide(&from), wide(&to));
        source_dims.iter().map(|&d| from[d]).eq(result_dims.iter().map(|&d| to[d])).then_some(())?;
        unmasked(placed(&picked(share, &result_dims), &source_dims, from.len()))
    } else if let Some(contract) = ir.cast::<Contract>(op) {
        let dims = contract.operand_dims(ir);
        let space = placed(share, &dims[2], contract.space(ir).len());
        Needs { operands: dims.iter().map(|own| picked(&space, own)).collect(), mask: space }
    } else if let Some(reduction) = ir.cast::<MultiReduction>(op) {
        let source = placed(share, &reduction.kept_dims(ir), ir.ty(reduction.source(ir)).rank());
        Needs { operands: vec![source.clone(), share.clone()], mask: source }
    } else {
        ir.cast::<OuterProduct>(op)?;
        Needs {
            operands: vec![share[..1].into(), share[1..].into(), share.clone()],
            mask: share.clone(),
        }
    })
}

fn picked(share: &[Option<Cut>], dims: &[usize]) -> Share {
    dims.iter().map(|&dim| share[dim]).collect()
}

/// The share of `rank` dims in which dim `dims[i]` has the cut `share[i]`.
fn placed(share: &[Option<Cut>], dims: &[usize], rank: usize) -> Share {
    let mut all = Share::from_elem(None, rank);
    dims.iter().zip(share).for_each(|(&dim, &cut)| all[dim] = cut);
    all
}
