//! Loops and branches like given ones, around other contents.

use crate::analysis::bounds::Sum;
use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{affine, arith};
use crate::ir::{
    Attr, Block, Builder, IntegerSet, Ir, Mixed, Op, OpSpec, Type, Types, Value, ValueMap, Values,
};
use crate::transforms::materialize::build_sums;

/// Whether `op` is an `if` of either dialect.
pub fn is_if(ir: &Ir, op: Op) -> bool {
    ir.is::<scf::If>(op) || ir.is::<affine::If>(op)
}

/// Copies the `body` of a sequential loop for one trip, and gives the next carried values.
pub fn copy_trip(
    b: &mut Builder,
    body: Block,
    induction: Mixed,
    carried: &[Value],
    copies: &mut ValueMap,
) -> Values {
    let induction = arith::value_of(b, induction);
    b.clone_body(body, &[&[induction], carried].concat(), copies)
}

/// Builds a loop like the sequential `model`, with `bounds` for the operands before its initial
/// values. `body` gets the induction variable and the carried values, and gives their next values.
pub fn copy_loop(
    b: &mut Builder,
    model: Loop,
    bounds: &[Value],
    inits: &[Value],
    body: impl FnOnce(&mut Builder, Value, &[Value]) -> Result<Values>,
) -> Result<Loop> {
    let mut spec = model.spec_with_inits(b, inits);
    spec.operands[..bounds.len()].copy_from_slice(bounds);
    let arguments: Types =
        b.types(&model.inductions(b)).into_iter().chain(b.types(inits)).collect();
    let (copy, end) = (b.op(spec), b.def(b.terminator(model.body(b))));
    b.fill_region(copy, 0, &arguments, |b, arguments| {
        let next = body(b, arguments[0], &arguments[1..])?;
        b.op(OpSpec::new(end).operands(&next));
        Ok(Loop(copy))
    })
}

/// Builds an `if` like `model`. `branch` gets each of the model's blocks, and gives the results.
pub fn copy_branches(
    b: &mut Builder,
    model: Op,
    operands: &[Value],
    types: &[Type],
    mut branch: impl FnMut(&mut Builder, Block) -> Result<Values>,
) -> Result<Op> {
    let copy = b.op(OpSpec { operands: operands.into(), ..b.spec(model).results(types) });
    for region in 0..2 {
        let Some(block) = b.entry(b.regions(model)[region]) else { continue };
        b.fill_region(copy, region, &[], |b, _| {
            let values = branch(b, block)?;
            Result::<_>::Ok(b.op(OpSpec::new(b.def(b.terminator(block))).operands(&values)))
        })?;
    }
    Ok(copy)
}

/// Builds `body` in an `affine.if` that no row is negative. The caller must legalize it.
pub(super) fn guarded(b: &mut Builder, rows: &[Sum], body: impl FnOnce(&mut Builder)) {
    let rows = build_sums(b, rows).normalized(b);
    let set = IntegerSet { equalities: vec![false; rows.results().len()].into(), map: rows.map };
    let spec = OpSpec::new(affine::If::DEF).operands(&rows.operands);
    let branch = b.op(spec.attr("condition", Attr::Set(set.into())));
    b.fill_region(branch, 0, &[], |b, _| {
        body(b);
        b.op(OpSpec::new(affine::Yield::DEF));
    });
}
