//! Rewrites of ops that put something into a tensor.

use super::shared::{before_cast, folded_slice, replace_by_cast, shape_of};
use crate::analysis::bounds;
use crate::dialects::interfaces::Destination;
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{Cast, Empty, ExtractSlice, InsertSlice};
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Op, Use, Value};

/// How many earlier versions of a tensor are searched.
const MOST_VERSIONS: usize = 64;

/// Whether two ops name the same elements, and give them the same rank.
fn same_part(ir: &Ir, first: (Op, Value), second: (Op, Value)) -> bool {
    let (a, b) = (Slice::of(ir, first.0), Slice::of(ir, second.0));

    a.kept_dims(ir.ty(first.1).shape()) == b.kept_dims(ir.ty(second.1).shape())
        && bounds::same_slice(ir, &a, &b)
}

pub fn slice_of_insert(b: &mut Builder, op: Op) -> Option<()> {
    let insert = b.defined_by::<InsertSlice>(ExtractSlice(op).source(b))?;
    let part = insert.source(b);
    same_part(b, (op, b.result(op)), (insert.0, part)).then_some(())?;
    replace_by_cast(b, op, part)
}

/// Puts back what was there, or nothing at all.
pub fn unchanged(b: &mut Builder, op: Op) -> Option<()> {
    let (part, dest) = (InsertSlice(op).source(b), InsertSlice(op).dest(b));
    let taken = b.defined_by::<ExtractSlice>(part).filter(|taken| taken.source(b) == dest)?;
    same_part(b, (op, part), (taken.0, part)).then(|| b.replace(op, &[dest]))
}

/// An insertion of a whole tensor stays if it is all that says where that tensor should go.
pub fn whole(b: &mut Builder, op: Op) -> Option<()> {
    let (part, dest) = (InsertSlice(op).source(b), InsertSlice(op).dest(b));
    (b.ty(part).rank() == b.ty(dest).rank() && bounds::is_whole(b, dest, &Slice::of(b, op)))
        .then_some(())?;
    let previous = |&value: &Value| {
        let maker = b.defining_op(value)?;
        let carried = || {
            b.cast::<Loop>(maker)
                .and_then(|op| op.inits(b).get(op.carried_position(b, value)?).copied())
        };
        let updated = Destination::previous_version(b, value);
        updated.or_else(carried).or_else(|| Some(b.cast::<Cast>(maker)?.source(b)))
    };
    let mut history = std::iter::successors(Some(part), previous).take(MOST_VERSIONS);
    (b.defined_by::<Empty>(dest).is_some() || history.any(|version| version == dest))
        .then_some(())?;
    replace_by_cast(b, op, part)
}

pub fn over_insert(b: &mut Builder, op: Op) -> Option<()> {
    let (part, dest) = (InsertSlice(op).source(b), InsertSlice(op).dest(b));
    // While the earlier result has other users, skipping it would keep two versions alive.
    let earlier = b.defined_by::<InsertSlice>(dest).filter(|_| b.single_user(dest).is_some())?;
    same_part(b, (op, part), (earlier.0, earlier.source(b))).then_some(())?;
    let original = earlier.dest(b);
    b.set_operand(Use { op, index: 1 }, original);
    Some(())
}

/// Makes static each constant in the slice, and each size that the source had before a cast.
pub fn static_slice(b: &mut Builder, op: Op) -> Option<()> {
    let (part, dest, slice) = (b.operands(op)[0], b.operands(op)[1], Slice::of(b, op));
    let (plain, kept) = (before_cast(b, part), slice.kept_dims(b.ty(part).shape())?);
    let mut known = slice.clone();
    for (&dim, &size) in kept.iter().zip(b.ty(plain).shape()).filter(|(_, size)| **size != DYNAMIC)
    {
        known.sizes[dim] = Mixed::Static(size);
    }
    let folded = folded_slice(b, &known, b.ty(dest)).filter(|folded| *folded != slice)?;
    let ty = shaped::with_shape(b.ty(part), &shape_of(&folded, &kept));
    // A parallel insertion stands in a terminator, which holds nothing else.
    let anchor = if b.is::<InsertSlice>(op) { op } else { b.parent(op)? };
    let part = shaped::cast(&mut b.ir.before(anchor), plain, ty);
    let spec = folded.spec(b.def(op), &[part, dest]);
    let new = b.op(spec);
    b.replace_with(op, new);
    Some(())
}

/// Inserts into the source of a cast, and casts the result.
pub fn through_cast(b: &mut Builder, op: Op) -> Option<()> {
    let dest = Destination::operands(b, op).start;
    let mut spec = b.spec(op);
    let plain =
        Some(before_cast(b, spec.operands[dest])).filter(|&plain| plain != spec.operands[dest])?;
    (!b.is::<InsertSlice>(op) || Slice::of(b, op).dim_outside(b.ty(plain).shape()).is_none())
        .then_some(())?;
    (spec.operands[dest], spec.results[0]) = (plain, b.ty(plain));
    let new = b.op(spec);
    let result = b.result(new);
    replace_by_cast(b, op, result)
}
