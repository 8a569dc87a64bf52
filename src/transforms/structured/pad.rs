//! Making an op's loops longer, by padding its operands and cutting its results back.

use super::arguments::{as_structured, one_for_each_loop};
use super::form::{copy_with, generalize};
use super::neutral::neutral_values;
use super::order;
use super::tileable::Tileable;
use crate::analysis::bounds::{self, is_multiple_of};
use crate::diagnostic::Result;
use crate::dialects::bufferization::MaterializeInDestination;
use crate::dialects::linalg::{self, Index, Structured};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{AffineMap, Attr, Builder, DYNAMIC, Ir, Mixed, Op, Shape, Use, Value, Values};
use crate::transforms::temporaries::pad_high;
use crate::transforms::tidy::tidily;

pub struct Padded {
    pub op: Op,
    /// The `tensor.pad` of each operand that needs one.
    pub pads: Vec<Op>,
    /// The ops that copy the results back, if that was asked for.
    pub copies: Vec<Op>,
}

/// What to copy, beyond what padding needs.
#[derive(Clone, Copy, Default)]
pub struct Copies<'a> {
    /// The operands that get a `tensor.pad` which is never folded, even if it adds nothing.
    pub nofold: &'a [usize],
    /// What puts each result back in its destination.
    pub back: Option<CopyBack>,
}

#[derive(Clone, Copy)]
pub enum CopyBack {
    Copy,
    Materialize,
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

pub fn pad(ir: &mut Ir, op: Op, lengths: &[Length], copies: Copies) -> Result<Padded> {
    let op = on_tensors(ir, op)?;
    let lengths = one_for_each_loop(ir, op.0, lengths, op.loop_count(ir), Length::Unchanged)?;
    let is_paddable = |at: usize| {
        ir.operands(op)
            .get(at)
            .is_some_and(|&it| ir.ty(it).is_tensor() && ir.ty(it).element().is_scalar())
    };
    let nofold: Vec<usize> = copies.nofold.iter().copied().filter(|&at| is_paddable(at)).collect();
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
        if loops.is_empty() && nofold.is_empty() && copies.back.is_none() {
            return Ok(Padded { op: op.0, pads: vec![], copies: vec![] });
        }
        if let Some(at) = whole.inputs.iter().chain(&whole.inits).position(|it| it.resists(&loops))
        {
            return Err(b.error(op, format!("operand {at} is not indexed by a rising, linear map")));
        }
        let (fills, mut spec, mut pads) = (neutral_values(b, op, &loops)?, b.spec(op), vec![]);
        for (at, map) in op.indexing_maps(b).iter().enumerate() {
            if nofold.contains(&at) || loops.iter().any(|&along| map.uses_dim(along)) {
                let high = growth(b, spec.operands[at], map, &extents, &lengths);
                let known: Shape = map
                    .results()
                    .iter()
                    .map(|it| it.as_dim().and_then(static_length).unwrap_or(DYNAMIC))
                    .collect();
                let bits = fills.as_ref().map_or(0, |fills| fills[at]);
                let fill = arith::splat(b, bits, b.ty(spec.operands[at]).element());
                let pad = pad_high(b, spec.operands[at], &high, fill, &known);
                b.set_attr(pad, "nofold", nofold.contains(&at).then_some(Attr::Unit));
                spec.operands[at] = pad.result(b);
                pads.push(pad.0);
            }
        }
        spec.results = b.types(&spec.operands[whole.inputs.len()..]);
        let mut padded = copy_with(b, op.0, spec);
        if fills.is_none() {
            padded = generalize(b, padded)?;
            skip_padding(b, Structured(padded), &loops, &extents);
        }
        let (mut results, mut made) = (Values::from_slice(b.results(padded)), vec![]);
        for (at, init) in whole.init_values().into_iter().enumerate() {
            if b.operands(padded)[whole.inputs.len() + at] != init {
                let kept = Slice::leading(&typed_dims(b, init));
                results[at] = shaped::extract_slice(b, results[at], &kept);
            }
            if let Some(kind) = copies.back {
                made.push(match kind {
                    CopyBack::Copy => linalg::copy(b, results[at], init).0,
                    CopyBack::Materialize => {
                        let (ty, result) = (b.ty(init), results[at]);
                        MaterializeInDestination::build(b, result, init, Some(ty)).0
                    }
                });
                results[at] = b.result(made[at]);
            }
        }
        ir.forward(op, &[padded]);
        ir.replace(op, &results);
        Ok(Padded { op: padded, pads, copies: made })
    })
}

/// Makes the points of `op` beyond the `extents` of `loops` leave its outputs as they are. A plain
/// reduction stays one: it is given its identity there.
fn skip_padding(ir: &mut Ir, op: Structured, loops: &[usize], extents: &[Mixed]) {
    let (body, inputs) = (op.body(ir), op.input_count(ir));
    let b = &mut ir.at(ir.start_of(body));
    let tests = loops.iter().map(|&along| {
        let position = Index::create(b, along);
        arith::compare(b, position, arith::CmpIPredicate::Slt, extents[along])
    });
    let tests: Vec<Value> = tests.collect();
    let Some(inside) = arith::all(b, tests) else { return };
    let guard = |ir: &mut Ir, used: Use, otherwise: &dyn Fn(&mut Builder) -> Value| {
        let b = &mut ir.before(used.op);
        let operands = [inside, b.operand(used), otherwise(b)];
        let guarded = b.value(arith::Select::DEF, &operands);
        b.set_operand(used, guarded);
    };
    for init in 0..op.inits(ir).len() {
        let old = op.argument(ir, inputs + init);
        let Some(reduction) = order::reduction(ir, op, init) else {
            guard(ir, Use { op: ir.terminator(body), index: init as u32 }, &|_| old);
            continue;
        };
        for step in &reduction.steps {
            let bits = if step.subtracts { 0 } else { reduction.identity(ir, ir.ty(old)) };
            guard(ir, step.input, &|b| arith::splat(b, bits, b.ty(old)));
        }
    }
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
