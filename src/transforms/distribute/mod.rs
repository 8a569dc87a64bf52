//! `distribute`: splitting vector work among ids.
//!
//! [`slicer`] builds one id's part of a value by the [`rules`] of the ops that compute it, and
//! knows nothing of where ids come from. [`workers`] has the ways of saying who each id is.

mod rules;
mod share;
mod slicer;
mod workers;

use rustc_hash::FxHashSet;

use self::share::{Cut, Share};
use self::slicer::Slicer;
use super::masks;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::vector::{
    self, ExtractMap, Mask, Transfer, TransferWrite, Transpose, distributed_dims, extents,
};
use crate::ir::{Builder, Ir, Op, Traits, Value, Values};

/// The most ids that one dim may have.
const MOST_IDS: i64 = 1 << 16;

pub struct Distributed {
    /// The op that computes one id's part.
    pub op: Op,
    /// The `scf.forall` loops that were made, if no ids were given.
    pub loops: Vec<Op>,
}

/// A write of the distributed value, or of one computed from it lane by lane.
struct Sink {
    write: TransferWrite,
    /// The write, or the `vector.mask` around it.
    anchor: Op,
    /// For each dim of the written vector, the dim of the distributed one that it is.
    dims: Vec<usize>,
}

/// Splits the vector that `op` gives, or writes, among `counts` ids in each dim.
///
/// With `ids`, one for each count above 1, the code becomes the share of that worker. Without, an
/// `scf.forall` runs all of them.
pub fn distribute(
    ir: &mut Ir,
    op: Op,
    counts: &[i64],
    ids: Option<&[Value]>,
) -> Result<Distributed> {
    // Decomposing would erase the yield of the mask, which stands for the mask below.
    if let Some(wrapper) = ir.enclosing::<Mask>(op).filter(|_| !ir.has(op, Traits::TERMINATOR)) {
        masks::decompose_mask(ir, wrapper.0)?;
    }
    let op = ir.follow(op).first().copied().unwrap_or(op);
    let op = vector::with_its_mask(ir, op);
    let own_write = Sink::at(ir, op, (0..counts.len()).collect());
    let value = match &own_write {
        Some(sink) => sink.write.value_to_store(ir),
        None => target(ir, op)?,
    };
    check_counts(ir, op, value, counts)?;
    let ids = ids.map(|ids| split_ids(ir, op, counts, ids)).transpose()?;
    if counts.iter().all(|&count| count == 1) {
        return Ok(Distributed { op, loops: vec![] });
    }
    let sinks = match own_write {
        Some(sink) => vec![sink],
        None => sinks_of(ir, value)?,
    };
    let whole = workers::Whole { op, value, counts: counts.into() };
    let done = match ids {
        Some(ids) => workers::given(ir, &whole, &sinks, &ids)?,
        None => workers::in_forall(ir, &whole, sinks)?,
    };
    if ir.is_erased(op) {
        ir.forward(op, &[done.op]);
    }
    Ok(done)
}

/// The canonical form of an `extract_map`: the ops before it, made small.
pub fn propagate(b: &mut Builder, op: Op) -> Option<()> {
    let extract = ExtractMap(op);
    let (whole, part) = (extract.vector(b), b.ty(extract.result(b)));
    let mut share = Share::from_elem(None, part.rank());
    for (dim, id) in distributed_dims(part, b.ty(whole)).into_iter().zip(extract.ids(b)) {
        share[dim] = Some(Cut { id, count: b.ty(whole).shape()[dim] / part.shape()[dim] });
    }
    let small = Slicer::new(op).look_through(b, whole, &share)?;
    b.replace(op, &[small]);
    Some(())
}

fn target(ir: &Ir, op: Op) -> Result<Value> {
    let vector = ir.results(op).first().copied().filter(|&result| ir.ty(result).is_vector());
    vector.ok_or_else(|| {
        let message = format!("needs an op that gives or writes a vector, not `{}`", ir.name(op));
        ir.error(op, message).help("`masked_vectorize` makes vector ops out of linalg ops")
    })
}

