//! Rewrites of vector ops that upstream schedules ask for by name.

use crate::analysis::effects;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{
    self, Deinterleave, Interleave, Shuffle, Transfer, Transpose, Window,
};
use crate::dialects::{affine, scf, shaped, ub};
use crate::ir::{Attr, Builder, Ir, Mixed, Op, OpSpec, Strided, Type, Value, ValueMap, Values};
use crate::rewrite::Pattern;

/// Vectors with more lanes than this are left whole.
const MOST_LANES: i64 = 4096;

/// How far back a read looks for the write of what it reads.
const LOOKBACK: usize = 64;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(vector::TransferRead::DEF, "forward-stored-vector", forward_store),
    Pattern::on(vector::TransferRead::DEF, "split-transfer", split_transfer),
    Pattern::on(vector::TransferWrite::DEF, "split-transfer", split_transfer),
    Pattern::on(Transpose::DEF, "transpose-to-shuffle", transpose_to_shuffle),
    Pattern::on(Interleave::DEF, "interleave-by-rows", by_rows),
    Pattern::on(Deinterleave::DEF, "interleave-by-rows", by_rows),
];

/// The window of a transfer that has no mask and whose lanes are elements.
fn plain_window(ir: &Ir, op: Op) -> Option<Window> {
    let window = ir.cast::<Transfer>(op)?.window(ir);
    (window.mask.is_none() && window.is_lanewise(ir)).then_some(window)
}

fn forward_store(b: &mut Builder, op: Op) -> Option<()> {
    let read = plain_window(b, op)
        .filter(|it| b.ty(it.base).is_memref() && !it.in_bounds.contains(&false))?;
    let may_change = |&earlier: &Op| {
        effects::effects(b, earlier)
            .any(|effect| effect.changes_memory() && effect.may_touch(b, read.base))
    };
    let last = std::iter::successors(b.previous(op), |&op| b.previous(op))
        .take(LOOKBACK)
        .find(may_change)?;
    let write = plain_window(b, last)?;
    let same = (write.base, &write.indices, &write.map, write.ty)
        == (read.base, &read.indices, &read.map, read.ty);
    same.then(|| b.ir.replace(op, &[Transfer(last).vector(b)]))
}

/// Tests at run time whether a transfer that may overrun its base does so this time.
fn split_transfer(b: &mut Builder, op: Op) -> Option<()> {
    let window =
        plain_window(b, op).filter(|it| it.map.is_minor_identity() && !it.ty.is_scalable())?;
    // That is where the slow copy stands.
    (!b.is::<scf::If>(b.parent(op)?)).then_some(())?;
    let (skipped, mut inside) = (window.indices.len() - window.ty.rank(), None);
    for (dim, &lanes) in
        window.ty.shape().iter().enumerate().filter(|(dim, _)| !window.in_bounds[*dim])
    {
        let end = affine::add(b, window.indices[skipped + dim].into(), lanes.into());
        let size = shaped::dim(b, window.base, skipped + dim);

        let fits = arith::compare(b, end, CmpIPredicate::Sle, size);
        inside = Some(inside.map_or(fits, |earlier| b.value(&arith::ANDI, &[earlier, fits])));
    }
    let copy = |b: &mut Builder, is_inside: bool| {
        let copy = b.clone_op(op, &mut ValueMap::default());
        if is_inside {
            b.set_attr(
                copy,
                "in_bounds",
                Attr::array(window.in_bounds.iter().map(|_| Attr::bool(true))),
            );
        }
        Values::from_slice(b.results(copy))
    };
    let types = b.types(b.results(op));
    let both = scf::If::create(b, inside?, &types, |b| copy(b, true), |b| copy(b, false));
    b.replace_with(op, both);
    Some(())
}

fn lanes(ty: Type) -> Option<i64> {
    ty.element_count().filter(|&lanes| lanes <= MOST_LANES)
}

fn transpose_to_shuffle(b: &mut Builder, op: Op) -> Option<()> {
    let (source, ty, order) = (Transpose(op).vector(b), b.ty(b.result(op)), Transpose(op).order(b));
    let count = lanes(ty).filter(|_| !ty.is_scalable())?;
    let (from, to) =
        (Strided::row_major(b.ty(source).shape()).strides, Strided::row_major(ty.shape()).strides);
    let origin = |lane: i64| {
        (0..ty.rank()).map(|dim| lane / to[dim] % ty.shape()[dim] * from[order[dim]]).sum()
    };
    let flat = vector::shape_cast(b, source, Type::vector(&[count], ty.element()));
    let shuffled =
        Shuffle::build(b, flat, flat, &(0..count).map(origin).collect::<Vec<i64>>()).vector(b);
    let result = vector::shape_cast(b, shuffled, ty);
    b.replace(op, &[result]);
    Some(())
}

/// Applies an op that works along the last dim to each row by itself.
fn by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let (ty, def, operands) = (b.ty(b.result(op)), b.def(op), Values::from_slice(b.operands(op)));
    lanes(ty).filter(|_| ty.rank() > 1 && !ty.scalable_dims()[0])?;
    let mut wholes: Vec<Value> = (0..b.results(op).len()).map(|_| ub::poison(b, ty)).collect();
    for row in (0..ty.shape()[0]).map(|row| [Mixed::Static(row)]) {
        let parts: Values = operands.iter().map(|&whole| vector::extract(b, whole, &row)).collect();
        let done = b.op(OpSpec::new(def).operands(&parts));
        for (position, whole) in wholes.iter_mut().enumerate() {
            *whole = vector::insert(b, b.results(done)[position], *whole, &row);
        }
    }
    b.replace(op, &wholes);
    Some(())
}
