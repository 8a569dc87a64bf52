//! Vector code for the structured ops that no script has scheduled. A float sum changes its
//! order only under `reassoc`.

use crate::analysis::reduction;
use crate::diagnostic::Error;
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::vector::Extent;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Ir, Op, Value};
use crate::target::Target;
use crate::transforms::vectorize::masked_vectorize;

/// A shorter loop is left to scalar code.
const FEWEST_LANES: i64 = 4;

/// Says whether it vectorized any op in `root`.
pub fn vectorize_unscheduled(ir: &mut Ir, root: Op, target: &Target) -> bool {
    let mut changed = false;
    for op in ir.find::<Structured>(root) {
        let mut rows = [output_row(ir, op), summed_row(ir, op)].into_iter().flatten();
        let Some(sizes) = rows.find_map(|row| row_sizes(ir, op, row, target)) else {
            if ir.is_listening() && op.loop_count(ir) > 0 {
                let reason = why_no_row(ir, op);
                ir.missed_because(op, "not vectorized", &reason);
            }
            continue;
        };
        match ir.transaction(|ir| masked_vectorize(ir, op.0, Some(&sizes), target.vector_bits)) {
            Ok(_) => {
                let lanes = || Vec::from_iter(sizes.iter().map(|extent| extent.size));
                ir.remark(op, || format!("unscheduled, so masked_vectorize({:?})", lanes()));
                changed = true;
            }
            Err(refusal) => ir.missed_because(op, "not vectorized", &refusal),
        }
    }
    changed
}

fn why_no_row(ir: &Ir, op: Structured) -> Error {
    let reason = Error::new(
        "no script has scheduled it, and its innermost loop is short, strided or must keep its order",
    );
    match op.loops_of(ir, IteratorType::Reduction).is_empty() || summed_row(ir, op).is_some() {
        true => reason.help("try `auto`, or `masked_vectorize`"),
        false => {
            reason.help("try `auto`, or `allow([\"reassoc\"])` if a float sum may change its order")
        }
    }
}

/// The parallel loop along the rows of the output.
fn output_row(ir: &Ir, op: Structured) -> Option<usize> {
    let row = op.indexing_maps(ir).get(op.input_count(ir))?.results().last()?.as_dim()?;
    (op.iterators(ir)[row] == IteratorType::Parallel).then_some(row)
}

/// The innermost loop, if it is a reduction whose body allows any order.
fn summed_row(ir: &Ir, op: Structured) -> Option<usize> {
    let (row, body) = (op.loop_count(ir).checked_sub(1)?, op.body(ir));
    let any_order = |(position, &running): (usize, &Value)| {
        reduction::in_block(ir, running, body, position)
            .is_some_and(|reduction| reduction.is_reorderable(ir, ir.ty(running)))
    };
    let mut outputs = ir.arguments(body).iter().skip(op.input_count(ir)).enumerate();
    (op.iterators(ir)[row] == IteratorType::Reduction && outputs.all(any_order)).then_some(row)
}

/// One register along the loop `row`, if no operand is strided along it.
fn row_sizes(ir: &Ir, op: Structured, row: usize, target: &Target) -> Option<Vec<Extent>> {
    let (maps, output) = (op.indexing_maps(ir), *op.inits(ir).first()?);
    let is_contiguous = |map: &AffineMap| {
        let Some((last, others)) = map.results().split_last() else { return true };
        let steps_by_one = !last.uses_dim(row) || last.linear().factor(&AffineExpr::Dim(row)) == 1;
        steps_by_one && !others.iter().any(|result| result.uses_dim(row))
    };
    let bits = ir.ty(output).element().bits().filter(|bits| (8..=64).contains(bits))?;
    let lanes = i64::from(target.vector_bits / bits.next_power_of_two());
    let length = op.static_loop_sizes(ir)[row];
    let suits = (length == DYNAMIC || length >= FEWEST_LANES) && maps.iter().all(is_contiguous);
    let mut sizes = vec![Extent::UNIT; op.loop_count(ir)];
    sizes[row] = Extent::fixed(if length == DYNAMIC { lanes } else { lanes.min(length) });
    suits.then_some(sizes)
}
