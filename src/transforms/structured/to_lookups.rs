//! Pads, concatenations and insertions as elementwise ops that look each element up. Those fuse
//! with their consumers, and fill whole registers where the parts are the channels of a pixel.

use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate, Select};
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::InsertSlice;
use crate::dialects::{linalg, tensor};
use crate::ir::{Builder, Ir, Mixed, Op, Value, ValueMap, Values};
use crate::transforms::pad_and_concat::{concat_empty, concat_offsets, padded_empty};
use crate::transforms::tabulate::{element_of_part, pointwise};
use crate::transforms::tidy::tidily;

/// A last dim up to this size has a look-up for each of its elements.
const MOST_CHANNELS: i64 = 7;

/// Replaces a `tensor.pad`, `tensor.concat` or `tensor.insert_slice` by a `linalg.generic`.
pub fn to_lookups(ir: &mut Ir, op: Op) -> Result<Op> {
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let (dest, parts) = parts_of(b, op)?;
        let shape = b.ty(dest).shape();
        // The element at `indices`, where the destination holds `old`.
        let element = |b: &mut Builder, indices: &[Value], old: Value| {
            let rest = |b: &mut Builder| match b.cast::<tensor::Pad>(op) {
                Some(pad) => b.clone_body(b.body(pad), indices, &mut ValueMap::default())[0],
                None if b.is::<tensor::Concat>(op) => arith::zero(b, b.ty(old)),
                None => old,
            };
            first_that_covers(b, &parts, indices, &rest)
        };
        let result = pointwise(b, &[], &[dest], |b, old| {
            let mut indices: Values =
                (0..shape.len()).map(|dim| linalg::Index::create(b, dim)).collect();
            let Some(&channels @ 1..=MOST_CHANNELS) = shape.last() else {
                return [element(b, &indices, old[0])][..].into();
            };
            let (last, counter) = (shape.len() - 1, indices[shape.len() - 1]);
            let each = (0..channels).fold(None, |earlier, channel| {
                indices[last] = arith::index(b, channel);
                let own = element(b, &indices, old[0]);
                let is_own = arith::compare(b, counter, CmpIPredicate::Eq, channel);
                Some(earlier.map_or(own, |earlier| b.value(Select::DEF, &[is_own, own, earlier])))
            });
            each.into_iter().collect()
        });
        let new = ir.defining_op(result[0]).expect("it was just built");
        ir.replace_with(op, new);
        Ok(new)
    })
}

/// The destination of `op`, and each tensor that it puts there with its place.
fn parts_of(b: &mut Builder, op: Op) -> Result<(Value, Vec<(Value, Slice)>)> {
    let placed = |b: &mut Builder, part, offsets: &[Mixed]| {
        (part, Slice::new(offsets, &shaped::dims(b, part)))
    };
    if let Some(pad) = b.cast::<tensor::Pad>(op) {
        let (source, low) = (pad.source(b), pad.mixed_low(b));
        return Ok((padded_empty(b, pad), vec![placed(b, source, &low)]));
    }
    if let Some(concat) = b.cast::<tensor::Concat>(op) {
        let (starts, along) = (concat_offsets(b, concat), concat.dim(b) as usize);
        let empty = concat_empty(b, concat, &starts);
        let inputs = concat.inputs(b);
        let part = |(input, start)| {
            let mut offsets = vec![Mixed::Static(0); b.ty(empty).rank()];
            offsets[along] = start;
            placed(b, input, &offsets)
        };
        return Ok((empty, inputs.into_iter().zip(starts).map(part).collect()));
    }
    let insert = b.cast::<InsertSlice>(op).map(|it| (it, Slice::of(b, op)));
    let rises = |slice: &Slice| slice.strides.iter().all(|stride| stride.as_static() > Some(0));
    match insert.filter(|(_, slice)| rises(slice)) {
        Some((insert, _)) if is_carried(b, insert.dest(b)) => {
            Err(b.error(op, "each trip of the loop would look up the whole tensor that it carries"))
        }
        Some((insert, slice)) => Ok((insert.dest(b), vec![(insert.source(b), slice)])),
        None => Err(b.error(
            op,
            "needs a pad, a concatenation, or an insertion with constant, positive strides",
        )),
    }
}

/// Whether a loop carries `tensor`, or the tensor that it updates.
fn is_carried(ir: &Ir, mut tensor: Value) -> bool {
    while let Some(insert) = ir.defining_op(tensor).and_then(|op| ir.cast::<InsertSlice>(op)) {
        tensor = insert.dest(ir);
    }
    ir.defining_op(tensor).is_none() && ir.owner(tensor).is_some_and(|op| ir.is::<Loop>(op))
}

fn first_that_covers(
    b: &mut Builder,
    parts: &[(Value, Slice)],
    indices: &[Value],
    rest: &dyn Fn(&mut Builder) -> Value,
) -> Value {
    let Some(((part, place), others)) = parts.split_first() else { return rest(b) };
    element_of_part(b, *part, place, indices, |b| first_that_covers(b, others, indices, rest))
}
