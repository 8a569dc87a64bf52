//! Keeps each iteration of `scf.forall` to its own part of the shared outputs.

use crate::analysis::bounds::Bounds;
use crate::dialects::interfaces::Destination;
use crate::dialects::scf::Forall;
use crate::dialects::tensor::ParallelInsertSlice;
use crate::ir::{Ir, Use};
use crate::transforms::bufferize::places::Tile;

/// Any use of a shared output that may reach outside what the iteration inserts gets the initial
/// tensor, which is what it means. The other uses can then work in place without races.
pub fn confine_all(ir: &mut Ir) {
    // Inner loops go first, for their uses may become uses of an outer loop's outputs.
    for forall in ir.find::<Forall>(ir.root()).into_iter().rev() {
        for (shared, initial) in forall.shared_outs(ir).into_iter().zip(forall.outputs(ir)) {
            let inserts = ir
                .ops(forall.writes(ir))
                .filter(|&write| ParallelInsertSlice(write).dest(ir) == shared);
            let own: Vec<Tile> = inserts.map(|write| Tile::of_slice(ir, write)).collect();
            let is_confined = |ir: &Ir, used: Use| {
                if ir.is::<ParallelInsertSlice>(used.op) {
                    return used.index > 0;
                }
                let tile = Tile::touched_by(ir, used.op)
                    .filter(|_| Destination::result_for(ir, used).is_none());
                own.iter().any(|own| {
                    own.is_all_of(ir, shared)
                        || tile
                            .as_ref()
                            .is_some_and(|tile| tile.is_within(&Bounds::at(ir, used.op), own))
                })
            };
            ir.replace_uses_if(shared, initial, |ir, used| !is_confined(ir, used));
        }
    }
}
