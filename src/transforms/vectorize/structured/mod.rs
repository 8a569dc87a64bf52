//! `masked_vectorize`: structured ops and pads as vector ops under masks.
//!
//! [`plan`] finds the loops whose order matters, [`space`] loops over the dims that do not fit one
//! vector, and [`update`] reads the operands, widens the body, and reduces and writes its results.

mod body;
mod ordered;
mod pack;
mod pad;
mod plan;
mod sizes;
mod space;
mod update;

use self::plan::Plan;
use self::sizes::Request;
pub(super) use self::space::Space;
pub(super) use self::{body::widener, update::bind_operands};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, Pack, Structured};
use crate::dialects::memref;
use crate::dialects::tensor::{InsertSlice, Pad};
use crate::dialects::vector::Extent;
use crate::ir::{Ir, Op, Values};
use crate::rewrite;
use crate::transforms::{allocation, structured};

/// Replaces `op` by vector ops with `sizes` lanes in each of its loops, and gives the ops that
/// stand in its place. Sizes that are 0 or left out are chosen for registers of `vector_bits`.
pub fn masked_vectorize(
    ir: &mut Ir,
    op: Op,
    sizes: Option<&[Extent]>,
    vector_bits: u32,
) -> Result<Vec<Op>> {
    let request = Request { sizes, vector_bits };
    if let Some(structured) = ir.cast::<Structured>(op) {
        return vectorize_structured(ir, structured, request);
    }
    let gap = Gap::around(ir, op);
    if let Some(copy) = as_copy(ir, op)? {
        vectorize_structured(ir, copy, request)?;
    } else if let Some(pad) = ir.cast::<Pad>(op) {
        pad::vectorize(ir, pad, request)?;
    } else if let Some(pack) = ir.cast(op).filter(|&pack: &Pack| pack::suits(ir, pack, request)) {
        pack::vectorize(ir, pack, request)?;
    } else {
        vectorize_parts(ir, op, &gap, request)?;
    }
    Ok(gap.sweep(ir))
}

/// The `linalg.copy` that does the work of a `tensor.insert_slice` or a `memref.copy`.
fn as_copy(ir: &mut Ir, op: Op) -> Result<Option<Structured>> {
    if ir.is::<InsertSlice>(op) {
        return allocation::expose_copy(ir, op).map(|copy| ir.cast(copy));
    }
    let is_ranked = |ir: &Ir| ir.operands(op).iter().all(|&side| ir.ty(side).is_ranked());
    Ok(ir.cast::<memref::Copy>(op).filter(|_| is_ranked(ir)).map(|op| {
        let (source, target) = (op.source(ir), op.target(ir));
        let copy = linalg::copy(&mut ir.before(op), source, target);
        ir.replace_with(op, copy);
        copy
    }))
}

fn vectorize_structured(ir: &mut Ir, op: Structured, request: Request) -> Result<Vec<Op>> {
    let plan = Plan::of(ir, op)?;
    structured::make_points_independent(ir, op)?;
    let gap = Gap::around(ir, op.0);
    let b = &mut ir.before(op);
    let sizes = op.loop_sizes(b);
    let mut extents = request.extents(b, op.0, &sizes, plan.contiguous_loop())?;
    for &dim in &plan.sequential {
        if extents[dim] != Extent::UNIT {
            b.missed(op, || format!("loop {dim} keeps one lane, since its order matters"));
        }
        extents[dim] = Extent::UNIT;
    }
    let space = Space { sizes: &sizes, extents: &extents, needs_work: plan.needs_work };
    let tensors: Values = op.inits(b).into_iter().filter(|&init| b.ty(init).is_tensor()).collect();
    let results = space.each_tile(b, &tensors, &mut |b, tile, carried| {
        let inits = if carried.is_empty() { op.inits(b) } else { carried.into() };
        update::compute_tile(b, &plan, &mut body::widener(tile, &plan.layout), &inits)
    })?;
    ir.replace(op, &results);
    Ok(gap.sweep(ir))
}

/// Vectorizes the structured ops and pads that an op such as a softmax or a pack is made of.
fn vectorize_parts(ir: &mut Ir, op: Op, gap: &Gap, request: Request) -> Result<()> {
    if ir.regions(op).is_empty() {
        structured::decompose(ir, op)?;
    }
    if !ir.is_erased(op) {
        let message = format!("needs a linalg op, a copy or a `tensor.pad`, not `{}`", ir.name(op));
        return Err(ir.error(op, message).help("for an `affine.for`, use `super_vectorize`"));
    }
    let parts: Vec<Op> = gap.ops(ir).into_iter().flat_map(|top| ir.descendants(top)).collect();
    for part in parts {
        let loops = match ir.cast::<Structured>(part) {
            Some(structured) => structured.loop_count(ir),
            None if ir.is::<Pad>(part) => ir.ty(ir.result(part)).rank(),
            None => continue,
        };
        if !ir.is_erased(part) {
            let sizes = request.sizes.filter(|sizes| sizes.len() == loops);
            masked_vectorize(ir, part, sizes, request.vector_bits)?;
        }
    }
    Ok(())
}

/// The place of an op, between neighbours that stay.
struct Gap {
    before: Option<Op>,
    after: Option<Op>,
}

impl Gap {
    fn around(ir: &Ir, op: Op) -> Self {
        Self { before: ir.previous(op), after: ir.next(op) }
    }

    /// The ops that stand there now, last first.
    fn ops(&self, ir: &Ir) -> Vec<Op> {
        let backwards = std::iter::successors(self.after, |&op| ir.previous(op)).skip(1);
        backwards.take_while(|&op| Some(op) != self.before).collect()
    }

    /// Erases what was built but is not needed, and gives the rest in order. Ops with tensor
    /// results stay even if unused, as the op that they replace did.
    fn sweep(&self, ir: &mut Ir) -> Vec<Op> {
        let mut kept = vec![];
        for op in self.ops(ir) {
            rewrite::erase_dead(ir, op);
            let gives_tensor = ir.results(op).iter().any(|&result| ir.ty(result).is_tensor());
            if !gives_tensor && ir.is_unused(op) && effects::is_removable(ir, op) {
                ir.erase(op);
            } else {
                kept.push(op);
            }
        }
        kept.reverse();
        kept
    }
}
