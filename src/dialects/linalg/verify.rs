//! The rules that all structured ops obey, and those of the table's families.

use super::notation::WindowSteps;
use super::recipe::Recipe;
use super::structured::Indexing;
use super::{Structured, Yield, generic};
use crate::ir::{AffineMap, AttrKind, DYNAMIC, Ir, Op, Shape, Value, Verdict, require};

pub(super) fn verify_structured(ir: &Ir, op: Op) -> Verdict {
    let op = Structured(op);
    if let Some(recipe) = op.structure(ir).recipe {
        check_operand_counts(ir, op, recipe)?;
    }
    check_destinations(ir, op.0, &op.inits(ir))?;
    let maps = op.indexing_maps(ir);
    check_maps(ir, op, &maps)?;
    check_static_sizes(ir, op, &maps)?;
    let body = ir.entry(ir.regions(op)[0]).ok_or("needs a body")?;
    let ends_well = ir.last_op(body).is_some_and(|last| ir.is::<Yield>(last));
    require!(ends_well, "needs its body to end in `linalg.yield`");
    let (given, needed) = (ir.types(ir.arguments(body)), generic::argument_types(ir, op.0));
    let (count, operands) = (given.len(), needed.len());
    require!(count == operands, "has {operands} operands, but its body takes {count} arguments");
    for (at, (given, needed)) in given.iter().zip(needed).enumerate() {
        require!(*given == needed, "needs body argument {at} to be {needed}, not {given}");
    }
    Ok(())
}

pub(super) fn check_operand_counts(ir: &Ir, op: Structured, recipe: Recipe) -> Verdict {
    let (inputs, outputs) = (op.input_count(ir), op.inits(ir).len());
    let needed = recipe.input_count(ir, op.0)?;
    require!(
        inputs == needed && outputs == 1,
        "takes {needed} input(s) and one output, not {inputs} and {outputs}"
    );
    Ok(())
}

/// Destination-passing style: each tensor among `inits` has a result of its type.
pub(super) fn check_destinations(ir: &Ir, op: Op, inits: &[Value]) -> Verdict {
    let types = ir.types(ir.operands(op));
    let mixes = types.iter().any(|ty| ty.is_tensor()) && types.iter().any(|ty| ty.is_memref());
    require!(!mixes, "cannot mix tensors and memrefs");
    for ty in ir.types(inits) {
        require!(ty.is_ranked() && !ty.is_vector(), "cannot write to {ty}");
    }
    let (results, tensors) = (ir.types(ir.results(op)), generic::tensor_types(ir, inits));
    let (count, needed) = (results.len(), tensors.len());
    require!(count == needed, "has {count} results for {needed} tensor outputs");
    for (result, init) in results.into_iter().zip(tensors) {
        require!(result == init, "gives {result} for an output of type {init}");
    }
    Ok(())
}

fn check_maps(ir: &Ir, op: Structured, maps: &[AffineMap]) -> Verdict {
    let (types, loops) = (ir.types(ir.operands(op)), op.loop_count(ir));
    let (count, operands) = (maps.len(), types.len());
    require!(count == operands, "has {count} indexing maps for {operands} operands");
    for (at, (map, &ty)) in maps.iter().zip(&types).enumerate() {
        require!(ty.is_ranked() || !ty.is_shaped(), "cannot index {ty}, which has no rank");
        require!(map.symbols() == 0, "cannot have symbols in indexing map {at}");
        let dims = map.dims();
        require!(dims == loops, "has {loops} loops, but indexing map {at} has {dims} dims");
        let (indices, rank) = (map.results().len(), Structured::indexed_shape(ty).len());
        require!(indices == rank, "indexes operand {at} ({ty}) with {indices} indices");
    }
    match (0..loops).find(|&dim| maps.iter().all(|map| map.position_of(dim).is_none())) {
        Some(dim) => Err(format!("has no operand that gives the size of loop {dim}")),
        None => Ok(()),
    }
}

