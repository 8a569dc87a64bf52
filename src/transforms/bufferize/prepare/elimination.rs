//! A tensor that is computed into a blank and then inserted is computed where it will go.

use crate::analysis::effects;
use crate::dialects::bufferization::{MaterializeInDestination, ToTensor};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{linalg, tensor};
use crate::ir::{Attr, Ir, Op, Point, Type, Use, Value};
use crate::transforms::bufferize::insertion::{anchor, few_moves_for, is_index_arithmetic};

use crate::transforms::bufferize::versions::{Contents, Versions};
use crate::transforms::pattern_sets::before_unit_reshape;

/// How far back a destination or a memref's other users are looked for.
const REACH: usize = 256;

/// Replaces blanks by slices of the tensors that their last versions are inserted into, in the
/// function of `ir`. That never changes a result, for the contents of a blank do not matter.
pub fn eliminate_empty_tensors(ir: &mut Ir) {
    let versions = Versions::without_calls(ir);
    let contents = Contents::new(ir, &versions);
    for op in ir.walk(ir.root()) {
        if ir.is::<tensor::InsertSlice>(op)
            || ir.is::<tensor::ParallelInsertSlice>(op)
            || ir.is::<MaterializeInDestination>(op)
        {
            skip_unit_reshape(ir, op, &versions);
            retarget(ir, op, &versions, &contents);
        }
    }
}

/// Inserts what was computed in a blank as it is, where a reshape only changes its unit dims.
fn skip_unit_reshape(ir: &mut Ir, insert: Op, versions: &Versions) -> Option<()> {
    let part = before_unit_reshape(ir, ir.operands(insert)[0])?;
    ir.defined_by::<tensor::Empty>(versions.first(part))?;
    Slice::of(ir, ir.cast::<tensor::InsertSlice>(insert)?).kept_dims(ir.ty(part).shape())?;
    let reshape =
        ir.defining_op(ir.operands(insert)[0]).filter(|&it| ir.uses(ir.result(it)).len() == 1)?;
    ir.set_operand(Use { op: insert, index: 0 }, part);
    ir.erase(reshape);
    Some(())
}

fn retarget(ir: &mut Ir, insert: Op, versions: &Versions, contents: &Contents) -> Option<()> {
    let (source, dest) = (ir.operands(insert)[0], ir.operands(insert)[1]);
    let blank = Some(versions.first(source))
        .filter(|&blank| blank != source && ir.ty(blank).is_ranked())?;
    let maker = ir.defining_op(blank).filter(|&maker| !ir.is_erased(maker))?;
    let is_foreign_slice =
        |slice: tensor::ExtractSlice| slice.source(ir) != dest && !contents.matter(blank);
    (ir.is::<tensor::Empty>(maker) || ir.cast(maker).is_some_and(is_foreign_slice)).then_some(())?;

    // The insertion must be sure to follow, and must be the end of the source.
    let block = ir.block_of(maker)?;
    let here = anchor(ir, insert);
    let is_earlier = |user| {
        user == insert || ir.ancestor_in(block, user).is_some_and(|user| ir.is_before(user, here))
    };
    (ir.block_of(here) == Some(block)
        && ir.users(source).all(is_earlier)
        && ir.ty(source).is_ranked())
    .then_some(())?;

    let slice = (!ir.is::<MaterializeInDestination>(insert)).then(|| Slice::of(ir, insert));
    let indices =
        slice.iter().flat_map(Slice::lists).flatten().filter_map(|entry| entry.as_value());
    let indices: Vec<Value> = indices.collect();
    let may_move = |ir: &Ir, op| {
        let is_blank = ir.is::<tensor::Empty>(op) || *ir.def(op) == linalg::FILL;
        ir.block_of(op) == Some(block) && (is_blank || is_index_arithmetic(ir, op))
    };
    // Where tiles are inserted one after another, an earlier version of the whole will do.
    let earlier = |&whole: &Value| {
        Some(ir.defined_by::<tensor::InsertSlice>(whole).filter(|_| slice.is_some())?.dest(ir))
    };
    let (dest, moves) =
        std::iter::successors(Some(dest), earlier).take(REACH).find_map(|whole| {
            Some((whole, few_moves_for(ir, &[&indices[..], &[whole]].concat(), maker, may_move)?))
        })?;
    if ir.ty(dest).is_memref() {
        is_left_alone(ir, dest, maker, MaterializeInDestination(insert)).then_some(())?;
    }

    moves.into_iter().for_each(|op| ir.insert(op, Point::Before(maker)));
    let (shape, ty) = (ir.ty(source).shape(), ir.ty(blank));
    let b = &mut ir.before(maker);
    let target = match slice {
        Some(slice) => shaped::extract_slice_as(b, dest, &slice, shape),
        None if b.ty(dest).is_tensor() => dest,
        None => {
            let whole = Type::tensor(b.ty(dest).shape(), ty.element());
            let borrow = ToTensor::build(b, dest, whole);
            ["restrict", "writable"]
                .into_iter()
                .for_each(|flag| b.set_attr(borrow, flag, Attr::Unit));
            borrow.result(b)
        }
    };
    let target = shaped::cast(b, target, ty);
    b.replace(maker, &[target]);
    Some(())
}

/// Whether nothing can look at `memref` between `start` and `end`, which is to write it.
fn is_left_alone(ir: &Ir, memref: Value, start: Op, end: MaterializeInDestination) -> bool {
    let between: Vec<Op> = std::iter::successors(ir.next(start), |&op| ir.next(op))
        .take_while(|&op| op != end.0)
        .take(REACH)
        .collect();
    let mut effects = between.iter().flat_map(|&op| effects::effects(ir, op));
    end.restrict(ir).is_some()
        && between.len() < REACH
        && !effects.any(|effect| effect.may_touch(ir, memref))
}
