//! Checking what a transform of a structured op is given: the op, sizes, and orders of loops.

use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::ir::{Ir, Op};

/// `op` as a structured op, or the refusal to work on anything else.
pub fn as_structured(ir: &Ir, op: Op) -> Result<Structured> {
    ir.cast(op).ok_or_else(|| {
        ir.error(op, format!("`{}` is not a structured linalg op", ir.name(op)))
            .help("this works on `linalg.generic` and on named ops such as `linalg.matmul`")
    })
}

/// `list` with `filler` added until it has an entry for each of `op`'s `loops`.
pub fn one_for_each_loop<T: Clone>(
    ir: &Ir,
    op: Op,
    list: &[T],
    loops: usize,
    filler: T,
) -> Result<Vec<T>> {
    if list.len() > loops {
        let (given, plural) = (list.len(), if loops == 1 { "" } else { "s" });
        let message = format!("got {given} sizes, but `{}` has {loops} loop{plural}", ir.name(op));
        return Err(ir.error(op, message));
    }
    Ok(list.iter().cloned().chain(std::iter::repeat(filler)).take(loops).collect())
}

/// `order` followed by the positions below `count` that it leaves out.
pub fn completed_order(ir: &Ir, op: Op, order: &[usize], count: usize) -> Result<Vec<usize>> {
    if (0..order.len()).any(|at| order[at] >= count || order[..at].contains(&order[at])) {
        let message = format!("the order {order:?} must list distinct positions below {count}");
        return Err(ir.error(op, message));
    }
    Ok(order.iter().copied().chain((0..count).filter(|at| !order.contains(at))).collect())
}

/// The permutation that undoes `order`.
pub fn inverse_order(order: &[usize]) -> Vec<usize> {
    let mut inverse: Vec<usize> = (0..order.len()).collect();
    inverse.sort_by_key(|&at| order[at]);
    inverse
}
