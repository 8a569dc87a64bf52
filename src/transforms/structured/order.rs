//! When the points of a structured op may run in another order, or at the same time.
//!
//! The answers come from the indexing maps and the body, not from the declared iterator types.

use rustc_hash::FxHashSet;

use super::to_loops;
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::transforms::overlap;

use crate::ir::{AffineExpr, AffineMap, Ir, Traits, Use};

/// How the body combines the init at position `init` among the inits, if that is all it does with
/// it.
pub fn reduction(ir: &Ir, op: Structured, init: usize) -> Option<Reduction> {
    reduction::in_block(ir, op.argument(ir, op.input_count(ir) + init), op.body(ir), init)
}

/// Whether what the body yields for the other inits does not depend on the value of this one.
pub fn feeds_only_itself(ir: &Ir, op: Structured, init: usize) -> bool {
    let own = Use { op: ir.terminator(op.body(ir)), index: init as u32 };
    let (mut pending, mut seen) =
        (vec![op.argument(ir, op.input_count(ir) + init)], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for used in ir.uses(value).iter().filter(|&&used| used != own) {
            if !ir.has(used.op, Traits::PURE)
                || ir.has(used.op, Traits::TERMINATOR)
                || !ir.regions(used.op).is_empty()
            {
                return reduction(ir, op, init).is_some();
            }
            pending.extend(ir.results(used.op).iter().filter(|&&result| seen.insert(result)));
        }
    }
    true
}

/// Whether the results that loop `along` indexes can be computed for a part of it alone.
pub fn is_separable(ir: &Ir, op: Structured, along: usize) -> bool {
    let maps = op.indexing_maps(ir).split_off(op.input_count(ir));
    (0..maps.len()).all(|init| {
        !carrying_loops(&maps[init]).contains(&along) || feeds_only_itself(ir, op, init)
    })
}

/// The loops along which an init with this map may be written more than once.
pub fn carrying_loops(map: &AffineMap) -> Vec<usize> {
    let tells_apart = |dim| {
        let is_dim = |index: &AffineExpr| match index.linear().terms() {
            [(only, _)] => only.as_dim() == Some(dim),
            _ => false,
        };
        map.results().iter().any(is_dim)
    };
    (0..map.dims()).filter(|&dim| !tells_apart(dim)).collect()
}

/// A loop that is cut into tiles, which run one after the other.
#[derive(Clone, Copy)]
pub struct Step {
    pub along: usize,
    /// The tile size, if it is known.
    pub size: Option<i64>,
}

/// Checks that `op` may run tile by tile, with `steps` as the outer loops. Cutting a reduction is
/// a request to reorder it, so float sums need no `reassoc` here.
pub fn check_tiling(ir: &mut Ir, op: Structured, steps: &[Step]) -> Result<()> {
    check(ir, op, steps, true)
}

pub fn check_interchange(ir: &mut Ir, op: Structured, order: &[usize]) -> Result<()> {
    let steps: Vec<Step> = order.iter().map(|&along| Step { along, size: Some(1) }).collect();
    check(ir, op, &steps, op.may_reassociate(ir))
}

/// A reduction that is reordered loses its promises of no overflow.
fn check(ir: &mut Ir, op: Structured, steps: &[Step], may_round: bool) -> Result<()> {
    let extents = op.static_loop_sizes(ir);
    let is_one_tile = |step: &Step| (0..=step.size.unwrap_or(1)).contains(&extents[step.along]);
    // The order is kept if the tiled loops are the first, in order, and all but one have size 1.
    let keeps_order = |mut loops: Vec<usize>| {
        loops.retain(|&dim| extents[dim] != 1);
        let cut = steps.iter().filter(|step| loops.contains(&step.along) && !is_one_tile(step));
        let cut: Vec<&Step> = cut.collect();
        cut.iter().zip(&loops).all(|(step, &dim)| step.along == dim)
            && cut.iter().rev().skip(1).all(|step| step.size == Some(1))
    };
    if !keeps_order((0..extents.len()).collect()) {
        make_points_independent(ir, op)?;
    }
    let (maps, inputs) = (op.indexing_maps(ir), op.input_count(ir));
    for (init, map) in maps[inputs..].iter().enumerate() {
        let last_wins = !op.reads(ir, inputs + init) && map.projected_permutation().is_some();
        let loops = carrying_loops(map);
        if last_wins || keeps_order(loops.clone()) {
            continue;
        }
        let (reduction, element) = (reduction(ir, op, init), ir.ty(op.argument(ir, inputs + init)));
        if let Some(free) =
            reduction.as_ref().filter(|it| may_round || it.is_reorderable(ir, element))
        {
            free.allow_reordering(ir);
            if !op.may_reassociate(ir) && !free.is_reorderable(ir, element) {
                free.mark_reassociated(ir);
            }
            continue;
        }
        let message =
            format!("this would reorder the updates of output {init} along loops {loops:?}");
        return Err(ir.error(op, message).help(match reduction {
            Some(_) => "float sums and products may be reordered only under `fastmath<reassoc>`",
            None => "the body is not a plain sum, product, minimum, maximum or bitwise reduction",
        }));
    }
    Ok(())
}

/// Checks that tiles along `loops` touch different parts of each output.
pub fn check_parallel(ir: &mut Ir, op: Structured, loops: &[usize]) -> Result<()> {
    let maps = op.indexing_maps(ir);
    for (init, map) in maps[op.input_count(ir)..].iter().enumerate() {
        if let Some(dim) = loops.iter().find(|&&dim| map.position_of(dim).is_none()) {
            let message = format!("tiles along loop {dim} would race on output {init}");
            let advice = "give that loop size 0, or use `split_reduction(n, #{parallel: true})`";
            return Err(ir.error(op, message).help(advice));
        }
    }
    make_points_independent(ir, op)
}

/// Makes sure that points affect one another only through the inits. Where memrefs may overlap,
/// that takes a test at run time, with scalar loops as the other branch. The op's operands then
/// change.
pub fn make_points_independent(ir: &mut Ir, op: Structured) -> Result<()> {
    let pairs = overlap::must_be_apart(ir, op)?;
    if let Some(fallback) = overlap::run_when_apart(ir, op.0, &pairs)? {
        to_loops(ir, fallback)?;
    }
    Ok(())
}
