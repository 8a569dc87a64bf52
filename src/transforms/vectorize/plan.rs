//! What vectorizing a structured op has to respect, worked out before anything is built.

use super::tile::Dims;
use crate::analysis::effects;
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::Result;

use crate::dialects::linalg::{Index, Structured};
use crate::dialects::scalar::Elementwise;
use crate::dialects::{cf, shaped};
use crate::ir::{Access, AffineMap, Ir, Op, Traits, Value, Values};
use crate::transforms::overlap;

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
        let reduction =
            |at| reduction::in_block(ir, op.argument(ir, first_init + at), op.body(ir), at);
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

        let needs_work = !sequential.is_empty()
            || maps.iter().any(|map| map.projected_permutation().is_none())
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

/// Whether `op` may run for a point that is not in the iteration space.
pub(super) fn is_harmless(ir: &Ir, op: Op) -> bool {
    match Elementwise::of(ir, op) {
        Some(_) => !Elementwise::may_trap(ir, op),
        None if let Some(dim) = ir.cast::<shaped::Dim>(op) => dim.constant_dim(ir).is_some(),
        None => ir.is::<Index>(op) || effects::is_speculatable(ir, op),
    }
}

fn check_elements(ir: &Ir, op: Structured) -> Result<()> {
    for &operand in ir.operands(op) {
        let element = Structured::argument_type(ir.ty(operand));
        if !element.is_scalar() {
            return Err(ir.error(op, format!("there are no vectors of {element}")).help(USE_LOOPS));
        }
    }
    Ok(())
}

pub(super) const USE_LOOPS: &str = "`to_loops` works for any body";

/// The pairs of memrefs whose overlap would show that accesses were reordered.
pub(super) fn must_be_apart(ir: &Ir, op: Structured) -> Result<Vec<(Value, Value)>> {
    let (operands, maps, first_init) = (ir.operands(op), op.indexing_maps(ir), op.input_count(ir));
    let looked_up = buffers_read_in_body(ir, op)?;
    let mut pairs = vec![];
    for init in (first_init..operands.len()).filter(|&init| ir.ty(operands[init]).is_memref()) {
        let written = operands[init];
        // An element that only one iteration touches may be updated in place.
        let in_place = |other: usize| {
            maps[init].is_permutation()
                && maps[other] == maps[init]
                && overlap::same_view(ir, written, operands[other])
        };
        let others = (0..init)
            .filter(|&other| other >= first_init || op.reads(ir, other))
            .filter(|&other| ir.ty(operands[other]).is_memref() && !in_place(other));
        for other in others.map(|other| operands[other]).chain(looked_up.iter().copied()) {
            if overlap::same_view(ir, written, other) {
                let message = "one iteration uses an element of the output that another one writes";
                return Err(ir
                    .error(op, message)
                    .help("write to another buffer, or use `to_loops`"));
            }
            pairs.push((written, other));
        }
    }
    Ok(pairs)
}

/// Refuses a body with any effect but reading and asserting.
fn buffers_read_in_body(ir: &Ir, op: Structured) -> Result<Values> {
    let inner = ir.body_ops(op.body(ir)).into_iter().flat_map(|inner| effects::effects(ir, inner));
    let mut buffers = Values::new();
    for effect in inner.filter(|effect| !ir.is::<cf::Assert>(effect.op)) {
        let only_reads = effect.access == Access::READ;
        let Some(mut buffer) = effect.buffer.filter(|_| only_reads) else {
            let message = format!("`{}` in the body has effects", ir.name(effect.op));
            return Err(ir.error(effect.op, message).help(USE_LOOPS));
        };
        while ir.is_defined_in(buffer, op)
            && let Some(view) = ir.defining_op(buffer).filter(|&view| ir.has(view, Traits::VIEW))
        {
            buffer = ir.operands(view)[0];
        }
        if ir.is_defined_in(buffer, op) && !op.is_on_tensors(ir) {
            let message = "reads a buffer that the body itself picks, which may be the output";
            return Err(ir.error(effect.op, message).help(USE_LOOPS));
        }
        buffers.push(buffer);
    }
    Ok(buffers)
}
