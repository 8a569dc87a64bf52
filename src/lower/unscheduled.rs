//! Vector code for the structured ops that no script has scheduled. No sum changes its order.

use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::vector::Extent;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Ir};
use crate::target::Target;
use crate::transforms::vectorize::masked_vectorize;

/// A shorter loop is left to scalar code.
const FEWEST_LANES: i64 = 4;

pub fn vectorize_rows(ir: &mut Ir, target: &Target) {
    for op in ir.find::<Structured>(ir.root()) {
        if let Some(sizes) = row_sizes(ir, op, target) {
            // What the vectorizer refuses becomes scalar loops later.
            _ = ir.transaction(|ir| masked_vectorize(ir, op.0, Some(&sizes), target.vector_bits));
        }
    }
}

/// One register along the rows of the output, if no operand is strided along that loop.
fn row_sizes(ir: &Ir, op: Structured, target: &Target) -> Option<Vec<Extent>> {
    let (maps, output) = (op.indexing_maps(ir), *op.inits(ir).first()?);
    let row = maps[op.input_count(ir)].results().last()?.as_dim()?;
    let is_contiguous = |map: &AffineMap| {
        let Some((last, others)) = map.results().split_last() else { return true };
        let steps_by_one = !last.uses_dim(row) || last.linear().factor(&AffineExpr::Dim(row)) == 1;
        steps_by_one && !others.iter().any(|result| result.uses_dim(row))
    };
    let bits = ir.ty(output).element().bits().filter(|bits| (8..=64).contains(bits))?;
    let lanes = i64::from(target.vector_bits / bits.next_power_of_two());
    let length = op.static_loop_sizes(ir)[row];
    let suits = op.iterators(ir)[row] == IteratorType::Parallel
        && (length == DYNAMIC || length >= FEWEST_LANES)
        && maps.iter().all(is_contiguous);
    let mut sizes = vec![Extent::UNIT; op.loop_count(ir)];
    sizes[row] = Extent::fixed(if length == DYNAMIC { lanes } else { lanes.min(length) });
    suits.then_some(sizes)
}
