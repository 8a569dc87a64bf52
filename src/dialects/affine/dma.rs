//! Transfers between memory spaces. They are read and printed, but have no meaning on a CPU.

use super::{AppliedMap, is_dim};
use crate::ir::{Attr, Ir, Op, Value, Values, Verdict, is, op, require};

op! {
    /// Starts a transfer: source, destination and tag, an element count and perhaps two strides.
    DmaStart "affine.dma_start" {
        operands { all: Many(is::ANY) }
        traits: ,
        format: "@affine_dma_start",
        verify: |ir, op| verify(ir, op, DmaStart::MAPS, &[1, 3]),
    }

    /// Waits for the transfer with a tag.
    DmaWait "affine.dma_wait" {
        operands { all: Many(is::ANY) }
        traits: ,
        format: "@affine_dma_wait",
        verify: |ir, op| verify(ir, op, DmaWait::MAPS, &[1]),
    }
}

/// The subscripted memrefs at the start of a DMA op's operands, and the operands after them.
type Parts = (Vec<(Value, AppliedMap)>, Values);

impl DmaStart {
    /// MLIR keeps these maps among the discardable attributes.
    pub const MAPS: &[&str] = &["src_map", "dst_map", "tag_map"];

    pub fn parts(self, ir: &Ir) -> Option<Parts> {
        parts(ir, self.0, Self::MAPS)
    }
}

impl DmaWait {
    pub const MAPS: &[&str] = &["tag_map"];

    pub fn parts(self, ir: &Ir) -> Option<Parts> {
        parts(ir, self.0, Self::MAPS)
    }
}

fn parts(ir: &Ir, op: Op, maps: &[&str]) -> Option<Parts> {
    let (mut rest, mut places) = (ir.operands(op), vec![]);
    for name in maps {
        let map = ir.attr(op, name).and_then(Attr::as_map)?;
        let (place, after) = rest.split_at_checked(1 + map.inputs())?;
        places.push((place[0], AppliedMap::new(map.clone(), &place[1..])));
        rest = after;
    }
    Some((places, rest.into()))
}

fn verify(ir: &Ir, op: Op, maps: &[&str], counts: &[usize]) -> Verdict {
    let parts = parts(ir, op, maps).filter(|(_, rest)| counts.contains(&rest.len()));
    let (places, rest) = parts.ok_or("needs operands that match its maps")?;
    require!(rest.iter().all(|&count| ir.ty(count).is_index()), "needs counts of type index");
    places.iter().try_for_each(|(memref, subscripts)| {
        let ty = ir.ty(*memref);
        require!((is::MEMREF.accepts)(ty), "needs a memref before each subscript list, not {ty}");
        require!(
            subscripts.operands.iter().all(|&operand| is_dim(ir, operand)),
            "needs subscripts that are affine in symbols and in the variables of affine loops"
        );
        Ok(())
    })
}
