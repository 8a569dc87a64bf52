//! What vectorizing a structured op has to respect, worked out before anything is built.

use crate::analysis::lookups;
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::ir::{AffineMap, Ir, Traits};
use crate::transforms::vectorize::widen::is_lane;
use crate::transforms::vectorize::widen::{Dims, gapped_slice, is_harmless};

pub(super) struct Plan {
    pub op: Structured,
    pub maps: Vec<AffineMap>,
    /// For each init, how the body accumulates into it, if it does so with a combiner.
    pub reductions: Vec<Option<Reduction>>,
    /// The loops whose iterations have to run one by one.
    pub sequential: Dims,
    /// Every loop, in the order that vectors over several of them have their dims.
    pub layout: Dims,
    /// Whether masks alone would not keep an op with an empty loop from doing anything.
    pub needs_work: bool,
}

impl Plan {
    pub fn of(ir: &Ir, op: Structured) -> Result<Self> {
        check_elements(ir, op)?;
        let (maps, first_init) = (op.indexing_maps(ir), op.input_count(ir));
        let loops = op.loop_count(ir);
        let reduction = |at| by_terms(ir, op, at);
        let reductions: Vec<_> = (0..maps.len() - first_init).map(reduction).collect();
        // Lanes of such a loop would meet in one element of an output, or are not side by side.
        let is_sequential = |&dim: &usize| {
            maps[first_init..].iter().zip(&reductions).any(|(map, reduction)| {
                match map.results().iter().filter(|result| result.uses_dim(dim)).count() {
                    0 => reduction.is_none(),
                    uses => uses > 1 || map.position_of(dim).is_none(),
                }
            })
        };
        let sequential: Dims = (0..loops).filter(is_sequential).collect();

        let widest = maps.iter().max_by_key(|map| map.results().len());
        let mut layout: Dims = (0..loops).collect();
        layout.sort_by_key(|&dim| widest.and_then(|map| map.position_of(dim)));
        // A look-up that moves with more loops than any operand has the data that counts.
        let lookups = lookups::loops_of_lookups(ir, op).into_iter().map(|it| it.concat());
        let moving = |order: &Vec<usize>| (0..loops).filter(|dim| order.contains(dim)).count();
        if let Some(order) = lookups.max_by_key(moving)
            && moving(&order) > widest.map_or(0, |map| map.results().len())
        {
            layout.sort_by_key(|dim| order.iter().rposition(|it| it == dim));
        }

        let needs_work = !sequential.is_empty()
            || maps.iter().any(|map| map.projected_permutation().is_none())
            || op.inputs(ir).iter().any(|&input| gapped_slice(ir, input).is_some())
            || !ir.body_ops(op.body(ir)).into_iter().all(|inner| is_harmless(ir, inner));
        Ok(Self { op, maps, reductions, sequential, layout, needs_work })
    }

    /// The loop that runs along the last dim of the most operands.
    pub fn contiguous_loop(&self) -> usize {
        let ends_in = |dim| {
            let last = self.maps.iter().filter_map(|map| map.results().last());
            last.filter(|result| result.uses_dim(dim)).count()
        };
        let free = self.layout.iter().copied().filter(|dim| !self.sequential.contains(dim));
        free.max_by_key(|&dim| ends_in(dim)).unwrap_or(0)
    }
}

fn check_elements(ir: &Ir, op: Structured) -> Result<()> {
    let computed = ir.descendants(op).flat_map(|inner| ir.results(inner)).map(|&it| ir.ty(it));
    let elements = ir.operands(op).iter().map(|&it| Structured::argument_type(ir.ty(it)));
    for element in elements.chain(computed.filter(|ty| ty.is_scalar())) {
        if !is_lane(element) {
            return Err(ir.error(op, format!("there are no vectors of {element}")).help(USE_LOOPS));
        }
    }
    Ok(())
}

pub(super) const USE_LOOPS: &str = "`to_loops` works for any body";

/// The reduction into output `at`, if each point's share of it can be computed from the identity.
fn by_terms(ir: &Ir, op: Structured, at: usize) -> Option<Reduction> {
    let running = op.argument(ir, op.input_count(ir) + at);
    let found = reduction::in_block(ir, running, op.body(ir), at)?;
    found.steps.iter().all(|step| ir.ty(ir.operand(step.input)).is_scalar()).then_some(())?;
    let is_plain = found.steps.iter().all(|step| ir.parent(step.input.op) == Some(op.0));
    // Several terms in branches or loops would be summed apart from the running value.
    let mut around = ir.ancestry(found.steps.first()?.input.op).take_while(|&it| it != op.0);
    let is_one_term = found.steps.len() == 1 && !around.any(|it| ir.has(it, Traits::LOOP));
    let is_free = op.may_reassociate(ir) || found.is_reorderable(ir, ir.ty(running));
    (is_plain || is_one_term || is_free).then_some(found)
}