fn check_counts(ir: &Ir, op: Op, value: Value, counts: &[i64]) -> Result<()> {
    let ty = ir.ty(value);
    if counts.len() != ty.rank() {
        let message =
            format!("{ty} has {} dims, but {} counts were given", ty.rank(), counts.len());
        return Err(ir.error(op, message).help("a count of 1 leaves a dim whole"));
    }
    for (dim, (&count, extent)) in counts.iter().zip(extents(ty)).enumerate() {
        if !(1..=MOST_IDS).contains(&count) {
            return Err(ir.error(op, format!("a count must be from 1 to {MOST_IDS}, not {count}")));
        }
        if extent.scalable && extent.size % count != 0 {
            return Err(ir.error(op, format!("{count} does not divide scalable dim {dim} of {ty}")));
        }
    }
    Ok(())
}

/// The id of each dim that is split. A list with one for every dim is taken too.
fn split_ids(ir: &Ir, op: Op, counts: &[i64], ids: &[Value]) -> Result<Values> {
    if let Some(&other) = ids.iter().find(|&&id| !ir.ty(id).is_index()) {
        return Err(ir.error(op, format!("an id must be an index, not {}", ir.ty(other))));
    }
    let split = counts.iter().filter(|&&count| count > 1).count();
    if ids.len() == counts.len() {
        return Ok(ids.iter().zip(counts).filter(|pair| *pair.1 > 1).map(|pair| *pair.0).collect());
    }
    if ids.len() != split {
        let message = format!("{split} dims are split, but {} ids were given", ids.len());
        return Err(ir.error(op, message).help("give one id for each count above 1"));
    }
    Ok(ids.into())
}

impl Sink {
    fn at(ir: &Ir, anchor: Op, dims: Vec<usize>) -> Option<Self> {
        let write = ir.cast::<Mask>(anchor).map_or(Some(anchor), |mask| mask.only_op(ir))?;
        let write = ir.cast::<TransferWrite>(write)?;
        Transfer(write.0).window(ir).is_lanewise(ir).then_some(Self { write, anchor, dims })
    }
}

/// The writes that `value` reaches through elementwise ops and transposes, oldest first.
fn sinks_of(ir: &mut Ir, value: Value) -> Result<Vec<Sink>> {
    let dims = Vec::from_iter(0..ir.ty(value).rank());
    let (mut pending, mut seen, mut sinks) = (vec![(value, dims)], FxHashSet::default(), vec![]);
    while let Some((value, dims)) = pending.pop() {
        let wrappers: Vec<Mask> =
            ir.users(value).filter_map(|user| vector::masking(ir, user)).collect();
        for wrapper in wrappers {
            if !ir.is_erased(wrapper) {
                masks::decompose_mask(ir, wrapper.0)?;
            }
        }
        for user in ir.users(value).filter(|&user| seen.insert(user)) {
            let anchor = vector::with_its_mask(ir, user);
            if let Some(sink) = Sink::at(ir, anchor, dims.clone()) {
                sinks.extend((sink.write.value_to_store(ir) == value).then_some(sink));
            } else if let Some(transpose) = ir.cast::<Transpose>(anchor) {
                let permuted = transpose.order(ir).iter().map(|&dim| dims[dim]).collect();
                pending.push((transpose.result(ir), permuted));
            } else if ir.has(anchor, Traits::ELEMENTWISE) {
                pending.extend(ir.results(user).iter().map(|&result| (result, dims.clone())));
            }
        }
    }
    sinks.sort_by_key(|sink| sink.write.0);
    Ok(sinks)
}

/// Replaces `op`, and erases the ops that were there only to feed it.
fn replace_and_prune(ir: &mut Ir, op: Op, new: Op) {
    let mut pending = ir.needs(op);
    ir.replace_with(op, new);
    while let Some(value) = pending.pop() {
        let is_dead =
            |&op: &Op| !ir.is_erased(op) && ir.is_unused(op) && effects::is_removable(ir, op);
        if let Some(dead) = ir.defining_op(value).filter(is_dead) {
            pending.extend(ir.needs(dead));
            ir.erase(dead);
        }
    }
}