/// Like MLIR, it looks only at the first and last point, and only if all loops are static.
fn check_static_sizes(ir: &Ir, op: Structured, maps: &[AffineMap]) -> Verdict {
    let shapes =
        || ir.operands(op).iter().map(|&operand| Structured::indexed_shape(ir.ty(operand)));
    let size = |dim| {
        let first = shapes().zip(maps).find_map(|(shape, map)| Some(shape[map.position_of(dim)?]));
        first.filter(|&size| size != DYNAMIC)
    };
    let loops = maps.first().map_or(0, AffineMap::dims);
    let last: Option<Shape> = (0..loops).map(|dim| Some(size(dim)? - 1)).collect();
    let Some(last) = last else { return Ok(()) };
    let first = vec![0; loops];
    for (at, (shape, map)) in shapes().zip(maps).enumerate() {
        for (dim, (&size, index)) in shape.iter().zip(map.results()).enumerate() {
            if size == DYNAMIC || size == 0 {
                continue;
            }
            let ends = index.evaluate(&first, &[]).zip(index.evaluate(&last, &[]));
            let (start, end) = ends.ok_or_else(|| format!("divides by zero in map {at}"))?;
            require!(start.min(end) >= 0, "reads below index 0 in dim {dim} of operand {at}");
            let needed = start.max(end).saturating_add(1);
            let fits = if index.as_dim().is_some() { needed == size } else { needed <= size };
            require!(fits, "needs dim {dim} of operand {at} to have size {needed}, not {size}");
        }
    }
    Ok(())
}

pub(super) fn verify_fill(ir: &Ir, op: Op) -> Verdict {
    verify_structured(ir, op)?;
    let (value, output) = (ir.ty(ir.operands(op)[0]), ir.ty(ir.operands(op)[1]));
    require!(value == output.element(), "cannot fill {output} with {value}");
    Ok(())
}

pub(super) fn verify_window(ir: &Ir, op: Op) -> Verdict {
    if let Indexing::Letters(notation) = &Structured(op).structure(ir).indexing {
        let rank = notation.window_rank();
        for name in ["strides", "dilations"] {
            let steps = ir.attr(op, name).and_then(WindowSteps::read);
            require!(steps.is_none_or(|steps| steps.len() == rank), "needs {rank} {name}");
        }
    }
    verify_structured(ir, op)
}

/// The matmul family: given maps may transpose an operand or leave dims out of an input.
pub(super) fn verify_matmul(ir: &Ir, op: Op) -> Verdict {
    verify_structured(ir, op)?;
    let (maps, defaults) = (Structured(op).indexing_maps(ir), Structured(op).default_maps(ir));
    for (at, (map, default)) in maps.iter().zip(&defaults).enumerate() {
        let (loops, is_input) = (default.dims(), at < 2);
        require!(map.dims() == loops, "needs maps over {loops} loops");
        let dims = map.projected_permutation();
        let dims = dims.ok_or_else(|| format!("needs map {at} to pick distinct loops"))?;
        let stray = dims.iter().any(|&dim| !default.uses_dim(dim));
        require!(!stray, "may only transpose or broadcast operand {at}");
        let is_complete = dims.len() == default.results().len();
        let is_valid = is_complete || is_input && dims.contains(&(loops - 1));
        require!(is_valid, "cannot leave these loops out of map {at}");
    }
    Ok(())
}

pub(super) fn verify_contract(ir: &Ir, op: Op) -> Verdict {
    verify_structured(ir, op)?;
    let maps = Structured(op).indexing_maps(ir);
    let picks = maps.iter().all(|map| map.projected_permutation().is_some());
    require!(picks, "needs maps that pick distinct loops");
    let mut contracts = false;
    for dim in 0..maps[0].dims() {
        let inputs = maps[..2].iter().filter(|map| map.uses_dim(dim)).count();
        let in_output = maps[2].uses_dim(dim);
        require!(inputs > 0, "uses loop {dim} in no input");
        require!(inputs == 2 || in_output, "sums over loop {dim}, which only one input has");
        contracts |= !in_output;
    }
    require!(contracts, "needs a loop that both inputs have and the output does not");
    Ok(())
}

pub(super) fn verify_elementwise(ir: &Ir, op: Op) -> Verdict {
    verify_structured(ir, op)?;
    let (loops, rank) = (Structured(op).loop_count(ir), ir.ty(Structured(op).inits(ir)[0]).rank());
    require!(loops == rank, "needs maps over {rank} loops, one for each dim of its output");
    Ok(())
}
