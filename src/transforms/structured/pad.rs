//! Making an op's loops longer, by padding its operands and cutting its results back.

use super::arguments::{as_structured, one_for_each_loop};
use super::form::copy_with;
use super::neutral::padding_values;
use super::tileable::Tileable;
use crate::analysis::bounds::{self, is_multiple_of};
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{AffineMap, Builder, DYNAMIC, Ir, Mixed, Op, Shape, Value, Values};
use crate::transforms::temporaries::pad_high;
use crate::transforms::tidy::tidily;

pub struct Padded {
    pub op: Op,
    /// The `tensor.pad` of each operand that needs one.
    pub pads: Vec<Op>,
}

/// How long a loop is to become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Unchanged,
    /// The next multiple of this.
    Multiple(i64),
    /// Likewise, but from its constant upper bound if it has one, as the size of a tile does.
    Bound(i64),
}

/// `op` as a structured op on tensors, which padding and packing need.
pub(super) fn on_tensors(ir: &Ir, op: Op) -> Result<Structured> {
    let op = as_structured(ir, op)?;
    if !op.is_on_tensors(ir) {
        return Err(ir.error(op, "this needs an op on tensors").help("do it before `bufferize`"));
    }
    Ok(op)
}

pub fn pad(ir: &mut Ir, op: Op, lengths: &[Length]) -> Result<Padded> {
    let op = on_tensors(ir, op)?;
    let lengths = one_for_each_loop(ir, op.0, lengths, op.loop_count(ir), Length::Unchanged)?;
    tidily(ir, |ir| {
        let (whole, b) = (Tileable::of(ir, op.0)?, &mut ir.before(op));
        let extents: Vec<Mixed> = (0..whole.loops).map(|along| whole.extent(b, along)).collect();
        let lengths = extents
            .iter()
            .zip(lengths)
            .map(|(&extent, length)| padded_extent(b, op, extent, length));
        let lengths = lengths.collect::<Result<Vec<Mixed>>>()?;
        let loops: Vec<usize> = (0..whole.loops).filter(|&at| lengths[at] != extents[at]).collect();
        let static_length =
            |along: usize| lengths[along].as_static().filter(|_| loops.contains(&along));
        if loops.is_empty() {
            return Ok(Padded { op: op.0, pads: vec![] });
        }
        if let Some(at) = whole.inputs.iter().chain(&whole.inits).position(|it| it.resists(&loops))
        {
            return Err(b.error(op, format!("operand {at} is not indexed by a rising, linear map")));
        }
        let (fills, mut spec, mut pads) = (padding_values(b, op, &loops)?, b.spec(op), vec![]);
        for (at, map) in op.indexing_maps(b).iter().enumerate() {
            if loops.iter().any(|&along| map.uses_dim(along)) {
                let high = growth(b, spec.operands[at], map, &extents, &lengths);
                let known: Shape = map
                    .results()
                    .iter()
                    .map(|it| it.as_dim().and_then(static_length).unwrap_or(DYNAMIC))
                    .collect();
                let fill = arith::splat(b, fills[at], b.ty(spec.operands[at]).element());
                let pad = pad_high(b, spec.operands[at], &high, fill, &known);
                spec.operands[at] = pad.result(b);
                pads.push(pad.0);
            }
        }
        spec.results = b.types(&spec.operands[whole.inputs.len()..]);
        let padded = copy_with(b, op.0, spec);
        let cut_back = |(at, init): (usize, Value)| {
            let (result, kept) = (b.results(padded)[at], Slice::leading(&typed_dims(b, init)));
            if b.operands(padded)[whole.inputs.len() + at] == init {
                result
            } else {
                shaped::extract_slice(b, result, &kept)
            }
        };
        let results: Values = whole.init_values().into_iter().enumerate().map(cut_back).collect();
        ir.forward(op, &[padded]);
        ir.replace(op, &results);
        Ok(Padded { op: padded, pads })
    })
}

/// What each dim of `operand` lacks when the loops grow from `extents` to `lengths`.
fn growth(
    b: &mut Builder,
    operand: Value,
    map: &AffineMap,
    extents: &[Mixed],
    lengths: &[Mixed],
) -> Vec<Mixed> {
    let last: Vec<AffineExpr> = (0..lengths.len()).map(|along| Dim(along) - 1).collect();
    let lack = |(dim, index): (usize, &AffineExpr)| match index.as_dim() {
        _ if (0..lengths.len())
            .all(|along| !index.uses_dim(along) || lengths[along] == extents[along]) =>
        {
            0.into()
        }
        Some(along) => affine::sub(b, lengths[along], extents[along]),
        None => {
            let (needed, size) = (
                affine::apply(b, index.with_dims(&last) + 1, lengths),
                shaped::dim(b, operand, dim),
            );
            affine::max(b, &[Dim(0) - Dim(1), 0.into()], &[needed, size])
        }
    };
    map.results().iter().enumerate().map(lack).collect()
}

fn padded_extent(b: &mut Builder, op: Structured, extent: Mixed, length: Length) -> Result<Mixed> {
    let multiple = match length {
        Length::Unchanged => return Ok(extent),
        Length::Multiple(multiple) | Length::Bound(multiple) if multiple > 0 => multiple,
        _ => return Err(b.error(op, "a multiple must be positive")),
    };
    let bound = bounds::upper_bound(b, &bounds::sum(b, extent));
    let start = match (length, bound) {
        (Length::Bound(_), Some(bound)) => bound.max(0).into(),
        // The size of a tile of at most one multiple becomes a constant.
        (_, Some(bound)) if extent.as_static().is_none() && bound <= multiple => multiple.into(),
        _ => extent,
    };
    if start.as_static().is_some_and(|size| size.checked_add(multiple).is_none()) {
        return Err(b.error(op, "the padded size is too large"));
    }
    if is_multiple_of(b, start, multiple.into()) {
        return Ok(start);
    }
    Ok(affine::apply(b, Dim(0).ceil_div(multiple) * multiple, &[start]))
}
