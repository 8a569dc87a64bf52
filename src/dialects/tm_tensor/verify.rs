//! The shapes and regions that the `tm_tensor` ops need.

use std::ops::RangeInclusive;

use super::{Scan, Scatter, Sort, TopK, Yield};
use crate::dialects::scf::verify_region;
use crate::dialects::shaped::{compatible, same_element, same_shape, with_shape};
use crate::ir::{DYNAMIC, Ir, Op, Shape, Type, Types, Verdict, require};

/// The types of the inputs and of the outputs, which must be so many.
fn operands(ir: &Ir, op: Op, counts: [RangeInclusive<usize>; 2]) -> Result<(Types, Types), String> {
    let [inputs, outputs] = [0, 1].map(|group| ir.types(ir.operand_group(op, group)));
    for (what, found, count) in [("inputs", &inputs, &counts[0]), ("outputs", &outputs, &counts[1])]
    {
        require!(count.contains(&found.len()), "cannot take {} {what}", found.len());
    }
    require!(ir.types(ir.results(op)) == outputs, "needs a result of the type of each output");
    Ok((inputs, outputs))
}

fn dim_of(ty: Type, dim: i64) -> Result<usize, String> {
    let found = usize::try_from(dim).ok().filter(|&dim| dim < ty.rank());
    found.ok_or_else(|| format!("runs along dim {dim}, which {ty} lacks"))
}

fn region(ir: &Ir, op: Op, arguments: &[Type], result: Type) -> Verdict {
    verify_region(ir, ir.regions(op)[0], arguments, Yield::DEF, Some(&[result]))
}

pub(super) fn attention(ir: &Ir, op: Op) -> Verdict {
    let (inputs, outputs) = operands(ir, op, [3..=4, 1..=1])?;
    let (query, key, value) = (inputs[0], inputs[1], inputs[2]);
    for ty in [query, key, value, outputs[0]] {
        require!(ty.element().is_float(), "needs floats, not {ty}");
        require!(ty.rank() >= 2 && ty.rank() == query.rank(), "needs one rank, of 2 or more");
    }
    let batch = query.rank() - 2;
    let (queries, depth) = (query.shape()[batch], query.shape()[batch + 1]);
    let (keys, width) = (key.shape()[batch], value.shape()[batch + 1]);
    let fits = |ty: Type, last: [i64; 2]| {
        same_shape(ty, with_shape(ty, &[&query.shape()[..batch], &last].concat()))
    };
    if let Some(&mask) = inputs.get(3) {
        let element = mask.element();
        require!(element.is_float() || element == Type::I1, "needs a mask of floats or of i1");
        fits(mask, [queries, keys])?;
    }
    fits(key, [keys, depth]).and(fits(value, [keys, width])).and(fits(outputs[0], [queries, width]))
}

pub(super) fn scan(ir: &Ir, op: Op) -> Verdict {
    let (inputs, outputs) = operands(ir, op, [1..=1, 2..=2])?;
    let (input, mut rows) = (inputs[0], Shape::from_slice(inputs[0].shape()));
    rows.remove(dim_of(input, Scan(op).dimension(ir))?);
    outputs.iter().try_for_each(|&output| same_element(input, output))?;
    same_shape(input, outputs[0])?;
    same_shape(outputs[1], with_shape(input, &rows))?;
    region(ir, op, &[input.element(); 2], input.element())
}

pub(super) fn scatter(ir: &Ir, op: Op) -> Verdict {
    let (inputs, outputs) = operands(ir, op, [2..=2, 1..=1])?;
    let (updates, indices, output) = (inputs[0], inputs[1], outputs[0]);
    let (dims, rank) = (Scatter(op).dimension_map(ir), output.rank());
    let is_index = indices.element().is_signless() || indices.element().is_index();
    let is_table = indices.rank() == 2 && indices.shape()[1] == dims.len() as i64;
    require!(is_index && is_table, "needs {} columns of integers, not {indices}", dims.len());
    for (position, &dim) in dims.iter().enumerate() {
        dim_of(output, dim)?;
        require!(!dims[..position].contains(&dim), "indexes dim {dim} twice");
    }
    let Some((&count, slice)) = updates.shape().split_first() else {
        return Err("needs a first dim that counts its updates".into());
    };
    require!(compatible(count, indices.shape()[0]), "needs a row of indices for each update");
    let fits = |(&part, &whole): (&i64, &i64)| whole == DYNAMIC || part <= whole;
    require!(
        slice.len() <= rank && slice.iter().rev().zip(output.shape().iter().rev()).all(fits),
        "has updates, {updates}, that do not fit in {output}"
    );
    let unplaced = (0..rank - slice.len()).find(|&dim| !dims.contains(&(dim as i64)));
    unplaced.map_or(Ok(()), |dim| Err(format!("has no index for dim {dim}")))?;
    same_element(updates, output)?;
    region(ir, op, &[output.element(); 2], output.element())
}

pub(super) fn sort(ir: &Ir, op: Op) -> Verdict {
    let (_, outputs) = operands(ir, op, [0..=0, 1..=usize::MAX])?;
    dim_of(outputs[0], Sort(op).dimension(ir))?;
    outputs.iter().try_for_each(|&output| same_shape(outputs[0], output))?;
    let pairs: Types = outputs.iter().flat_map(|output| [output.element(); 2]).collect();
    region(ir, op, &pairs, Type::I1)
}

pub(super) fn top_k(ir: &Ir, op: Op) -> Verdict {
    let (inputs, outputs) = operands(ir, op, [1..=2, 2..=2])?;
    let (values, mut rows) = (inputs[0], Shape::from_slice(inputs[0].shape()));
    rows[dim_of(values, TopK(op).dimension(ir))?] = DYNAMIC;
    require!(outputs[1].element().is_signless(), "needs integers as indices, not {}", outputs[1]);
    for (&input, &output) in inputs.iter().zip(&outputs) {
        same_element(input, output).and(same_shape(values, input))?;
    }
    same_shape(outputs[0], outputs[1]).and(same_shape(outputs[0], with_shape(values, &rows)))?;
    region(ir, op, &[values.element(); 2], Type::I1)
}
